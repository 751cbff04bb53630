package crf

import (
	"credence/internal/model/homology"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
	"credence/internal/protein"
)

// block is a residual block of an encoder.
type block struct{ inner, outer neural.Conv }

// Encoder says where the layers lie that read one protein. They come first in a
// [Model]'s parameters, so another model can start from a copy of them.
type Encoder struct {
	embed, predict              neural.Conv
	sequence, structure         []block
	fromSequence, fromStructure neural.Conv
}

// NewEncoder appends an encoder's layers to a layout.
func NewEncoder(l *neural.Layout, a Architecture) (e Encoder) {
	c := int(a.Channels)
	blocks := func(count uint32) (bs []block) {
		for b := range count {
			bs = append(bs, block{
				l.Conv(neural.Shape{In: c, Out: c, Taps: 3, Step: 1 << (b % 4), Gain: 1, Hidden: true}),
				l.Conv(neural.Shape{In: c, Out: c, Gain: 0.4, Hidden: true}),
			})
		}
		return bs
	}
	e.embed = l.Conv(neural.Shape{In: inputRows, Out: c, Taps: 3, Step: 1, Gain: 1.5})
	e.sequence = blocks(a.SequenceBlocks)
	e.predict = l.Conv(neural.Shape{In: c, Out: structureRows, Gain: 0.2})
	e.fromSequence = l.Conv(neural.Shape{In: c, Out: c, Gain: 0.7, Hidden: true})
	e.fromStructure = l.Conv(neural.Shape{In: structureRows, Out: c, Gain: 0.8})
	e.structure = blocks(a.StructureBlocks)
	return e
}

// The number of rows of a profile as the networks see it, and the first of its twenty log-odds.
const (
	InputRows = inputRows
	OddsInput = oddsInput
)

// Read returns a profile as the networks see it, and each residue's context vector.
func (e *Encoder) Read(t *neural.Tape, p *homology.Profile) (inputs, context neural.Tensor) {
	return e.Skim(t, p, len(e.sequence))
}

// Skim is like [Encoder.Read], but stops after so many blocks.
func (e *Encoder) Skim(t *neural.Tape, p *homology.Profile, blocks int) (inputs, context neural.Tensor) {
	inputs = profileInputs(t.Arena, p)
	return inputs, residualBlocks(t, t.Apply(e.embed, inputs), e.sequence[:min(blocks, len(e.sequence))])
}

// ReadStructure returns new context vectors, which know the protein's structure too.
func (e *Encoder) ReadStructure(t *neural.Tape, context neural.Tensor, s *Structure) neural.Tensor {
	return e.addStructure(t, context, s.tensor(t.Arena))
}

func (e *Encoder) addStructure(t *neural.Tape, context, structure neural.Tensor) neural.Tensor {
	context = t.Apply(e.fromSequence, context)
	t.Add(context, e.fromStructure, structure)
	return residualBlocks(t, context, e.structure)
}

// LearnStructure returns the [StructureLoss] of one protein, and adds by times its gradient to the tape's.
func (e *Encoder) LearnStructure(t *neural.Tape, context neural.Tensor, s *Structure, by float64) float64 {
	guess, states := e.predictStructure(t, sequenceFeatures{context: context})
	return structureLoss(guess, states, s.tensor(t.Arena), by)
}

// sequenceFeatures is what the sequence encoder makes of a profile. Targets and
// templates share it.
type sequenceFeatures struct{ inputs, context neural.Tensor }

func (e *Encoder) encodeSequence(t *neural.Tape, p *homology.Profile) (r sequenceFeatures) {
	r.inputs, r.context = e.Read(t, p)
	return r
}

func residualBlocks(t *neural.Tape, x neural.Tensor, blocks []block) neural.Tensor {
	for _, b := range blocks {
		x = t.Residual(x, b.inner, b.outer)
	}
	return x
}

// predictStructure returns a guess at every row of a [Structure], with logits
// for the states, and the states' probabilities.
func (e *Encoder) predictStructure(t *neural.Tape, r sequenceFeatures) (guess, states neural.Tensor) {
	guess, states = t.Apply(e.predict, r.context), t.New(StateRows, r.context.Len)
	for _, kind := range StateKinds {
		end := kind.Row + len(kind.Letters)
		t.Softmax(states.Slice(kind.Row, end), guess.Slice(kind.Row, end))
	}
	return guess, states
}

// aminoRows returns the twenty rows from the given one.
func aminoRows(x neural.Tensor, from int) neural.Tensor { return x.Slice(from, from+protein.Size) }

// encodeTarget returns a target's encoding. It carries the weights and tables
// of the paper's match features, and a template's carries plain observations.
func (m *Model) encodeTarget(t *neural.Tape, r sequenceFeatures, states neural.Tensor) neural.Tensor {
	x, scalar := t.New(encodingRows, r.inputs.Len), m.scalars.At
	for k, table := range [][]float32{blosum[:], m.Substitution[:], m.Contact[:]} {
		t.AddScaled(aminoRows(x, residueRow), t.MatMul(table, aminoRows(r.inputs, residueInput)), scalar+substitutionScalars+k)
	}
	t.AddScaled(aminoRows(x, profileRow), aminoRows(r.inputs, oddsInput), scalar+profileScalars)
	t.AddScaled(aminoRows(x, profileRow+protein.Size), aminoRows(r.inputs, observedInput), scalar+profileScalars+1)
	for k := range m.States {
		t.AddScaled(x.Slice(stateRow, fastRow), t.MatMul(m.States[k][:], states), scalar+stateScalars+k)
	}
	m.addLearned(t, x, m.target, r, states)
	return x
}

func (m *Model) encodeTemplate(t *neural.Tape, r sequenceFeatures, structure neural.Tensor) neural.Tensor {
	x, states := t.New(encodingRows, r.inputs.Len), structure.Slice(0, StateRows)
	kernel.Axpy(aminoRows(x, residueRow).Value, 1, aminoRows(r.inputs, residueInput).Value)
	kernel.Axpy(aminoRows(x, profileRow).Value, 1, aminoRows(r.inputs, observedInput).Value)
	kernel.Axpy(aminoRows(x, profileRow+protein.Size).Value, 1, aminoRows(r.inputs, oddsInput).Value)
	kernel.Axpy(x.Slice(stateRow, fastRow).Value, 1, states.Value)

	r.context = m.addStructure(t, r.context, structure)
	m.addLearned(t, x, m.template, r, states)
	return x
}

func (m *Model) addLearned(t *neural.Tape, x neural.Tensor, h head, r sequenceFeatures, states neural.Tensor) {
	t.Add(x.Slice(fastRow, unitRow), h.context, r.context)
	t.Add(fastRows(x), h.shortcut, r.inputs)
	gaps := x.Slice(unitRow, encodingRows)
	t.Add(gaps, h.gapProfile, r.inputs.Slice(0, gapInputs))
	t.Add(gaps, h.gapStates, states)
	if m.Features == ContextFeatures {
		t.Add(gaps, h.gapContext, r.context)
	}
}

func fastRows(encoding neural.Tensor) neural.Tensor { return encoding.Slice(fastRow, contextRow) }
