package significance

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat/distuv"

	"credence/internal/align"
	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/protein"
)

func TestLogPAgainstGumbel(t *testing.T) {
	null, oracle := Null{Location: 3, Scale: 2}, distuv.GumbelRight{Mu: 3, Beta: 2}
	for _, score := range []float64{-20, 0, 3, 10, 30} {
		if got, want := math.Exp(null.LogP(score)), oracle.Survival(score); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("P(%g) = %g, want %g", score, got, want)
		}
	}
	if got := null.LogP(4003); got != -2000 {
		t.Errorf("log P of a strong hit = %g, want -2000", got)
	}
}

func TestThresholdInvertsLogP(t *testing.T) {
	for _, shape := range []float64{0, 1e-17, 0.2} {
		null := Null{Location: -1, Scale: 0.5, Shape: shape}
		for _, p := range []float64{0.99, 0.5, 1e-3, 1e-30} {
			if got := null.LogP(null.Threshold(p)); math.Abs(got-math.Log(p)) > 1e-9 {
				t.Errorf("shape %g: log P at the threshold of %g is %g", shape, p, got)
			}
		}
		if got := null.LogP(-1e6); got != 0 {
			t.Errorf("shape %g: log P far below the support is %g", shape, got)
		}
	}
}

func TestTailGoesOnPastItsEnds(t *testing.T) {
	tail := Tail{Scores: []float64{0, 2, 3}, LogPs: []float64{-1, -2, -4}}
	for score, want := range map[float64]float64{-9: 0, -1: -0.5, 1: -1.5, 2: -2, 2.5: -3, 1003: -2004} {
		if got := tail.LogP(score); got != want {
			t.Errorf("log P(%g) = %g, want %g", score, got, want)
		}
	}
}

func TestMeasureIgnoresRelatives(t *testing.T) {
	null := Null{Location: 5, Scale: 2}
	want := NullLocationScale{Median: null.Threshold(0.5), Width: null.Threshold(1-upper) - null.Threshold(0.5)}
	for _, related := range []float64{0, 0.05, 0.2} {
		r, scores := rand.New(rand.NewPCG(1, 2)), make([]float64, 4000)
		for k := range scores {
			if scores[k] = null.Threshold(r.Float64()); r.Float64() < related {
				scores[k] = null.Threshold(1e-5) + 50*r.Float64()
			}
		}
		// 4,000 draws fix a quantile to about 3% of the width.
		if got := Measure(scores); math.Abs(got.Median-want.Median) > 0.1*want.Width || math.Abs(got.Width/want.Width-1) > 0.1 {
			t.Errorf("with %g relatives: %+v, want %+v", related, got, want)
		}
	}
}

func diagonal(n int) (matches []align.Match) {
	for i := range n {
		matches = append(matches, align.Match{Pair: align.Pair{I: i, J: i}, Posterior: 0.9})
	}
	return matches
}

func TestLambdaOfTheUsualCompositionIsBLASTs(t *testing.T) {
	var usual composition
	for a, f := range homology.Background {
		usual[a] = float64(f)
	}
	if got := lambdaOf(usual, usual); math.Abs(got-0.3176) > 2e-4 {
		t.Errorf("got %g", got)
	}
}

func TestSequencesProveOnlyRelatives(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	draw := func(letters func(i int) string) []uint8 {
		codes := make([]uint8, 100)
		for i := range codes {
			codes[i] = protein.Code(letters(i)[r.IntN(len(letters(i)))])
		}
		return codes
	}
	anything := func(int) string { return protein.Letters }
	logP := func(a, b []uint8) float64 { return sequenceLogP(sequenceScore(a, b, diagonal(100)), 100, 100) }
	a, b := draw(anything), draw(anything)
	for i := 0; i < len(a); i += 2 {
		b[i] = a[i]
	}
	if got := logP(a, b); got > math.Log(1e-18) {
		t.Errorf("50%% identity: log P = %g", got)
	}
	for _, letters := range []func(int) string{
		anything,
		func(int) string { return "LIVAFG" },
		func(int) string { return "X" },
		func(i int) string { return [...]string{"G", "PPAE", "PPRK"}[i%3] },
		func(i int) string { return [...]string{"LI", "EA", "EQ", "L", "KR", "NS", "KW"}[i%7] },
	} {
		if got := logP(draw(letters), draw(letters)); got < math.Log(1e-3) {
			t.Errorf("drawn from %s, %s and so on: log P = %g", letters(0), letters(1), got)
		}
	}
}

