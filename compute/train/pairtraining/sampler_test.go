package pairtraining

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/model/seqpair"
)

func TestAHomologueKeepsItsIndelsAndLosesTheLabelsNearThem(t *testing.T) {
	const sequence, homologue = "ACDEFGHIKLMNPQRSTVWYACDEF", "--EEEEEkkEEEEEEEE--EEEEEEE-"
	own := seqpair.Side{Family: make([]*homology.Column, len(sequence))}
	var trace []r3.Vec
	for i := range sequence {
		own.Sites, trace = append(own.Sites, i), append(trace, r3.Vec{X: 3.8 * float64(i)})
	}
	own.Structure = crf.NewStructure(sequence, trace)
	got := recast(own, sequence, homologue)
	const no = seqpair.Unlabelled
	sites := []int{0, 1, 2, 3, no, no, no, no, no, no, no, 9, 10, 11, no, no, no, no, no, no, 20, 21, 22, 23, 24}
	if got.Profile.Sequence != "ACEEEEEKKEEEEEEEEEEEEEEEF" || !slices.Equal(got.Sites, sites) || got.Structure.Trace[17] != trace[17] {
		t.Errorf("got %s with sites %v", got.Profile.Sequence, got.Sites)
	}
}
