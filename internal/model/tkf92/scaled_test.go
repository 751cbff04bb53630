package tkf92

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"credence/internal/align"
)

func TestScaledPassAgreesWithPlain(t *testing.T) {
	onEachKernel(t, func(t *testing.T, al *Aligner) {
		rng := rand.New(rand.NewPCG(4, 4))
		for trial := range 400 {
			a, b := randomSequence(rng, 1+rng.IntN(90)), randomSequence(rng, 1+rng.IntN(90))
			if trial%3 == 0 {
				b = slices.Concat(a[rng.IntN(len(a)):], b[:rng.IntN(len(b))])
			}
			p, cells := newProblem(a, b, randomPoint(rng).params())
			if trial%2 == 0 {
				cells.diagonal(len(b), rng.IntN(10))
			}
			var want, got expectation
			p.plainExpect(cells, &want, nil)
			got.logOdds = al.lattice.runForward(p, cells, true)
			if !al.lattice.runBackward(p, cells, &got) {
				t.Fatalf("%d × %d residues are out of range", len(a), len(b))
			}
			sameExpectation(t, &got, &want, 1e-9) // rounding, on counts of up to 90
			if !slices.Equal(got.entered[1:], want.entered[1:]) {
				t.Fatalf("paths enter at %v, want %v", got.entered, want.entered)
			}
		}
	})
}

func TestScaledPassKnowsItsRange(t *testing.T) {
	onEachKernel(t, func(t *testing.T, al *Aligner) {
		long := randomSequence(rand.New(rand.NewPCG(16, 16)), 1600)
		var right, wrong int
		for m := 100; m <= len(long); m += 50 {
			p, whole := newProblem(long[:20], long[:m], typical)
			var want, got expectation
			p.plainExpect(whole, &want, nil)
			got.logOdds = al.lattice.runForward(p, whole, true)
			switch {
			case al.lattice.runBackward(p, whole, &got):
				right++
				sameExpectation(t, &got, &want, 1e-8) // rounding, on counts in the hundreds
			case got.logOdds < want.logOdds-1e-9:
				t.Fatalf("Forward gives %g, which is no upper bound on %g", got.logOdds, want.logOdds)
			case got.logOdds > want.logOdds+1:
				wrong++
			}
		}
		if right == 0 || wrong == 0 {
			t.Errorf("%d pairs in range and %d far past it; want some of each", right, wrong)
		}
	})
}

// bestLogOdds is the Viterbi recurrence, over the paths that have only allowed matches.
func bestLogOdds(p *problem, allowed func(align.Pair) bool) float64 {
	never := math.Inf(-1)
	var logStep Transitions
	for from := range logStep {
		for to := range logStep {
			logStep[from][to] = math.Log(p.step[from][to])
		}
	}
	into := func(to State, c *[4]float64) float64 {
		return max(c[Match]+logStep[Match][to], c[Delete]+logStep[Delete][to], c[Insert]+logStep[Insert][to], c[Start]+logStep[Start][to])
	}
	above, row := make([][4]float64, len(p.b)+1), make([][4]float64, len(p.b)+1)
	for i := range len(p.a) + 1 {
		for j := range row {
			row[j] = [4]float64{never, never, never, never}
			if i == 0 && j == 0 {
				row[j][Start] = 0
			}
			if i > 0 && j > 0 && allowed(align.Pair{I: i - 1, J: j - 1}) {
				row[j][Match] = into(Match, &above[j-1]) + math.Log(p.odds[p.a[i-1]][p.b[j-1]])
			}
			if i > 0 {
				row[j][Delete] = into(Delete, &above[j])
			}
			if j > 0 {
				row[j][Insert] = into(Insert, &row[j-1])
			}
		}
		above, row = row, above
	}
	return into(End, &above[len(p.b)])
}

// isViterbi fails unless a best path can be made from these matches alone.
func isViterbi(t *testing.T, p *problem, matches []align.Match) {
	t.Helper()
	partner := make([]int, len(p.a))
	for k, m := range matches {
		if k > 0 && (m.I <= matches[k-1].I || m.J <= matches[k-1].J) {
			t.Fatalf("match %v follows %v", m, matches[k-1])
		}
		partner[m.I] = m.J + 1
	}
	got := bestLogOdds(p, func(m align.Pair) bool { return partner[m.I] == m.J+1 })
	// Each step's two scores are rounded to 2^−24.
	near(t, "log-odds of the Viterbi path", got, bestLogOdds(p, func(align.Pair) bool { return true }), float64(len(p.a)+len(p.b)+1)*0x1p-23)
}