// coil returns a hit with a compact random trace.
func coil(r *rand.Rand, q *Query, alone float64) *Hit {
	p := &Pair{Sequence: q.Sequence, Matches: diagonal(len(q.Sequence))}
	for range q.Sequence {
		p.Trace = append(p.Trace, r3.Vec{X: 30 * r.Float64(), Y: 30 * r.Float64(), Z: 30 * r.Float64()})
	}
	h := Describe(q, p)
	h.Alone = alone
	return h
}

func TestSupportComesFromABetterHitOfTheSameShape(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	q := &Query{Sequence: strings.Repeat("A", 90), Depth: 1, Predictions: make([]crf.Prediction, 90)}
	best, second := coil(r, q, 9), coil(r, q, 8)
	copied := *second
	copied.Alone = -3
	hits := []*Hit{&copied, second, best}
	supports := supportOf(hits)
	if hits[0] != best || supports[0].Anchor != nil || supports[1].Anchor != best || supports[2].Anchor != second {
		t.Errorf("anchors %p, %p, %p; want none, %p, %p", supports[0].Anchor, supports[1].Anchor, supports[2].Anchor, best, second)
	}
}

func TestCopiesOfATemplateDoNotVouchForEachOther(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	q := &Query{Sequence: strings.Repeat("A", 90), Depth: 1, Predictions: make([]crf.Prediction, 90)}
	alone := coil(r, q, 0)
	copies := []*Hit{Describe(q, alone.Pair), Describe(q, alone.Pair), Describe(q, alone.Pair)}
	Shipped().Judge([]*Hit{alone})
	Shipped().Judge(copies)
	for _, h := range copies {
		if h.LogP < alone.LogP-1e-4 || h.LogOdds > alone.LogOdds+1e-4 {
			t.Errorf("a copy has log P %g and log-odds %g; alone, %g and %g", h.LogP, h.LogOdds, alone.LogP, alone.LogOdds)
		}
	}
}

func TestStandingRaisesAProbabilityUpToItsAnchors(t *testing.T) {
	judge := func(standing float64) (best, second *Hit) {
		r := rand.New(rand.NewPCG(9, 10))
		q := &Query{Sequence: strings.Repeat("A", 90), Depth: 1, Predictions: make([]crf.Prediction, 90)}
		hits := []*Hit{coil(r, q, 0), coil(r, q, 0)}
		for _, h := range hits {
			h.Standing, h.sequenceLogP = standing, math.Inf(1) // so that the sequences set no floor
		}
		Shipped().Judge(hits)
		return hits[0], hits[1]
	}
	plainBest, plain := judge(0)
	if _, ordinary := judge(2); ordinary.LogOdds != plain.LogOdds {
		t.Errorf("an ordinary standing moved the log-odds from %g to %g", plain.LogOdds, ordinary.LogOdds)
	}
	best, raised := judge(1e30)
	if best.LogOdds != plainBest.LogOdds || raised.LogOdds <= plain.LogOdds || raised.LogOdds != best.LogOdds || raised.LogP != plain.LogP {
		t.Errorf("log-odds of %g and %g became %g and %g, and a log P of %g became %g",
			plainBest.LogOdds, plain.LogOdds, best.LogOdds, raised.LogOdds, plain.LogP, raised.LogP)
	}
}

func TestOtherWeightsAllowForComposition(t *testing.T) {
	q := &Query{Library: NullLocationScale{Median: 10, Width: 4}}
	hit := func(q *Query, reversed float64) *Hit {
		return &Hit{Pair: &Pair{Terms: crf.Terms{crf.FastTerm: 90}, Reversed: reversed}, query: q}
	}
	hits := []*Hit{hit(q, 0), hit(q, 89), hit(&Query{}, 0)}
	Shipped().JudgeByLibrary(hits)
	if !(hits[0].LogP < math.Log(1e-4) && hits[1].LogP > math.Log(0.05) && math.IsNaN(hits[2].LogP)) {
		t.Errorf("log P = %g, %g and %g", hits[0].LogP, hits[1].LogP, hits[2].LogP)
	}
	if got := Shipped().FastNull(q.Library).LogP(90); math.Abs(got-hits[0].LogP) > 1e-9 {
		t.Errorf("the stored null gives %g, want %g", got, hits[0].LogP)
	}
}

func TestShippedParametersBelongToTheBuiltinWeights(t *testing.T) {
	if Shipped().Weights != crf.BuiltinHash() {
		t.Error("the built-in weights have changed: run bench/significance-fit.sh")
	}
}
