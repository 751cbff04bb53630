package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFilterRowAgainstForwardRow(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(6, 6))
		const n, unit = 2 * Lanes, 1 << 10
		target, cells := make([]FilterResidue, n), make([]FilterCell, n+1)
		for i := range target {
			target[i].Bias = 126 << 23 / unit
			for k := range FilterSize {
				target[i].Vector[k] = [...]int8{-128, 127, int8(r.IntN(256) - 128)}[min(i, 2)]
			}
		}
		s := FilterSweep{Start: 0.5, Open: 0.03, Extend: 0.7, Unit: unit}
		var total, down [Lanes][n + 1]float32
		var sums [Lanes]float32
		for range 5 {
			var templates Nibbles
			for lane := range Lanes {
				odds, dots := make([]float32, n), make([]int32, n)
				for k := range FilterSize {
					value := min(r.IntN(16)+15*(lane/15), 15) // the last lane has the largest sums
					templates.Set(lane, k, byte(value))
					for i := range dots {
						dots[i] += int32(value) * int32(target[i].Vector[k])
					}
				}
				for i, dot := range dots {
					odds[i] = math.Float32frombits(uint32((target[i].Bias + dot) * unit))
				}
				diagonal := total[lane]
				sums[lane] += plainForwardRow(odds, diagonal[:], total[lane][1:], down[lane][:], s.Start, NewGaps(s.Open, s.Extend))
			}
			FilterRow(&s, &templates, target, cells)
			for i, cell := range cells[:n] {
				for lane := range Lanes {
					agree(t, "cell", []float32{cell.Total[lane], s.Open * cell.Down[lane]}, []float32{total[lane][i+1], down[lane][i]})
				}
			}
		}
		agree(t, "sums", s.Sum[:], sums[:])
		if cells[n] != (FilterCell{}) {
			t.Error("wrote past the end")
		}
	})
}

func BenchmarkFilterRow(b *testing.B) {
	target, cells := make([]FilterResidue, 170), make([]FilterCell, 170)
	s, templates := FilterSweep{Start: 1, Open: 0.03, Extend: 0.7, Unit: 1 << 23}, new(Nibbles)
	for i := range target {
		target[i].Bias = 124
	}
	for b.Loop() {
		FilterRow(&s, templates, target, cells)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(target)*Lanes), "ns/cell")
}
