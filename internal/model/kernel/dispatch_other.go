//go:build !(amd64 || arm64) || noasm

package kernel

func product(c, a, b View, s Shape, add bool)     { plainProduct(c, a, b, s, add) }
func dots(c, a, b View, m, n, k int)              { plainDots(c, a, b, m, n, k) }
func shift(dst, src []float32, by, floor float32) { plainShift(dst, src, by, floor) }
func mask(x, gate []float32)                      { plainMask(x, gate) }
func axpy(y, x []float32, a float32)              { plainAxpy(y, x, a) }
func scale(x []float32, a float32)                { plainScale(x, a) }
func sum(x []float32) float32                     { return plainSum(x) }
func exp(dst, src []float32)                      { plainExp(dst, src) }

func pack(dst []Pair, first, second []float32, scale float32) { plainPack(dst, first, second, scale) }

func pairProduct(c View, a, b Strided[Pair], s Shape, unit float32) {
	plainPairProduct(c, a, b, s, unit)
}

func forwardRow(match, diagonal, total, down []float32, start float32, g *Gaps) float32 {
	return plainForwardRow(match, diagonal, total, down, start, g)
}

func filterRow(s *FilterSweep, templates *Nibbles, target []FilterResidue, cells []FilterCell) {
	plainFilterRow(s, templates, target, cells)
}
