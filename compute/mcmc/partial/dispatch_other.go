//go:build !(amd64 || arm64) || noasm

package partial

func transform(dst, src []Vector, m *Matrix) { transformPlain(dst, src, m) }

func join(dst []Vector, sums []float32, a, b []Vector, links []Link, weights *Vector) {
	joinPlain(dst, sums, a, b, links, weights)
}

func dots(dst []float32, v *Vector, others []Vector) { dotsPlain(dst, v, others) }
