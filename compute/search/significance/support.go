package significance

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/protein"
)

// A hit is compared with up to maxAnchors better ones of the same stretch, among the first anchorPool.
const (
	maxAnchors = 6
	anchorPool = 40
)

// Support is how a hit's model agrees with those of better hits. A worse hit gives none,
// so copies of a wrong template cannot vouch for each other.
type Support struct {
	Anchor   *Hit // the better hit that speaks for it most; nil if none covers the same stretch
	Features []float32
}

// model is a hit's Cα trace by the query's residues, and a sample of its short distances.
type model struct {
	trace     []r3.Vec
	posterior []float64
	distances []distance
}

type distance struct {
	i, k           int
	length, weight float64
}

func (h *Hit) model() *model {
	m := &model{trace: slices.Repeat([]r3.Vec{protein.Nowhere()}, len(h.query.Sequence)), posterior: make([]float64, len(h.query.Sequence))}
	for _, match := range h.Matches {
		if protein.Located(h.Trace[match.J]) {
			m.trace[match.I], m.posterior[match.I] = h.Trace[match.J], match.Posterior
		}
	}
	return m
}

// sampleDistances takes every third pair that is near in space and not along the chain, where any helix would agree.
func (m *model) sampleDistances() {
	const radius, separation = 14, 8
	for i, p := range m.trace {
		for k := i + separation; k < len(m.trace) && m.posterior[i] > 0; k += 3 {
			if square := r3.Norm2(r3.Sub(p, m.trace[k])); square < radius*radius {
				m.distances = append(m.distances, distance{i, k, math.Sqrt(square), m.posterior[i] * m.posterior[k]})
			}
		}
	}
}

// agreement compares two models on the anchor's distances.
type agreement struct {
	recall    float64 // the share of them that the other keeps
	precision float64 // the same among those that the other has at all
	confident float64 // the same, weighted by the other's posteriors
}

func (m *model) agreementOf(other *model) agreement {
	const tolerance, damping = 2.5, 3 // Å, and distances
	var all, shared, kept, sure, sureKept float64
	for _, d := range m.distances {
		all += d.weight
		if posterior := other.posterior[d.i] * other.posterior[d.k]; posterior > 0 {
			change := (math.Sqrt(r3.Norm2(r3.Sub(other.trace[d.i], other.trace[d.k]))) - d.length) / tolerance
			fit := d.weight / (1 + change*change)
			shared, kept, sure, sureKept = shared+d.weight, kept+fit, sure+posterior*d.weight, sureKept+posterior*fit
		}
	}
	return agreement{kept / (all + damping), kept / (shared + damping), sureKept / (sure + damping)}
}

// supportOf sorts the hits of one query by Alone, best first, and returns the support of each.
func supportOf(hits []*Hit) []Support {
	slices.SortStableFunc(hits, func(a, b *Hit) int { return cmp.Compare(b.Alone, a.Alone) })
	supports, pool := make([]Support, len(hits)), []*model{}
	for k, h := range hits {
		own := h.model()
		var best agreement
		var anchors, strongest, backing, summedBacking, summedChance float64
		for a := 0; a < len(pool) && anchors < maxAnchors; a++ {
			overlap := 0.0
			for _, m := range h.Matches {
				overlap += m.Posterior * indicator(pool[a].posterior[m.I] > 0)
			}
			if overlap < h.weight/2 {
				continue
			}
			if pool[a].distances == nil {
				pool[a].sampleDistances()
			}
			agreed, chance := pool[a].agreementOf(own), Sigmoid(hits[a].Alone)
			if anchors++; anchors == 1 {
				strongest = hits[a].Alone
			}
			if anchors == 1 || chance*agreed.recall > backing {
				supports[k].Anchor, best, backing = hits[a], agreed, chance*agreed.recall
			}
			summedBacking, summedChance = summedBacking+chance*agreed.recall, summedChance+chance
		}
		context := make([]float64, 10)
		if anchor := supports[k].Anchor; anchor != nil {
			context = []float64{
				1, soft(3 * strongest), soft(3 * anchor.Alone), Sigmoid(strongest), best.recall, best.precision, best.confident, backing,
				summedBacking / (summedChance + 0.1), math.Log(float64(len(h.Sequence)) / float64(len(anchor.Sequence))),
			}
		}
		h.support = slices.Concat(features(h.Alone), features(context...))
		supports[k].Features = slices.Concat(h.support, h.Features)
		if k < anchorPool {
			pool = append(pool, own)
		}
	}
	return supports
}
