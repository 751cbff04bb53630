package sampler

import (
	"credence/compute/mcmc/partial"
	"credence/internal/buffer"
)

// graft is a proposed place for V, on an edge of the tree without V and X: the target.
type graft struct {
	route   []arc               // from Y up to and across the target; empty if V stays between Y and Z
	edges   [3]edge             // from V to X, and to the near and far ends of the target
	vectors [3][]partial.Vector // the messages to V across those
	healed  edge                // from Y to Z, once V has left them
	joined  []step              // its path
}

func (g *graft) target() arc { return g.route[len(g.route)-1] }

// cutShared sets c.cuts to columns that hold every node from Z to the end of the route, and
// returns their rows on its last edge. The way back would choose among the same columns.
func (c *Chain) cutShared(route []arc, here *stretch) []int32 {
	// Each such column has its row here, and its rank among the characters of the node reached.
	rows, ranks := c.shared[0][:0], c.shared[1][:0]
	rank := int32(0)
	for row, nodes := range here.rows {
		if nodes == fixedPair {
			rows, ranks = append(rows, int32(row)), append(ranks, rank)
		}
		if nodes&nodeY != 0 {
			rank++
		}
	}
	if len(route) == 0 {
		copy(ranks, rows)
	}
	for n, a := range route {
		var near, far int32
		kept, next := 0, 0
		for row, s := range c.paths[a] {
			if s != farOnly && next < len(ranks) && ranks[next] == near {
				if s == both {
					rows[kept], ranks[kept] = rows[next], far
					if n == len(route)-1 {
						ranks[kept] = int32(row)
					}
					kept++
				}
				next++
			}
			if s != farOnly {
				near++
			}
			if s != nearOnly {
				far++
			}
		}
		rows, ranks = rows[:kept], ranks[:kept]
	}
	c.shared[0], c.shared[1], c.cuts = rows, ranks, c.cuts[:0]
	height := 1 + c.window*4/3
	for k := c.rng.IntN(2 * height); k < len(rows); k += height {
		ranks[len(c.cuts)] = ranks[k]
		c.cuts = append(c.cuts, cut{row: int(rows[k])})
	}
	c.locateCuts(here.old)
	return ranks[:len(c.cuts)]
}

// rowsOfPath returns the rows that a path from Y to Z stands for. It reuses dst.
func rowsOfPath(dst []column, path []step) []column {
	dst = buffer.Resize(dst, len(path))
	for k, s := range path {
		dst[k] = [...]column{both: fixedPair, nearOnly: nodeY, farOnly: nodeZ}[s]
	}
	return dst
}

// pathOfRows returns the path from Y to Z. It reuses dst.
func pathOfRows(dst []step, rows []column) []step {
	dst = buffer.Resize(dst, len(rows))
	for k, nodes := range rows {
		dst[k] = [...]step{fixedPair: both, nodeY: nearOnly, nodeZ: farOnly}[nodes]
	}
	return dst
}

// openGraft gives a stretch that has its rows the profiles and messages of the proposed place, and sets up the lattice for it.
func (c *Chain) openGraft(g *graft, x, y, z arc, there *stretch) {
	near, far := &g.vectors[1], &g.vectors[2]
	if len(g.route) == 0 {
		*near = c.messagesAcross(*near, y.reverse(), &g.edges[1])
		*far = c.messagesAcross(*far, z.reverse(), &g.edges[2])
	} else {
		// The messages along the route came from X too, so they are made again without it.
		*near = c.messagesAcross(*near, z.reverse(), &g.healed)
		back, path := y.reverse(), g.joined
		for n, a := range g.route {
			side, other := c.others(a)
			if side == back {
				side = other
			}
			aside := c.message(side.reverse()).vectors
			c.links = partners(c.links, path, c.paths[side])
			c.profiles[1] = c.profilesOfRows(c.profiles[1], *near, aside)
			across := &c.edges[a.edge()]
			if n == len(g.route)-1 {
				across = &g.edges[1]
			}
			*near = innerMessages(*near, c.profiles[1], &across.odds)
			back, path = a.reverse(), c.paths[a.reverse()]
		}
		*far = c.messagesAcross(*far, back, &g.edges[2])
	}
	g.vectors[0] = c.messagesAcross(g.vectors[0], x.reverse(), &g.edges[0])

	c.links = linksOf(c.links, there.rows, nodeY, nodeZ)
	c.profiles[1] = c.profilesOfRows(c.profiles[1], *near, *far)
	there.profiles, there.messages = c.profiles[1], g.vectors[0][1:]
	character := c.rates.innerCharacter()
	c.lattice.setModel(&g.edges[0].steps[x&1], &g.edges[1].steps[y&1], &g.edges[2].steps[z&1], character, character)
}

// setGraft moves V to its proposed place, with the columns drawn there.
func (c *Chain) setGraft(g *graft, x, y, z arc, columns []column) {
	for k, a := range [...]arc{x, y, z} {
		c.invalidate(a)
		c.invalidate(a.reverse())
		c.edges[a.edge()] = g.edges[k]
		c.setPath(a, columns, nodeV, nodeX<<k)
	}
	if len(g.route) == 0 {
		return
	}
	target := g.target()
	c.invalidate(target)
	c.invalidate(target.reverse())
	c.edges[target.edge()], c.paths[target] = g.healed, append(c.paths[target][:0], g.joined...)
	c.reflect(target)
	c.from[y.reverse()], c.from[target] = c.from[target], c.to(y)
	c.from[z.reverse()], c.from[target.reverse()] = c.to(target), c.to(z)
	c.link()
}
