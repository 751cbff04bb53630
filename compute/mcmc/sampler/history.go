package sampler

import (
	"math"
	"slices"

	"credence/compute/mcmc/partial"
	"credence/internal/buffer"
	"credence/internal/model/tkf92"
	"credence/internal/protein"
)

// step is a state of an edge's pair-HMM, as seen from the node that an arc leaves.
type step = tkf92.State

const (
	both     = tkf92.Match
	nearOnly = tkf92.Delete
	farOnly  = tkf92.Insert
	terminus = tkf92.Start // and End
)

// mirror is each step as seen from the other end of the edge.
var mirror = [4]step{both, farOnly, nearOnly, terminus}

// history is an extended alignment. It caches the messages of Felsenstein's
// algorithm in both directions of every edge.
type history struct {
	sequences [][]uint8 // of the leaves
	paths     [][]step  // by arc
	messages  []message // by arc
}

// message is what the subtree behind an arc says about the node ahead of it.
type message struct {
	fresh    bool
	vectors  []partial.Vector // [partial.Ones], then one for each character of the node behind
	logScale float64          // the log odds that scaling took out of the subtree
}

func newHistory(sequences [][]uint8) history {
	arcs := 4*len(sequences) - 6
	return history{sequences: sequences, paths: make([][]step, arcs), messages: make([]message, arcs)}
}

// column is a set of nodes near a move, one bit each, that share a character.
type column uint8

// setPath makes an arc's path the projection of columns on its two nodes, and
// reports whether that changed it.
func (h *history) setPath(a arc, columns []column, near, far column) bool {
	// The mirror image is rebuilt in any case, so it serves as scratch space.
	path := buffer.Resize(h.paths[a.reverse()], len(columns))
	n := 0
	for _, col := range columns {
		switch col & (near | far) {
		case 0:
			continue
		case near:
			path[n] = nearOnly
		case far:
			path[n] = farOnly
		default:
			path[n] = both
		}
		n++
	}
	changed := !slices.Equal(path[:n], h.paths[a])
	h.paths[a], h.paths[a.reverse()] = path[:n], h.paths[a]
	h.reflect(a)
	return changed
}

// reflect derives the path of the reverse arc from that of a.
func (h *history) reflect(a arc) {
	back := buffer.Resize(h.paths[a.reverse()], len(h.paths[a]))
	for k, s := range h.paths[a] {
		back[k] = mirror[s&3]
	}
	h.paths[a.reverse()] = back
}

// size returns the number of characters at the node that a leaves.
func (h *history) size(a arc) int {
	n := 0
	for _, s := range h.paths[a] {
		if s != farOnly {
			n++
		}
	}
	return n
}

// forgetMessages marks all messages as stale.
func (h *history) forgetMessages() {
	for a := range h.messages {
		h.messages[a].fresh = false
	}
}

// invalidate marks the message on a as stale, with all that were computed from it.
func (c *Chain) invalidate(a arc) {
	if !c.messages[a].fresh {
		return
	}
	c.messages[a].fresh = false
	c.invalidateAhead(a)
}

// invalidateAhead marks as stale the messages that combine a's with another. They
// depend on a's path, which its own message does not.
func (c *Chain) invalidateAhead(a arc) {
	if back := a.reverse(); !c.leavesLeaf(back) {
		y, z := c.others(back)
		c.invalidate(y)
		c.invalidate(z)
	}
}

// message returns the message on an arc, computing what is stale.
func (c *Chain) message(a arc) *message {
	m := &c.messages[a]
	if !m.fresh {
		if c.leavesLeaf(a) {
			m.vectors, m.logScale = leafMessages(m.vectors, c.sequences[c.from[a]], &c.edges[a.edge()].odds), 0
		} else {
			c.profiles[0], m.logScale = c.profile(a, c.profiles[0])
			m.vectors = innerMessages(m.vectors, c.profiles[0], &c.edges[a.edge()].odds)
		}
		m.fresh = true
	}
	return m
}

// messagesAcross returns the vectors that the message on a would have across another edge. It reuses dst.
func (c *Chain) messagesAcross(dst []partial.Vector, a arc, e *edge) []partial.Vector {
	if c.leavesLeaf(a) {
		return leafMessages(dst, c.sequences[c.from[a]], &e.odds)
	}
	c.profiles[0], _ = c.profile(a, c.profiles[0])
	return innerMessages(dst, c.profiles[0], &e.odds)
}

