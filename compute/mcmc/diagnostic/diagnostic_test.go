package diagnostic

import (
	"math"
	"math/rand/v2"
	"testing"
)

// autoregression has unit variance, and an effective sample size of n(1−ρ)/(1+ρ).
func autoregression(rng *rand.Rand, n int, rho float64, mean func(i int) float64) []float64 {
	trace, x := make([]float64, n), rng.NormFloat64()
	for i := range trace {
		x = rho*x + math.Sqrt(1-rho*rho)*rng.NormFloat64()
		trace[i] = x + mean(i)
	}
	return trace
}

func level(int) float64 { return 0 }

func TestESSOfAnAutoregression(t *testing.T) {
	const n = 20_000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, rho := range []float64{0, 0.5, 0.9} {
		got, want := Judge([][]float64{autoregression(rng, n, rho, level), autoregression(rng, n, rho, level)}), 2*n*(1-rho)/(1+rho)
		// The estimate's own standard error is about 6% at ρ = 0.9.
		if !(math.Abs(got.ESS/want-1) < 0.2 && got.Rhat < 1.01) {
			t.Errorf("ρ = %g: %+v, want an ESS of %.0f and an R-hat of 1", rho, got, want)
		}
	}
}

func TestChainsThatDifferOrDriftAreCaught(t *testing.T) {
	const n = 1000
	rng := rand.New(rand.NewPCG(2, 2))
	drift := func(i int) float64 { return 2 * float64(i) / n }
	for name, means := range map[string][2]func(int) float64{"apart": {level, func(int) float64 { return 1 }}, "drifting together": {drift, drift}} {
		if got := Judge([][]float64{autoregression(rng, n, 0, means[0]), autoregression(rng, n, 0, means[1])}); !(got.Rhat > 1.1 && got.ESS < 50) {
			t.Errorf("chains %s: %+v", name, got)
		}
	}
}
