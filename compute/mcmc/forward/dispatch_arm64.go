//go:build !noasm

package forward

func scanMain(r *Row, s *Steps) { scanMainNEON(r, s) }

func scanSide(r *Row, s *Steps) { scanSideNEON(r, s) }

func combine(dst, src []Block, weights []float64) { combineNEON(dst, src, weights) }
