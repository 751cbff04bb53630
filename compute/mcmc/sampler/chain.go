// Package sampler draws trees, extended alignments and indel rates from the
// posterior of Miklós et al. (2008): one TKF92 pair-HMM on every edge of an
// unrooted tree, with the amino acids of inner nodes summed out.
//
// TKF92 is reversible, so the sampler needs no root. The indel likelihood is the
// product of each edge's joint path probability, divided by the square of each
// inner sequence's stationary length probability. Reading an edge from its other
// end only reverses the order within each block of gaps, which no leaf can see.
package sampler

import (
	"math"
	"math/rand/v2"

	"credence/compute/mcmc/partial"
	"credence/internal/model/subst"
)

// Chain is one Markov chain. Its future depends on nothing but its [State].
type Chain struct {
	model    *subst.Model
	spectrum *spectrum
	pi       partial.Vector
	logPi    float64 // Σ log π over all residues
	residues int

	tree
	history
	rates Rates
	edges []edge

	// These are [minWindow] and [screenMargin], except in tests on families too tiny to reach them.
	window int
	margin float64

	source *rand.PCG
	rng    *rand.Rand
	tally  Tally

	// Scratch space, which no result depends on.
	lattice       lattice
	quartet       quartet
	profiles      [3][]partial.Vector
	vectors       [2][]partial.Vector
	sums          []float32
	links         []partial.Link
	columns       [3][]column
	rows          [2][]column
	cuts          []cut
	shared        [2][]int32
	graft         graft
	spareEdges    []edge
	spareMessages []message
	labels        []int32
}

// New starts a chain on two or more sequences of residue codes, none of them
// empty. The seed decides the starting tree and alignment and every later draw.
func New(sequences [][]uint8, model *subst.Model, seed [2]uint64) *Chain {
	c := allocate(sequences, model)
	c.source.Seed(seed[0], seed[1])
	c.start()
	return c
}

func allocate(sequences [][]uint8, model *subst.Model) *Chain {
	n := len(sequences)
	c := &Chain{model: model, tree: newTree(n), edges: make([]edge, 2*n-3), window: minWindow, margin: screenMargin, source: new(rand.PCG)}
	c.rng, c.spareMessages = rand.New(c.source), make([]message, len(c.from))
	c.history, c.spectrum = newHistory(sequences), newSpectrum(model)
	for a, p := range model.Frequencies() {
		c.pi[a] = float32(p)
	}
	for _, sequence := range sequences {
		c.logPi += model.LogFrequency(sequence)
		c.residues += len(sequence)
	}
	return c
}

// Sweep realigns across every edge, and changes every edge length and the rates. It proposes as many
// interchanges as there are inner edges, to regraft some subtrees, and every other time to scale the tree.
func (c *Chain) Sweep() {
	c.sweepInPlace()
	for a := range arc(len(c.from)) {
		c.maybeRegraft(a, regraftShare)
	}
	if c.rng.Uint64()&1 == 0 {
		c.scaleTree()
	}
	c.changeRates()
}

// sweepInPlace makes the moves that work on one edge and its neighbours.
func (c *Chain) sweepInPlace() {
	c.tour(func(a arc, first bool) {
		c.realign(a)
		if first {
			c.changeLength(a)
		}
	})
	for range c.leaves - 3 {
		c.interchange(c.randomInnerArc())
	}
}

// Move is a kind of proposal.
type Move int

// The moves of a sweep.
const (
	RealignEdge Move = iota // counted per window; accepted means that the window changed
	RealignNode             // likewise
	EdgeLength
	Interchange
	IndelRate
	RateRatio
	Extension
	Slide   // a subtree moves along the edge that it joins
	Regraft // or to another
	TreeScale
	moveKinds
)

// String returns the name under which the move is reported.
func (m Move) String() string {
	return [moveKinds]string{
		"realign-edge", "realign-node", "edge-length", "interchange", "indel-rate", "rate-ratio", "extension", "slide", "regraft", "tree-scale",
	}[m]
}

// Tally counts what became of each kind of [Move].
type Tally [moveKinds]struct{ Proposed, Accepted int64 }

// Tally returns the counts since the chain started.
func (c *Chain) Tally() Tally { return c.tally }

func (c *Chain) count(m Move, accepted bool) bool {
	c.tally[m].Proposed++
	if accepted {
		c.tally[m].Accepted++
	}
	return accepted
}

// accept is the Metropolis-Hastings test. It rejects NaN.
func (c *Chain) accept(logRatio float64) bool {
	return logRatio >= 0 || c.rng.ExpFloat64() > -logRatio
}

// LogLikelihood returns the log probability of the sequences and their extended
// alignment, given the tree and the rates.
func (c *Chain) LogLikelihood() float64 {
	return c.logSubstitutions(c.out[0][0]) + c.logIndels(c.rates, c.countSteps())
}

// LogPrior returns the log prior density of the edge lengths and rates, up to a constant.
func (c *Chain) LogPrior() float64 {
	sum := c.rates.logPrior()
	for e := range c.edges {
		sum -= c.edges[e].length
	}
	return sum
}

// meanLength is the mean number of residues in a sequence.
func (c *Chain) meanLength() float64 { return math.Max(1, float64(c.residues)/float64(c.leaves)) }
