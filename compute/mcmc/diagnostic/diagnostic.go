// Package diagnostic judges the traces of Markov chains, by the rank-normalised
// split R-hat and bulk effective sample size of Vehtari et al. (2021).
package diagnostic

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// MinSamples is the shortest trace that can be judged.
const MinSamples = 8

// Mixing tells how well chains have explored one quantity.
type Mixing struct {
	ESS  float64 // effective sample size of all chains together
	Rhat float64 // near 1 if all halves of all chains agree
}

// Judge takes one trace from each chain, all equally long. Both results are NaN
// if the traces are shorter than [MinSamples]. A quantity that never changes has mixed perfectly.
func Judge(chains [][]float64) Mixing {
	n := len(chains[0]) / 2
	if 2*n < MinSamples {
		return Mixing{math.NaN(), math.NaN()}
	}
	var all []float64
	for _, trace := range chains {
		all = append(all, trace[len(trace)-2*n:]...)
	}
	total := float64(len(all))
	if slices.Min(all) == slices.Max(all) {
		return Mixing{total, 1}
	}
	halves := slices.Collect(slices.Chunk(normalScores(all), n))
	means, covariance := autocovariance(halves)
	within := covariance[0] * float64(n) / float64(n-1)
	pooled := covariance[0] + stat.Variance(means, nil)

	// Geyer's initial monotone sequence: sums of neighbouring autocorrelations are positive and fall.
	correlation := func(lag int) float64 { return 1 - (within-covariance[lag])/pooled }
	time, last := -1.0, math.Inf(1)
	for lag := 0; lag+1 < n; lag += 2 {
		if last = min(last, correlation(lag)+correlation(lag+1)); last <= 0 {
			break
		}
		time += 2 * last
	}
	return Mixing{total / max(time, 1), math.Sqrt(pooled / within)}
}

// normalScores replaces values by the normal quantiles of their ranks. Ties share their mean rank.
func normalScores(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	scores := make([]float64, len(values))
	for low := 0; low < len(order); {
		high := low + 1
		for high < len(order) && values[order[high]] == values[order[low]] {
			high++
		}
		rank := float64(low+1+high) / 2
		score := distuv.UnitNormal.Quantile((rank - 0.375) / (float64(len(values)) + 0.25))
		for ; low < high; low++ {
			scores[order[low]] = score
		}
	}
	return scores
}

// autocovariance returns the mean of each trace and, by lag, their mean autocovariance.
func autocovariance(traces [][]float64) (means, covariance []float64) {
	n := len(traces[0])
	padded := make([]float64, 2<<bits.Len(uint(n-1)))
	fft := fourier.NewFFT(len(padded))
	power := make([]complex128, len(padded)/2+1)
	var spectrum []complex128
	for _, trace := range traces {
		mean := stat.Mean(trace, nil)
		means = append(means, mean)
		for i, x := range trace {
			padded[i] = x - mean
		}
		spectrum = fft.Coefficients(spectrum, padded)
		for k, z := range spectrum {
			power[k] += z * cmplx.Conj(z)
		}
	}
	covariance = fft.Sequence(nil, power)[:n]
	floats.Scale(1/float64(len(padded)*n*len(traces)), covariance)
	return means, covariance
}
