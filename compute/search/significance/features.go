package significance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/model/crf"
	"credence/internal/protein"
	"credence/internal/structure/geometry"
)

// Hit is a pair with what is known of it so far. [Describe] makes one.
type Hit struct {
	*Pair
	Features []float32 // of the pair by itself
	// Alone is the log-odds of a shared fold from Features, and Evidence the same
	// raised by the support of better hits. P-values come from Evidence.
	Alone, Evidence float64
	// LogOdds of a shared fold, all things considered: better hits of another shape count against it.
	LogOdds float64
	LogP    float64
	// ExpectedTM is NaN until [Parameters.Estimate] sets it.
	ExpectedTM float64
	// Standing is set if the template was chosen for its likeness to earlier hits: its
	// score in that filter, in widths above the median of the templates that it was chosen from.
	Standing float64

	query        *Query
	sequenceLogP float64
	identity     float64
	weight       float64 // expected right matches
	packing      []packing
	support      []float32 // its context among the better hits
	consensus    consensus
}

// packing describes a match's surroundings in the template: the residues within lDDT's radius.
type packing struct {
	neighbours, aligned float64
	posterior           float64 // summed over the aligned ones
	distant             float64 // the same for those in contact and far along the chain
}

func (p *packing) meet(posterior, distant float64) {
	p.aligned, p.posterior, p.distant = p.aligned+1, p.posterior+posterior, p.distant+distant*posterior
}

func packingOf(p *Pair) []packing {
	const radius, contact, far = 15, 9, 12
	all, matchAt := make([]packing, len(p.Matches)), slices.Repeat([]int{-1}, len(p.Trace))
	for k, m := range p.Matches {
		matchAt[m.J] = k
	}
	for j, partners := range geometry.Contacts(p.Trace, radius) {
		for _, partner := range partners {
			a, b := matchAt[j], matchAt[partner]
			if a >= 0 {
				all[a].neighbours++
			}
			if b >= 0 {
				all[b].neighbours++
			}
			if a >= 0 && b >= 0 {
				distant := indicator(max(j-int(partner), int(partner)-j) >= far && r3.Norm2(r3.Sub(p.Trace[j], p.Trace[partner])) < contact*contact)
				all[a].meet(p.Matches[b].Posterior, distant)
				all[b].meet(p.Matches[a].Posterior, distant)
			}
		}
	}
	return all
}

// soft brings a score in nats to the size of the other features, and keeps its order.
func soft(score float64) float64 { return math.Asinh(score / 10) }

func indicator(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// Describe computes the features of a pair.
func Describe(q *Query, p *Pair) *Hit {
	h := &Hit{Pair: p, query: q, ExpectedTM: math.NaN()}
	h.describe()
	return h
}

func (h *Hit) describe() {
	q, p := h.query, h.Pair
	a, b := protein.Encode(q.Sequence), protein.Encode(p.Sequence)
	h.packing, h.weight, h.identity = packingOf(p), 0, 0
	var sure, gaps, located, helix, strand, confidence, enclosed, distant, neighbours float64
	for k, m := range p.Matches {
		w, ss3, around := m.Posterior, q.Predictions[m.I].SS3, h.packing[k]
		h.weight, h.identity, sure = h.weight+w, h.identity+w*indicator(a[m.I] == b[m.J] && a[m.I] != protein.Unknown), sure+indicator(w > 0.7)
		gaps += indicator(k > 0 && m.I-p.Matches[k-1].I+m.J-p.Matches[k-1].J > 2)
		located += indicator(protein.Located(p.Trace[m.J]))
		helix, strand, confidence = helix+w*float64(ss3[0]), strand+w*float64(ss3[1]), confidence+w*float64(slices.Max(ss3[:]))
		enclosed, distant, neighbours = enclosed+w*around.aligned/(around.neighbours+1), distant+w*around.distant, neighbours+w*around.neighbours
	}
	weight := h.weight + 1e-3
	h.identity /= weight
	first, last := p.Matches[0], p.Matches[len(p.Matches)-1]
	stretch, sequence := a[first.I:last.I+1], sequenceScore(a, b, p.Matches)
	h.sequenceLogP = sequenceLogP(sequence, len(a), len(b))
	n, m, matches := float64(len(a)), float64(len(b)), float64(len(p.Matches))
	fast := p.FastScore()
	values := []float64{
		math.Log(n), math.Log(m), math.Log(matches), math.Log1p(weight), math.Log(q.Depth),
		soft(fast), soft(p.Terms[crf.BackgroundTerm]), soft(p.Terms[crf.FieldTerm]), p.Terms[crf.GlobalTerm],
		soft(p.Reversed), soft(fast - p.Reversed), soft(p.Terms[crf.FieldTerm] - p.Terms[crf.FastTerm]),
		weight / matches, sure / matches, weight / n, weight / m, matches / n, matches / m, matches / float64(len(stretch)), gaps / matches, located / matches,
		h.identity, soft(sequence), compositionOf(stretch).bias(), compositionOf(b[first.J : last.J+1]).bias(), periodicity(stretch),
		helix / weight, strand / weight, confidence / weight, enclosed / weight, distant / weight, math.Log1p(distant), neighbours / weight,
	}
	for _, s := range p.Similarities {
		values = append(values, soft(s.Excess), s.Excess/(weight+10), s.Chance)
	}
	var library [5]float64 // 0 without [Query.Library]
	if l := q.Library; l.Width > 0 {
		library = [...]float64{1, soft(l.Median), math.Log(l.Width), math.Asinh((fast - l.Median) / l.Width / 3), soft(fast - l.Median)}
	}
	h.Features = features(append(values, library[:]...)...)
}

// Core returns the residues [from, to) of the query that are aligned with some confidence. Faint ends are left out.
func (h *Hit) Core() (from, to int) {
	// The stretch with the greatest sum of posteriors above this floor. Unaligned residues cost less, since loops are common.
	floor, skipped := min(0.3, h.weight/float64(len(h.Matches))/2), 0.05
	best, sum, start := -1.0, 0.0, 0
	for k, m := range h.Matches {
		if k > 0 {
			sum -= skipped * float64(m.I-h.Matches[k-1].I-1)
		}
		if sum <= 0 {
			sum, start = 0, m.I
		}
		if sum += m.Posterior - floor; sum > best {
			best, from, to = sum, start, m.I+1
		}
	}
	return from, to
}
