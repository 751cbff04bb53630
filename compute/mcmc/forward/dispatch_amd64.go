//go:build !noasm

package forward

import "golang.org/x/sys/cpu"

var vector = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func scanMain(r *Row, s *Steps) {
	if vector {
		scanMainAVX2(r, s)
	} else {
		scanMainPlain(r, s)
	}
}

func scanSide(r *Row, s *Steps) {
	if vector {
		scanSideAVX2(r, s)
	} else {
		scanSidePlain(r, s)
	}
}

func combine(dst, src []Block, weights []float64) {
	if vector {
		combineAVX2(dst, src, weights)
	} else {
		combinePlain(dst, src, weights)
	}
}
