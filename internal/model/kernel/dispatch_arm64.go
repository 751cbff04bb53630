//go:build !noasm

package kernel

import (
	"sync"

	"credence/internal/buffer"
	"credence/internal/simd"
)

func product(c, a, b View, s Shape, add bool) {
	o := productOperands(c, a, b, s)
	o.add = add
	for j := 0; j < s.N; j += Lanes {
		o.b, o.c = &b.Data[b.At+j], &c.Data[c.At+j]
		panelNEON(&o)
	}
}

// unpacked holds the memory of the two factors of a [pairProduct].
var unpacked = sync.Pool{New: func() any { return new([2][]float32) }}

// pairProduct works in floats. NEON multiplies no more int16 at once than float32,
// and Arm's own cores have half as many pipes for them.
func pairProduct(c View, a, b Strided[Pair], s Shape, unit float32) {
	memory := unpacked.Get().(*[2][]float32)
	defer unpacked.Put(memory)
	first, last := a.corners(s.Taps, s.M, s.K, a.Col)
	left := unpack(&memory[0], a, first, last, 1)
	first, last = b.corners(s.Taps, s.K, s.N, 1)
	right := unpack(&memory[1], b, first, last, unit)
	for half := range left {
		product(c, left[half], right[half], s, true)
	}
}

// unpack returns scale times each half of the pairs from first to last.
func unpack(memory *[]float32, v Strided[Pair], first, last int, scale float32) (halves [2]View) {
	pairs := v.Data[first : last+1]
	*memory = buffer.Resize(*memory, 2*len(pairs))
	for half := range halves {
		halves[half] = View{Data: (*memory)[half*len(pairs):], At: v.At - first, Row: v.Row, Col: v.Col, Tap: v.Tap}
	}
	unpackNEON(halves[0].Data, halves[1].Data, pairs, scale)
	for i := len(pairs) / Lanes * Lanes; i < len(pairs); i++ {
		halves[0].Data[i], halves[1].Data[i] = scale*float32(pairs[i][0]), scale*float32(pairs[i][1])
	}
	return halves
}

func dots(c, a, b View, m, n, k int) {
	o := operands{b: &b.Data[b.At], aRow: 4 * a.Row, bRow: 4 * b.Row, cRow: 4 * c.Row, n: n, k: k}
	for i := 0; i < m; i += Tile {
		o.a, o.c = &a.Data[a.At+i*a.Row], &c.Data[c.At+i*c.Row]
		dotsNEON(&o)
	}
}

func shift(dst, src []float32, by, floor float32) { shiftNEON(dst, src, by, floor) }
func mask(x, gate []float32)                      { maskNEON(x, gate) }
func axpy(y, x []float32, a float32)              { axpyNEON(y, x, a) }
func scale(x []float32, a float32)                { scaleNEON(x, a) }
func sum(x []float32) float32                     { return sumNEON(x) }
func exp(dst, src []float32)                      { expNEON(dst, src) }

func pack(dst []Pair, first, second []float32, scale float32) { packNEON(dst, first, second, scale) }

func forwardRow(match, diagonal, total, down []float32, start float32, g *Gaps) float32 {
	return forwardRowNEON(match, diagonal, total, down, start, g)
}

func filterRow(s *FilterSweep, templates *Nibbles, target []FilterResidue, cells []FilterCell) {
	for lane := 0; lane < Lanes; lane += 8 {
		if simd.DotProduct {
			filterRowDotProduct(s, templates, target, cells, lane)
		} else {
			filterRowNEON(s, templates, target, cells, lane)
		}
	}
}
