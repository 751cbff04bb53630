//go:build ignore

package main

import . "credence/internal/simd/neon"

// filled is the number of registers that hold the amino acids of a Vector. One more holds its zeros.
const filled = aminoAcids / 4

func generateNEON() {
	Kernel("transformNEON", "func(dst, src []Vector, m *Matrix)", transformNEON)
	Kernel("joinNEON", "func(dst []Vector, sums []float32, a, b []Vector, links []Link, weights *Vector)", joinNEON)
	Kernel("dotsNEON", "func(dst []float32, v *Vector, others []Vector)", dotsNEON)
	Generate("partial")
}

func transformNEON() {
	dst, src, n, m, zero := Base("dst"), Base("src"), Len("src"), Param("m"), Zeros32(1)
	// Four vectors at once share each load of the matrix, and have sums enough to keep four pipes busy.
	for _, size := range []int{4, 2, 1} {
		Loop(n, size, func() {
			sums, row := make([]Vector, size), m.Copy()
			for k := range sums {
				sums[k] = Zeros32(filled)
			}
			Loop(Number(aminoAcids), 4, func() {
				x := make([]Vector, size)
				for k := range x {
					x[k] = Load32(src.At(k*stride), 1)
				}
				for a := range 4 {
					weights := Load32(row.At(a*stride), filled)
					for k, sum := range sums {
						sum.MulAdd(weights, x[k].Lane(a))
					}
				}
				Advance(Bytes, src)
				Advance(4*stride, row)
			})
			for k, sum := range sums {
				Store(dst.At(k*stride), append(sum, zero...))
			}
			Advance(size*stride-filled*Bytes, src)
			Advance(size*stride, dst)
		})
	}
}

func joinNEON() {
	dst, sums, links, sides := Base("dst"), Base("sums"), Base("links"), []Int{Base("a"), Base("b")}
	weights, one, zero, size := Load32(Param("weights").At(0), filled), Float(1), Zeros32(1), Number(stride)
	Loop(Len("links"), 1, func() {
		product := weights
		for s, side := range sides {
			product = Mul(product, Load32(side.Plus(LoadInt32(links.At(4*s)).Times(size)).At(0), filled))
		}
		sum := Totals(product)
		StoreFirst(sums.At(0), sum)
		Store(dst.At(0), append(Mul(product, Div(one, sum)), zero...))
		Advance(stride, dst)
		Advance(4, sums)
		Advance(8, links)
	})
}

func dotsNEON() {
	dst, others, n, v := Base("dst"), Base("others"), Len("others"), Load32(Param("v").At(0), filled)
	for _, size := range []int{4, 1} {
		Loop(n, size, func() {
			sums := make([]Vector, size)
			for k := range sums {
				other := Load32(others.At(k*stride), filled)
				sums[k] = Mul(other[:1], v[:1])
				sums[k].MulAdd(other[1:], v[1:])
			}
			if size == 1 {
				StoreFirst(dst.At(0), Totals(sums...))
			} else {
				Store(dst.At(0), Totals(sums...))
			}
			Advance(size*stride, others)
			Advance(4*size, dst)
		})
	}
}
