package forward

import (
	"math"
	"math/rand/v2"
	"testing"

	"credence/internal/model/tkf92"
)

func randomTrack(rng *rand.Rand, blocks int) []Block {
	track := make([]Block, blocks)
	for i := range blocks * 3 * Lanes {
		track[i/(3*Lanes)][i/Lanes%3][i%Lanes] = math.Exp(8 * rng.NormFloat64())
	}
	return track
}

// guarded returns a track between two guard blocks, and checks that they survive.
func guarded(t *testing.T, blocks int) []Block {
	guard := Block{spread(-1), spread(-2), spread(-3)}
	all := make([]Block, blocks+2)
	all[0], all[blocks+1] = guard, guard
	t.Cleanup(func() {
		if all[0] != guard || all[blocks+1] != guard {
			t.Errorf("a kernel wrote outside its %d blocks", blocks)
		}
	})
	return all[1 : blocks+1]
}

// near allows for a few dozen roundings in sums of positive terms.
func near(t *testing.T, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-13*want) {
		t.Fatalf("got %g, want %g", got, want)
	}
}

// Every cell must satisfy the recurrence as written, with the loop of losses on the side track not summed in advance.
func TestScanSolvesTheRecurrence(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x := tkf92.Params{T: 0.8, Lambda: 0.3, Mu: 0.4, R: 0.6}.Transitions()
	const aside = 0.45
	var steps Steps
	steps.Set(&x, aside)
	for _, kernels := range [][2]func(*Row, *Steps){{ScanMain, ScanSide}, {scanMainPlain, scanSidePlain}} {
		for n := 1; n < 6; n++ {
			r := Row{
				Main: guarded(t, n), Side: guarded(t, n), Above: [2][]Block{randomTrack(rng, n), randomTrack(rng, n)},
				Bypassed: randomTrack(rng, n), AboveWeights: [2]float64{0.9, 0.2}, Aside: 0.03,
			}
			for range n * Lanes {
				r.Odds = append(r.Odds, 5*rng.Float32())
			}
			kernels[0](&r, &steps)
			kernels[1](&r, &steps)
			for i := range n * Lanes {
				w := r.arrivals(&steps, i)
				w[1][lose] += aside * At(r.Side, i, lose)
				for k, track := range [][]Block{r.Main, r.Side} {
					for next := range tkf92.End {
						near(t, At(track, i, next), w[k][match]*x[match][next]+w[k][lose]*x[lose][next]+w[k][insert]*x[insert][next])
					}
				}
			}
		}
	}
}

func TestCombine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, kernel := range []func([]Block, []Block, []float64){Combine, combinePlain} {
		for size := range 16 {
			n, weights := size/4, []float64{0.5, 0, 3}[:size%4]
			dst, src := guarded(t, n), randomTrack(rng, n*len(weights))
			kernel(dst, src, weights)
			for i := range 2 * n * Lanes {
				cell, step := i/2, tkf92.State(i%2)
				var want float64
				for k, w := range weights {
					want += w * At(src[k*n:], cell, step)
				}
				near(t, At(dst, cell, step), want)
			}
		}
	}
}

// BenchmarkKernel takes a row of 256 cells, and combines three.
func BenchmarkKernel(b *testing.B) {
	const n = 256 / Lanes
	tracks, steps := randomTrack(rand.New(rand.NewPCG(1, 3)), 3*n), new(Steps)
	r := &Row{Main: make([]Block, n), Side: make([]Block, n), Above: [2][]Block{tracks, tracks}, Bypassed: tracks, Odds: make([]float32, n*Lanes)}
	for name, call := range map[string]func(){
		"ScanMain": func() { ScanMain(r, steps) },
		"ScanSide": func() { ScanSide(r, steps) },
		"Combine":  func() { Combine(r.Main, tracks, []float64{1, 2, 3}) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
}
