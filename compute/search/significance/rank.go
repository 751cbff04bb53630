package significance

import (
	"cmp"
	"math"
)

// Probable reports whether a hit more likely than not has the target's fold. A user's weights have only P-values to go by.
func (h *Hit) Probable() bool {
	if math.IsNaN(h.LogOdds) {
		return h.LogP < math.Log(1e-5)
	}
	return h.LogOdds > 0
}

// merit orders probable hits by the models that they make, and the rest by their chance of being right.
func (h *Hit) merit() float64 {
	const tmWeight = 1000 // chosen on validation domains
	switch {
	case math.IsNaN(h.LogOdds):
		return h.Score
	case h.Probable():
		return h.Score + tmWeight*h.ExpectedTM
	}
	return h.LogOdds
}

// ByRank puts the probable hits first, and each kind by merit.
func ByRank(a, b *Hit) int {
	return cmp.Or(cmp.Compare(indicator(b.Probable()), indicator(a.Probable())), cmp.Compare(b.merit(), a.merit()), cmp.Compare(b.Alone, a.Alone))
}
