package tkf92

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"credence/internal/align"
	"credence/internal/protein"
)

var typical = Params{T: 0.5, Lambda: 0.0499, Mu: 0.05, R: 0.5}

func hardPairs() map[string][2][]uint8 {
	rng := rand.New(rand.NewPCG(7, 7))
	domain, homologue, _ := simulate(rng, typical, 300)
	long, _, _ := simulate(rng, typical, 3000)
	unknown := slices.Repeat([]uint8{protein.Unknown}, 60)
	return map[string][2][]uint8{
		"identical":        {domain, domain},
		"length 1":         {{3}, {3}},
		"1 against 1":      {{3}, {17}},
		"1 against 300":    {{3}, domain},
		"300 against 1":    {domain, {3}},
		"all unknown":      {unknown, unknown[:41]},
		"one residue type": {slices.Repeat([]uint8{17}, 400), slices.Repeat([]uint8{17}, 250)},
		"unrelated":        {domain, long[:280]},
		"30 against 3000":  {long[2000:2030], long},
		"3000 against 30":  {long, long[900:930]},
		"overhangs":        {slices.Concat(long[:250], domain), slices.Concat(homologue, long[1000:1250])},
		"two copies":       {domain, slices.Concat(domain, domain)},
		"swapped domains":  {slices.Concat(domain, long[:300]), slices.Concat(long[:300], domain)},
	}
}

// agreesWithPlain checks every posterior of r, and that each residue's sum to at most 1.
func agreesWithPlain(t *testing.T, r *Result, p *problem, whole band) {
	t.Helper()
	var want expectation
	posterior := make([]float64, whole.cells())
	p.plainExpect(whole, &want, posterior)
	const tolerance = 1e-9 // rounding, along paths of thousands of steps
	near(t, "log-likelihood", r.LogLikelihood, want.logOdds+dayhoff.LogFrequency(p.a)+dayhoff.LogFrequency(p.b), tolerance)
	sums := make([]float64, len(p.a)+len(p.b))
	for i := range p.a {
		for j := range p.b {
			got, want := r.At(i, j), posterior[(i+1)*paddedWidth(len(p.b))+j+1]
			if !(got >= 0 && got <= 1 && math.Abs(got-want) < tolerance) {
				t.Fatalf("posterior %d, %d is %g, want %g", i, j, got, want)
			}
			sums[i] += got
			sums[len(p.a)+j] += got
		}
	}
	if most := slices.Max(sums); most > 1+tolerance {
		t.Fatalf("a residue's posteriors sum to %g", most)
	}
}

func TestHardPairs(t *testing.T) {
	for name, pair := range hardPairs() {
		t.Run(name, func(t *testing.T) {
			onEachKernel(t, func(t *testing.T, al *Aligner) {
				a, b := pair[0], pair[1]
				fit, err := al.Fit(a, b)
				if err != nil || fit.Passes >= maxPasses {
					t.Fatalf("fit %+v, %v", fit, err)
				}
				for _, params := range []Params{fit.Params, typical, {T: 1e-4, Lambda: 1e-7, Mu: 1e-6}} {
					r, err := al.Align(a, b, params)
					if err != nil {
						t.Fatal(err)
					}
					if params == fit.Params {
						near(t, "the fit's log-likelihood", fit.LogLikelihood, r.LogLikelihood, 1e-8)
					} else if r.LogLikelihood > fit.LogLikelihood+0.01 {
						t.Errorf("%+v beats the fit %+v", params, fit)
					}
					p, whole := newProblem(a, b, params)
					agreesWithPlain(t, r, p, whole)
					isViterbi(t, p, r.Viterbi)
				}
			})
		})
	}
}

func TestEitherOfTwoCopiesIsAsLikely(t *testing.T) {
	// Each copy's path is thousands of nats behind the other's for part of the way.
	domain := randomSequence(rand.New(rand.NewPCG(8, 8)), 600)
	spacer := slices.Repeat([]uint8{protein.Unknown}, 50)
	r, err := NewAligner(dayhoff).Align(domain, slices.Concat(spacer, domain, spacer, domain, spacer), typical)
	if err != nil {
		t.Fatal(err)
	}
	first, second := r.At(300, 350), r.At(300, 1000)
	near(t, "the two copies together", first+second, 1, 1e-3)
	near(t, "the first copy", first, 0.5, 0.1) // the model is not quite the same read backwards
}

