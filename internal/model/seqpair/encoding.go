package seqpair

import (
	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
)

// Each of an encoding's [terms] has these rows.
const (
	unitRow      = 96              // before it are the vectors whose dot products make the planes
	scoreRow     = unitRow + units // the residue's terms of a cell's scores
	residueRow   = scoreRow + runs // the logits and logarithms of its [residue]
	encodingRows = residueRow + 4
)

// planeRows bounds each plane's dot product.
var planeRows = [planes + 1]int{0, 64, unitRow}

// quickBlocks is the depth of a quick reading.
const quickBlocks = 1

// Reading says how to encode a profile. The zero value is the usual way.
type Reading struct {
	// Structure is nil, or has a residue for each column.
	Structure *crf.Structure
	// Quick stops early in the encoder, which is enough for close relatives. It ignores the structure.
	Quick bool
	// superposed asks for alignments like those of a structure aligner, which has more gaps than a curator.
	superposed bool
}

// Encoding is what the model makes of one profile: about 1 kB a residue. Workers may share one.
type Encoding struct{ rows, frequencies neural.Tensor }

// Len returns the number of residues.
func (e *Encoding) Len() int { return e.rows.Len }

func (e *Encoding) term(k int) neural.Tensor { return e.rows.Slice(k*encodingRows, (k+1)*encodingRows) }

// encode runs the encoder, whose vectors it also returns.
func (m *Model) encode(t *neural.Tape, p *homology.Profile, how Reading) (Encoding, neural.Tensor) {
	blocks, head := int(m.SequenceBlocks), m.context
	if how.Quick {
		blocks, head = quickBlocks, m.quick
	}
	inputs, context := m.encoder.Skim(t, p, blocks)
	x := t.Apply(head, context)
	t.Add(x, m.shortcut, inputs)
	if how.Structure != nil && !how.Quick {
		t.Add(x, m.observed, m.encoder.ReadStructure(t, context, how.Structure))
	}
	if how.superposed {
		t.Add(x, m.superposed, t.Constant(m.superposed.In, x.Len))
	}
	return Encoding{x, frequencies(t.Arena, p)}, context
}

// at returns the sum of the terms for a pair of the given closeness.
func (e *Encoding) at(arena *neural.Arena, closeness float32) neural.Tensor {
	x := arena.Copy(e.term(0))
	kernel.Axpy(x.Value, closeness, e.term(1).Value)
	return x
}

// residuesOf appends the weights that belong to single residues.
func residuesOf(all []residue, arena *neural.Arena, x neural.Tensor) []residue {
	x = arena.Copy(x.Slice(residueRow, encodingRows))
	kernel.Exp(x.Value, x.Value)
	bound := func(v float32) float32 { return min(max(v, 5e-5), 2e4) }
	shorts, longs, starts, ends := x.Row(0), x.Row(1), x.Row(2), x.Row(3)
	for i := range x.Len {
		short, long := bound(shorts[i]), bound(longs[i])
		all = append(all, residue{short / (1 + short), long / (1 + long), [2]float32{bound(starts[i]), bound(ends[i])}})
	}
	return all
}
