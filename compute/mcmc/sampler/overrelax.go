package sampler

const (
	// gridPoints bounds the work of a move. The grid is placed at random around the chain.
	gridPoints = 100
	// mirrored is the share of moves that go to the mirror image. The others go to any point, and so change the distance from the middle.
	mirrored = 0.8
)

// overrelax moves along a line, on which the chain is at 0, and returns where to. spread
// is a guess at the standard deviation there, and must be the same from any point of the line.
//
// It finds the run of points on a grid that lie in a slice of the density, and goes to the
// mirror image of 0 in that run (after Neal 2003). A parameter and the alignment hold each
// other in place, and a jump to the far side takes the two further than an independent draw would.
func (c *Chain) overrelax(spread float64, logDensity func(float64) float64) float64 {
	width := spread * (0.5 + 0.4*c.rng.Float64())
	level := logDensity(0) - c.rng.ExpFloat64()
	low, high, first := 0, 0, -c.rng.IntN(gridPoints)
	for low > first && logDensity(float64(low-1)*width) > level {
		low--
	}
	for high < first+gridPoints-1 && logDensity(float64(high+1)*width) > level {
		high++
	}
	if c.rng.Float64() < mirrored {
		return float64(low+high) * width
	}
	return float64(low+c.rng.IntN(high-low+1)) * width
}
