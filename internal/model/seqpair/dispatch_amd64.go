//go:build !noasm

package seqpair

import "credence/internal/simd"

func (f *field) scoreRow(first, i int, sharpness float32) {
	if !simd.AVX2 {
		f.plainScoreRow(first, i, sharpness, f.units)
		return
	}
	var o scoreOperands
	if o.set(f, first, i, sharpness); simd.AVX512 {
		scoreAVX512(&o.cells)
	} else {
		scoreAVX2(&o.cells)
	}
}

func fastRow(s *sweep[float32], l *lattice, i int, r *step[float32]) {
	if !simd.AVX2 {
		s.plainRow(l, i, l.run(i, workRun), r)
		return
	}
	lanes := 8
	if simd.AVX512 {
		lanes = 16
	}
	var o sweepOperands
	switch o.set(s, l, i, r, lanes); {
	case simd.AVX512 && s.direction == forwards:
		forwardAVX512(&o.row)
	case simd.AVX512:
		backwardAVX512(&o.row)
	case s.direction == forwards:
		forwardAVX2(&o.row)
	default:
		backwardAVX2(&o.row)
	}
}
