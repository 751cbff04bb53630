package crf

import (
	"credence/internal/align"
	"credence/internal/model/kernel"
)

// similarityRows bounds the kinds of similarity in an encoding.
var similarityRows = [...]int{residueRow, profileRow, stateRow, fastRow, contextRow, unitRow}

// Similarities splits an alignment's match scores by kind: residues, profiles,
// predicted against observed states, and the two learned context vectors.
type Similarities [len(similarityRows) - 1]struct {
	// Chance is the mean score of any two residues of the aligned stretches, which
	// only their compositions set.
	Chance float64
	// Excess is the sum over the matches of their score less Chance, each weighted by its posterior.
	Excess float64
}

// Similarities describes an alignment of the pair that was last threaded.
func (a *Aligner) Similarities(matches []align.Match) (s Similarities) {
	first, last := matches[0], matches[len(matches)-1]
	cells, weight := float64(last.I+1-first.I)*float64(last.J+1-first.J), expectedCorrect(matches)
	for k := range s {
		for r := similarityRows[k]; r < similarityRows[k+1]; r++ {
			u, v := a.field.target.Row(r), a.field.template.Row(r)
			s[k].Chance += total(u[first.I:last.I+1]) * total(v[first.J:last.J+1]) / cells
			var sum float32
			for _, m := range matches {
				sum += float32(m.Posterior) * u[m.I] * v[m.J]
			}
			s[k].Excess += float64(sum)
		}
		s[k].Excess -= weight * s[k].Chance
	}
	return s
}

func total(x []float32) float64 {
	whole := len(x) / kernel.Lanes * kernel.Lanes
	var sum float32
	if whole > 0 {
		sum = kernel.Sum(x[:whole])
	}
	for _, v := range x[whole:] {
		sum += v
	}
	return float64(sum)
}
