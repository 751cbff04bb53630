package chains

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"credence/compute/mcmc/diagnostic"
	"credence/compute/mcmc/ensemble"
	"credence/internal/phylo"
	"credence/internal/sampled"
)

// The thresholds of convergence. That of the alignment's disagreement is in the [Protocol].
const (
	MinESS             = 200
	MaxRhat            = 1.05
	MaxSplitDifference = 0.1
)

// Convergence is the state of a run at a check. Unless it is Final, it holds only what it took to see that the run goes on.
type Convergence struct {
	Steps   int // taken by each chain
	BurnIn  int // the steps whose samples are not used
	Thin    int // steps between samples
	Samples int // used, of all chains together

	Quantities []Quantity
	Alignment  Verdict
	Tree       Verdict // with the indel rates
	// Floor is the least disagreement that chains full of independent samples would have. It is 0 until the run has come near it.
	Floor float64
	Final bool // the run has ended
}

// Verdict says whether the alignment or the tree has converged.
type Verdict struct {
	MinESS, MaxRhat float64
	// Difference is between the two chains that differ most, or between the halves of a single
	// chain: the disagreement of their alignments, or the largest difference in the frequency of a split.
	Difference float64
	Converged  bool
}

func (v Verdict) mixed() bool { return v.MinESS >= MinESS && v.MaxRhat <= MaxRhat }

// shortfall guesses how many times longer the run must be. A difference falls as the root of the steps.
func (v Verdict) shortfall(limit float64) float64 {
	return max(MinESS/v.MinESS, v.Difference*v.Difference/(limit*limit))
}

// Quantity is a traced number and how well it has mixed.
type Quantity struct {
	Name string
	diagnostic.Mixing
	Mean, SD float64
}

type traced struct {
	name string
	of   func(*sampled.State) float64
}

var (
	logLikelihood = traced{"log_likelihood", func(s *sampled.State) float64 { return s.LogLikelihood }}

	ofAlignment = []traced{logLikelihood, {"columns", func(s *sampled.State) float64 { return float64(s.Columns) }}}
	ofTree      = []traced{
		logLikelihood,
		{"tree_length", func(s *sampled.State) float64 { return s.TreeLength }},
		{"lambda", func(s *sampled.State) float64 { return s.Lambda }},
		{"mu", func(s *sampled.State) float64 { return s.Mu }},
		{"r", func(s *sampled.State) float64 { return s.R }},
	}
)

// Diagnose checks a run that is [Run.Due], and sets its next check unless it has ended.
func (r *Run) Diagnose() Convergence {
	p := r.protocol
	v, last := r.survey(), r.goal == p.last()
	if v.Alignment = r.judge(&v, ofAlignment); v.Alignment.mixed() || last {
		v.Alignment.Difference = r.disagreement(v.BurnIn)
		v.Alignment.Converged = v.Alignment.mixed() && v.Alignment.Difference <= p.Disagreement
		v.Floor = r.floor(v)
	}
	settled := v.Alignment.Converged || v.Floor > p.Disagreement // more steps would do nothing for the alignment
	shortfall := v.Alignment.shortfall(p.Disagreement)
	if settled || last {
		v.Tree = r.judge(&v, ofTree)
		v.Tree.Difference = phylo.SplitDifference(compared(r.after(v.BurnIn), func(s *sampled.State) phylo.Tree { return s.Tree }))
		v.Tree.Converged = v.Tree.mixed() && v.Tree.Difference <= MaxSplitDifference
		shortfall = v.Tree.shortfall(MaxSplitDifference)
	}
	if v.Final = last || settled && (v.Tree.Converged || !p.Tree); !v.Final {
		r.goal, r.passedFloor = p.nextCheck(r.goal+1), max(r.passedFloor, v.Floor)
	}
	r.expected = max(r.goal, int(min(shortfall*float64(v.Steps), float64(p.last()))))
	return v
}

// survey chooses the burn-in, with every chain at the goal.
func (r *Run) survey() Convergence {
	p := r.protocol
	v := Convergence{Steps: r.goal, Thin: p.interval(r.goal, r.capacity)}
	if v.BurnIn = int(p.BurnIn); p.BurnIn == Automatic {
		v.BurnIn = r.findBurnIn()
	}
	v.Samples = p.Chains * len(r.after(v.BurnIn)[0])
	return v
}

