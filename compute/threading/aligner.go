package threading

import (
	"fmt"
	"math"

	"credence/compute/lattice"
	"credence/compute/neural"
	"credence/internal/align"
)

// MaxCells is the largest product of a target's and a template's lengths that
// [Aligner.Align] takes. A cell needs about 100 bytes.
const MaxCells = 9_000_000

// MinPosterior is the smallest probability in [Alignment.Posteriors].
const MinPosterior = 0.01

// Options says how to align. The zero value is the local potential, decoded for
// maximum expected accuracy.
type Options struct {
	Refine  bool // add the global potential
	Viterbi bool // take the most probable path
}

// Terms are the parts of a template's score, before the model's Ranking weighs them.
type Terms [5]float64

// The indices of [Terms].
const (
	FastTerm     = iota // log Z of the fast pass, per cell
	TypicalTerm         // the template's mean of that against unrelated targets
	FieldTerm           // log Z of the field, per cell
	CoverageTerm        // expected right matches over the target's length
	GlobalTerm          // G of Eq. 8, each match counting by its posterior
)

// Alignment is a target threaded onto a template. I is the target's residue.
type Alignment struct {
	Matches    []align.Match // never empty; with calibrated posteriors
	Posteriors []align.Match // all pairs with at least MinPosterior, by I and then J

	// LocalPotential is F − E F of Matches (Eq. 5), and GlobalPotential their G (Eq. 8).
	LocalPotential, GlobalPotential float64

	// Score ranks templates, and is Local + Global. These do not depend on the [Options].
	Score, Local, Global float64
	Terms                Terms

	// Context holds what calibration knows of the pair.
	Context Context
}

// Aligner holds the work space of one worker.
type Aligner struct {
	model *Model
	arena neural.Arena
	scan  lattice.Scan
	field field
}

// NewAligner returns an aligner for targets and templates that m encoded.
func NewAligner(m *Model) *Aligner { return &Aligner{model: m} }

// FastScore returns the fast pass's score, less the template's typical one. It
// depends on nothing but the pair.
func (a *Aligner) FastScore(target *Target, template Sketch) float64 {
	a.arena.Reset()
	return a.scanPair(target, template.rows.unpack(&a.arena)) - float64(template.typical)
}

func (a *Aligner) scanPair(target *Target, template neural.Tensor) float64 {
	return perCell(a.scan.LogZ(fastRows(target.encoding), template), target.Len(), template.Len)
}

// Align threads a target onto a template. It fails only for a pair past [MaxCells].
func (a *Aligner) Align(target *Target, template *Template, o Options) (*Alignment, error) {
	n, m, f := target.Len(), template.Len(), &a.field
	if n*m > MaxCells {
		return nil, fmt.Errorf("%d × %d residues is over threading's limit of %d cells: cut a chain into domains", n, m, MaxCells)
	}
	a.arena.Reset()
	encoding := template.rows.unpack(&a.arena)
	f.load(a.model, target.encoding, encoding, false)
	logZ := f.LogZ(false, nil)
	candidates, matches := a.decode()

	g := global{target.distances(), &a.model.Reference, template.Trace()}
	result := &Alignment{Terms: Terms{
		FastTerm: a.scanPair(target, fastRows(encoding)), TypicalTerm: float64(template.typical),
		FieldTerm: perCell(logZ, n, m), CoverageTerm: expectedRight(matches) / float64(n),
		GlobalTerm: g.potential(matches, posteriorOf),
	}}
	result.rank(a.model.Ranking)

	calibration := a.model.Calibration[0]
	var boosts []boosted
	if o.Refine {
		calibration, boosts = a.model.Calibration[1], a.refine(g, candidates, matches)
		candidates, matches = a.decode()
	}
	if o.Viterbi {
		matches = matches[:0]
		for _, p := range f.Viterbi() {
			matches = append(matches, align.Match{Pair: p, Posterior: f.Posterior(p)})
		}
	}
	for _, b := range boosts {
		f.Boost(b.I, b.J, 1/b.factor)
	}
	result.LocalPotential = f.Score(pairsOf(matches), &a.model.Expected)
	result.GlobalPotential = g.potential(matches, func(align.Match) float64 { return 1 })
	result.Context = newContext(target, template, matches, result.Terms)
	result.calibrate(calibration, candidates, matches, n, m)
	return result, nil
}

func (r *Alignment) rank(weights Terms) {
	for k, term := range r.Terms[:GlobalTerm] {
		r.Local += weights[k] * term
	}
	r.Global = weights[GlobalTerm] * r.Terms[GlobalTerm]
	r.Score = r.Local + r.Global
}

// decode returns the lattice's likely matches and the most accurate alignment among them.
func (a *Aligner) decode() (candidates, matches []align.Match) {
	// Only a pair with no signal at all needs a lower floor than the first.
	for floor := float32(0.004); len(candidates) == 0; floor /= 8 {
		candidates = a.field.Posteriors(floor)
	}
	return candidates, lattice.MostAccurate(candidates, a.field.M)
}

// boosted is a factor that refinement put on a match.
type boosted struct {
	align.Pair
	factor float32
}

// refine adds the global potential to the lattice, linearised around the
// current alignment, and sums over the lattice again.
func (a *Aligner) refine(g global, candidates, matches []align.Match) []boosted {
	boosts := make([]boosted, 0, len(candidates))
	g.linearise(candidates, matches, func(p align.Pair, gain float64) {
		b := boosted{p, boost(a.model.GlobalWeight * gain)}
		a.field.Boost(p.I, p.J, b.factor)
		boosts = append(boosts, b)
	})
	a.field.LogZ(false, nil)
	return boosts
}

func pairsOf(matches []align.Match) []align.Pair {
	pairs := make([]align.Pair, len(matches))
	for k, m := range matches {
		pairs[k] = m.Pair
	}
	return pairs
}

func expectedRight(matches []align.Match) (sum float64) {
	for _, m := range matches {
		sum += m.Posterior
	}
	return sum
}

// MeanScores returns the mean score of each transition over a sample of a
// pair's cells. Over unrelated pairs that is E F of Eq. 5.
func (a *Aligner) MeanScores(target *Target, template *Template) (means [lattice.Weights]float64) {
	const sample = 200
	a.arena.Reset()
	f := &a.field
	f.load(a.model, target.encoding, template.rows.unpack(&a.arena), false)
	for k := range sample {
		// Steps of the golden ratio spread the cells evenly.
		_, across := math.Modf(float64(k) * math.Phi)
		for w := range lattice.End + 1 {
			means[w] += math.Log(float64(*f.At(lattice.Step{I: k * f.N / sample, J: int(across * float64(f.M)), Weight: w}))) / sample
		}
	}
	return means
}
