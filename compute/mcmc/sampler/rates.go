package sampler

import (
	"math"

	"credence/internal/model/tkf92"
)

// Rates are the parameters of TKF92 that all edges share.
type Rates struct {
	Lambda float64 // insertion rate, per unit of edge length
	Mu     float64 // deletion rate; above Lambda
	R      float64 // probability that a fragment extends
}

func (r Rates) params(t float64) tkf92.Params {
	return tkf92.Params{T: t, Lambda: r.Lambda, Mu: r.Mu, R: r.R}
}

// logPrior is exponential with mean 1 on λ and μ, and uniform on r.
func (r Rates) logPrior() float64 { return -r.Lambda - r.Mu }

// growth is the ratio of the stationary probabilities of lengths n+1 and n, for n ≥ 1.
func (r Rates) growth() float64 { return r.R + (1-r.R)*r.Lambda/r.Mu }

// innerCharacter is the factor that each character of an inner node brings to
// the likelihood, which divides by that node's length probability twice.
func (r Rates) innerCharacter() float64 { return 1 / (r.growth() * r.growth()) }

// stepCounts counts the transitions of a whole path, as [from][to].
type stepCounts [4][4]int

func countPath(path []step) (counts stepCounts) {
	last, run := terminus, 0
	for _, s := range path {
		if s == last {
			run++
			continue
		}
		counts[last][last] += run
		counts[last][s]++
		last, run = s, 0
	}
	counts[last][last] += run
	counts[last][terminus]++
	return counts
}

func (n *stepCounts) logProbability(steps *tkf92.Transitions) float64 {
	var sum float64
	for from := range n {
		for to, count := range n[from] {
			if count > 0 {
				sum += float64(count) * math.Log(steps[from][to])
			}
		}
	}
	return sum
}

// visits returns the number of steps of one kind.
func (n *stepCounts) visits(s step) int { return n[s][0] + n[s][1] + n[s][2] + n[s][3] }

// gaps returns the number of runs of gaps.
func (n *stepCounts) gaps() int {
	return n.visits(nearOnly) - n[nearOnly][nearOnly] + n.visits(farOnly) - n[farOnly][farOnly]
}

// countSteps returns the counts of each edge along its first arc. They are
// sufficient statistics for the rates.
func (c *Chain) countSteps() []stepCounts {
	counts := make([]stepCounts, len(c.edges))
	for e := range counts {
		counts[e] = countPath(c.paths[2*e])
	}
	return counts
}

// logIndels returns the log probability of the extended alignment without its residues.
func (c *Chain) logIndels(rates Rates, counts []stepCounts) float64 {
	var sum float64
	for e := range counts {
		steps := rates.params(c.edges[e].length).Transitions()
		sum += counts[e].logProbability(&steps)
	}
	for _, out := range c.out[c.leaves:] {
		n, alone := &counts[out[0].edge()], nearOnly
		if out[0]&1 == 1 {
			alone = farOnly
		}
		sum -= 2 * rates.params(0).LogLength(n.visits(both)+n.visits(alone))
	}
	return sum
}

// changeRates moves log μ, logit r and logit λ/μ in turn. The data fix the rate μ(1−r) at
// which gaps open and the mean length 1/((1−r)(1−λ/μ)), so a step in r keeps both.
func (c *Chain) changeRates() {
	counts := c.countSteps()
	gaps := 1.0
	for e := range counts {
		gaps += float64(counts[e].gaps())
	}
	logTarget := func(r Rates) float64 {
		if r.params(1).Check() != nil {
			return math.Inf(-1)
		}
		kappa := r.Lambda / r.Mu
		jacobian := r.Mu * r.Mu * kappa * (1 - kappa) * r.R * (1 - r.R) // Hastings
		return c.logIndels(r, counts) + r.logPrior() + math.Log(jacobian)
	}
	for _, line := range [...]struct {
		move   Move
		spread float64
		shift  func(Rates, float64) Rates
	}{
		{IndelRate, 1 / math.Sqrt(gaps), Rates.scaled},
		{Extension, 1.5 / math.Sqrt(gaps), Rates.shiftExtension},
		{RateRatio, 1, Rates.shiftRatio},
	} {
		shift := c.overrelax(line.spread, func(x float64) float64 { return logTarget(line.shift(c.rates, x)) })
		if c.count(line.move, shift != 0) {
			c.rates = line.shift(c.rates, shift)
		}
	}
	for e := range c.edges {
		c.edges[e].setRates(c.rates)
	}
}

// scaled adds x to log λ and log μ.
func (r Rates) scaled(x float64) Rates {
	factor := math.Exp(x)
	return Rates{factor * r.Lambda, factor * r.Mu, r.R}
}

// shiftRatio adds x to logit λ/μ.
func (r Rates) shiftRatio(x float64) Rates {
	return Rates{shiftLogit(r.Lambda/r.Mu, x) * r.Mu, r.Mu, r.R}
}

// shiftExtension adds x to logit r.
func (r Rates) shiftExtension(x float64) Rates {
	extension := shiftLogit(r.R, x)
	factor := (1 - extension) / (1 - r.R)
	return Rates{r.Lambda / factor, r.Mu / factor, extension}.shiftRatio(math.Log(factor))
}

func shiftLogit(p, shift float64) float64 { return p / (p + (1-p)*math.Exp(-shift)) }
