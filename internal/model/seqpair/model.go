// Package seqpair gives the probability that any two residues of two sequences,
// or two columns of two alignments, are aligned. It is a conditional neural field
// on the threading model's encoder, with the same network on both sides.
//
// A [Comparer] encodes each profile once and then takes the encodings in pairs. A
// [Learner] gives the gradients that train a [Model]. Residues count from 0 and
// scores are in nats.
package seqpair

import (
	"math/rand/v2"

	"credence/internal/model/crf"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
	"credence/internal/protein"
)

// A cell's hidden units read the 11 cells around it on its diagonal, in each of two planes of similarities.
const (
	window      = 11
	windowSlots = 12 // in whole tiles; the last is unused
	planes      = 2
	units       = 8
)

// Each of the [terms] has these weights of the field.
var (
	hiddenWeights = neural.Block{Rows: units, Cols: planes * windowSlots, InitSD: 0.12}
	outputWeights = neural.Block{At: units * planes * windowSlots, Rows: runs, Cols: units, InitSD: 0.04}
)

const fieldSize = units * (planes*windowSlots + runs)

// Model is a set of weights. Once trained it never changes, so workers may share it.
type Model struct {
	crf.Architecture
	Layout neural.Layout
	Params []float32

	encoder   crf.Encoder
	variation neural.Conv // predicts a family's column, in training
	// These make an encoding from the encoder's vectors, from those of its first blocks, from
	// those that know the structure, from the profile itself, and from the kind of reference.
	context, quick, observed, shortcut, superposed neural.Conv
	field                                          neural.Block
	fixed                                          *neural.Fixed
}

// Empty returns a model whose parameters are all 0. The architecture must pass its Check.
func Empty(a crf.Architecture) *Model {
	m, c := &Model{Architecture: a}, int(a.Channels)
	l := &m.Layout
	m.encoder = crf.NewEncoder(l, a)
	m.variation = l.Conv(neural.Shape{In: c, Out: variationRows, Gain: 0.1})
	m.context = l.Conv(neural.Shape{In: c, Out: terms * encodingRows, Gain: 0.05, Hidden: true})
	m.quick = l.Conv(m.context.Shape)
	m.observed = l.Conv(neural.Shape{In: c, Out: terms * encodingRows, Gain: 0.02, Hidden: true})
	m.shortcut = l.Conv(neural.Shape{In: crf.InputRows, Out: terms * encodingRows})
	m.superposed = l.Conv(neural.Shape{In: kernel.Tile, Out: terms * encodingRows})
	m.field = l.Add(neural.Block{Rows: terms, Cols: fieldSize})
	m.Params = make([]float32, l.Size)
	return m
}

// New returns a model to train. Its encoder starts as the threading model's,
// and the rest as a plain profile aligner with a little noise.
func New(threading *crf.Model, r *rand.Rand) *Model {
	m := Empty(threading.Architecture)
	m.Params = m.Layout.Random(r)
	copy(m.Params[:m.variation.Weights.At], threading.Params)
	m.setPlain()
	for _, b := range [...]neural.Block{hiddenWeights, outputWeights} {
		weights := b.In(m.field.In(m.Params))
		for k := range weights {
			weights[k] = float32(b.InitSD * r.NormFloat64())
		}
	}
	for _, c := range [...]neural.Conv{m.context, m.quick, m.observed} {
		clear(c.Weights.In(m.Params)[encodingRows*c.In:]) // closeness counts for nothing yet
	}
	return m
}

// Freeze makes the model encode faster, in fixed point. Its parameters must not change afterwards.
func (m *Model) Freeze() { m.fixed = m.Layout.Fix(m.Params) }

func (m *Model) setPlain() {
	shortcut, bias := m.shortcut.Weights.In(m.Params), m.shortcut.Bias.In(m.Params)
	for a := range protein.Size {
		shortcut[(planeRows[1]+a)*crf.InputRows+crf.OddsInput+a] = 0.5
	}
	copy(bias[scoreRow:], []float32{-0.4, -1.1, -1.1, 0, 0.5, 2.5, 0, 0})
}

// Plain returns a model that needs no training: about BLOSUM62 with affine gaps.
func Plain() *Model {
	m := Empty(crf.Architecture{Channels: 4})
	m.setPlain()
	return m
}
