package sampler

import (
	"math"
	"math/bits"

	"credence/compute/mcmc/partial"
)

// The nodes of an interchange: four outer nodes in the low bits, and the two
// inner nodes between them. A pairing is the set of outer nodes next to hubU.
const (
	outerNodes column = 15
	hubU       column = 16
	hubV       column = 32
)

// screenMargin is how far the log odds of the substitutions may fall before an
// interchange is likely to be rejected without a look at its indels.
const screenMargin = 8

// interchange proposes a nearest-neighbour interchange across an inner edge. The
// alignment of the four outer nodes stays. The characters of the two inner nodes
// are summed out, and then drawn anew (Redelings and Suchard 2005).
func (c *Chain) interchange(centre arc) {
	q := &c.quartet
	var spokes [4]arc // from a hub to each outer node
	spokes[0], spokes[1] = c.others(centre)
	spokes[2], spokes[3] = c.others(centre.reverse())
	c.rng.Shuffle(4, func(i, j int) { spokes[i], spokes[j] = spokes[j], spokes[i] })
	var sides [2][]int
	var messages [4][]partial.Vector
	for k, a := range spokes {
		messages[k], q.spokes[k] = c.message(a.reverse()).vectors, c.steps(a)
		if c.from[a] == c.from[centre] {
			sides[0] = append(sides[0], k)
		} else {
			sides[1] = append(sides[1], k)
		}
	}
	current := column(1<<sides[0][0] | 1<<sides[0][1])
	proposed := current ^ column(1<<sides[0][c.rng.IntN(2)]|1<<sides[1][c.rng.IntN(2)])
	old := c.mergeQuartetPaths(centre, spokes, current)

	// Delayed acceptance (Christen and Fox 2005). The screen is odd in the log odds.
	odds := &c.edges[centre.edge()].odds
	logOdds := c.logQuartet(old, &messages, proposed, odds) - c.logQuartet(old, &messages, current, odds)
	screen := math.Copysign(max(math.Abs(logOdds)-c.margin, 0), logOdds)
	if !c.accept(screen) {
		c.count(Interchange, false)
		return
	}
	q.centre, q.character = c.steps(centre), c.rates.innerCharacter()
	logRatio := logOdds - screen + q.fill(&q.trellises[1], old, proposed) - q.fill(&q.trellises[0], old, current)
	pairing, trellis := current, &q.trellises[0]
	if c.accept(logRatio) {
		pairing, trellis = proposed, &q.trellises[1]
	}
	c.columns[1] = trellis.draw(c.columns[1], old, c.rng)
	drawn := c.columns[1]
	accepted := c.accept(c.logEmptyHubs(drawn) - c.logEmptyHubs(old))
	c.count(Interchange, accepted && pairing != current)
	if accepted {
		c.setQuartet(centre, spokes, pairing, drawn)
	}
}

func (c *Chain) logEmptyHubs(columns []column) float64 {
	return c.logEmpty(columns, hubU) + c.logEmpty(columns, hubV)
}

// hub returns the inner node next to outer node k.
func hub(pairing column, k int) column {
	if pairing>>k&1 == 1 {
		return hubU
	}
	return hubV
}

// mergeQuartetPaths merges the five paths into columns. An insertion in an outer node
// comes as early as it can, and lower nodes go first.
func (c *Chain) mergeQuartetPaths(centre arc, spokes [4]arc, pairing column) []column {
	var paths [4][]step
	for k, a := range spokes {
		paths[k] = c.paths[a]
	}
	columns := c.columns[0][:0]
	for middle := c.paths[centre]; ; middle = middle[1:] {
		for k := range paths {
			for ; len(paths[k]) > 0 && paths[k][0] == farOnly; paths[k] = paths[k][1:] {
				columns = append(columns, 1<<k)
			}
		}
		if len(middle) == 0 {
			c.columns[0] = columns
			return columns
		}
		col := [3]column{hubU | hubV, hubU, hubV}[middle[0]]
		for k := range paths {
			if col&hub(pairing, k) != 0 {
				if paths[k][0] == both {
					col |= 1 << k
				}
				paths[k] = paths[k][1:]
			}
		}
		columns = append(columns, col)
	}
}

// logQuartet returns the log odds of joining the four outer nodes' columns under a
// pairing. Which inner nodes hold a character makes no difference to it.
func (c *Chain) logQuartet(columns []column, messages *[4][]partial.Vector, pairing column, odds *partial.Matrix) float64 {
	var sum float64
	for side, pair := range [2]column{pairing, outerNodes &^ pairing} {
		a, b := bits.TrailingZeros8(uint8(pair)), bits.Len8(uint8(pair))-1
		c.links = linksOf(c.links, columns, 1<<a, 1<<b)
		var logOdds float64
		c.profiles[side], logOdds = c.join(c.profiles[side], messages[a], messages[b], c.links, &c.pi)
		sum += logOdds
	}
	c.vectors[1] = innerMessages(c.vectors[1], c.profiles[1], odds)
	for i := range c.links {
		c.links[i] = partial.Link{A: int32(i), B: int32(i + 1)}
	}
	var logOdds float64
	c.vectors[0], logOdds = c.join(c.vectors[0], c.profiles[0], c.vectors[1], c.links, &partial.Ones)
	return sum + logOdds
}

// setQuartet gives the five edges a pairing and paths.
func (c *Chain) setQuartet(centre arc, spokes [4]arc, pairing column, columns []column) {
	c.invalidate(centre)
	c.invalidate(centre.reverse())
	for _, a := range spokes {
		c.invalidate(a)
		c.invalidateAhead(a)
	}
	c.setPath(centre, columns, hubU, hubV)
	for k, a := range spokes {
		c.setPath(a, columns, hub(pairing, k), 1<<k)
		if c.from[a] = c.to(centre); hub(pairing, k) == hubU {
			c.from[a] = c.from[centre]
		}
	}
	c.link()
}
