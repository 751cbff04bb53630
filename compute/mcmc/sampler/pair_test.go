package sampler

import (
	"math"
	"testing"

	"credence/compute/mcmc/ensemble"
	"credence/internal/model/tkf92"
	"credence/internal/sampled"
)

// Across one edge and without cuts, the sum over all paths is the pair-HMM's Forward probability.
func TestSumMatchesForward(t *testing.T) {
	model := dayhoff(t)
	pair := encode("MKPYVCDECGKAFSQSSHLIRHQRIHTGEKWDE", "RPYACPVESCDRRFSRSDELTRHXRIHT")
	params := tkf92.Params{T: 1.5, Lambda: 0.11, Mu: 0.12, R: 0.5}
	exact, err := tkf92.NewAligner(model).Align(pair[0], pair[1], params)
	if err != nil {
		t.Fatal(err)
	}
	c := New(pair, model, [2]uint64{1, 1})
	c.edges[0].setLength(params.T, model, Rates{params.Lambda, params.Mu, params.R})
	whole := c.openEdge(0)
	if _, got := c.sum(nil, &whole); !(math.Abs(got+c.logPi-exact.LogLikelihood) < 1e-4) {
		t.Errorf("the log-likelihood is %.6f, want %.6f", got+c.logPi, exact.LogLikelihood)
	}
}

func TestTwoSequencesMatchForwardBackward(t *testing.T) {
	const samples = 20_000
	model := dayhoff(t)
	pair := encode("MKPYVCDECGKAFSQSSHLIRHQRIHTGEKWDE", "RPYACPVESCDRRFSRSDELTRHXRIHT")
	params := tkf92.Params{T: 1.5, Lambda: 0.11, Mu: 0.12, R: 0.5}
	exact, err := tkf92.NewAligner(model).Align(pair[0], pair[1], params)
	if err != nil {
		t.Fatal(err)
	}
	c := New(pair, model, [2]uint64{1, 1})
	c.rates = Rates{params.Lambda, params.Mu, params.R}
	c.edges[0].setLength(params.T, model, c.rates)
	var drawn []sampled.Alignment
	for range samples {
		c.tour(func(a arc, _ bool) { c.realign(a) })
		drawn = append(drawn, c.Alignment())
	}
	got := ensemble.NewPosteriors([]int{len(pair[0]), len(pair[1])}, drawn)
	for i := range pair[0] {
		for j := range pair[1] {
			// Five standard errors, with windows leaving samples correlated enough to double the variance.
			p := exact.At(i, j)
			if math.Abs(got.Of(0, 1, i, j)-p) > 5*math.Sqrt(2*p*(1-p)/samples)+3.0/samples {
				t.Errorf("residues %d and %d have posterior %.4f, want %.4f", i, j, got.Of(0, 1, i, j), p)
			}
		}
	}
}
