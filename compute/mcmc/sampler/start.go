package sampler

import (
	"math"
	"slices"

	"credence/compute/mcmc/partial"
	"credence/internal/phylo"
	"credence/internal/protein"
)

// clade is a subtree of the guide tree, with the profiles of its root's characters.
type clade struct {
	node     int
	profiles []partial.Vector
}

// start builds a random guide tree and aligns along it with random penalties and
// noisy scores. Chains then differ in topology and in every doubtful region, but
// need not find the conserved core from nothing.
func (c *Chain) start() {
	spread := func(centre, sd float64) float64 { return centre * math.Exp(sd*c.rng.NormFloat64()) }
	c.rates = Rates{Mu: spread(0.04, 0.5), R: 0.5 + 0.4*c.rng.Float64()}
	c.rates.Lambda = c.rates.Mu * c.meanLength() / (c.meanLength() + 3)
	for e := range c.edges {
		c.edges[e].setLength(spread(0.4, 0.3), c.model, c.rates)
	}
	clades := make([]clade, c.leaves)
	distances := make([][]float64, c.leaves)
	for s, sequence := range c.sequences {
		clades[s], distances[s] = clade{s, c.leafProfiles(nil, sequence)}, make([]float64, s)
		for t := range s {
			distances[s][t] = spread(kmerDistance(sequence, c.sequences[t]), 0.1)
		}
	}
	for k, join := range phylo.UPGMA(distances) {
		s, t, node, a := join.A, join.B, c.leaves+k, arc(4*k)
		columns := c.noisyViterbi(clades[s].profiles, clades[t].profiles, spread(0.8, 0.3))
		if node == len(c.out) {
			c.connect(a, clades[s].node, clades[t].node, columns, nodeY, nodeZ)
			break
		}
		c.connect(a, node, clades[s].node, columns, nodeV, nodeY)
		c.connect(a+2, node, clades[t].node, columns, nodeV, nodeZ)
		profiles, _ := c.join(nil, innerMessages(nil, clades[s].profiles, &c.edges[a.edge()].odds),
			innerMessages(nil, clades[t].profiles, &c.edges[a.edge()+1].odds),
			partners(nil, c.paths[a], c.paths[a+2]), &c.pi)
		clades[s], clades[t] = clade{node, profiles}, clade{}
	}
	c.link()
}

func (c *Chain) connect(a arc, from, to int, columns []column, near, far column) {
	c.from[a], c.from[a.reverse()] = from, to
	c.setPath(a, columns, near, far)
}

// kmerDistance falls as two sequences share more words of three residues.
func kmerDistance(a, b []uint8) float64 {
	const letters = protein.Size + 1
	word := func(s []uint8) int { return (int(s[0])*letters+int(s[1]))*letters + int(s[2]) }
	var unused [letters * letters * letters]int32
	for i := range len(a) - 2 {
		unused[word(a[i:])]++
	}
	shared := 1.0
	for i := range len(b) - 2 {
		if w := word(b[i:]); unused[w] > 0 {
			unused[w]--
			shared++
		}
	}
	return math.Log(float64(len(a)+len(b)) / shared)
}

// The scores of a starting alignment, in bits. Overhangs pay only for extension.
const (
	gapOpen   = -7.0
	gapExtend = -0.3
	noise     = 1.5 // the range of a uniform draw added to each match
)

// noisyViterbi aligns the profiles of Y and Z, a time t apart, by Viterbi's algorithm on
// noisy scores. V gets a character in every column.
func (c *Chain) noisyViterbi(y, z []partial.Vector, t float64) []column {
	var between edge
	between.setLength(t, c.model, c.rates)
	messages := innerMessages(nil, z, &between.odds)[1:]
	width := len(z) + 1
	// Each byte holds the best last step and, in bits 2 and 3, whether each kind of gap was extended.
	trace := make([]uint8, (len(y)+1)*width)
	best, down, odds := make([]float32, width), make([]float32, width), make([]float32, len(z))
	for i := range best {
		best[i], down[i], trace[i] = gapExtend*float32(i), math.MaxFloat32/-2, uint8(farOnly)
	}
	open := gapOpen * float32(0.75+0.5*c.rng.Float64())
	for j := 1; j <= len(y); j++ {
		partial.Dots(odds, &y[j-1], messages)
		diagonal, across := best[0], float32(math.MaxFloat32/-2)
		best[0], trace[j*width] = gapExtend*float32(j), uint8(nearOnly)
		for i := 1; i < width; i++ {
			var flags uint8
			if opened := best[i] + penalty(open, i == len(z)); opened > down[i] {
				down[i] = opened
			} else {
				flags |= 2 << nearOnly
			}
			if opened := best[i-1] + penalty(open, j == len(y)); opened > across {
				across = opened
			} else {
				flags |= 2 << farOnly
			}
			down[i], across = down[i]+gapExtend, across+gapExtend
			score, last := diagonal+roughLog2(odds[i-1])+noise*(c.rng.Float32()-0.5), both
			if down[i] > score {
				score, last = down[i], nearOnly
			}
			if across > score {
				score, last = across, farOnly
			}
			diagonal, best[i], trace[j*width+i] = best[i], score, flags|uint8(last)
		}
	}
	return followTrace(trace, len(y), len(z))
}

func penalty(open float32, overhang bool) float32 {
	if overhang {
		return 0
	}
	return open
}

// roughLog2 reads the logarithm off the bits of x, to within 0.05.
func roughLog2(x float32) float32 { return float32(math.Float32bits(x))/(1<<23) - 126.96 }

func followTrace(trace []uint8, j, i int) []column {
	width := i + 1
	var columns []column
	for s, extended := both, false; j > 0 || i > 0; {
		flags := trace[j*width+i]
		if !extended {
			s = step(flags & 3)
		}
		extended = s != both && flags&(2<<s) != 0
		col := nodeV
		if s != farOnly {
			j, col = j-1, col|nodeY
		}
		if s != nearOnly {
			i, col = i-1, col|nodeZ
		}
		columns = append(columns, col)
	}
	slices.Reverse(columns)
	return columns
}
