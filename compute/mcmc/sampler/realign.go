package sampler

import (
	"math"
	"slices"

	"credence/compute/mcmc/partial"
	"credence/internal/buffer"
	"credence/internal/model/tkf92"
)

// The nodes of a realignment: an inner node V and its neighbours. X is realigned
// against the alignment of Y with Z, which stays as it is.
const (
	nodeX column = 1 << iota
	nodeY
	nodeZ
	nodeV
	fixedPair = nodeY | nodeZ
)

const (
	// edgeShare is the share of realignments that keep the inner node's characters.
	// They can cut a window anywhere, so they reach stretches where Y and Z share nothing.
	edgeShare = 0.25
	// asideShare is the share of the others that allow V characters that neither Y nor Z
	// has. Those are rare, since each takes two deletions, and they double a window's cost.
	asideShare = 0.3
)

// identityTransitions stands for an edge on which nothing can happen.
var identityTransitions = tkf92.Transitions{both: {both: 1, terminus: 1}, terminus: {both: 1, terminus: 1}}

// realign draws a new alignment across the edge of a.
func (c *Chain) realign(a arc) {
	if c.leavesLeaf(a) || c.rng.Float64() < edgeShare {
		c.realignEdge(a)
	} else {
		c.realignNode(a)
	}
}

// realignEdge draws the path of one edge given the characters at both its ends.
func (c *Chain) realignEdge(a arc) {
	whole := c.openEdge(a)
	c.cutAnywhere(&whole, c.edges[a.edge()].length)
	c.columns[1] = c.resample(c.columns[1], RealignEdge, &whole)
	if c.setPath(a, c.columns[1], nodeV, nodeX) {
		c.invalidateAhead(a)
		c.invalidateAhead(a.reverse())
	}
}

// openEdge returns the alignment across an edge, as if Y and Z were copies of V, and sets up the lattice for it.
func (c *Chain) openEdge(a arc) stretch {
	messages := c.message(a.reverse()).vectors[1:]
	c.profiles[1], _ = c.profile(a, c.profiles[1])
	old := c.columns[0][:0]
	for _, s := range c.paths[a] {
		old = append(old, [3]column{nodeV | fixedPair | nodeX, nodeV | fixedPair, nodeX}[s])
	}
	c.columns[0], c.rows[0] = old, fixedRows(c.rows[0], old)
	c.lattice.setModel(c.steps(a), &identityTransitions, &identityTransitions, 1, 0)
	return stretch{old: old, rows: c.rows[0], profiles: c.profiles[1], messages: messages}
}

// realignNode draws the characters of the inner node that x leaves together with
// its three paths, given the alignment between the two other neighbours.
func (c *Chain) realignNode(x arc) {
	y, z := c.shuffledOthers(x)
	whole := c.openNode(x, y, z, c.rng.Float64() < asideShare)
	c.cutAnywhere(&whole, c.edges[x.edge()].length)
	c.columns[1] = c.resample(c.columns[1], RealignNode, &whole)
	c.closeNode(x, y, z, whole.old, c.columns[1])
}

// openNode returns the alignment around the node that three arcs leave, and sets up
// the lattice for it. With aside, V may have characters that neither Y nor Z has.
func (c *Chain) openNode(x, y, z arc, aside bool) stretch {
	mx, my, mz := c.message(x.reverse()), c.message(y.reverse()), c.message(z.reverse())
	old := c.mergePaths(c.paths[x], c.paths[y], c.paths[z])
	c.rows[0], c.profiles[1] = fixedRows(c.rows[0], old), c.profilesOfRows(c.profiles[1], my.vectors, mz.vectors)
	character, asideCharacter := c.rates.innerCharacter(), 0.0
	if aside {
		asideCharacter = character
	}
	c.lattice.setModel(c.steps(x), c.steps(y), c.steps(z), character, asideCharacter)
	return stretch{old: old, rows: c.rows[0], profiles: c.profiles[1], messages: mx.vectors[1:]}
}

// profilesOfRows returns the profile of V for each of c.links, given the messages from Y and Z. It reuses dst.
func (c *Chain) profilesOfRows(dst, y, z []partial.Vector) []partial.Vector {
	dst, c.sums = buffer.Resize(dst, len(c.links)), buffer.Resize(c.sums, len(c.links))
	partial.Join(dst, c.sums, y, z, c.links, &c.pi)
	return dst
}

// closeNode replaces the old columns around a node by those drawn, and returns the ones that stand.
func (c *Chain) closeNode(x, y, z arc, old, drawn []column) []column {
	if slices.Equal(drawn, old) || !c.accept(c.logEmpty(drawn, nodeV)-c.logEmpty(old, nodeV)) {
		return old
	}
	for k, a := range [...]arc{x, y, z} {
		if c.setPath(a, drawn, nodeV, nodeX<<k) {
			for _, out := range c.out[c.from[x]] {
				c.invalidate(out)
			}
			c.invalidateAhead(a)
		}
	}
	return drawn
}

// logEmpty is the log of the factor that [Rates.innerCharacter] misses if no column
// holds an inner node, since length 0 is not on the geometric curve.
func (c *Chain) logEmpty(columns []column, node column) float64 {
	if slices.ContainsFunc(columns, func(col column) bool { return col&node != 0 }) {
		return 0
	}
	r := c.rates
	return 2 * math.Log(r.Lambda/r.Mu*(1-r.R)/r.growth())
}

// fixedRows returns the alignment of Y with Z that columns hold. It reuses dst.
func fixedRows(dst, columns []column) []column {
	dst, n := buffer.Resize(dst, len(columns)), 0
	for _, col := range columns {
		if dst[n] = col & fixedPair; dst[n] != 0 {
			n++
		}
	}
	return dst[:n]
}

// mergePaths merges the three paths from V into columns. Between two characters of V
// come the insertions of X, then of Y, then of Z. It leaves in c.links the
// characters of each column that has Y or Z.
func (c *Chain) mergePaths(x, y, z []step) []column {
	columns, links := c.columns[0][:0], c.links[:0]
	var i, j, k int
	var last partial.Link
	for {
		for ; i < len(x) && x[i] == farOnly; i++ {
			columns = append(columns, nodeX)
		}
		for ; j < len(y) && y[j] == farOnly; j++ {
			last.A++
			columns, links = append(columns, nodeY), append(links, partial.Link{A: last.A})
		}
		for ; k < len(z) && z[k] == farOnly; k++ {
			last.B++
			columns, links = append(columns, nodeZ), append(links, partial.Link{B: last.B})
		}
		if i == len(x) {
			c.columns[0], c.links = columns, links
			return columns
		}
		col, link := nodeV, partial.Link{}
		if x[i] == both {
			col |= nodeX
		}
		if y[j] == both {
			last.A++
			col, link.A = col|nodeY, last.A
		}
		if z[k] == both {
			last.B++
			col, link.B = col|nodeZ, last.B
		}
		if columns = append(columns, col); col&fixedPair != 0 {
			links = append(links, link)
		}
		i, j, k = i+1, j+1, k+1
	}
}
