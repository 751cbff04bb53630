//go:build !noasm

package geometry

import "credence/internal/simd"

// lanesOf lists the bits that are set in each byte.
var lanesOf = func() (lanes [256][8]uint8) {
	for bits := range lanes {
		n := 0
		for lane := range uint8(8) {
			lanes[bits][n] = lane
			n += bits >> lane & 1
		}
	}
	return lanes
}()

func (g *grid) collect(k int, runs *runs, limit float32, into []int32) int {
	if !simd.AVX2 {
		return g.plainCollect(k, runs, limit, into)
	}
	return collectAVX2(&g.x[0], &g.y[0], &g.z[0], &g.index[0], k, runs, limit, &into[0], &lanesOf)
}
