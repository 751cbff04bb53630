package seqpair

import (
	"math"

	"credence/internal/buffer"
	"credence/internal/model/kernel"
)

// sumPair fills the lattice and sets the slopes to those of log Z, which for
// matches are the posteriors. It reports false for a pair so close that there is
// nothing to learn, and whose sums might overflow.
func (w *worker) sumPair(a, b *Encoding) (homology float64, ok bool) {
	const closest = 600 // nats
	f, s := &w.field, &w.slopes
	f.loadAll(w.Model, a, b)
	logZ := w.sum.forward(&f.lattice)
	if logZ > closest {
		return 0, false
	}
	s.resize(buffer.Resize(s.rows, a.Len()), buffer.Resize(s.columns, b.Len()))
	clear(s.weights)
	clear(s.rows)
	clear(s.columns)
	w.sum.backward(&f.lattice, s, 1)
	return logZ - math.Log(float64(a.Len()*b.Len())), true
}

// homologyLoss takes the loss of a pair that is related if sign is 1 and unrelated
// if it is −1, and returns the slope by its log Z.
func (w *worker) homologyLoss(homology, sign, weight float64) float64 {
	const steepness = 0.5
	odds := math.Exp(min(-sign*steepness*homology, 100))
	w.loss[HomologyLoss] += weight * w.share * math.Log1p(odds)
	return -weight * w.Weights[HomologyLoss] * sign * steepness * odds / (1 + odds)
}

func (w *worker) learnDecoy(a, b *Encoding, weight float64) {
	if homology, ok := w.sumPair(a, b); ok {
		w.backpropagate(w.homologyLoss(homology, -1, weight))
	}
}

// learnPair takes a loss on the posteriors themselves, since those are what an
// alignment is made from. The likelihood of a whole structure alignment would
// teach its many small gaps, and with them errors of register.
//
// The posteriors are the slopes of log Z. So the loss's gradient is how the slopes
// change when each match's score moves along the loss's slope by its posterior
// (Domke 2010), and one more sum, over a nudged lattice, gives that.
func (w *worker) learnPair(e *encoded) {
	homology, ok := w.sumPair(&e.sides[0], &e.sides[1])
	if !ok {
		return
	}
	loss, matches := w.nudge(e.Sides[0].Sites, e.Sides[1].Sites)
	// Dividing by a little more than the length keeps short alignments from dominating.
	perResidue := 1 / float64(matches+30)
	w.loss[AlignmentLoss] += w.share * perResidue * loss
	by := perResidue * w.Weights[AlignmentLoss] / float64(w.Nudge)
	w.slopes.scale(float32(by + w.homologyLoss(homology, 1, 1)))
	w.sum.forward(&w.field.lattice)
	w.sum.backward(&w.field.lattice, &w.slopes, -by)
	w.backpropagate(1)
}

// nudge moves the lattice's matches towards a reference, and returns the summed
// loss of the posteriors in the slopes, and the number of the reference's matches.
func (w *worker) nudge(a, b []int) (loss float64, matches int) {
	const (
		floor = 0.1 // bounds the loss of a residue, whose reference may be wrong
		alone = 0.2 // the weight of one that is aligned to nothing
	)
	factor := func(p, weight float32) float32 {
		p = min(max(p, 0), 1) + floor
		loss -= float64(weight) * math.Log(float64(p/(1+floor)))
		return float32(math.Exp(float64(weight * w.Nudge / p)))
	}
	columns := w.field.arena.Constant(1, len(b)).Row(0)
	for i := range a {
		kernel.Axpy(columns, 1, w.slopes.run(i, matchRun))
	}
	for j, partner := range Partners(b, a) {
		paired := columns[j]
		if columns[j] = 1; partner < 0 && b[j] != Unlabelled {
			columns[j] /= factor(1-paired, alone)
		}
	}
	for i, partner := range Partners(a, b) {
		row, posteriors := w.field.run(i, matchRun), w.slopes.run(i, matchRun)
		if partner >= 0 {
			row[partner] *= factor(posteriors[partner], 1)
			matches++
		} else if a[i] != Unlabelled {
			kernel.Scale(row, 1/factor(1-kernel.Sum(posteriors), alone))
		}
		for j, by := range columns {
			row[j] *= by
		}
	}
	return loss, matches
}

// backpropagate sends back so many times the slopes, as one example of the batch.
func (w *worker) backpropagate(by float64) {
	const negligible = 1e-6 // and smaller slopes would become denormal
	var size float32
	for i := range w.slopes.rows {
		for _, slope := range w.slopes.run(i, matchRun) {
			size += math.Float32frombits(math.Float32bits(slope) &^ (1 << 31))
		}
	}
	if total := math.Abs(by) * float64(size); total > negligible {
		w.slopes.scale(float32(w.share * by * min(1, float64(w.Clip)/total)))
		w.field.backpropagate(&w.slopes, w.grad)
	}
}
