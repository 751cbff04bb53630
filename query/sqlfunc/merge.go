package sqlfunc

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// MergeBins joins neighbouring bins until each has enough to draw: five times the
// root of all their counts, and at least 100. More data thus gives both more bins
// and steadier ones. It returns for each bin the index of the first in its group.
func MergeBins(counts []float64) []int {
	enough := max(5*math.Sqrt(floats.Sum(counts)), 100)
	first := make([]int, len(counts))
	start, held, left := 0, 0.0, floats.Sum(counts)
	for k, n := range counts {
		if held >= enough && left >= enough {
			start, held = k, 0
		}
		first[k], held, left = start, held+n, left-n
	}
	return first
}
