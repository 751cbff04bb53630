package significance

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// MinTemplates is the fewest templates whose scores say where unrelated ones lie.
	MinTemplates = 500

	upper     = 0.85 // the quantile that gives the scores their width
	relatives = 3.5  // widths above the median
)

// NullLocationScale says where one target's unrelated templates score.
type NullLocationScale struct {
	Median float64
	Width  float64 // from the median to the 85th percentile
}

// Outstanding returns the score past which a template is taken for a relative.
func (b NullLocationScale) Outstanding() float64 { return b.Median + relatives*b.Width }

// Measure returns the location and scale of a library's fast scores, without the relatives. It starts from
// the lower three quarters, so that a quarter of the templates can be relatives, and takes in more until it settles.
func Measure(scores []float64) (b NullLocationScale) {
	sorted := slices.Sorted(slices.Values(scores))
	for kept := len(sorted) * 3 / 4; ; {
		b.Median = stat.Quantile(0.5, stat.LinInterp, sorted[:kept], nil)
		b.Width = stat.Quantile(upper, stat.LinInterp, sorted[:kept], nil) - b.Median
		next, _ := slices.BinarySearch(sorted, b.Outstanding())
		if next <= kept {
			return b
		}
		kept = next
	}
}