func leafMessages(dst []partial.Vector, sequence []uint8, odds *partial.Matrix) []partial.Vector {
	dst = buffer.Resize(dst, len(sequence)+1)
	dst[0] = partial.Ones
	for i, a := range sequence {
		if a == protein.Unknown {
			dst[i+1] = partial.Ones
		} else {
			dst[i+1] = odds[a]
		}
	}
	return dst
}

func innerMessages(dst, profiles []partial.Vector, odds *partial.Matrix) []partial.Vector {
	dst = buffer.Resize(dst, len(profiles)+1)
	dst[0] = partial.Ones
	partial.Transform(dst[1:], profiles, odds)
	return dst
}

// profile returns the profile of each character of the node that a leaves, given
// the subtree behind a, and the log odds of that subtree. It reuses dst.
func (c *Chain) profile(a arc, dst []partial.Vector) ([]partial.Vector, float64) {
	if c.leavesLeaf(a) {
		return c.leafProfiles(dst, c.sequences[c.from[a]]), 0
	}
	y, z := c.others(a)
	my, mz := c.message(y.reverse()), c.message(z.reverse())
	c.links = partners(c.links, c.paths[y], c.paths[z])
	dst, logOdds := c.join(dst, my.vectors, mz.vectors, c.links, &c.pi)
	return dst, logOdds + my.logScale + mz.logScale
}

func (c *Chain) leafProfiles(dst []partial.Vector, sequence []uint8) []partial.Vector {
	dst = buffer.Resize(dst, len(sequence))
	clear(dst)
	for i, a := range sequence {
		if a == protein.Unknown {
			dst[i] = c.pi
		} else {
			dst[i][a] = 1
		}
	}
	return dst
}

// partners returns, for each character of a node, its partners on two of its
// paths. Partners count from 1, and 0 is none.
func partners(links []partial.Link, y, z []step) []partial.Link {
	links = buffer.Resize(links, len(y))
	n := 0
	var last partial.Link
	for _, s := range y {
		if s != nearOnly {
			last.A++
		}
		if s == farOnly {
			continue
		}
		for ; z[0] == farOnly; z = z[1:] {
			last.B++
		}
		var link partial.Link
		if s == both {
			link.A = last.A
		}
		if z[0] == both {
			last.B++
			link.B = last.B
		}
		z, links[n] = z[1:], link
		n++
	}
	return links[:n]
}

// linksOf returns, for each column, the characters that two nodes have in it, as [partners] counts them.
func linksOf(links []partial.Link, columns []column, a, b column) []partial.Link {
	links = buffer.Resize(links, len(columns))
	var last partial.Link
	for k, col := range columns {
		hasA, hasB := int32(min(col&a, 1)), int32(min(col&b, 1))
		last.A, last.B = last.A+hasA, last.B+hasB
		links[k] = partial.Link{A: last.A * hasA, B: last.B * hasB}
	}
	return links
}

// join is [partial.Join] into dst, resized. It also returns the log of the product of the sums.
func (c *Chain) join(dst, a, b []partial.Vector, links []partial.Link, weights *partial.Vector) ([]partial.Vector, float64) {
	dst, c.sums = buffer.Resize(dst, len(links)), buffer.Resize(c.sums, len(links))
	partial.Join(dst, c.sums, a, b, links, weights)
	return dst, logProduct(c.sums, 0)
}

// logProduct returns the log of the product of factors, each raised to a floor.
func logProduct(factors []float32, floor float32) float64 {
	sum, product := 0.0, 1.0
	for _, x := range factors {
		if x < floor {
			x = floor
		}
		if product *= float64(x); product < 1e-250 || product > 1e250 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return sum + math.Log(product)
}

// matches returns a link for each match of a path: to its profile at the near end and its message from the far end.
func matches(links []partial.Link, path []step) []partial.Link {
	links = buffer.Resize(links, len(path))
	n, next := 0, partial.Link{B: 1}
	for _, s := range path {
		if s == both {
			links[n] = next
			n++
		}
		if s != farOnly {
			next.A++
		}
		if s != nearOnly {
			next.B++
		}
	}
	return links[:n]
}

// logSubstitutions returns the log probability of the residues given the
// alignment and the tree. It is the same at every arc.
func (c *Chain) logSubstitutions(a arc) float64 {
	m := c.message(a)
	var logScale float64
	c.profiles[1], logScale = c.profile(a.reverse(), c.profiles[1])
	c.links = matches(c.links, c.paths[a.reverse()])
	var logOdds float64
	c.vectors[0], logOdds = c.join(c.vectors[0], c.profiles[1], m.vectors, c.links, &partial.Ones)
	return c.logPi + m.logScale + logScale + logOdds
}
