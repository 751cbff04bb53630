package sampler

import (
	"math"
)

// regraftShare is the share of sweeps that try to move the subtree beyond an edge of length 1.
const regraftShare = 0.15

// maybeRegraft calls regraft with a chance that grows with the length of x, since
// the place of a distant subtree is the least certain and the most tied to its alignment.
func (c *Chain) maybeRegraft(x arc, share float64) {
	chance := func(length float64) float64 { return min(1, share*math.Sqrt(0.05+length)) }
	length := c.edges[x.edge()].length
	if c.leavesLeaf(x) || c.rng.Float64() >= chance(length) {
		return
	}
	if to := warp(length) + c.rng.NormFloat64()/math.Sqrt(c.meanLength()); to > 0 {
		pendant := unwarp(to)
		logRatio := logWarpedPrior(pendant) - logWarpedPrior(length)
		logRatio += math.Log(chance(pendant) / chance(length)) // Hastings
		c.regraft(x, pendant, logRatio)
	}
}

// regraft proposes to prune the subtree that x leads to and to regraft it some way off,
// by an edge of the length pendant, whose proposal has brought logRatio. Its alignment with
// the rest of the tree is summed out at both places, and drawn anew at whichever wins.
// The alignment of the rest stays.
//
// The three edges that change keep their numbers: y and z lead to the near and far ends
// of the target, and the target's arc leads from Y to Z. The same rule undoes the move.
func (c *Chain) regraft(x arc, pendant, logRatio float64) {
	y, z := c.shuffledOthers(x)
	g := &c.graft
	if !c.proposeGraft(g, x, y, z, pendant) {
		return
	}
	here := c.openNode(x, y, z, true)
	there := stretch{old: here.old, rows: here.rows}
	if len(g.route) > 0 {
		c.rows[1] = rowsOfPath(c.rows[1], c.paths[g.target()])
		there.rows = c.rows[1]
	}
	thereRows := c.cutShared(g.route, &here)
	var logHere, logThere float64
	if c.columns[1], logHere = c.sum(c.columns[1], &here); math.IsNaN(logHere) {
		return
	}
	standing := c.closeNode(x, y, z, here.old, c.columns[1])

	move := Slide
	if len(g.route) > 0 {
		move = Regraft
		target := g.target()
		g.joined = pathOfRows(g.joined, here.rows)
		gained, lost := countPath(g.joined), countPath(c.paths[target])
		logRatio += gained.logProbability(&g.healed.steps[target&1]) - lost.logProbability(c.steps(target))
	}
	c.openGraft(g, x, y, z, &there)
	for k := range c.cuts {
		c.cuts[k].row = int(thereRows[k])
	}
	c.columns[2], logThere = c.sum(c.columns[2], &there)
	logRatio += logThere - logHere + c.logEmpty(c.columns[2], nodeV) - c.logEmpty(standing, nodeV)
	if c.count(move, c.accept(logRatio)) {
		c.setGraft(g, x, y, z, c.columns[2])
	}
}

// proposeGraft walks a random distance from V along the tree without X, and either way at each
// fork. The way back is as likely, and the other edges keep their total length. It reports false if
// the walk passes Z or a leaf.
func (c *Chain) proposeGraft(g *graft, x, y, z arc, pendant float64) bool {
	length := func(a arc) float64 { return c.edges[a.edge()].length }
	reach := 1.7 * (0.5 + length(x) + pendant) / math.Sqrt(c.meanLength())
	distance := reach * math.Exp(2*c.rng.Float64()-1) * c.rng.NormFloat64()
	near, far := length(y)-distance, length(z)+distance
	g.route = g.route[:0]
	for a := y; near < 0; {
		if c.leavesLeaf(a.reverse()) {
			return false
		}
		a, _ = c.shuffledOthers(a.reverse())
		g.route = append(g.route, a)
		if far = length(a) + near; far > 0 {
			near = -near
		} else {
			near = far
		}
	}
	if !(near > 0 && far > 0) {
		return false
	}
	for k, t := range [...]float64{pendant, near, far} {
		g.edges[k].setLength(t, c.model, c.rates)
	}
	if len(g.route) > 0 {
		g.healed.setLength(length(y)+length(z), c.model, c.rates)
	}
	return true
}