// judge returns how well some quantities have mixed, and adds them to those of v.
func (r *Run) judge(v *Convergence, quantities []traced) Verdict {
	verdict := Verdict{MinESS: math.Inf(1)}
	for _, t := range quantities {
		k := slices.IndexFunc(v.Quantities, func(q Quantity) bool { return q.Name == t.name })
		if k < 0 {
			traces := collect(r.after(v.BurnIn), t.of)
			q := Quantity{Name: t.name, Mixing: diagnostic.Judge(traces)}
			q.Mean, q.SD = stat.MeanStdDev(slices.Concat(traces...), nil)
			k, v.Quantities = len(v.Quantities), append(v.Quantities, q)
		}
		verdict.MinESS, verdict.MaxRhat = min(verdict.MinESS, v.Quantities[k].ESS), max(verdict.MaxRhat, v.Quantities[k].Rhat)
	}
	return verdict
}

func (r *Run) disagreement(burnIn int) float64 {
	return ensemble.Disagreement(r.lengths, compared(r.after(burnIn), func(s *sampled.State) sampled.Alignment { return s.Alignment }))
}

// floor returns [Convergence.Floor]. Where very many alignments are about as likely, chains differ by
// chance however well they mix, and more steps cannot help once they hold all the samples that they may.
func (r *Run) floor(v Convergence) float64 {
	if r.protocol.Fixed || v.Thin == 1 {
		return 0
	}
	// A chain's odd and even samples differ by chance alone, which falls as the root of their number.
	var halves [2][]sampled.Alignment
	samples := r.after(v.BurnIn)[0]
	for k := range samples {
		halves[k%2] = append(halves[k%2], samples[k].Alignment)
	}
	chance := ensemble.Disagreement(r.lengths, halves[:]) / math.Sqrt2
	const near = 1.5
	if v.Alignment.Difference > near*chance {
		return 0
	}
	return chance * math.Sqrt(float64(len(samples))/float64(r.capacity))
}

// Interim is how a run's alignment stands between its checks. The view mcmc_unfinished reads it from a checkpoint.
type Interim struct {
	BurnIn, Samples int
	MinESS, MaxRhat float64
	Disagreement    *float64 `json:",omitempty"`
}

// Judge diagnoses the steps that all chains have sampled, without changing the run. It returns
// nil if those are too few. The disagreement costs the most, and is worked out only if asked for.
func (r *Run) Judge(withDisagreement bool) *Interim {
	soFar := *r
	soFar.chains = slices.Clone(r.chains)
	soFar.goal = slices.MinFunc(r.chains, func(a, b chain) int { return a.step - b.step }).step
	interval := r.protocol.interval(r.furthest(), r.capacity) // a chain that is ahead may have thinned its samples already
	for k, c := range soFar.chains {
		soFar.chains[k].samples = slices.DeleteFunc(slices.Clone(c.samples), func(s sampled.State) bool {
			return s.Step > soFar.goal || (s.Step-r.protocol.skipped())%interval != 0
		})
		if len(soFar.chains[k].samples) < MinSamples {
			return nil
		}
	}
	v := soFar.survey()
	verdict := soFar.judge(&v, ofAlignment)
	interim := &Interim{BurnIn: v.BurnIn, Samples: v.Samples, MinESS: verdict.MinESS, MaxRhat: min(verdict.MaxRhat, math.MaxFloat64)}
	if withDisagreement && r.protocol.Chains > 1 {
		interim.Disagreement = new(soFar.disagreement(v.BurnIn))
	}
	return interim
}

// findBurnIn drops one to five tenths of the samples: whichever leaves the
// log-likelihood the largest effective sample size (Chodera 2016).
func (r *Run) findBurnIn() int {
	samples := r.chains[0].samples
	burnIn, best := 0, math.Inf(-1)
	for tenths := 1; tenths <= 5; tenths++ {
		step := samples[len(samples)*tenths/10-1].Step
		if ess := diagnostic.ESS(collect(r.after(step), logLikelihood.of)); ess > best {
			burnIn, best = step, ess
		}
	}
	return burnIn
}

// after returns each chain's samples from after a step.
func (r *Run) after(step int) [][]sampled.State {
	kept := make([][]sampled.State, len(r.chains))
	for k, c := range r.chains {
		kept[k] = c.samples[slices.IndexFunc(c.samples, func(s sampled.State) bool { return s.Step > step }):]
	}
	return kept
}

func collect[T any](chains [][]sampled.State, of func(*sampled.State) T) [][]T {
	values := make([][]T, len(chains))
	for k, samples := range chains {
		values[k] = make([]T, len(samples))
		for i := range samples {
			values[k][i] = of(&samples[i])
		}
	}
	return values
}

// compared is collect, but cuts a single chain in halves.
func compared[T any](chains [][]sampled.State, of func(*sampled.State) T) [][]T {
	if all := chains[0]; len(chains) == 1 {
		chains = [][]sampled.State{all[:len(all)/2], all[len(all)/2:]}
	}
	return collect(chains, of)
}
