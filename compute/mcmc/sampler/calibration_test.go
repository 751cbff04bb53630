package sampler

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"credence/internal/model/subst"
	"credence/internal/protein"
)

// simulator runs TKF92 forwards in time, birth by birth and death by death. It shares no formula with the pair-HMM.
type simulator struct {
	rng     *rand.Rand
	model   *subst.Model
	rates   Rates
	columns int32
}

type character struct {
	residue uint8
	column  int32
}

func (s *simulator) residue(p [protein.Size]float64) uint8 {
	return uint8(distuv.NewCategorical(p[:], s.rng).Rand())
}

func (s *simulator) fragment() (f []character) {
	for len(f) == 0 || s.rng.Float64() < s.rates.R {
		s.columns++
		f = append(f, character{s.residue(s.model.Frequencies()), s.columns})
	}
	return f
}

func (s *simulator) root() (sequence []character) {
	for s.rng.Float64() < s.rates.Lambda/s.rates.Mu {
		sequence = append(sequence, s.fragment()...)
	}
	return sequence
}

func (s *simulator) evolve(parent []character, t float64) []character {
	// Fragments are drawn anew on each edge, from their distribution given the length.
	var fragments [][]character
	for i, c := range parent {
		if i == 0 || s.rng.Float64() > s.rates.R/s.rates.growth() {
			fragments = append(fragments, nil)
		}
		fragments[len(fragments)-1] = append(fragments[len(fragments)-1], c)
	}
	for left := t; ; {
		n := len(fragments)
		births, deaths := s.rates.Lambda*float64(n+1), s.rates.Mu*float64(n)
		if left -= s.rng.ExpFloat64() / (births + deaths); left < 0 {
			break
		}
		if s.rng.Float64()*(births+deaths) < births {
			fragments = slices.Insert(fragments, s.rng.IntN(n+1), s.fragment())
		} else {
			k := s.rng.IntN(n)
			fragments = slices.Delete(fragments, k, k+1)
		}
	}
	var p subst.Matrix
	s.model.Transition(t, &p)
	child := slices.Concat(fragments...)
	for i := range child {
		child[i].residue = s.residue(p[child[i].residue])
	}
	return child
}

var calibrated = [...]string{"mu", "lambda/mu", "r", "tree length", "edge of leaf 0", "columns", "inner length", "topology"}

type statistics [len(calibrated)]float64

// family draws four sequences from the prior. It keeps only short ones, which
// biases nothing, since the choice looks at the data alone.
func (s *simulator) family() (sequences [][]uint8, sibling int, truth statistics) {
	for {
		x, y := s.rng.ExpFloat64(), s.rng.ExpFloat64()
		s.rates = Rates{min(x, y), max(x, y), s.rng.Float64()}
		var lengths [5]float64
		for e := range lengths {
			lengths[e] = s.rng.ExpFloat64()
		}
		u := s.root()
		if len(u) > 1000 { // no leaf will be short
			continue
		}
		v := s.evolve(u, lengths[4])
		sibling = 1 + s.rng.IntN(3)
		sequences = make([][]uint8, 4)
		columns := map[int32]bool{}
		for leaf := range sequences {
			parent := v
			if leaf == 0 || leaf == sibling {
				parent = u
			}
			for _, c := range s.evolve(parent, lengths[leaf]) {
				sequences[leaf], columns[c.column] = append(sequences[leaf], c.residue), true
			}
		}
		if !slices.ContainsFunc(sequences, func(s []uint8) bool { return len(s) == 0 || len(s) > 8 }) {
			total := lengths[0] + lengths[1] + lengths[2] + lengths[3] + lengths[4]
			return sequences, sibling, statistics{
				s.rates.Mu, s.rates.Lambda / s.rates.Mu, s.rates.R, total, lengths[0], float64(len(columns)), float64(len(u)),
			}
		}
	}
}

func (c *Chain) statistics() statistics {
	a := c.out[0][0]
	return statistics{
		c.rates.Mu, c.rates.Lambda / c.rates.Mu, c.rates.R, c.Tree().TotalLength(), c.edges[a.edge()].length,
		float64(c.Alignment().Columns(c.leaves)), float64(c.size(a.reverse())),
	}
}

// If the sampler is right, the truth is one more draw from the posterior, so its
// rank among the samples is uniform (Talts et al. 2018).
func TestSimulationBasedCalibration(t *testing.T) {
	const families, samples, thin = 300, 5, 20
	s := simulator{rng: rand.New(rand.NewPCG(7, 8)), model: dayhoff(t)}
	var ranks [len(calibrated)][samples + 1]float64
	for family := range families {
		sequences, sibling, truth := s.family()
		c := New(sequences, s.model, [2]uint64{9, uint64(family)})
		c.window = 2
		truth[len(truth)-1] = float64(sibling)
		// Whole numbers tie, so every value gets a jitter too small to reorder others.
		jitter := func(v statistics) statistics {
			for k := range v {
				v[k] += 1e-9 * s.rng.Float64()
			}
			return v
		}
		truth = jitter(truth)
		var rank [len(calibrated)]int
		for sample := -2; sample < samples; sample++ {
			for range thin {
				c.Sweep()
			}
			drawn := c.statistics()
			drawn[len(drawn)-1] = float64(c.sibling())
			for k, value := range jitter(drawn) {
				if sample >= 0 && value < truth[k] {
					rank[k]++
				}
			}
		}
		for k, r := range rank {
			ranks[k][r]++
		}
	}
	for k, histogram := range ranks {
		var chiSquare float64
		for _, count := range histogram {
			const expected = families / (samples + 1.0)
			chiSquare += (count - expected) * (count - expected) / expected
		}
		if p := (distuv.ChiSquared{K: samples}).Survival(chiSquare); p < 1e-4 {
			t.Errorf("the ranks of %s are not uniform: %v, p = %.2g", calibrated[k], histogram, p)
		}
	}
}
