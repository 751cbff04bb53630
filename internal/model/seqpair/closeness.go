package seqpair

import (
	"math"

	"credence/internal/model/homology"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
	"credence/internal/protein"
)

// Close relatives are best aligned by their residues and with few gaps, and remote
// ones by their predicted structure. So every score of the field is a constant
// term plus another times the pair's closeness.
const terms = 2

// plainOdds[a][b] is the odds of a match under BLOSUM62, a little raised so that a remote pair gains too.
var plainOdds = func() (odds [protein.Size * protein.Size]float32) {
	for k := range odds {
		odds[k] = float32(math.Exp(0.1 + homology.Blosum62(k/protein.Size, k%protein.Size)))
	}
	return odds
}()

var plainGaps = kernel.NewGaps(0.02, 0.6)

// frequencies returns a row for each amino acid's share of a profile's columns.
func frequencies(arena *neural.Arena, p *homology.Profile) neural.Tensor {
	x := arena.Constant(protein.Size, len(p.Columns))
	for i := range p.Columns {
		column := &p.Columns[i].Observed
		if *column == (homology.Distribution{}) {
			column = &homology.Background
		}
		for a, f := range column {
			x.Value[neural.Margin+a*x.Stride+i] = f
		}
	}
	return x
}

// closeness is about −0.8 for two sequences of under 15% identity, 0 at 20%, and 1 at 40%.
// It comes from the score per residue of a plain local alignment.
func closeness(arena *neural.Arena, a, b neural.Tensor) float32 {
	perResidue := (plainLogZ(arena, a, b) - math.Log(float64(a.Len*b.Len))) / float64(min(a.Len, b.Len)+20)
	return float32(math.Log(min(max(perResidue, 0.1), 1.2)) + 1.5)
}

// plainLogZ returns the logarithm of the Forward sum of two profiles' frequencies, with affine gaps.
func plainLogZ(arena *neural.Arena, a, b neural.Tensor) float64 {
	// Past the ceiling all is scaled down. The floor keeps denormals away, and is too small to matter.
	const block, ceiling, shrink, floor = 16, 1e20, 1e-10, 1e-20
	rows := (&neural.Tape{Arena: arena}).MatMul(plainOdds[:], a).Transposed()
	odds, sums := arena.Constant(block, b.Len), arena.Constant(3, b.Len)
	z, logScale, start := float64(floor), 0.0, float32(1)
	for i := range a.Len {
		if i%block == 0 {
			kernel.Mul(odds.Values(), rows, b.Values(), kernel.Shape{M: block, N: b.Width, K: protein.Size, Taps: 1})
			rows.At += block
		}
		diagonal := sums.Value[neural.Margin+i%2*sums.Stride-1:]
		sum := kernel.ForwardRow(odds.Row(i%block), diagonal, sums.Row(1-i%2), sums.Row(2), start, plainGaps)
		if z += float64(sum); sum > ceiling {
			kernel.Scale(sums.Value, shrink)
			kernel.Shift(sums.Value, sums.Value, 0, floor)
			z, logScale, start = z*shrink, logScale-math.Log(shrink), max(start*shrink, floor)
		}
	}
	return math.Log(z) + logScale
}
