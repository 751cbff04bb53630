package seqpair

import (
	"math/rand/v2"

	"credence/internal/buffer"
	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
	"credence/internal/parallel"
)

// Unlabelled is the site of a residue that the reference says nothing about.
const Unlabelled = -1

// Side is one protein of an [Example].
type Side struct {
	Profile *homology.Profile
	// Structure and Family are what the encoder learns to predict, or are both nil. Family
	// has, for each residue, its column in the profile of all known relatives, or nil.
	Structure *crf.Structure
	Family    []*homology.Column
	Observed  bool // the structure is an input too
	// Sites has a rising number, or [Unlabelled], for each residue. Residues of one
	// number are aligned, and a residue whose number the other side lacks is aligned to nothing.
	Sites []int
}

// Example is two related proteins.
type Example struct {
	Sides      [2]Side
	Superposed bool // a structure aligner made the reference, not a curator
	Quick      bool // see [Reading]
	Group      int  // examples of different groups are unrelated
}

// Loss has a number for each part of the objective. Each is a mean over a batch.
type Loss [4]float64

// The parts of a [Loss].
const (
	AlignmentLoss = iota // −log of the posterior of each residue's partner in the reference, with a floor
	HomologyLoss         // logistic, of telling related from unrelated pairs by [Posteriors.Homology]
	StructureLoss        // as in threading
	VariationLoss        // cross-entropy of the residues and gaps in a side's family
)

// shards is the number of parts of a batch that can run at once. It is fixed, so
// that gradients are summed in one order whatever the number of workers.
const shards = 4

// Learner computes gradients. Its fields may change between batches.
type Learner struct {
	Model   *Model
	Weights Loss // of each part in the objective
	// Nudge is the step of the difference that gives the alignment loss's gradient: see [worker.learnPair].
	Nudge float32
	// Clip bounds the summed slopes of one pair's matches. A pair that is torn between
	// two whole alignments has a hundred times the usual, and would drown the rest.
	Clip    float32
	Dropout float32
	Workers int

	grads   [shards][]float32
	workers [shards]worker
}

type worker struct {
	*Learner
	arenas [2]neural.Arena // an example and the one before it
	grad   []float32
	field  field
	sum    plainSum
	slopes lattice
	share  float64 // of one example in the batch
	loss   Loss
}

// encoded is an example on its way through the encoder.
type encoded struct {
	*Example
	tape  *neural.Tape
	sides [2]Encoding
}

// Gradient sets grad to the gradient of the weighted loss, and returns its parts.
// seed is for dropout. Some examples are decoys for the ones before them.
func (l *Learner) Gradient(batch []Example, seed uint64, grad []float32) Loss {
	return l.sumShards(len(batch), seed, grad, func(w *worker, from, to int, r *rand.Rand) { w.learn(batch[from:to], r) })
}

// EncoderGradient is [Learner.Gradient] for single proteins, which have only the encoder's two losses.
func (l *Learner) EncoderGradient(batch []Side, seed uint64, grad []float32) Loss {
	return l.sumShards(len(batch), seed, grad, func(w *worker, from, to int, r *rand.Rand) {
		for _, side := range batch[from:to] {
			t := w.tape(&w.arenas[0], r)
			_, context := w.Model.encoder.Read(t, side.Profile)
			w.predict(t, context, side, w.share)
			t.Backward()
		}
	})
}

// sumShards has learn take each shard of a batch of the given size.
func (l *Learner) sumShards(size int, seed uint64, grad []float32, learn func(w *worker, from, to int, r *rand.Rand)) (loss Loss) {
	var losses [shards]Loss
	parallel.For(shards, l.Workers, func(number, shard int) {
		w := &l.workers[number]
		l.grads[shard] = buffer.Resize(l.grads[shard], len(grad))
		w.Learner, w.grad, w.share, w.loss = l, l.grads[shard], 1/float64(size), Loss{}
		clear(w.grad)
		learn(w, shard*size/shards, (shard+1)*size/shards, rand.New(rand.NewPCG(seed, uint64(shard))))
		losses[shard] = w.loss
	})
	clear(grad)
	for shard, parts := range losses {
		kernel.Axpy(grad, 1, l.grads[shard])
		for part, v := range parts {
			loss[part] += v
		}
	}
	return loss
}

func (w *worker) tape(arena *neural.Arena, r *rand.Rand) *neural.Tape {
	arena.Reset()
	return &neural.Tape{Arena: arena, Params: w.Model.Params, Grad: w.grad, Dropout: w.Dropout, Rand: r}
}

func (w *worker) learn(examples []Example, r *rand.Rand) {
	const perDecoy = 3 // examples
	var before *encoded
	for k := range examples {
		e := w.encode(&examples[k], w.tape(&w.arenas[k%2], r))
		w.learnPair(e)
		if before != nil {
			if k%perDecoy == 1 && before.Group != e.Group && before.Quick == e.Quick {
				w.learnDecoy(&before.sides[0], &e.sides[1], perDecoy)
			}
			before.tape.Backward()
		}
		before = e
	}
	if before != nil {
		before.tape.Backward()
	}
}

func (w *worker) encode(example *Example, t *neural.Tape) *encoded {
	e := &encoded{Example: example, tape: t}
	for k, side := range example.Sides {
		how := Reading{Quick: example.Quick, superposed: example.Superposed}
		if side.Observed {
			how.Structure = side.Structure
		}
		var context neural.Tensor
		if e.sides[k], context = w.Model.encode(t, side.Profile, how); !how.Quick {
			w.predict(t, context, side, w.share/2)
		}
	}
	return e
}

// predict takes the losses of what the encoder predicts for a side, if its truth is known.
func (w *worker) predict(t *neural.Tape, context neural.Tensor, side Side, share float64) {
	if side.Structure != nil {
		w.loss[StructureLoss] += share * w.Model.encoder.LearnStructure(t, context, side.Structure, share*w.Weights[StructureLoss])
		w.loss[VariationLoss] += share * w.Model.learnVariation(t, context, side.Family, share*w.Weights[VariationLoss])
	}
}

// Partners returns, for each residue of one side, the residue of the other at its site, or −1.
func Partners(sites, others []int) []int {
	partners, j := make([]int, len(sites)), 0
	for i, site := range sites {
		for j < len(others) && others[j] < site {
			j++
		}
		if partners[i] = -1; site != Unlabelled && j < len(others) && others[j] == site {
			partners[i] = j
		}
	}
	return partners
}
