package crf

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"credence/internal/align"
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

// indexOf returns a filter for some made-up templates, which are in the order of their lengths, and their places in its batches.
func indexOf(t *testing.T, r *rand.Rand, sequences []string) (f *Filter, index []Indexed) {
	t.Helper()
	var sketches []Sketch
	for _, s := range sequences {
		sketches = append(sketches, encodeTemplate(t, Builtin(), s, randomTrace(r, len(s))).Sketch())
	}
	f, err := Builtin().NewFilter(sketches)
	if err != nil {
		t.Fatal(err)
	}
	for chunk := range slices.Chunk(sketches, BatchSize) {
		batch := f.Batch(chunk)
		for lane := range chunk {
			index = append(index, Indexed{batch, lane})
		}
	}
	return f, index
}

func TestGatheredTemplatesKeepTheirScores(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 13))
	var sequences []string
	for k := range 2*BatchSize + 3 {
		sequences = append(sequences, randomSequence(r, 1+2*k))
	}
	f, index := indexOf(t, r, sequences)
	a, query := NewAligner(Builtin()), f.Query(encodeTarget(t, Builtin(), ubiquitin))
	var some []Indexed
	var want []float32
	for k := 0; k < len(index); k += 3 {
		some, want = append(some, index[k]), append(want, a.FilterScores(nil, query, index[k].Batch)[index[k].Lane])
	}
	if got := a.FilterScores(nil, query, Gather(some)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARelativeLeadsTheFilterToItsOwnRelatives(t *testing.T) {
	const length = 90
	r := rand.New(rand.NewPCG(14, 14))
	var sequences []string
	for range BatchSize - 1 {
		sequences = append(sequences, randomSequence(r, length))
	}
	// Only the first template is aligned to the target. The last has its sequence, and nothing in common with the target.
	f, index := indexOf(t, r, append(sequences, sequences[0]))
	relative := Relative{Indexed: index[0], Probability: 1}
	for i := range length {
		relative.Matches = append(relative.Matches, align.Match{Pair: align.Pair{I: i, J: i}, Posterior: 1})
	}
	a, target := NewAligner(Builtin()), encodeTarget(t, Builtin(), randomSequence(r, length))
	scores := func(relatives ...Relative) []float32 {
		return a.FilterScores(nil, f.Query(target, relatives...), index[0].Batch)
	}
	alone, blended := scores(), scores(relative)
	for k := 1; k < BatchSize; k++ {
		if gained := blended[k]-alone[k] > 55; gained != (k == BatchSize-1) {
			t.Errorf("the score of template %d went from %.0f to %.0f", k, alone[k], blended[k])
		}
	}
	if many := scores(slices.Repeat([]Relative{relative}, 200)...); !(many[0] > blended[0]/2 && many[0] < 2*blended[0]) {
		t.Errorf("a relative scores %.0f, and %.0f with many copies of itself", blended[0], many[0])
	}
	if relative.Probability = 0; !slices.Equal(scores(relative), alone) {
		t.Error("a template that is surely wrong changed the scores")
	}
}
