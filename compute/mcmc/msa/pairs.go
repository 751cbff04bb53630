package msa

import (
	"cmp"
	"math"
	"slices"

	"credence/internal/align"
)

// Posteriors holds the share of all samples in which two residues are aligned.
type Posteriors struct {
	lengths []int
	matches [][]align.Match // by pair of sequences
	starts  [][]int32       // by pair of sequences: where each residue's matches start
}

func pairIndex(a, b int) int { return b*(b-1)/2 + a }

// Between returns every residue pair that was sampled for sequences a < b, in
// order of I and then J.
func (p *Posteriors) Between(a, b int) []align.Match { return p.matches[pairIndex(a, b)] }

// Of returns the posterior of residue i of a with residue j of b, for a < b.
func (p *Posteriors) Of(a, b, i, j int) float64 {
	pair := pairIndex(a, b)
	row := p.matches[pair][p.starts[pair][i]:p.starts[pair][i+1]]
	if k, found := slices.BinarySearchFunc(row, j, func(m align.Match, j int) int { return cmp.Compare(m.J, j) }); found {
		return row[k].Posterior
	}
	return 0
}

// Posteriors pools the chains.
func (g *Graph) Posteriors() *Posteriors {
	n := len(g.lengths)
	p := &Posteriors{g.lengths, make([][]align.Match, n*(n-1)/2), make([][]int32, n*(n-1)/2)}
	total := 0
	for _, samples := range g.samples {
		total += samples
	}
	g.eachPair(func(a, b int, pair align.Pair, counts []int32) {
		var count int32
		for _, c := range counts {
			count += c
		}
		k := pairIndex(a, b)
		p.matches[k] = append(p.matches[k], align.Match{Pair: pair, Posterior: float64(count) / float64(total)})
	})
	for b := range n {
		for a := range b {
			starts := make([]int32, g.lengths[a]+1)
			for _, m := range p.Between(a, b) {
				starts[m.I+1]++
			}
			for i := range g.lengths[a] {
				starts[i+1] += starts[i]
			}
			p.starts[pairIndex(a, b)] = starts
		}
	}
	return p
}

// Disagreement returns Σ|p₁ − p₂| / Σ(p₁ + p₂) over all residue pairs, for the two
// chains that differ most. It is NaN for a single chain.
func (g *Graph) Disagreement() float64 {
	chains := len(g.samples)
	if chains < 2 {
		return math.NaN()
	}
	apart, mass := make([]float64, chains*chains), make([]float64, chains)
	p := make([]float64, chains)
	g.eachPair(func(_, _ int, _ align.Pair, counts []int32) {
		for c, count := range counts {
			p[c] = float64(count) / float64(g.samples[c])
			mass[c] += p[c]
			for d := range c {
				apart[c*chains+d] += math.Abs(p[c] - p[d])
			}
		}
	})
	worst := 0.0
	for c := range chains {
		for d := range c {
			if sum := mass[c] + mass[d]; sum > 0 {
				worst = max(worst, apart[c*chains+d]/sum)
			}
		}
	}
	return worst
}

// eachPair visits every sampled pair of residues of sequences a < b with its count
// in each chain. The pairs of two sequences come in order of I and then J.
func (g *Graph) eachPair(visit func(a, b int, pair align.Pair, counts []int32)) {
	chains := len(g.samples)
	counts := make([]int32, slices.Max(g.lengths)*chains)
	seen := make([]bool, slices.Max(g.lengths))
	var partners []int
	for a, length := range g.lengths[:len(g.lengths)-1] {
		holding := make([][]int32, length)
		for k := range int32(len(g.columns)) {
			if i := g.residue(k, a); i != Gap {
				holding[i] = append(holding[i], k)
			}
		}
		for i, columns := range holding {
			for b := a + 1; b < len(g.lengths); b++ {
				partners = partners[:0]
				for _, k := range columns {
					j := g.residue(k, b)
					if j == Gap {
						continue
					}
					if !seen[j] {
						seen[j], partners = true, append(partners, j)
					}
					for c := range chains {
						counts[j*chains+c] += g.counts[int(k)*chains+c]
					}
				}
				slices.Sort(partners)
				for _, j := range partners {
					visit(a, b, align.Pair{I: i, J: j}, counts[j*chains:(j+1)*chains])
					clear(counts[j*chains : (j+1)*chains])
					seen[j] = false
				}
			}
		}
	}
}
