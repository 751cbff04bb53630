package significance

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/align"
	"credence/internal/protein"
	"credence/internal/structure/geometry"
)

// The best leaders hits of a query are aligned again, with the models of as many witnesses
// from among the first witnessPool. The numbers of this file were chosen on validation domains.
const (
	leaders     = 8
	witnessPool = 40
)

// consensus is how a leader's model agrees with its witnesses', as terms of the TM-score. It is zero for other hits.
type consensus struct {
	own, mean, best float64   // with the hit's own posteriors, and with the witnesses': their mean and the best
	chance, margin  float64   // the witnesses' summed probability, and the hit's score less the best one's
	residues        []float64 // the mean for each match
}

func (c *consensus) features() []float32 {
	return features(indicator(c.residues != nil), c.own, c.mean, c.best, math.Log1p(c.chance), soft(c.margin))
}

// Probability is the chance that a judged hit has the target's fold. With a user's weights it is 0 or 1.
func (h *Hit) Probability() float64 {
	if math.IsNaN(h.LogOdds) {
		return indicator(h.Probable())
	}
	return Sigmoid(h.LogOdds)
}

// Reconcile compares the models of one query's best hits, which have been judged. With realign it also gives each the
// alignment with the greatest expected TM-score, where a residue's true place is drawn from the posteriors of them all.
func Reconcile(hits []*Hit, realign bool) {
	hits = slices.Clone(hits)
	slices.SortStableFunc(hits, func(a, b *Hit) int {
		return cmp.Or(cmp.Compare(indicator(b.Probable()), indicator(a.Probable())), cmp.Compare(b.Score, a.Score))
	})
	var witnesses []*witness
	for _, h := range hits[:min(len(hits), witnessPool)] {
		if w := witnessOf(h); len(witnesses) < leaders && !slices.ContainsFunc(witnesses, w.isCopyOf) {
			witnesses = append(witnesses, w)
		}
	}
	var superimposer geometry.Superimposer
	for _, h := range hits[:min(len(hits), leaders)] {
		h.reconcile(slices.DeleteFunc(slices.Clone(witnesses), witnessOf(h).isCopyOf), &superimposer, realign)
	}
}

// witness is a hit as the first round aligned it.
type witness struct {
	*Hit
	partner []int // of each residue of the query, if the match is fairly sure; else −1
}

func witnessOf(h *Hit) *witness {
	const sure = 0.2
	w := &witness{h, slices.Repeat([]int{-1}, len(h.query.Sequence))}
	for _, m := range h.Matches {
		if m.Posterior > sure {
			w.partner[m.I] = m.J
		}
	}
	return w
}

// shared pairs the residues of two templates that stand for the same residue of the query.
func (w *witness) shared(other *witness) (pairs []align.Pair) {
	for i, j := range w.partner {
		if j >= 0 && other.partner[i] >= 0 {
			pairs = append(pairs, align.Pair{I: j, J: other.partner[i]})
		}
	}
	return pairs
}

// isCopyOf reports whether two templates are so alike that their agreement says nothing.
func (w *witness) isCopyOf(other *witness) bool {
	pairs, identical := w.shared(other), 0
	for _, p := range pairs {
		if w.Sequence[p.I] == other.Sequence[p.J] {
			identical++
		}
	}
	return w.Hit == other.Hit || 5*identical > 3*len(pairs)
}

// place is where a residue of the query may lie, in the frame of the hit's template.
type place struct {
	at                r3.Vec
	posterior, weight float64 // in its own hit, and of that hit
	source            int     // 0 for the hit itself, and the witnesses from 1
}

