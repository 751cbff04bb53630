package seqpair

import (
	"math"

	"credence/internal/model/homology"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
	"credence/internal/protein"
)

// A prediction of how a residue varies in its family has the logits of the twenty
// amino acids, of a deletion and of an insertion, in whole tiles.
const variationRows = protein.Size + kernel.Tile

// learnVariation returns the cross-entropy of a family's columns, predicted from one
// member's context vectors, and adds by times its gradient to the tape's.
func (m *Model) learnVariation(t *neural.Tape, context neural.Tensor, family []*homology.Column, by float64) float64 {
	logits, p := t.Apply(m.variation, context), t.Constant(protein.Size, context.Len)
	t.Softmax(p, logits.Slice(0, protein.Size))
	var loss float32
	for i, c := range family {
		if c == nil {
			continue
		}
		// A shallow column says little more than the residue itself.
		at, weight := neural.Margin+i, (1-1/c.Depth)/float32(len(family))
		slope := float32(by) * weight
		for a, want := range &c.Observed {
			got := p.Value[at+a*p.Stride]
			if logits.Grad[at+a*p.Stride] += slope * (got - want); want > 0 {
				loss -= weight * want * kernel.Log(got/want)
			}
		}
		for k, want := range [...]float32{c.Deleted, c.Insertion} {
			cell := at + (protein.Size+k)*p.Stride
			got := 1 / (1 + float32(math.Exp(4-float64(logits.Value[cell]))))
			loss -= weight * (want*kernel.Log(got+1e-9) + (1-want)*kernel.Log(1-got+1e-9))
			logits.Grad[cell] += slope * (got - want)
		}
	}
	return float64(loss)
}
