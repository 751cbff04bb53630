//go:build !amd64 || noasm

package forward

func scan(r *Row, s *Steps) { scanPlain(r, s) }

func combine(dst, src []Block, weights []float64) { combinePlain(dst, src, weights) }
