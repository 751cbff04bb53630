// Package significance says how far to believe a hit, without the target's structure.
//
// [Thread] and [Describe] give a hit its features. With the built-in weights, small
// networks turn those into the odds of a shared fold, a P-value ([Parameters.Judge])
// and the quality of the model. Other weights get a P-value from the library's own
// scores ([Parameters.JudgeByLibrary]). In both, close relatives are proved by their sequences.
package significance

import (
	"math"
	"slices"
)

// Tail is a distribution as it was observed: rising scores, and the logarithm of the chance of each or more.
type Tail struct {
	Scores []float64 `json:"scores"`
	LogPs  []float64 `json:"log_ps"`
}

// LogP interpolates, and goes on in a straight line past either end.
func (t Tail) LogP(score float64) float64 {
	k, _ := slices.BinarySearch(t.Scores, score)
	k = min(max(k, 1), len(t.Scores)-1)
	slope := (t.LogPs[k] - t.LogPs[k-1]) / (t.Scores[k] - t.Scores[k-1])
	return min(t.LogPs[k]+slope*(score-t.Scores[k]), 0)
}

// Null is a generalised extreme-value distribution. Shape is at least 0, which is Gumbel's.
type Null struct {
	Location float64 `json:"location"`
	Scale    float64 `json:"scale"`
	Shape    float64 `json:"shape"`
}

// LogP returns the logarithm of the chance of a score at least as high. It does not underflow.
func (n Null) LogP(score float64) float64 {
	z := (score - n.Location) / n.Scale
	logRate := -z // P = 1 − exp(−rate)
	if n.Shape > 0 {
		if n.Shape*z <= -1 {
			return 0
		}
		logRate = -math.Log1p(n.Shape*z) / n.Shape
	}
	if logRate < -36 { // P and the rate agree to double precision
		return logRate
	}
	return math.Log(-math.Expm1(-math.Exp(logRate)))
}

// Threshold returns the score that has the P-value p.
func (n Null) Threshold(p float64) float64 {
	logRate := math.Log(-math.Log1p(-p))
	if n.Shape > 0 {
		return n.Location + n.Scale*math.Expm1(-n.Shape*logRate)/n.Shape
	}
	return n.Location - n.Scale*logRate
}
