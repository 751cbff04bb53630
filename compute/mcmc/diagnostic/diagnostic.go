// Package diagnostic judges the traces of Markov chains, by the R-hat and bulk
// effective sample size of Vehtari et al. (2021).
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
	Rhat float64 // near 1 if all halves of all chains agree in centre and in spread
}

// Judge takes one trace from each chain, all equally long. Both results are NaN
// if the traces are shorter than [MinSamples]. A quantity that never changes has mixed perfectly.
func Judge(chains [][]float64) Mixing {
	n := len(chains[0]) / 2
	if 2*n < MinSamples {
		return Mixing{math.NaN(), math.NaN()}
	}
	halves := split(chains)
	bulk := judgeRanks(halves, n)

	// Distances from the median tell apart chains that have one centre and different spreads.
	sorted := slices.Concat(chains...)
	slices.Sort(sorted)
	median := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
	for i, x := range halves {
		halves[i] = math.Abs(x - median)
	}
	return Mixing{bulk.ESS, max(bulk.Rhat, judgeRanks(halves, n).Rhat)}
}

// ESS returns that part of [Judge] alone, for traces that are long enough.
func ESS(chains [][]float64) float64 { return judgeRanks(split(chains), len(chains[0])/2).ESS }

// split returns the halves of all traces one after another, without the middle sample of an odd number.
func split(chains [][]float64) (halves []float64) {
	for _, trace := range chains {
		n := len(trace) / 2
		halves = append(append(halves, trace[:n]...), trace[len(trace)-n:]...)
	}
	return halves
}

// judgeRanks takes traces of n samples, one after another.
func judgeRanks(traces []float64, n int) Mixing {
	total := float64(len(traces))
	if slices.Min(traces) == slices.Max(traces) {
		return Mixing{total, 1}
	}
	means, covariance := autocovariance(slices.Collect(slices.Chunk(normalScores(traces), n)))
	within := covariance[0] * float64(n) / float64(n-1)
	pooled := covariance[0] + stat.Variance(means, nil)
	correlation := make([]float64, n)
	correlation[0] = 1
	for lag := 1; lag < n; lag++ {
		correlation[lag] = 1 - (within-covariance[lag])/pooled
	}
	// Chains that alternate can be worth more than their samples, up to the paper's cap.
	return Mixing{total / max(correlationTime(correlation), 1/math.Log10(total)), math.Sqrt(pooled / within)}
}

// correlationTime sums Geyer's initial monotone sequence, in which sums of
// neighbouring autocorrelations are positive and fall. The last lags rest on too few samples to use.
func correlationTime(correlation []float64) float64 {
	time, least := -1.0, math.Inf(1)
	for lag := 0; ; lag += 2 {
		pair := correlation[lag] + correlation[lag+1]
		if !(pair > 0) || lag > 0 && lag+5 >= len(correlation) {
			return time + max(correlation[lag], 0)
		}
		least = min(least, pair)
		time += 2 * least
	}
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