func TestViterbiAgreesWithEnumeration(t *testing.T) {
	onEachKernel(t, func(t *testing.T, al *Aligner) {
		rng := rand.New(rand.NewPCG(5, 5))
		for range 300 {
			a, b, params := randomSequence(rng, 1+rng.IntN(5)), randomSequence(rng, 1+rng.IntN(6)), randomPoint(rng).params()
			r, err := al.Align(a, b, params)
			if err != nil {
				t.Fatal(err)
			}
			p, _ := newProblem(a, b, params)
			var best, found float64
			eachPath(p, func(_ []State, pairs []align.Pair, odds float64) {
				best = max(best, odds)
				if slices.EqualFunc(pairs, r.Viterbi, func(p align.Pair, m align.Match) bool { return p == m.Pair }) {
					found = max(found, odds)
				}
			})
			near(t, "log-odds of the Viterbi path", math.Log(found), math.Log(best), 2e-6)
			near(t, "the plain recurrence", bestLogOdds(p, func(align.Pair) bool { return true }), math.Log(best), 1e-10)
		}
	})
}

// kernelCalls runs each kernel on six slices, the first a block longer than the rest, and returns its other results.
func kernelCalls() map[string]func(k rowKernels, s [6][]float64) []float64 {
	step := Params{1, 0.09, 0.1, 0.6}.Transitions()
	var forward, backward, viterbi weights
	forward.setForward(&step)
	backward.setBackward(&forward)
	viterbi.setViterbi(&step)
	return map[string]func(k rowKernels, s [6][]float64) []float64{
		"forward": func(k rowKernels, s [6][]float64) []float64 {
			return []float64{k.forward(&forward, s[1], s[0], s[2], s[3], s[4])}
		},
		"backward": func(k rowKernels, s [6][]float64) []float64 {
			counts := backwardCounts{norm: 0.5, least: 0.01, threshold: 0.6}
			sum, first, last := k.backward(&backward, &counts, s[1], s[0], s[2], s[3], s[4], s[5])
			return []float64{sum, float64(first), float64(last), dot(counts.matchMatch, repeat(1)), dot(counts.matchInsert, repeat(1)),
				dot(counts.deleteDelete, repeat(1)), dot(counts.deleteInsert, repeat(1))}
		},
		"viterbi": func(k rowKernels, s [6][]float64) []float64 {
			k.viterbi(&viterbi, s[1], s[0], s[2], s[3], s[4])
			return nil
		},
		"classes": func(k rowKernels, s [6][]float64) []float64 {
			h, e, g := k.classes(s[1], s[2], s[3], s[4], s[5])
			return []float64{h, e, g}
		},
	}
}

// TestKernelsAgreeAndKeepWithinTheirSlices lays six slices in one array, with guards between.
func TestKernelsAgreeAndKeepWithinTheirSlices(t *testing.T) {
	const guard, stride = -7, 64
	for name, call := range kernelCalls() {
		for n := lanes; n <= 40; n += lanes {
			var results [2][]float64
			for k, kernels := range kernelSets() {
				rng := rand.New(rand.NewPCG(6, uint64(n)))
				memory := slices.Repeat([]float64{guard}, 6*stride)
				var s [6][]float64
				for i := range s {
					s[i] = memory[i*stride+9:][:n]
					if i == 0 {
						s[i] = s[i][:n+lanes]
					}
					for j := range s[i] {
						s[i][j] = rng.Float64()
					}
				}
				results[k] = slices.Concat(call(kernels.rowKernels, s), memory)
				if used := slices.DeleteFunc(memory, func(x float64) bool { return x == guard }); len(used) != 6*n+lanes {
					t.Fatalf("%s %s kernel overwrote a guard at width %d", kernels.name, name, n)
				}
			}
			for j, want := range results[0] {
				if got := results[1][j]; got != want { // infinities are equal
					near(t, name, got, want, 1e-13)
				}
			}
		}
	}
}
