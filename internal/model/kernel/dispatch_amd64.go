//go:build !noasm

package kernel

import (
	"unsafe"

	"credence/internal/simd"
)

func product(c, a, b View, s Shape, add bool) {
	if !simd.AVX2 {
		plainProduct(c, a, b, s, add)
		return
	}
	o := productOperands(c, a, b, s)
	o.add = add
	for j, vectors := 0, 0; j < s.N; j += vectors * Lanes {
		o.b, o.c = &b.Data[b.At+j], &c.Data[c.At+j]
		switch vectors = panelVectors(s.N-j, simd.AVX512); vectors {
		case 1:
			panelAVX2(&o.a)
		case 2:
			panel2AVX512(&o.a)
		case 3:
			panel3AVX512(&o.a)
		default:
			panel4AVX512(&o.a)
		}
	}
}

func pairProduct(c View, a, b Strided[Pair], s Shape, unit float32) {
	if !simd.AVX2 {
		plainPairProduct(c, a, b, s, unit)
		return
	}
	o := productOperands(c, a, b, s)
	o.add, o.unit = true, unit
	for j, vectors := 0, 0; j < s.N; j += vectors * Lanes {
		o.b, o.c = address(&b.Data[b.At+j]), &c.Data[c.At+j]
		switch vectors = panelVectors(s.N-j, simd.AVX512 && simd.VNNI); vectors {
		case 1:
			pairPanelAVX2(&o.a)
		case 2:
			pairPanel2AVX512(&o.a)
		case 3:
			pairPanel3AVX512(&o.a)
		default:
			pairPanel4AVX512(&o.a)
		}
	}
}

// panelVectors returns the width of the next panel, of so many columns that are left.
// A panel one vector wide waits on its own sums, so five vectors go as 3 + 2.
func panelVectors(columns int, wide bool) int {
	switch left := columns / Lanes; {
	case !wide:
		return 1
	case left == 5 || left == 6:
		return 3
	default:
		return min(left, 4)
	}
}

func pack(dst []Pair, first, second []float32, scale float32) {
	if simd.AVX2 {
		packAVX2(unsafe.Slice(address(unsafe.SliceData(dst)), len(dst)), first, second, scale)
	} else {
		plainPack(dst, first, second, scale)
	}
}

func dots(c, a, b View, m, n, k int) {
	if !simd.AVX2 {
		plainDots(c, a, b, m, n, k)
		return
	}
	o := operands{b: &b.Data[b.At], aRow: 4 * a.Row, bRow: 4 * b.Row, cRow: 4 * c.Row, n: n, k: k}
	for i := 0; i < m; {
		o.a, o.c = &a.Data[a.At+i*a.Row], &c.Data[c.At+i*c.Row]
		if simd.AVX512 {
			dotsAVX512(&o.a)
			i += 4
		} else {
			dotsAVX2(&o.a)
			i += 2
		}
	}
}

func shift(dst, src []float32, by, floor float32) {
	if simd.AVX2 {
		shiftAVX2(dst, src, by, floor)
	} else {
		plainShift(dst, src, by, floor)
	}
}

func mask(x, gate []float32) {
	if simd.AVX2 {
		maskAVX2(x, gate)
	} else {
		plainMask(x, gate)
	}
}

func axpy(y, x []float32, a float32) {
	if simd.AVX2 {
		axpyAVX2(y, x, a)
	} else {
		plainAxpy(y, x, a)
	}
}

func scale(x []float32, a float32) {
	if simd.AVX2 {
		scaleAVX2(x, a)
	} else {
		plainScale(x, a)
	}
}

func sum(x []float32) float32 {
	if simd.AVX2 {
		return sumAVX2(x)
	}
	return plainSum(x)
}

func exp(dst, src []float32) {
	if simd.AVX2 {
		expAVX2(dst, src)
	} else {
		plainExp(dst, src)
	}
}

func forwardRow(match, diagonal, total, down []float32, start float32, g *Gaps) float32 {
	if simd.AVX2 {
		return forwardRowAVX2(match, diagonal, total, down, start, &g.scan[0][0])
	}
	return plainForwardRow(match, diagonal, total, down, start, g)
}

func filterRow(s *FilterSweep, templates *Nibbles, target []FilterResidue, cells []FilterCell) {
	switch {
	case simd.AVX512 && simd.VNNI:
		filterRowAVX512(&s.Sum[0], &templates[0][0][0], &target[0].Vector[0], &cells[0].Total[0], len(target), 0)
	case simd.AVX2:
		for lane := 0; lane < Lanes; lane += 8 {
			filterRowAVX2(&s.Sum[0], &templates[0][0][0], &target[0].Vector[0], &cells[0].Total[0], len(target), lane)
		}
	default:
		plainFilterRow(s, templates, target, cells)
	}
}