func (h *Hit) reconcile(witnesses []*witness, superimposer *geometry.Superimposer, realign bool) {
	const fewestPairs = 8
	own, d0 := witnessOf(h), geometry.D0(max(len(h.Matches), 30))
	places, weights := make([][]place, len(h.query.Sequence)), []float64{}
	add := func(from *Hit, trace []r3.Vec, chance float64) {
		score := max(from.Score, 1)
		for _, m := range from.Posteriors {
			if protein.Located(trace[m.J]) {
				places[m.I] = append(places[m.I], place{trace[m.J], m.Posterior, chance * score * score, len(weights)})
			}
		}
		weights = append(weights, score*score)
	}
	add(h, h.Trace, max(h.Probability(), 1e-3))
	c, rival := consensus{}, 0.0
	for _, w := range witnesses {
		if superimposer.Load(h.Trace, w.Trace, own.shared(w)) >= fewestPairs {
			fit := superimposer.RefineLeastSquares(d0, 8)
			add(w.Hit, fit.Motion.ApplyAll(w.Trace), w.Probability())
			c.chance, rival = c.chance+w.Probability(), max(rival, w.Score)
		}
	}
	if realign {
		h.Realign(h.mostCentral(places, d0), h.Posteriors)
	}
	c.margin = h.Score - rival
	c.measure(h, places, weights, d0)
	h.consensus = c
}

// closeness is a term of the TM-score. It is 0 for a point without coordinates.
func closeness(p, q r3.Vec, d0 float64) float64 {
	if !protein.Located(p) {
		return 0
	}
	return d0 * d0 / (d0*d0 + r3.Norm2(r3.Sub(p, q)))
}

// mostCentral returns the alignment near the hit's own whose residues lie closest to their places.
func (h *Hit) mostCentral(places [][]place, d0 float64) []align.Match {
	const band = 8
	var candidates []align.Match
	near := h.Matches
	for i := range places {
		for len(near) > 1 && near[1].I-i < i-near[0].I {
			near = near[1:]
		}
		centre := near[0].J + i - near[0].I
		for j := max(centre-band, 0); j < min(centre+band+1, len(h.Trace)); j++ {
			gain := 0.0
			for _, p := range places[i] {
				gain += p.weight * p.posterior * closeness(h.Trace[j], p.at, d0)
			}
			// Where no model has a say, as without coordinates, a match stays if there is room.
			if gain += 1e-6 * indicator(near[0].Pair == align.Pair{I: i, J: j}); gain > 0 {
				candidates = append(candidates, align.Match{Pair: align.Pair{I: i, J: j}, Posterior: gain})
			}
		}
	}
	matches := align.MaxExpectedAccuracy(candidates, len(h.Trace))
	for k, m := range matches {
		matches[k].Posterior = minPosterior / 4
		for _, known := range [...][]align.Match{h.Posteriors, h.Matches} {
			if at, ok := slices.BinarySearchFunc(known, m, func(a, b align.Match) int { return cmp.Or(a.I-b.I, a.J-b.J) }); ok {
				matches[k].Posterior = known[at].Posterior
			}
		}
	}
	return matches
}

func (c *consensus) measure(h *Hit, places [][]place, weights []float64, d0 float64) {
	total, bySource := 1.0, make([]float64, len(weights))
	for _, weight := range weights[1:] {
		total += weight
	}
	c.residues = make([]float64, len(h.Matches))
	for k, m := range h.Matches {
		for _, p := range places[m.I] {
			term := p.posterior * closeness(h.Trace[m.J], p.at, d0)
			if bySource[p.source] += term / float64(len(h.Matches)); p.source > 0 {
				c.residues[k] += term * weights[p.source] / total
			}
		}
		c.mean += c.residues[k] / float64(len(h.Matches))
	}
	c.own, bySource[0] = bySource[0], 0
	c.best = slices.Max(bySource)
}

// Realign gives a judged hit another alignment of its pair. It keeps its significance.
func (h *Hit) Realign(matches, posteriors []align.Match) {
	pair := *h.Pair
	pair.Matches, pair.Posteriors = matches, likely(posteriors)
	h.Pair = &pair
	h.describe()
}
