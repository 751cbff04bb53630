package main

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"credence/compute/search/significance"
)

// fitTails fits the scores of unrelated templates in the searches of real proteins, and returns the searches of a measured library.
func fitTails(p *significance.Parameters, validation []*record) (measured []*search, err error) {
	p.Measured = significance.Tail{Scores: []float64{0, 1}, LogPs: []float64{0, -1}} // the evidence does not depend on it
	p.Unmeasured = p.Measured
	evidence := func(h *significance.Hit) float64 { return h.Evidence }
	measured, unmeasured := searchesOf(validation, func(int) bool { return true }), searchesOf(validation, func(int) bool { return false })
	for _, s := range slices.Concat(measured, unmeasured) {
		p.Judge(s.hits)
	}
	p.Measured, p.Unmeasured = observedTail(thresholds(measured, evidence)), observedTail(thresholds(unmeasured, evidence))
	p.ByLibrary, err = extremeValues(thresholds(measured, (*significance.Hit).Standardised))
	return measured, err
}

// thresholds returns a function that gives the score which a share of the unrelated templates reach.
func thresholds(searches []*search, score func(*significance.Hit) float64) func(p float64) float64 {
	type sampled struct{ score, standsFor float64 }
	var all []sampled
	unrelated := 0.0
	for _, s := range searches {
		if s.Kind == madeUp || s.remote {
			continue
		}
		for _, h := range s.hits {
			if t := s.truth[h]; !t.sameFold {
				all = append(all, sampled{score(h), 1 / t.share})
			}
		}
		unrelated += float64(s.Unrelated)
	}
	slices.SortFunc(all, func(a, b sampled) int { return cmp.Compare(b.score, a.score) })
	return func(p float64) float64 {
		k := 0
		for left := p * unrelated; k < len(all)-1 && left > all[k].standsFor; k++ {
			left -= all[k].standsFor
		}
		return all[k].score
	}
}

// observedTail ends with a long step, whose slope serves all smaller P-values.
func observedTail(at func(p float64) float64) (t significance.Tail) {
	for _, p := range [...]float64{0.9, 0.5, 0.2, 0.1, 0.03, 0.01, 3e-3, 1e-3, 2e-4, 1e-5} {
		t.Scores, t.LogPs = append(t.Scores, at(p)), append(t.LogPs, math.Log(p))
	}
	return t
}

// extremeValues matches the scores from P = 3e-3 to 1e-5, by least squares in log P, with a distribution whose median is 0.
func extremeValues(at func(p float64) float64) (significance.Null, error) {
	null := func(x []float64) significance.Null {
		n := significance.Null{Scale: math.Exp(x[0]), Shape: max(x[1], 0)}
		n.Location = -n.Threshold(0.5)
		return n
	}
	scale := (at(1e-4) - at(1e-3)) / math.Ln10
	best, err := optimize.Minimize(optimize.Problem{Func: func(x []float64) (sum float64) {
		for _, p := range [...]float64{3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5} {
			miss := null(x).LogP(at(p)) - math.Log(p)
			sum += miss * miss
		}
		return sum
	}}, []float64{math.Log(scale), 0.01}, nil, &optimize.NelderMead{})
	if err != nil {
		return significance.Null{}, err
	}
	return null(best.X), nil
}
