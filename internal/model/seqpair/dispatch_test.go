package seqpair

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"credence/internal/model/homology"
	"credence/internal/simd/simdtest"
)

// widths are either side of the ends of vectors and of the words of marks.
var widths = []int{1, 7, 16, 17, 32, 47, 64, 65, 130}

func agree(t *testing.T, name string, got, want []float32, tolerance float64) {
	t.Helper()
	for j := range want {
		if !(math.Abs(float64(got[j]-want[j])) <= tolerance*float64(want[j])) {
			t.Fatalf("%s: element %d of %d is %g, want %g", name, j, len(want), got[j], want[j])
		}
	}
}

// loadedField returns the field of two random sequences, whose rows fit in one block.
func loadedField(r *rand.Rand, c *Comparer, rows, columns int) *field {
	encode := func(n int) *Encoding { return c.Encode(homology.FromSequence(randomSequence(r, n)), Reading{}, nil) }
	f := new(field)
	f.load(c.model, encode(rows), encode(columns), 1, func(int) {})
	return f
}

func TestScoreRowAgainstPlain(t *testing.T) {
	simdtest.OnEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(7, 7))
		c := NewComparer(smallModel(r))
		for _, columns := range widths {
			f := loadedField(r, c, 13, columns)
			for i, sharpness := range map[int]float32{0: 0.85, 6: 1, 11: 20} { // the last reaches the limits of Exp
				guard := slices.Repeat([]float32{7}, len(f.weights))
				copy(f.weights, guard)
				f.plainScoreRow(0, i, sharpness, f.units)
				copy(f.run(i, workRun), guard)
				want := slices.Clone(f.weights)
				copy(f.weights, guard)
				f.scoreRow(0, i, sharpness)
				copy(f.run(i, workRun), guard)
				agree(t, "weights", f.weights, want, 2e-4)
			}
		}
	})
}

func TestFastRowAgainstPlain(t *testing.T) {
	simdtest.OnEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(8, 8))
		for trial := range 2 * len(widths) {
			const rows = 5
			direction, columns := trial%2, widths[trial/2]
			l := randomLattice(r, rows, columns)
			var fast, plain sweep[float32]
			fast.begin(l, direction, singleSpan)
			plain.begin(l, direction, singleSpan)
			for n := range rows {
				i := [...]int{forwards: n, backwards: rows - 1 - n}[direction]
				got := step[float32]{start: 0.8, shrink: 0.25, short: 0.6, long: 0.9, root: 0.06}
				want, weights := got, slices.Clone(l.weights)
				work := weights[(i*runs+workRun)*l.width:][:l.width]
				plain.plainRow(l, i, work, &want)
				fastRow(&fast, l, i, &got)
				copy(work[columns:], l.run(i, workRun)[columns:]) // the kernels also fill the padding, and add it to the sum
				agree(t, "lattice", l.weights, weights, 1e-5)
				agree(t, "ends", []float32{got.ends}, []float32{want.ends}, 1e-5)
				if columns == l.width {
					agree(t, "sum", []float32{got.sum}, []float32{want.sum}, 1e-5)
					agree(t, "state", fast.memory, plain.memory, 1e-5)
				}
				if direction == backwards && !slices.Equal(fast.marks, plain.marks) {
					t.Fatalf("%d columns: the marks are %x, want %x", columns, fast.marks, plain.marks)
				}
			}
		}
	})
}

// BenchmarkKernel takes a row of 256 columns.
func BenchmarkKernel(b *testing.B) {
	r := rand.New(rand.NewPCG(9, 9))
	f := loadedField(r, NewComparer(smallModel(r)), 3, 256)
	b.Run("score", func(b *testing.B) {
		for b.Loop() {
			f.scoreRow(0, 1, 0.85)
		}
	})
	for direction, name := range []string{forwards: "forward", backwards: "backward"} {
		b.Run(name, func(b *testing.B) {
			var s sweep[float32]
			s.begin(&f.lattice, direction, singleSpan)
			fastRow(&s, &f.lattice, 2*direction, new(step[float32]))
			for b.Loop() {
				fastRow(&s, &f.lattice, 1, &step[float32]{start: 1})
			}
		})
	}
}
