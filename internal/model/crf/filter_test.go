package crf

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestFilterAgainstTheFastPass(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 11))
	m, long := Builtin(), ubiquitin+randomSequence(r, 300)
	sequences := []string{"M", ubiquitin, long[:250], long}
	for range BatchSize {
		sequences = append(sequences, randomSequence(r, 20+r.IntN(200)))
	}
	slices.SortFunc(sequences, func(a, b string) int { return len(a) - len(b) })
	var sketches []Sketch
	for _, s := range sequences {
		sketches = append(sketches, encodeTemplate(t, m, s, randomTrace(r, len(s))).Sketch())
	}
	a := NewAligner(m)
	for _, sample := range [][]Sketch{sketches, sketches[:1]} {
		f, err := m.NewFilter(sample)
		if err != nil {
			t.Fatal(err)
		}
		for _, sequence := range []string{long, "W", strings.Repeat("X", 30)} {
			target := encodeTarget(t, m, sequence)
			var scores []float32
			for batch := range slices.Chunk(sample, BatchSize) {
				scores = a.FilterScores(scores, f.Query(target), f.Batch(batch))
			}
			// Half of the directions keep about two thirds of a strong score. Made-up templates are harder than real ones.
			for k, s := range sample {
				if got, want := float64(scores[k]), a.FastScore(target, s); !(got < max(want, 0)+3 && got > min(want, want/2)-12) || len(sample) == 1 && math.Abs(got-want) > 0.3 {
					t.Errorf("%d × %d residues: %.1f, want about %.1f", target.Len(), s.Len(), got, want)
				}
			}
		}
	}
}

func FuzzFilterBatch(f *testing.F) {
	r := rand.New(rand.NewPCG(12, 12))
	m := smallModel(f)
	sketches := []Sketch{encodeTemplate(f, m, "MKV", randomTrace(r, 3)).Sketch()}
	filter, err := m.NewFilter(sketches)
	if err != nil {
		f.Fatal(err)
	}
	query := filter.Query(encodeTarget(f, m, "MRV"))
	f.Add([]byte(filter.Batch(sketches)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if lengths, err := FilterBatch(data).Lengths(); err == nil && len(NewAligner(m).FilterScores(nil, query, data)) != len(lengths) {
			t.Error("an accepted batch does not give a score for each template")
		}
	})
}
