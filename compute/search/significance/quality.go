package significance

import (
	"math"
	"slices"

	"credence/internal/align"
	"credence/internal/protein"
	"credence/internal/structure/geometry"
)

// FitFeatures are what [Parameters.Fit] reads, for a TM-score that is normalised by so many residues.
func (h *Hit) FitFeatures(length int) []float32 {
	return slices.Concat(features(soft(3*h.LogOdds), Sigmoid(h.LogOdds), math.Log(geometry.D0(length))), h.consensus.features(), h.support, h.Features)
}

// Modelled returns how many of the query's residues [from, to) get coordinates.
func (h *Hit) Modelled(from, to int) (n int) {
	for _, m := range h.Matches {
		if m.I >= from && m.I < to && protein.Located(h.Trace[m.J]) {
			n++
		}
	}
	return n
}

// Estimate gives judged hits the TM-score to expect of each one's model, in a target of so many residues.
func (p *Parameters) Estimate(length int, hits ...*Hit) {
	cases := make([][]float32, len(hits))
	for k, h := range hits {
		cases[k] = h.FitFeatures(length)
	}
	tm := p.Fit.LogOdds(cases...)
	for k, h := range hits {
		h.ExpectedTM = Sigmoid(tm[k]) * float64(h.Modelled(0, len(h.query.Sequence))) / float64(length)
	}
}

// Within returns a judged hit as if only the residues [from, to) had been searched, for its [Parameters.Estimate]. At least one must be aligned.
func (h *Hit) Within(from, to int) *Hit {
	part, query, pair := *h, *h.query, *h.Pair
	query.Sequence, query.Predictions, pair.Matches = query.Sequence[from:to], query.Predictions[from:to], nil
	for _, m := range h.Matches {
		if m.I >= from && m.I < to {
			pair.Matches = append(pair.Matches, align.Match{Pair: align.Pair{I: m.I - from, J: m.J}, Posterior: m.Posterior})
		}
	}
	part.query, part.Pair = &query, &pair
	part.describe()
	return &part
}

// ResidueFeatures returns what [Parameters.Residue] reads of each match of a judged hit.
func (p *Parameters) ResidueFeatures(h *Hit) [][]float32 {
	n, matches := len(h.query.Sequence), h.Matches
	shared := features(p.Fit.LogOdds(h.FitFeatures(min(n, len(matches))))[0], soft(3*h.LogOdds), h.identity, h.weight/float64(len(matches)),
		math.Log(float64(len(matches))), float64(len(matches))/float64(n), float64(len(matches))/float64(len(h.Sequence)), math.Log(h.query.Depth),
		indicator(h.consensus.residues != nil), h.consensus.mean, math.Log1p(h.consensus.chance))
	// Running sums along the query give the means over windows.
	sums := make([]struct{ posterior, aligned, similarity, agreement float64 }, n+1)
	for k, m := range matches {
		s := &sums[m.I+1]
		if h.consensus.residues != nil {
			s.agreement = h.consensus.residues[k]
		}
		s.posterior, s.aligned, s.similarity = m.Posterior, 1, float64(blosum[protein.Code(h.query.Sequence[m.I])][protein.Code(h.Sequence[m.J])])
	}
	for i := 1; i <= n; i++ {
		s, before := &sums[i], sums[i-1]
		s.posterior, s.aligned, s.similarity, s.agreement = s.posterior+before.posterior, s.aligned+before.aligned, s.similarity+before.similarity, s.agreement+before.agreement
	}
	const width = 35
	all, values, runStart, runEnd := make([][]float32, len(matches)), make([]float32, 0, width*len(matches)), 0, 0
	for k, m := range matches {
		if k >= runEnd {
			for runStart, runEnd = k, k+1; runEnd < len(matches) && matches[runEnd].I-m.I == runEnd-k && matches[runEnd].J-m.J == runEnd-k; {
				runEnd++
			}
		}
		around, predicted := h.packing[k], h.query.Predictions[m.I]
		values = append(append(values, shared...),
			float32(m.Posterior), float32(min(k-runStart, runEnd-1-k, 8)), float32(min(m.I, n-1-m.I, 10)),
			float32(around.neighbours), float32(around.aligned/(around.neighbours+1)), float32(around.posterior/(around.aligned+1)), float32(around.distant),
			float32(sums[m.I+1].agreement-sums[m.I].agreement), predicted.SS3[0], predicted.SS3[1], predicted.Accessibility[0], predicted.Accessibility[2])
		for _, reach := range [...]int{2, 6, 20} {
			from, to := max(m.I-reach, 0), min(m.I+reach+1, n)
			size := float64(to - from)
			values = append(values, float32((sums[to].posterior-sums[from].posterior)/size),
				float32((sums[to].aligned-sums[from].aligned)/size), float32((sums[to].similarity-sums[from].similarity)/size),
				float32((sums[to].agreement-sums[from].agreement)/size))
		}
		all[k] = values[k*width:]
		all[k] = all[k][:width:width]
	}
	return all
}

// ExpectedLDDT returns the Cα lDDT to expect at each match of a judged hit. It is 0 where the template has no coordinates.
func (p *Parameters) ExpectedLDDT(h *Hit) []float64 {
	lddt := p.Residue.LogOdds(p.ResidueFeatures(h)...)
	for k, m := range h.Matches {
		lddt[k] = Sigmoid(lddt[k]) * indicator(protein.Located(h.Trace[m.J]))
	}
	return lddt
}
