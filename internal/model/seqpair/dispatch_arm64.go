//go:build !noasm

package seqpair

func (f *field) scoreRow(first, i int, sharpness float32) {
	var o scoreOperands
	o.set(f, first, i, sharpness)
	scoreNEON(&o)
}

func fastRow(s *sweep[float32], l *lattice, i int, r *step[float32]) {
	const lanes = 4
	var o sweepOperands
	if o.set(s, l, i, r, lanes); s.direction == forwards {
		forwardNEON(&o)
	} else {
		backwardNEON(&o)
	}
}
