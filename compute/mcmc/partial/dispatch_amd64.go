//go:build !noasm

package partial

import "golang.org/x/sys/cpu"

var vector = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func transform(dst, src []Vector, m *Matrix) {
	if vector {
		transformAVX2(dst, src, m)
	} else {
		transformPlain(dst, src, m)
	}
}

func join(dst []Vector, sums []float32, a, b []Vector, links []Link, weights *Vector) {
	if vector {
		joinAVX2(dst, sums, a, b, links, weights)
	} else {
		joinPlain(dst, sums, a, b, links, weights)
	}
}

func dots(dst []float32, v *Vector, others []Vector) {
	if vector {
		dotsAVX2(dst, v, others)
	} else {
		dotsPlain(dst, v, others)
	}
}
