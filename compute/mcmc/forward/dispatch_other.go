//go:build !(amd64 || arm64) || noasm

package forward

func scanMain(r *Row, s *Steps) { scanMainPlain(r, s) }

func scanSide(r *Row, s *Steps) { scanSidePlain(r, s) }

func combine(dst, src []Block, weights []float64) { combinePlain(dst, src, weights) }
