package geometry

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/align"
	"credence/internal/protein"
)

// gdtCutoffs are the distances of GDT-TS (Zemla 2003).
var gdtCutoffs = [4]float64{1, 2, 4, 8}

// D0 returns the distance at which a pair earns half its TM-score, for a
// protein of the given length (Zhang and Skolnick 2004).
func D0(length int) float64 { return max(0.5, 1.24*math.Cbrt(float64(length-15))-1.8) }

// Fit is a superposition of aligned residues.
type Fit struct {
	Motion Motion  // moves the template onto the target
	Sum    float64 // Σ 1/(1 + d²/d0²): the TM-score times the length
}

// Overlay searches for the best superposition of aligned residues. The zero
// value is ready for Load, and its memory is reused from one alignment to the next.
type Overlay struct {
	moving, fixed []r3.Vec
	seeds         []Fit
	// closest holds, for each GDT cutoff, the best superposition met since Load,
	// with the number of pairs within the cutoff as its Sum.
	closest [len(gdtCutoffs)]Fit
}

// Load takes the pairs in which both residues have coordinates and returns
// their number. I indexes the target and J the template.
func (o *Overlay) Load(target, template []r3.Vec, pairs []align.Pair) int {
	o.moving, o.fixed = o.moving[:0], o.fixed[:0]
	for _, p := range pairs {
		if protein.Located(target[p.I]) && protein.Located(template[p.J]) {
			o.moving = append(o.moving, template[p.J])
			o.fixed = append(o.fixed, target[p.I])
		}
	}
	for c := range o.closest {
		o.closest[c] = Fit{Sum: -1}
	}
	return len(o.fixed)
}

// Segment returns the least-squares superposition of loaded pairs [from, to).
func (o *Overlay) Segment(from, to int) Motion {
	var sums moments
	for k := from; k < to; k++ {
		sums.add(o.moving[k], o.fixed[k], 1)
	}
	return sums.solve()
}

// sweep scores a motion, and weights each pair by the square of its score.
// The score is convex in d², so the weighted least-squares fit never lowers it.
func (o *Overlay) sweep(m *Motion, d0 float64) (sum float64, sums moments) {
	var within [len(gdtCutoffs)]int
	scale := d0 * d0
	for k, p := range o.moving {
		q := o.fixed[k]
		square := r3.Norm2(r3.Sub(m.Apply(p), q))
		score := scale / (scale + square)
		sum += score
		sums.add(p, q, score*score)
		for c, cutoff := range gdtCutoffs {
			if square <= cutoff*cutoff {
				within[c]++
			}
		}
	}
	for c, n := range within {
		if float64(n) > o.closest[c].Sum {
			o.closest[c] = Fit{*m, float64(n)}
		}
	}
	return sum, sums
}

// Climb raises the TM-score from a starting motion by at most the given number
// of reweighted least-squares steps.
func (o *Overlay) Climb(start Motion, d0 float64, steps int) Fit {
	fit := Fit{Motion: start}
	for step := 0; ; step++ {
		sum, sums := o.sweep(&fit.Motion, d0)
		settled := sum-fit.Sum < 1e-5*sum // below the fourth decimal of a TM-score
		fit.Sum = sum
		if settled || step == steps {
			return fit
		}
		fit.Motion = sums.solve()
	}
}

// Search returns the superposition with the highest TM-score that it can find.
// It starts from segments of the alignment, each half as long as the last, at
// up to the given number of places per length, and climbs from the best few.
// At least one pair must be loaded.
func (o *Overlay) Search(d0 float64, places int) Fit {
	const shortest, finalists = 4, 4
	n := len(o.fixed)
	o.seeds = o.seeds[:0]
	for length := n; ; length = max(shortest, length/2) {
		count := min(places, 1+2*(n-length+length/2)/length)
		if length == n {
			count = 1
		}
		for s := range count {
			from := (n - length) * s / max(1, count-1)
			o.seeds = append(o.seeds, o.Climb(o.Segment(from, from+length), d0, 2))
		}
		if length <= shortest {
			break
		}
	}
	slices.SortStableFunc(o.seeds, func(a, b Fit) int { return cmp.Compare(b.Sum, a.Sum) })
	best := o.seeds[0]
	for _, seed := range o.seeds[:min(finalists, len(o.seeds))] {
		if fit := o.Climb(seed.Motion, d0, 30); fit.Sum > best.Sum {
			best = fit
		}
	}
	return best
}

// gdtCount returns the mean over the GDT cutoffs of the most pairs that one
// superposition brings within the cutoff. It builds on those that Search met.
func (o *Overlay) gdtCount() float64 {
	for c, cutoff := range gdtCutoffs {
		for _, d0 := range [...]float64{2 * cutoff, cutoff} {
			o.Climb(o.closest[c].Motion, d0, 5)
		}
	}
	var total float64
	for _, fit := range o.closest {
		total += fit.Sum
	}
	return total / float64(len(gdtCutoffs))
}
