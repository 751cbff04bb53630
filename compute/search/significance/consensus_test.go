package significance

import (
	"math/rand/v2"
	"slices"
	"testing"

	"credence/internal/align"
	"credence/internal/model/crf"
	"credence/internal/protein"
)

// Three templates have one shape. The best is unsure of residues 40 to 49, and has them one place too far on.
func disagreeing(sequenceOf func(k int) string) []*Hit {
	const n = 90
	q := &Query{Sequence: sequenceOf(-1), Depth: 1, Predictions: make([]crf.Prediction, n)}
	trace := coil(rand.New(rand.NewPCG(11, 12)), q, 0).Trace
	hits := make([]*Hit, 3)
	for k := range hits {
		matches := diagonal(n)
		if k == 0 {
			matches = slices.Delete(matches, 50, 51)
			for i := 40; i < 50; i++ {
				matches[i].J, matches[i].Posterior = i+1, 0.4
			}
		}
		hits[k] = Describe(q, &Pair{Sequence: sequenceOf(k), Trace: trace, Matches: matches, Posteriors: matches, Score: float64(100 - k)})
		hits[k].LogOdds = 5
	}
	return hits
}

func unrelatedSequence(k int) string {
	r, letters := rand.New(rand.NewPCG(uint64(k+1), 13)), make([]byte, 90)
	for i := range letters {
		letters[i] = protein.Letters[r.IntN(protein.Size)]
	}
	return string(letters)
}

func TestWitnessesMendAnUnsureStretch(t *testing.T) {
	hits := disagreeing(unrelatedSequence)
	Reconcile(hits, true)
	for k, h := range hits {
		if !slices.Equal(align.PairsOf(h.Matches), align.PairsOf(diagonal(90))) || h.consensus.mean < 0.7 || h.LogOdds != 5 {
			t.Errorf("hit %d: %v, with an agreement of %g", k, align.PairsOf(h.Matches), h.consensus.mean)
		}
	}
	if m := hits[0].Matches; m[0].Posterior != 0.9 || m[45].Posterior > minPosterior {
		t.Errorf("posteriors %g and %g are not the pair's own", m[0].Posterior, m[45].Posterior)
	}
}

func TestCopiesAreNoWitnesses(t *testing.T) {
	hits := disagreeing(func(int) string { return unrelatedSequence(0) })
	if Reconcile(hits, true); hits[0].Matches[45].J != 46 || hits[0].consensus.mean != 0 {
		t.Errorf("%+v, with an agreement of %g", hits[0].Matches[45], hits[0].consensus.mean)
	}
}

func TestWithoutRealigningOnlyTheAgreementIsMeasured(t *testing.T) {
	hits := disagreeing(unrelatedSequence)
	Reconcile(hits, false)
	if c := hits[0].consensus; hits[0].Matches[45].J != 46 || c.residues[45] > 0.5 || c.residues[10] < 0.8 {
		t.Errorf("%+v, with agreements of %g there and %g elsewhere", hits[0].Matches[45], c.residues[45], c.residues[10])
	}
}
