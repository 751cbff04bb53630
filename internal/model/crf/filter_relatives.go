package crf

import (
	"encoding/binary"
	"math"

	"credence/internal/align"
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
)

// Indexed is one template of a sound [FilterBatch].
type Indexed struct {
	Batch FilterBatch
	Lane  int
}

func (x Indexed) header() []byte { return x.Batch[8*x.Lane:][:8] }

func (x Indexed) length() int { return int(binary.LittleEndian.Uint32(x.header())) }

// Gather makes a batch of 1 to [BatchSize] templates from other batches. They are in the order of their lengths.
func Gather(templates []Indexed) FilterBatch {
	b := make(FilterBatch, headerBytes+templates[len(templates)-1].length()*rowBytes)
	rows := b.rows()
	for lane, t := range templates {
		copy(Indexed{b, lane}.header(), t.header())
		from := t.Batch.rows()[:t.length()]
		for j := range from {
			for group := range from[j] {
				rows[j][group][lane] = from[j][group][t.Lane]
			}
		}
	}
	return b
}

// Relative is a template that may share a target's fold, as it was aligned to that target.
type Relative struct {
	Indexed
	Matches     []align.Match
	Probability float64
}

// These were chosen on validation and training domains. Lengths are in standard deviations of the templates' vectors.
const (
	ownShare       = 0.6 // of a residue's vector that stays, where relatives cover it
	relativesShare = 0.3
	pseudocount    = 0.5 // relatives
	longestMean    = 4.0 // keeps a match's odds within the filter's range
)

// blend moves each residue's vector towards the mean of the relatives' residues that are aligned to it, as a
// profile gains from its homologues. The bias then keeps the mean odds of a match with a random residue as they were.
func blend(vectors neural.Tensor, bias []float32, relatives []Relative) {
	sums, weights := make([][kernel.FilterSize]float64, vectors.Len), make([]float64, vectors.Len)
	for _, r := range relatives {
		rows := r.Batch.rows()
		for _, m := range r.Matches {
			weight := r.Probability * m.Posterior
			weights[m.I] += weight
			for k := range sums[m.I] {
				sums[m.I][k] += weight * filterStep * (float64(rows[m.J].At(r.Lane, k)) - 7.5)
			}
		}
	}
	for i, weight := range weights {
		square := 0.0
		for _, sum := range sums[i] {
			square += sum * sum
		}
		own := 1 - (1-ownShare)*weight/(weight+pseudocount)
		theirs := relativesShare / max(weight+pseudocount, math.Sqrt(square)/longestMean)
		for k, sum := range sums[i] {
			v := &vectors.Row(k)[i]
			before := float64(*v) / filterStep
			after := own*before + theirs*sum
			*v, bias[i] = float32(after*filterStep), bias[i]-float32(after*after-before*before)/2
		}
	}
}
