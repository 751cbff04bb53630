package sampler

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"credence/internal/phylo"
)

var features = [...]string{
	"log-likelihood", "tree length", "edge of leaf 0", "shortest edge", "log mu", "columns", "inner characters", "empty nodes", "gaps", "cherries of leaf 0",
}

func (c *Chain) features() [len(features)]float64 {
	var characters, empty, gaps, cherries float64
	for _, out := range c.out[c.leaves:] {
		size := c.size(out[0])
		if characters += float64(size); size == 0 {
			empty++
		}
	}
	shortest := math.Inf(1)
	for e, counts := range c.countSteps() {
		gaps, shortest = gaps+float64(counts.gaps()), min(shortest, c.edges[e].length)
	}
	for _, s := range phylo.Splits([]phylo.Tree{c.Tree()}) {
		if s.Size() == c.leaves-2 {
			cherries += float64(strings.LastIndexByte(s.Leaves, '0'))
		}
	}
	return [...]float64{
		c.LogLikelihood(), c.Tree().TotalLength(), c.edges[c.out[0][0].edge()].length, shortest, math.Log(c.rates.Mu),
		float64(c.Alignment().Columns(c.leaves)), characters, empty, gaps, cherries,
	}
}

// A right move takes a draw from the posterior to another, so it changes the mean of no feature. The
// draws come from the moves that the other tests check, and never from the move that is on trial.
func TestMovesKeepThePosterior(t *testing.T) {
	const batches, batch = 50, 160
	model := dayhoff(t)
	regraft := func(c *Chain) {
		for range 2 {
			for a := range arc(len(c.from)) {
				c.maybeRegraft(a, 1)
			}
		}
	}
	for _, test := range []struct {
		sequences [][]uint8
		move      func(*Chain)
		kinds     []Move
	}{
		{encode("W", "D", "C"), regraft, []Move{Slide}},
		{encode("AWKCDH", "SWRCH", "AWCEHG", "TWKDH", "WKCDG"), regraft, []Move{Slide, Regraft}},
		{encode("AK", "S", "TR", "K"), func(c *Chain) { c.scaleTree() }, []Move{TreeScale}},
	} {
		t.Run(test.kinds[len(test.kinds)-1].String(), func(t *testing.T) {
			t.Parallel()
			c := New(test.sequences, model, [2]uint64{1, 2})
			trial := allocate(test.sequences, model)
			c.window, trial.window = 1, 1
			var changes [len(features)][batches + 1]float64
			for n := range (batches + 1) * batch {
				c.sweepInPlace()
				c.changeRates()
				trial.set(c.State())
				before := trial.features()
				test.move(trial)
				for k, after := range trial.features() {
					changes[k][n/batch] += (after - before[k]) / batch
				}
			}
			for k, name := range features {
				// The first batch is the burn-in.
				mean, sd := stat.MeanStdDev(changes[k][1:], nil)
				if limit := 4.5*sd/math.Sqrt(batches) + 1e-6; !(math.Abs(mean) <= limit) {
					t.Errorf("the move changes the mean of %s by %.4f, and chance by at most %.4f", name, mean, limit)
				}
			}
			for _, kind := range test.kinds {
				if n := trial.tally[kind]; n.Accepted < batches*batch/10 {
					t.Errorf("only %d of %d %v moves were accepted", n.Accepted, n.Proposed, kind)
				}
			}
		})
	}
}

func TestOverrelaxationKeepsADensity(t *testing.T) {
	for name, test := range map[string]struct {
		logDensity     func(float64) float64
		spread         float64
		mean, variance float64
	}{
		"exponential": {func(x float64) float64 { return math.Log(max(math.Copysign(1, x), 0)) - x }, 1, 1, 1},
		"two modes": {func(x float64) float64 {
			return math.Log(0.75*math.Exp(-(x+1)*(x+1)/2) + 0.25*math.Exp(-(x-3)*(x-3)/2))
		}, 1, 0, 4},
		"too wide for the grid": {func(x float64) float64 { return -x * x / 2 }, 0.02, 0, 1},
	} {
		c := Chain{rng: rand.New(rand.NewPCG(1, 2))}
		draws, x := make([]float64, 100_000), 0.5
		for k := range draws {
			x += c.overrelax(test.spread, func(shift float64) float64 { return test.logDensity(x + shift) })
			draws[k] = x
		}
		if mean, variance := stat.MeanVariance(draws, nil); math.Abs(mean-test.mean) > 0.05 || math.Abs(variance/test.variance-1) > 0.06 {
			t.Errorf("%s: the mean is %.3f and the variance %.3f, want %g and %g", name, mean, variance, test.mean, test.variance)
		}
	}
}

// With all else fixed, an edge's length must have the mean that quadrature gives.
func TestEdgeLengthMatchesQuadrature(t *testing.T) {
	c := New(encode("AWKCD", "SWRC", "AWCEH", "TWKD"), dayhoff(t), [2]uint64{3, 4})
	for e := range c.edges {
		a := arc(2*e + e%2)
		curve, curveAt := c.substitutionCurve(a), map[float64]float64{}
		const points, width = 200, 0.02 // of √t
		for k := range points {
			length := math.Pow((float64(k)+0.5)*width, 2)
			curveAt[length] = curve(length)
		}
		var mass, moment float64
		offset := math.NaN()
		for length, logOdds := range curveAt {
			c.edges[e].setLength(length, c.model, c.rates)
			fresh := c.freshLogLikelihood()
			weight := math.Exp(fresh-length) * math.Sqrt(length)
			mass, moment = mass+weight, moment+weight*math.Sqrt(length)
			rest := fresh - c.logIndels(c.rates, c.countSteps()) - logOdds
			if math.Abs(rest-offset) > 1e-2 {
				t.Fatalf("edge %d: at length %g the curve is off by %g", e, length, rest-offset)
			}
			offset = rest
		}
		c.edges[e].setLength(0.5, c.model, c.rates)
		c.invalidate(a)
		c.invalidate(a.reverse())
		roots := make([]float64, 5000)
		for k := range roots {
			c.changeLength(a)
			roots[k] = math.Sqrt(c.edges[e].length)
		}
		if mean, sd := stat.MeanStdDev(roots, nil); math.Abs(mean-moment/mass) > 5*sd/math.Sqrt(float64(len(roots))) {
			t.Errorf("edge %d: the mean of √t is %.4f, want %.4f", e, mean, moment/mass)
		}
	}
}
