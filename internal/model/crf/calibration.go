package crf

import (
	"math"
	"slices"

	"credence/internal/align"
	"credence/internal/model/kernel"
)

// PairFeatures is what bears on all the posteriors of one pair: 1, the log-odds of
// the mean posterior, how uneven the lengths are, the share of the shorter
// protein that is aligned, and the fast score on a logarithmic scale.
type PairFeatures [5]float64

func pairFeatures(targetLength, templateLength int, matches []align.Match, terms Terms) PairFeatures {
	n, m, aligned := float64(targetLength), float64(templateLength), float64(len(matches))
	// Each is held to the range that calibration sees.
	return PairFeatures{
		1,
		min(max(logit(expectedCorrect(matches)/aligned), -3), 3),
		min(math.Abs(math.Log(n/m)), 1.2),
		max(aligned/min(n, m), 0.4),
		min(max(math.Asinh((terms[FastTerm]-terms[BackgroundTerm])/5), -1), 4),
	}
}

// Regressors holds the inputs of the logistic regression that calibrates a
// posterior p, or its coefficients: the pair's [PairFeatures], the log-odds of p, and log p.
type Regressors [len(PairFeatures{}) + 2]float64

// Uncalibrated holds the coefficients that leave a posterior as it is.
var Uncalibrated = Regressors{len(PairFeatures{}): 1}

// Regressors returns the inputs for one uncalibrated posterior.
func (c PairFeatures) Regressors(p float64) (e Regressors) {
	copy(e[:], c[:])
	e[len(c)], e[len(c)+1] = logit(p), float64(kernel.Log(float32(max(p, 1e-6))))
	return e
}

// Probability applies the coefficients w to the inputs e.
func (w *Regressors) Probability(e Regressors) float64 {
	var sum float64
	for k, v := range e {
		sum += w[k] * v
	}
	return 1 / (1 + math.Exp(-sum))
}

// logit is bounded where float32 posteriors stop being exact.
func logit(p float64) float64 {
	p = min(max(p, 1e-6), 1-1e-6)
	return float64(kernel.Log(float32(p / (1 - p))))
}

// apply is [Regressors.Probability] for many matches of one pair. It returns copies.
func (w *Regressors) apply(c PairFeatures, matches []align.Match) []align.Match {
	var shared float64
	for k, v := range c {
		shared += w[k] * v
	}
	against := make([]float32, kernel.Round(len(matches), kernel.Lanes))
	for k, m := range matches {
		p := min(max(m.Posterior, 1e-6), 1-1e-6)
		logP, logRest := float64(kernel.Log(float32(p))), float64(kernel.Log(float32(1-p)))
		against[k] = -float32(shared + w[len(c)]*(logP-logRest) + w[len(c)+1]*logP)
	}
	kernel.Exp(against, against)
	matches = slices.Clone(matches)
	for k := range matches {
		matches[k].Posterior = 1 / (1 + float64(against[k]))
	}
	return matches
}

// calibrate fills in the matches and the posteriors. Where a residue's would sum
// to more than 1, they are scaled down.
func (r *Alignment) calibrate(w *Regressors, candidates, matches []align.Match, n, m int) {
	rows, columns := make([]float64, n), make([]float64, m)
	candidates = w.apply(r.PairFeatures, candidates)
	for _, c := range candidates {
		rows[c.I], columns[c.J] = rows[c.I]+c.Posterior, columns[c.J]+c.Posterior
	}
	r.Posteriors = candidates[:0]
	excess := func(c align.Match) float64 { return max(rows[c.I], columns[c.J], 1) }
	for _, c := range candidates {
		if c.Posterior /= excess(c); c.Posterior >= MinPosterior {
			r.Posteriors = append(r.Posteriors, c)
		}
	}
	r.Matches = w.apply(r.PairFeatures, matches)
	for k, c := range r.Matches {
		r.Matches[k].Posterior /= excess(c)
	}
}
