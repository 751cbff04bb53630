//go:build !(amd64 || arm64) || noasm

package seqpair

func (f *field) scoreRow(first, i int, sharpness float32) {
	f.plainScoreRow(first, i, sharpness, f.units)
}

func fastRow(s *sweep[float32], l *lattice, i int, r *step[float32]) {
	s.plainRow(l, i, l.run(i, workRun), r)
}
