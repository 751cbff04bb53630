package sampler

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

// zincFingers has gaps of several lengths, overhangs and an unknown residue.
var zincFingers = encode(
	"YKCGLCERSFVEKSALSRHQRVHKN", "MKPYVCDECGKAFSQSSHLIRHQRIHTGEK", "YKCPECGKSFSRSDELTRHXRTH",
	"FQCRICMRNFSRSDHLTTHIRTHTG", "RPYACPVESCDRRFSRSDELTRHIRIHT", "KTYQCQYCEYRSADSSNLKTHIKTKHSKEK", "CDICGRKFARSDERKRH",
)

// freshLogLikelihood follows the model's definition on the tree rooted at leaf 0, in float64 and without caches.
func (c *Chain) freshLogLikelihood() float64 {
	sum := c.rates.params(1).LogLength(len(c.sequences[0]))
	var branches []branch
	c.descend(c.out[0][0], func(a arc) {
		params := c.rates.params(c.edges[a.edge()].length)
		branches = append(branches, branch{c.from[a], c.to(a), params.T})
		path := append(slices.Clone(c.paths[a]), both)
		if a&1 == 1 { // read against the edge's own direction, each block of gaps is reversed
			for rest := path; len(rest) > 0; {
				end := slices.Index(rest, both)
				slices.Reverse(rest[:end])
				rest = rest[end+1:]
			}
		}
		path[len(path)-1] = terminus
		steps, last := params.Transitions(), terminus
		for _, s := range path {
			sum, last = sum+math.Log(steps[last][s]), s
		}
		sum -= params.LogLength(c.size(a))
	})
	labels, _ := c.label()
	return sum + logResidues(c.model, branches, c.sequences, labels)
}

func TestRunningLikelihoodEqualsFresh(t *testing.T) {
	c := New(zincFingers, dayhoff(t), [2]uint64{3, 4})
	innerArc := func() arc { return c.out[c.leaves+c.rng.IntN(c.leaves-2)][c.rng.IntN(3)] }
	moves := []func(){
		func() { c.realignEdge(arc(c.rng.IntN(len(c.from)))) },
		func() { c.realignNode(innerArc()) },
		func() { c.changeLength(arc(c.rng.IntN(len(c.from)))) },
		func() { c.interchange(c.randomInnerArc()) },
		c.changeRates,
		c.scaleTree,
		func() { c.maybeRegraft(innerArc(), 2) },
	}
	// float32 rounds each of some 300 factors by 1e-7 or so.
	const tolerance = 1e-3
	for i := range 2100 {
		moves[i%len(moves)]()
		want := c.freshLogLikelihood()
		if got := c.LogLikelihood(); !(math.Abs(got-want) < tolerance) {
			t.Fatalf("after move %d the running log-likelihood is %.5f, and a fresh one %.5f", i, got, want)
		}
		// This reads every cached message, and leaves them all for the next move to spoil.
		for a := range arc(len(c.from)) {
			if got, want := c.logSubstitutions(a), c.logSubstitutions(0); !(math.Abs(got-want) < tolerance) {
				t.Fatalf("after move %d the substitutions have %.5f at arc %d and %.5f at arc 0", i, got, a, want)
			}
		}
	}
	for move, n := range c.Tally() {
		if n.Accepted == 0 {
			t.Errorf("no %v move was accepted", Move(move))
		}
	}
}

func TestRestoredChainGoesOnTheSame(t *testing.T) {
	c := New(zincFingers, dayhoff(t), [2]uint64{5, 6})
	for range 5 {
		restored, err := Restore(zincFingers, c.model, c.State())
		if err != nil {
			t.Fatal(err)
		}
		for range 40 {
			c.Sweep()
			restored.Sweep()
		}
		if !reflect.DeepEqual(c.State(), restored.State()) || c.LogLikelihood() != restored.LogLikelihood() {
			t.Fatal("the restored chain went another way")
		}
	}
}
