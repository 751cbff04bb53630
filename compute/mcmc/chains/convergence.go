package chains

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"credence/compute/mcmc/diagnostic"
	"credence/compute/mcmc/ensemble"
	"credence/internal/sampled"
)

// What every traced quantity must reach for a run to have converged.
const (
	MinESS  = 200
	MaxRhat = 1.05
)

// Convergence is the state of a run at a check.
type Convergence struct {
	Steps   int // taken by each chain
	BurnIn  int // the steps whose samples are not used
	Thin    int // steps between samples
	Samples int // used, of all chains together

	Quantities      []Quantity
	MinESS, MaxRhat float64
	// Disagreement is between the two chains that differ most, or between the
	// halves of a single chain. It is NaN if the run goes on for want of ESS or R-hat.
	Disagreement float64

	Converged bool
	Final     bool // the run has ended
}

// Quantity is a traced number and how well it has mixed.
type Quantity struct {
	Name string
	diagnostic.Mixing
	Mean, SD float64
}

var traced = []struct {
	name string
	of   func(*sampled.State) float64
}{
	{"log_likelihood", func(s *sampled.State) float64 { return s.LogLikelihood }},
	{"lambda", func(s *sampled.State) float64 { return s.Lambda }},
	{"mu", func(s *sampled.State) float64 { return s.Mu }},
	{"r", func(s *sampled.State) float64 { return s.R }},
	{"tree_length", func(s *sampled.State) float64 { return s.TreeLength }},
	{"columns", func(s *sampled.State) float64 { return float64(s.Columns) }},
}

// Diagnose checks a run that is [Run.Due], and sets its next check unless it has ended.
func (r *Run) Diagnose() Convergence {
	p := r.protocol
	v := r.judgeMixing()
	mixed, shortfall := v.MinESS >= MinESS && v.MaxRhat <= MaxRhat, MinESS/v.MinESS
	if mixed || r.goal == p.last() {
		v.Disagreement = r.disagreement(v.BurnIn)
		shortfall = v.Disagreement * v.Disagreement / (p.Disagreement * p.Disagreement) // it falls as the root of the steps
	}
	v.Converged = mixed && v.Disagreement <= p.Disagreement
	if v.Final = v.Converged || r.goal == p.last(); !v.Final {
		r.goal = p.nextCheck(r.goal + 1)
	}
	r.expected = max(r.goal, int(min(shortfall*float64(v.Steps), float64(p.last()))))
	return v
}

// judgeMixing chooses the burn-in and judges the traced quantities, with every chain at the goal.
func (r *Run) judgeMixing() Convergence {
	p := r.protocol
	v := Convergence{Steps: r.goal, Thin: p.interval(r.goal, r.residues), MinESS: math.Inf(1), Disagreement: math.NaN()}
	if v.BurnIn = int(p.BurnIn); p.BurnIn == Automatic {
		v.BurnIn = r.findBurnIn()
	}
	kept := r.after(v.BurnIn)
	v.Samples = len(kept) * len(kept[0])
	for _, t := range traced {
		traces := collect(kept, t.of)
		q := Quantity{Name: t.name, Mixing: diagnostic.Judge(traces)}
		q.Mean, q.SD = stat.MeanStdDev(slices.Concat(traces...), nil)
		v.Quantities, v.MinESS, v.MaxRhat = append(v.Quantities, q), min(v.MinESS, q.ESS), max(v.MaxRhat, q.Rhat)
	}
	return v
}

func (r *Run) disagreement(burnIn int) float64 {
	alignments := collect(r.after(burnIn), func(s *sampled.State) sampled.Alignment { return s.Alignment })
	if all := alignments[0]; r.protocol.Chains == 1 {
		alignments = [][]sampled.Alignment{all[:len(all)/2], all[len(all)/2:]}
	}
	return ensemble.Disagreement(r.lengths, alignments)
}

// Interim is how a run stands between its checks. The view mcmc_unfinished reads it from a checkpoint.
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
	interval := r.protocol.interval(r.furthest(), r.residues) // a chain that is ahead may have thinned its samples already
	for k, c := range soFar.chains {
		soFar.chains[k].samples = slices.DeleteFunc(slices.Clone(c.samples), func(s sampled.State) bool {
			return s.Step > soFar.goal || (s.Step-r.protocol.skipped())%interval != 0
		})
		if len(soFar.chains[k].samples) < MinSamples {
			return nil
		}
	}
	v := soFar.judgeMixing()
	interim := &Interim{BurnIn: v.BurnIn, Samples: v.Samples, MinESS: v.MinESS, MaxRhat: min(v.MaxRhat, math.MaxFloat64)}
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
		if ess := diagnostic.Judge(collect(r.after(step), traced[0].of)).ESS; ess > best {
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
