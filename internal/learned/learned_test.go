package learned

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"credence/internal/align"
	"credence/internal/model/seqpair"
	"credence/internal/msa"
	"credence/internal/protein"
)

// Human ubiquitin, NEDD8 and SUMO1 share a fold. Hen lysozyme and horse cytochrome c have others.
const (
	ubiquitin  = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
	nedd8      = "MLIKVKTLTGKEIEIDIEPTDKVERIKERVEEKEGIPPQQQRLIYSGKQMNDEKTAADYKILGGSVLHLVLALRGG"
	sumo       = "MSDQEAKPSTEDLGDKKEGEYIKLKVIGQDSSEIHFKVKMTTHLKKLKESYCQRQGVPMNSLRFLFEGQRIADNHTPKELGMEEEDVIEVYQEQTGG"
	lysozyme   = "KVFGRCELAAAMKRHGLDNYRGYSLGNWVCAAKFESNFNTQATNRNTDGSTDYGILQINSRWWCNDGRTPGSRNLCNIPCSALLSSDITASVNCAKKIVSDGNGMNAWVAWRNRCKGTDVQAWIRGCRL"
	cytochrome = "GDVEKGKKIFVQKCAQCHTVEKGGKHKTGPNLHGLFGRKTGQAPGFTYTDANKNKGITWKEETLMEYLENPKKYIPGTKMIFAGIKKKTEREDLIAYLKKATNE"
)

// evolve returns the true alignment of n descendants of a sequence, which have substitutions and deletions.
func evolve(r *rand.Rand, ancestor string, n int) (rows, sequences []string) {
	rows = []string{ancestor}
	for len(rows) < n {
		row := []byte(rows[len(rows)/2])
		for c := range row {
			if row[c] != align.Gap && r.IntN(14) == 0 {
				row[c] = protein.Letters[r.IntN(protein.Size)]
			}
		}
		if r.IntN(3) == 0 {
			copy(row[r.IntN(len(row)):], "--")
		}
		rows = append(rows, string(row))
	}
	for _, row := range rows {
		sequences = append(sequences, msa.Sequence(row))
	}
	return rows, sequences
}

// recall returns the share of the true pairs of each descendant and its parent that a result has.
func recall(truth []string, r *Result) float64 {
	var found, all float64
	for a := 1; a < len(truth); a++ {
		made := align.Pairs(r.Rows[a], r.Rows[a/2])
		for _, p := range align.Pairs(truth[a], truth[a/2]) {
			if all++; slices.Contains(made, p) {
				found++
			}
		}
	}
	return found / all
}

// check returns a function that fails unless a result is a whole alignment of the sequences, in their order.
func check(t *testing.T, sequences []string) func(*Result, error) *Result {
	return func(r *Result, err error) *Result {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Check(); err != nil {
			t.Fatal(err)
		}
		for m, sequence := range sequences {
			if msa.Sequence(r.Rows[m]) != sequence {
				t.Fatalf("row %d is %s, but its sequence is %s", m, r.Rows[m], sequence)
			}
			for _, p := range r.ResidueConfidence[m] {
				if !(p >= 0 && p <= 1.00001) && len(sequences) > 1 {
					t.Fatalf("row %d has confidence %g", m, p)
				}
			}
		}
		for c, count := range r.Occupancy() {
			if count == 0 && !slices.Contains(r.Kept, c) {
				t.Fatalf("column %d is empty", c)
			}
		}
		return r
	}
}

func aligned(t *testing.T, sequences ...string) *Result {
	t.Helper()
	return check(t, sequences)(Align(t.Context(), sequences, Options{}))
}

func ExampleAlign() {
	r, err := Align(context.Background(), []string{ubiquitin[:44], nedd8[:44], lysozyme[:44], ubiquitin[10:44]}, Options{})
	if err != nil {
		panic(err)
	}
	m := r.Matches(0, 3)[10]
	fmt.Printf("residues %d and %d: %.1f\n", m.I, m.J, m.Posterior)
	fmt.Println("outliers:", r.Outliers())
	// Output:
	// residues 20 and 10: 1.0
	// outliers: [2]
}

