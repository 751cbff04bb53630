package sampler

import (
	"slices"

	"credence/internal/buffer"
	"credence/internal/model/subst"
	"credence/internal/model/tkf92"
	"credence/internal/phylo"
	"credence/internal/sampled"
)

// State is everything that a chain needs to go on exactly as it would have.
type State struct {
	Nodes   []int // two for each edge
	Lengths []float64
	Paths   [][]tkf92.State // from the first node of each edge to the second
	Rates   Rates
	Random  []byte
	Tally   Tally
}

// State returns a copy of the chain's state.
func (c *Chain) State() State {
	s := State{Nodes: slices.Clone(c.from), Rates: c.rates, Tally: c.tally}
	s.Random, _ = c.source.MarshalBinary() // it cannot fail
	for e := range c.edges {
		s.Lengths, s.Paths = append(s.Lengths, c.edges[e].length), append(s.Paths, slices.Clone(c.paths[2*e]))
	}
	return s
}

// Restore rebuilds a chain from a state that it had on the same sequences.
func Restore(sequences [][]uint8, model *subst.Model, s State) (*Chain, error) {
	c := allocate(sequences, model)
	c.set(s)
	c.tally = s.Tally
	return c, c.source.UnmarshalBinary(s.Random)
}

// set takes over the tree, the alignment and the rates of a state.
func (c *Chain) set(s State) {
	c.rates = s.Rates
	c.forgetMessages()
	copy(c.from, s.Nodes)
	c.link()
	for e := range c.edges {
		c.edges[e].setLength(s.Lengths[e], c.model, c.rates)
		c.paths[2*e] = slices.Clone(s.Paths[e])
		c.reflect(arc(2 * e))
	}
}

// Rates returns the current rates.
func (c *Chain) Rates() Rates { return c.rates }

// Tree returns the current tree.
func (c *Chain) Tree() phylo.Tree {
	t := phylo.Tree{Parent: make([]uint16, len(c.out)), Length: make([]float32, len(c.out))}
	c.descend(c.out[0][0], func(a arc) {
		t.Parent[c.to(a)], t.Length[c.to(a)] = uint16(c.from[a]), float32(c.edges[a.edge()].length)
	})
	return t
}

// Alignment returns the current alignment of the leaves.
func (c *Chain) Alignment() sampled.Alignment {
	labels, count := c.label()
	return sampled.FromLabels(labels[:c.leaves], count)
}

// label numbers the columns from 0 to count−1, in no useful order, and returns
// the column of each character of each node.
func (c *Chain) label() (labels [][]int32, count int) {
	total := len(c.sequences[0])
	for e := range c.edges {
		total += len(c.paths[2*e])
	}
	c.labels = buffer.Resize(c.labels, total)
	free := c.labels
	labels = make([][]int32, len(c.out))
	count = len(c.sequences[0])
	labels[0], free = free[:count], free[count:]
	for i := range labels[0] {
		labels[0][i] = int32(i)
	}
	c.descend(c.out[0][0], func(a arc) {
		near, far := labels[c.from[a]], free[:0]
		for _, s := range c.paths[a] {
			switch s {
			case both:
				near, far = near[1:], append(far, near[0])
			case nearOnly:
				near = near[1:]
			default:
				far = append(far, int32(count))
				count++
			}
		}
		labels[c.to(a)], free = far, free[len(far):]
	})
	return labels, count
}
