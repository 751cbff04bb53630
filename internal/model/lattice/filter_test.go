package lattice

import (
	"math"
	"math/rand/v2"
	"testing"

	"credence/internal/model/kernel"
	"credence/internal/model/neural"
)

func TestCoarseAgainstScan(t *testing.T) {
	r, arena := rand.New(rand.NewPCG(5, 5)), new(neural.Arena)
	const n = 150
	lengths, rows := []int{1, 1, 7, 40, 40, 149, 200}, make([]kernel.Nibbles, 200)
	for _, level := range []float32{-2, 3} { // at the second, the sums pass the range of float32
		// The scan gets the bias as one more row.
		target, templates := arena.Constant(kernel.FilterSize+1, n), make([]neural.Tensor, len(lengths))
		for i := range n {
			target.Row(kernel.FilterSize)[i] = level + r.Float32()
			for k := range kernel.FilterSize {
				target.Row(k)[i] = float32(0.05 * r.NormFloat64())
			}
		}
		clear(rows)
		for lane, length := range lengths {
			templates[lane] = arena.Constant(kernel.FilterSize+1, length)
			for j := range length {
				templates[lane].Row(kernel.FilterSize)[j] = 1
				for k := range kernel.FilterSize {
					value := r.IntN(16)
					rows[j].Set(lane, k, byte(value))
					templates[lane].Row(k)[j] = float32(value) - 7.5
				}
			}
		}
		var s Scan
		got := NewCoarse(target.Slice(0, kernel.FilterSize), target.Row(kernel.FilterSize)).LogZ(&s, rows, lengths)
		for lane, template := range templates {
			if want := s.LogZ(target, template); !(math.Abs(got[lane]-want) < 0.1+0.003*want) {
				t.Errorf("level %g, %d residues: %g, want %g", level, template.Len, got[lane], want)
			}
		}
	}
}
