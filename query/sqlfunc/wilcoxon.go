package sqlfunc

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// exactBelow is the number of differences from which the normal approximation is used, as in R.
const exactBelow = 50

// Wilcoxon returns the two-sided P-value of the signed-rank test of paired
// differences. Zeros are dropped, and it is NaN if nothing is left. Equal sizes
// share their mean rank. Under 50 differences it is exact, ties included; from
// there on it is normal, with corrections for ties and for continuity.
func Wilcoxon(differences []float64) float64 {
	var sizes []float64
	var positive []bool
	for _, d := range differences {
		if d != 0 {
			sizes, positive = append(sizes, significant(math.Abs(d))), append(positive, d > 0)
		}
	}
	if sizes == nil {
		return math.NaN()
	}
	rank, above := ranks(sizes), 0.0
	for k, r := range rank {
		if positive[k] {
			above += r
		}
	}
	total := floats.Sum(rank)
	smaller := min(above, total-above)
	if len(rank) < exactBelow {
		return min(2*exactTail(rank, smaller), 1)
	}
	sd := math.Sqrt(floats.Dot(rank, rank)) / 2
	return min(2*distuv.UnitNormal.CDF((smaller+0.5-total/2)/sd), 1)
}

// significant rounds to 40 bits, so that 2/3 − 1/3 and 1 − 2/3 are a tie.
func significant(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.Round(fraction*(1<<40)), exponent-40)
}

// exactTail returns the chance that the ranks which a fair coin picks add up to at most sum.
func exactTail(ranks []float64, sum float64) float64 {
	chance := make([]float64, int(2*sum)+1) // of each sum, in halves, since a mean rank may end in one
	chance[0] = 1
	for _, r := range ranks {
		for s := len(chance) - 1; s >= 0; s-- {
			if s >= int(2*r) {
				chance[s] += chance[s-int(2*r)]
			}
			chance[s] /= 2
		}
	}
	return floats.Sum(chance)
}
