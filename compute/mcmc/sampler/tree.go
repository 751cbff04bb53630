package sampler

// arc is an edge with a direction. Edge e has the arcs 2e and 2e+1.
type arc int

func (a arc) edge() int    { return int(a >> 1) }
func (a arc) reverse() arc { return a ^ 1 }

// tree is an unrooted binary tree. The leaves are the first nodes.
type tree struct {
	leaves int
	from   []int    // the node that each arc leaves
	out    [][3]arc // the arcs that leave each node; a leaf has only the first
}

func newTree(leaves int) tree {
	return tree{leaves: leaves, from: make([]int, 4*leaves-6), out: make([][3]arc, 2*leaves-2)}
}

func (t *tree) to(a arc) int { return t.from[a.reverse()] }

func (t *tree) leavesLeaf(a arc) bool { return t.from[a] < t.leaves }

// link fills out from from. The order of a node's arcs follows their numbers.
func (t *tree) link() {
	degree := make([]int, len(t.out))
	for a, node := range t.from {
		t.out[node][degree[node]] = arc(a)
		degree[node]++
	}
}

// others returns the two other arcs that leave the inner node that a leaves.
func (t *tree) others(a arc) (arc, arc) {
	switch out := &t.out[t.from[a]]; a {
	case out[0]:
		return out[1], out[2]
	case out[1]:
		return out[0], out[2]
	default:
		return out[0], out[1]
	}
}

// descend visits a and then every arc that points away from it, parents first.
func (t *tree) descend(a arc, visit func(arc)) {
	visit(a)
	if back := a.reverse(); !t.leavesLeaf(back) {
		y, z := t.others(back)
		t.descend(y, visit)
		t.descend(z, visit)
	}
}

// tour visits every arc that leaves an inner node, or the only edge of a tree
// without one. Consecutive arcs are neighbours, so few messages go stale between
// them. first is true on the first visit to an edge.
func (c *Chain) tour(visit func(a arc, first bool)) {
	start := c.out[c.rng.IntN(c.leaves)][0]
	if c.leaves == 2 {
		visit(start, true)
		return
	}
	c.descend(start, func(a arc) {
		if a != start {
			visit(a, true)
		}
		if back := a.reverse(); !c.leavesLeaf(back) {
			visit(back, a == start)
		}
	})
}

// shuffledOthers is [tree.others] in a random order.
func (c *Chain) shuffledOthers(a arc) (y, z arc) {
	if y, z = c.others(a); c.rng.Uint64()&1 == 0 {
		return z, y
	}
	return y, z
}

// randomInnerArc draws uniformly from the arcs between two inner nodes.
func (c *Chain) randomInnerArc() arc {
	for {
		if a := arc(c.rng.IntN(len(c.from))); !c.leavesLeaf(a) && !c.leavesLeaf(a.reverse()) {
			return a
		}
	}
}
