//go:build !noasm

package partial

func transform(dst, src []Vector, m *Matrix) { transformNEON(dst, src, m) }

func join(dst []Vector, sums []float32, a, b []Vector, links []Link, weights *Vector) {
	joinNEON(dst, sums, a, b, links, weights)
}

func dots(dst []float32, v *Vector, others []Vector) { dotsNEON(dst, v, others) }