func TestFamiliesOfEverySizeAreAlignedTheSameByAnyWorkers(t *testing.T) {
	for _, n := range []int{2, 3, MaxExact, MaxExact + 1, 450} {
		truth, sequences := evolve(rand.New(rand.NewPCG(1, uint64(n))), ubiquitin, n)
		var progress []float64
		r := check(t, sequences)(Align(t.Context(), sequences, Options{Workers: 3, Progress: func(done float64) { progress = append(progress, done) }}))
		if got := recall(truth, r); got < 0.95 || r.Exact() != (n <= MaxExact) || len(r.Outliers()) > 0 {
			t.Errorf("%d members: recall %.3f, exact %t, outliers %v", n, got, r.Exact(), r.Outliers())
		}
		if !slices.IsSorted(progress) || progress[len(progress)-1] != 1 {
			t.Errorf("%d members: progress is %v", n, progress)
		}
		if !reflect.DeepEqual(r, aligned(t, sequences...)) {
			t.Errorf("%d members: the result depends on the workers", n)
		}
	}
}

func TestFragmentsCopiesAndOverhangs(t *testing.T) {
	for _, n := range []int{4, 60} {
		_, sequences := evolve(rand.New(rand.NewPCG(2, 2)), ubiquitin, n)
		r := aligned(t, append(sequences, ubiquitin[:30], ubiquitin[45:], lysozyme+nedd8, nedd8+cytochrome, ubiquitin)...)
		for k, offset := range []int{0, -45, len(lysozyme), 0} {
			pairs := align.Pairs(r.Rows[0], r.Rows[n+k])
			if wrong := slices.DeleteFunc(slices.Clone(pairs), func(p align.Pair) bool { return p.J-p.I == offset }); len(wrong) > 2 || len(pairs) < 29 {
				t.Errorf("%d members: extra %d is misplaced:\n%s\n%s", n, k, r.Rows[0], r.Rows[n+k])
			}
		}
		if r.Rows[0] != r.Rows[n+4] || len(r.Outliers()) > 0 {
			t.Errorf("%d members: outliers %v, and the copies are\n%s\n%s", n, r.Outliers(), r.Rows[0], r.Rows[n+4])
		}
	}
}

func TestAShortExactStartIsKeptBeforeAnInsertion(t *testing.T) {
	for _, s := range []string{ubiquitin, sumo, lysozyme, cytochrome} {
		if r := aligned(t, s, s[:7]+"STD"+s[7:]); r.Rows[0][:5] != s[:5] || r.Width() != len(s)+3 {
			t.Errorf("got\n%s\n%s", r.Rows[0], r.Rows[1])
		}
	}
}

func TestUnrelatedMembersAreOutliers(t *testing.T) {
	for _, n := range []int{3, 80} {
		_, sequences := evolve(rand.New(rand.NewPCG(3, 3)), ubiquitin, n)
		if r := aligned(t, append(sequences, sumo, lysozyme)...); !slices.Equal(r.Outliers(), []int{n + 1}) {
			t.Errorf("%d members: the outliers are %v, of %.2f", n, r.Outliers(), r.MemberConfidence)
		}
	}
	if r := aligned(t, ubiquitin, lysozyme, cytochrome); len(r.Outliers()) != 3 {
		t.Errorf("unrelated sequences have confidence %.2f", r.MemberConfidence)
	}
}

func TestTinyFamilies(t *testing.T) {
	for _, sequences := range [][]string{{"A", "C"}, {"W", ubiquitin, "X"}, {"XXXXXXXX", "XXXBZUOJ", nedd8}, {"", nedd8, sumo}, {"", ""}} {
		aligned(t, sequences...)
	}
	if r := aligned(t, ubiquitin); !math.IsNaN(r.MemberConfidence[0]) || !math.IsNaN(r.ColumnConfidence[0]) || r.Outliers() != nil {
		t.Errorf("one sequence has confidence %v", r.MemberConfidence)
	}
	for _, n := range []int{2, 50} {
		if r := aligned(t, slices.Repeat([]string{"MKV"}, n)...); r.Width() != 3 || r.MemberConfidence[1] != 1 || r.Matches(0, 1)[2].Posterior != 1 {
			t.Errorf("%d copies give %v, with confidence %v", n, r.Rows, r.MemberConfidence)
		}
	}
}

func TestConfidencesAreMeansOfThePairs(t *testing.T) {
	for _, n := range []int{5, 40} {
		_, sequences := evolve(rand.New(rand.NewPCG(4, 4)), nedd8, n)
		r := aligned(t, append(sequences, sumo, nedd8)...)
		scores := make(msa.ColumnScores, r.Width())
		for a, row := range r.Rows {
			columns, residues := msa.Columns(row), make([]mean, len(r.ResidueConfidence[a]))
			for b := range r.Rows {
				for _, m := range r.Matches(a, b) {
					if a != b {
						scores.AddPair(columns[m.I], m.Posterior)
						residues[m.I].add(float32(m.Posterior), 1)
					}
				}
			}
			for i, want := range residues {
				if got := r.ResidueConfidence[a][i]; r.Exact() && math.Abs(float64(got-want.or(got))) > 1e-5 {
					t.Fatalf("residue %d of %d has %g, want %g", i, a, got, want.or(0))
				}
			}
		}
		for c, want := range scores.Confidence() {
			if got := r.ColumnConfidence[c]; math.Abs(got-want) > 1e-5 || math.IsNaN(got) {
				t.Fatalf("%d members: column %d has %g, want %g", n, c, got, want)
			}
		}
	}
}