func TestVeryLongPair(t *testing.T) {
	if testing.Short() {
		t.Skip("takes over a minute under emulation")
	}
	a, b, truth := simulate(rand.New(rand.NewPCG(9, 9)), typical, 5000)
	al := NewAligner(dayhoff)
	fit, err := al.Fit(a, b)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "t", fit.T, typical.T, 0.05) // four standard errors
	r, err := al.Align(a, b, fit.Params)
	if err != nil {
		t.Fatal(err)
	}
	p, whole := newProblem(a, b, fit.Params)
	agreesWithPlain(t, r, p, whole)
	var correct float64
	for _, m := range r.Viterbi {
		if truth[m.Pair] {
			correct++
		}
	}
	near(t, "sensitivity", correct/float64(len(truth)), 1, 0.06)
	if kept := cap(al.lattice.match); kept > keptCells {
		t.Errorf("the Aligner keeps %d cells", kept)
	}
}

func TestMatchesAndClassesFollowThePosteriors(t *testing.T) {
	onEachKernel(t, func(t *testing.T, al *Aligner) {
		rng := rand.New(rand.NewPCG(10, 10))
		a, b, _ := simulate(rng, Params{2, 0.099, 0.1, 0.5}, 70)
		classes := make([]protein.Class, len(a)+len(b))
		for i := range classes {
			classes[i] = protein.Class(rng.IntN(int(protein.UnknownClass) + 1))
		}
		r, err := al.Align(a, b, typical)
		if err != nil {
			t.Fatal(err)
		}
		all := r.Matches(0)
		if len(all) != len(a)*len(b) {
			t.Fatalf("%d matches in all, want %d", len(all), len(a)*len(b))
		}
		want := make([][protein.UnknownClass + 1]float64, len(classes))
		for _, m := range all {
			near(t, "posterior", m.Posterior, r.At(m.I, m.J), 0)
			want[m.I][classes[len(a)+m.J]] += m.Posterior
			want[len(a)+m.J][classes[m.I]] += m.Posterior
		}
		for i, got := range slices.Concat(r.Classes(classes[:len(a)], classes[len(a):])) {
			for c := range got {
				near(t, "class probability", got[c], want[i][c], 1e-12)
			}
		}
		for _, threshold := range []float64{1e-9, 1e-5, 0.01} {
			all = slices.DeleteFunc(all, func(m align.Match) bool { return m.Posterior < threshold })
			if got := r.Matches(threshold); !slices.Equal(got, all) {
				t.Errorf("%d matches reach %g, want %d", len(got), threshold, len(all))
			}
		}
	})
}

func TestResultsDoNotDependOnEarlierPairs(t *testing.T) {
	outcome := func(al *Aligner, pair [2][]uint8) (Fit, []align.Match) {
		fit, err := al.Fit(pair[0], pair[1])
		if err != nil {
			t.Fatal(err)
		}
		r, err := al.Align(pair[0], pair[1], fit.Params)
		if err != nil {
			t.Fatal(err)
		}
		return fit, append(r.Matches(1e-8), r.Viterbi...)
	}
	used := NewAligner(dayhoff)
	for name, pair := range hardPairs() {
		got, gotMatches := outcome(used, pair)
		want, wantMatches := outcome(NewAligner(dayhoff), pair)
		if got != want || !slices.Equal(gotMatches, wantMatches) {
			t.Errorf("%s: a used Aligner gives %+v, a new one %+v", name, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	if err := CheckSize(6000, 6000); err != nil {
		t.Error(err)
	}
	al, one := NewAligner(dayhoff), []uint8{0}
	for name, pair := range map[string][2][]uint8{
		"empty":     {nil, one},
		"too long":  {one, make([]uint8, MaxLength+1)},
		"too large": {make([]uint8, 6001), make([]uint8, 6000)},
		"letters":   {one, []uint8("ACD")},
	} {
		_, fitErr := al.Fit(pair[0], pair[1])
		if _, err := al.Align(pair[0], pair[1], typical); err == nil || fitErr == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	for _, p := range []Params{{}, {1, 0.1, 0.1, 0.5}, {1, 0.09, 0.1, 1}, {math.NaN(), 0.09, 0.1, 0.5}, {math.Inf(1), 0.09, 0.1, 0.5}} {
		if _, err := al.Align(one, one, p); err == nil {
			t.Errorf("accepted %+v", p)
		}
	}
	if al.lattice.match != nil {
		t.Error("a refused pair took memory")
	}
}
