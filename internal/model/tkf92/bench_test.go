package tkf92

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"credence/internal/protein"
)

// benchmarkPairs times work on related pairs of each size, with each set of kernels.
func benchmarkPairs(b *testing.B, work func(al *Aligner, x, y []uint8, p Params)) {
	p := Params{T: 1.2, Lambda: 0.0799, Mu: 0.08, R: 0.6}
	for _, kernels := range kernelSets() {
		for _, n := range []int{100, 300, 1000} {
			b.Run(fmt.Sprintf("%s/%d", kernels.name, n), func(b *testing.B) {
				al := NewAligner(dayhoff)
				al.lattice.kernels = kernels.rowKernels
				x, y, _ := simulate(rand.New(rand.NewPCG(1, 2)), p, n)
				for b.Loop() {
					work(al, x, y, p)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(x)*len(y)), "ns/cell")
			})
		}
	}
}

func BenchmarkForwardBackward(b *testing.B) {
	benchmarkPairs(b, func(al *Aligner, x, y []uint8, p Params) {
		if err := al.begin(x, y); err != nil {
			b.Error(err)
		}
		al.set(p)
		al.pass(nil)
	})
}

func BenchmarkFit(b *testing.B) {
	benchmarkPairs(b, func(al *Aligner, x, y []uint8, _ Params) {
		if _, err := al.Fit(x, y); err != nil {
			b.Error(err)
		}
	})
}

// BenchmarkAlign covers Viterbi, the posteriors, the sparse matches and the class sums.
func BenchmarkAlign(b *testing.B) {
	classes := make([]protein.Class, MaxLength)
	benchmarkPairs(b, func(al *Aligner, x, y []uint8, p Params) {
		r, err := al.Align(x, y, p)
		if err != nil {
			b.Error(err)
			return
		}
		r.Matches(0.01)
		r.Classes(classes[:len(x)], classes[:len(y)])
	})
}

// BenchmarkKernel takes a row of 256 columns.
func BenchmarkKernel(b *testing.B) {
	var rows [6][]float64
	for i := range rows {
		rows[i] = make([]float64, 256, 256+lanes)
	}
	rows[0] = rows[0][:256+lanes]
	for name, call := range kernelCalls() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call(fastestKernels(), rows)
			}
		})
	}
}

func BenchmarkPlain(b *testing.B) {
	p := Params{T: 1.2, Lambda: 0.0799, Mu: 0.08, R: 0.6}
	x, y, _ := simulate(rand.New(rand.NewPCG(1, 2)), p, 300)
	pr, whole := newProblem(x, y, p)
	for b.Loop() {
		pr.plainExpect(whole, new(expectation), nil)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(x)*len(y)), "ns/cell")
}
