package tkf92

import "math"

// The range of the search.
const (
	minTime, maxTime           = 1e-4, 20
	minDeletion, maxDeletion   = 1e-6, 3
	minExtension, maxExtension = 1e-4, 0.9999
)

var (
	lower = point{math.Log(minTime), math.Log(minDeletion), -math.Log1p(-minExtension), math.Log(0.01)}
	upper = point{math.Log(maxTime), math.Log(maxDeletion), -math.Log1p(-maxExtension), math.Log(100 * MaxLength)}
)

const (
	// bandTolerance is the log-likelihood that may lie outside the final band.
	bandTolerance = 2e-3
	// maxPasses bounds the work on one pair.
	maxPasses = 200
)

// Fit is the maximum-likelihood estimate for a pair.
type Fit struct {
	Params
	LogLikelihood float64
	AtBound       bool // t, μ or r is at or beside the edge of the search
	Passes        int  // sweeps over the matrix or a band of it
}

// sample is the likelihood surface at one point.
type sample struct {
	x, gradient point
	logOdds     float64
	information square
}

// Fit returns the parameters under which a and b are most likely.
func (al *Aligner) Fit(a, b []uint8) (Fit, error) {
	if err := al.begin(a, b); err != nil {
		return Fit{}, err
	}
	defer al.release()
	s := search{Aligner: al}
	best := s.climb(start(len(a), len(b)))
	p := best.x.params()
	return Fit{
		Params:        p,
		LogLikelihood: best.logOdds + al.model.LogFrequency(a) + al.model.LogFrequency(b),
		AtBound:       p.T < 1e-3 || p.T > 10 || p.Mu < 1e-5 || p.Mu > 2.7 || p.R < 1e-3 || p.R > 0.999,
		Passes:        s.passes,
	}, nil
}

// start is a typical distant pair, with gaps long enough for the difference in length.
func start(n, m int) point {
	fragment := max(1/(1-Tune[3]), math.Abs(float64(n-m))/Tune[7])
	return clamp(point{math.Log(Tune[1]), math.Log(Tune[2]), math.Log(fragment), math.Log(float64(n+m) / 2)})
}

func clamp(x point) point {
	for k := range x {
		x[k] = min(max(x[k], lower[k]), upper[k])
	}
	return x
}

// search is one fit in progress.
type search struct {
	*Aligner
	passes int
}

// evaluate runs a pass over the band at x.
func (s *search) evaluate(x point) sample {
	p := x.params()
	s.set(p)
	s.pass(nil)
	s.passes++
	at := sample{x: x, logOdds: s.expect.logOdds}
	at.gradient, at.information = derivatives(s.model, p, &s.problem, &s.expect)
	return at
}

// climb returns the maximum uphill of x. It searches within a band that follows
// the posterior, and accepts a maximum once the whole matrix holds no more.
func (s *search) climb(x point) sample {
	m := len(s.problem.b)
	curvature := newCurvature()
	for {
		s.band.fill(m)
		first := s.evaluate(x)
		s.band.enclose(s.expect.entered, m)
		best := s.climbInBand(first, &curvature)
		if best.x == x {
			return best
		}
		x = best.x
		s.band.fill(m)
		s.set(x.params())
		s.passes++
		if whole := s.lattice.runForward(&s.problem, s.band); whole-best.logOdds < bandTolerance {
			best.logOdds = whole
			return best
		}
		Stat[2]++
	}
}

func (s *search) climbInBand(best sample, c *curvature) sample {
	reach := Tune[6]
	for s.passes < maxPasses {
		x, gain := c.propose(&best, reach)
		if !(gain > Tune[5]) {
			break
		}
		trial := s.evaluate(x)
		if Trace != nil {
			Trace(trial.x.params(), trial.logOdds, gain, s.band.cells())
		}
		c.learn(&best, &trial)
		if trial.logOdds > best.logOdds {
			best, reach = trial, min(2*reach, Tune[6])
			s.band.enclose(s.expect.entered, len(s.problem.b))
			continue
		}
		Stat[3]++
		var length float64
		for k := range x {
			length = max(length, math.Abs(x[k]-best.x[k]))
		}
		reach = min(reach, length) / 2
	}
	return best
}

var Trace func(Params, float64, float64, int)
