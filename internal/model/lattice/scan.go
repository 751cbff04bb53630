package lattice

import (
	"math"
	"slices"

	"credence/internal/buffer"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
)

// The weights of the gaps in a [Scan]: about e^−3.5 to open and e^−0.35 to extend.
const (
	GapOpen   = 0.03
	GapExtend = 0.7
)

var scanGaps = kernel.NewGaps(GapOpen, GapExtend)

// A scan works in float32. Its start weight begins at scanStart, and a row that
// passes scanCeiling is scaled down by scanShrink. The start weight never falls
// under scanStart, which keeps out denormals; the price is that an alignment
// which cannot join one of over 70 nats may be credited with the excess.
const (
	scanStart   = 1e-20
	scanCeiling = 1e24
	scanShrink  = 1e-12
)

// Scan is the fast pass: the Forward sum over local alignments in which a
// match scores the dot product of two residues' vectors and gaps are affine.
// The zero value is ready for use.
type Scan struct {
	odds, rows, forward, reverse []float32
	scales                       [2][]float64
	cells                        []kernel.FilterCell
}

// sweep is the state of the recursion between rows.
type sweep struct {
	diagonal, total, down []float32
	scale                 float64 // the true values are those stored times e^scale
	z                     float64 // stored sum of all matches so far
}

func (s *Scan) begin(width int) sweep {
	const pad = kernel.Lanes
	s.rows = buffer.Resize(s.rows, 3*(width+pad))
	clear(s.rows)
	third := width + pad
	return sweep{diagonal: s.rows[:third], total: s.rows[third:][:third], down: s.rows[2*third:], scale: -math.Log(scanStart)}
}

// advance turns a row of odds into its match state, and returns that row's scale.
func (w *sweep) advance(row []float32) float64 {
	const pad = kernel.Lanes
	scale := w.scale
	sum := kernel.ForwardRow(row, w.diagonal[pad-1:], w.total[pad:], w.down, scanStart, scanGaps)
	w.diagonal, w.total = w.total, w.diagonal
	if w.z += float64(sum); sum > scanCeiling {
		kernel.Scale(w.diagonal, scanShrink)
		kernel.Scale(w.down, scanShrink)
		w.z, w.scale = w.z*scanShrink, w.scale-math.Log(scanShrink)
	}
	return scale
}

func (w *sweep) logZ() float64 { return math.Log(w.z) + w.scale }

// fill sets s.odds to the odds of n template residues, from the given one, against the target.
func (s *Scan) fill(target, template neural.Tensor, from, n int) {
	rows := kernel.Round(n, kernel.Tile)
	s.odds = buffer.Resize(s.odds, rows*target.Width)
	v := template.Transposed()
	v.At += from
	kernel.Mul(kernel.View{Data: s.odds, Row: target.Width}, v, target.Values(),
		kernel.Shape{M: rows, N: target.Width, K: target.Rows, Taps: 1})
	kernel.Exp(s.odds, s.odds)
	for j := range rows {
		clear(s.odds[j*target.Width:][target.Len:target.Width])
	}
}

// LogZ returns the logarithm of the summed weight of all local alignments.
func (s *Scan) LogZ(target, template neural.Tensor) float64 {
	const block = 32 // rows at a time, so that they stay in cache
	w := s.begin(target.Width)
	for from := 0; from < template.Len; from += block {
		n := min(block, template.Len-from)
		s.fill(target, template, from, n)
		for j := range n {
			w.advance(s.odds[j*target.Width:][:target.Width])
		}
	}
	return w.logZ()
}

// Backpropagate adds by times the gradient of [Scan.LogZ] to both tensors'.
// The model reads the same backwards, so Backward is Forward on the reversed pair.
func (s *Scan) Backpropagate(target, template neural.Tensor, by float64) {
	n, width := template.Len, target.Width
	s.fill(target, template, 0, n)
	s.forward, s.reverse = append(s.forward[:0], s.odds...), append(s.reverse[:0], s.odds...)
	slices.Reverse(s.reverse[:n*width])
	var logZ float64
	for side, matrix := range [][]float32{s.forward, s.reverse} {
		w := s.begin(width)
		s.scales[side] = s.scales[side][:0]
		for j := range n {
			s.scales[side] = append(s.scales[side], w.advance(matrix[j*width:][:width]))
		}
		logZ = w.logZ()
	}
	for j := range n {
		factor := math.Exp(s.scales[0][j] + s.scales[1][n-1-j] - logZ)
		odds, forward, reverse := s.odds[j*width:][:target.Len], s.forward[j*width:][:width], s.reverse[(n-1-j)*width:][:width]
		for i, o := range odds {
			posterior := float64(forward[i]) * float64(reverse[width-1-i]) / float64(o) * factor
			odds[i] = float32(by * (posterior + 1e-15)) // clear of denormals
		}
	}
	slopes := kernel.View{Data: s.odds, Row: width}
	clear(s.odds[n*width:])
	kernel.MulAdd(target.Grads(), template.Values(), slopes, kernel.Shape{M: target.Rows, N: width, K: n, Taps: 1})
	kernel.DotsAdd(template.Grads(), target.Values(), slopes, target.Rows, kernel.Round(n, kernel.Tile), width)
}