func TestScoreKeepsColumnsAndDoubtsAShiftedRow(t *testing.T) {
	for _, n := range []int{4, 70} {
		rows, sequences := evolve(rand.New(rand.NewPCG(5, 5)), ubiquitin, n)
		for m := range rows {
			rows[m] = "-" + rows[m] + "--"
		}
		rows = append(rows, "---"+nedd8, strings.Repeat("-", len(rows[0])))
		r := check(t, append(sequences, nedd8, ""))(Score(t.Context(), msa.Alignment{Rows: rows}, Options{}))
		if !slices.Equal(r.Rows, rows) || !math.IsNaN(r.ColumnConfidence[0]) || !slices.Equal(r.Outliers(), []int{n}) || r.MemberConfidence[0] < 0.7 {
			t.Errorf("%d members: confidence is %.2f", n, r.MemberConfidence)
		}
	}
}

func TestExtendKeepsTheGivenColumns(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {3, 4}, {60, 2}, {5, 70}, {70, 70}} {
		n := size[0]
		truth, sequences := evolve(rand.New(rand.NewPCG(6, 6)), ubiquitin, n+size[1])
		given := msa.Alignment{Rows: slices.Clone(truth[:n])}
		for m := range given.Rows {
			given.Rows[m] += "-"
		}
		sequences = append(sequences, ubiquitin[:20]+"GSGSPG"+ubiquitin[20:])
		r := check(t, sequences)(Extend(t.Context(), given, sequences[n:], Options{}))
		for m, row := range given.Rows {
			for c, at := range r.Kept {
				if r.Rows[m][at] != row[c] || len(r.Kept) != len(row) || !slices.IsSorted(r.Kept) {
					t.Fatalf("%v: row %d went from %s to %s", size, m, row, r.Rows[m])
				}
			}
		}
		if got := recall(truth, r); got < 0.95 || r.Width() < given.Width()+5 {
			t.Errorf("%v: recall is %.3f, in %d columns", size, got, r.Width())
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, err := range map[string]error{
		"there are no sequences":        Check(msa.Alignment{}, nil),
		"over the limit of 100000":      Check(msa.Alignment{}, make([]string, MaxMembers+1)),
		"sequence 2 has 10001 residues": Check(msa.Alignment{}, []string{"A", strings.Repeat("A", MaxLength+1)}),
		"sequence 2 has '-'":            Check(msa.Alignment{Rows: []string{"A-"}}, []string{"A-"}),
		"sequence 2 has 1 columns":      Check(msa.Alignment{Rows: []string{"A-", "A"}}, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, sequences := evolve(rand.New(rand.NewPCG(7, 7)), ubiquitin, 500)
	if _, err := Align(ctx, sequences, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, got %v", err)
	}
}

func TestCommonSubsequenceAgreesWithThePlainRecursion(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for range 30 {
		var codes [2][]uint8
		for k := range codes {
			for range 1 + r.IntN(600) {
				codes[k] = append(codes[k], uint8(r.IntN(protein.Size+1)))
			}
		}
		row := make([]int, len(codes[1])+1)
		for _, a := range codes[0] {
			above := slices.Clone(row)
			for j, b := range codes[1] {
				if row[j+1] = max(row[j], above[j+1]); a == b && a != protein.Unknown {
					row[j+1] = above[j] + 1
				}
			}
		}
		p := newPattern(codes[0])
		if got := p.common(codes[1], make([]uint8, 600)); got != row[len(row)-1] {
			t.Fatalf("got %d, want %d", got, row[len(row)-1])
		}
	}
}

func FuzzParse(f *testing.F) {
	file := Uncalibrated(seqpair.Plain()).Bytes()
	f.Add(file)
	f.Add(file[:len(file)-1])
	f.Add([]byte(magic))
	f.Fuzz(func(t *testing.T, input []byte) {
		m, err := Parse(input)
		if err == nil && !slices.Equal(m.Bytes(), input) || err != nil && slices.Equal(input, file) {
			t.Errorf("the file does not survive reading and writing: %v", err)
		}
	})
}
