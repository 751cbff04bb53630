package grade

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/align"
	"credence/internal/protein"
	"credence/internal/structure/geometry"
)

// Partners is the reference alignment of two proteins: for each residue of the
// first, its partner in the second or -1. It is nil if they have no reference.
type Partners []int

// PartnersOf returns an alignment whose first protein has that length as a reference.
func PartnersOf(pairs []align.Pair, length int) Partners {
	p := slices.Repeat(Partners{-1}, length)
	for _, pair := range pairs {
		p[pair.I] = pair.J
	}
	return p
}

// Has reports whether the reference matches two residues.
func (p Partners) Has(pair align.Pair) bool { return p != nil && p[pair.I] == pair.J }

// Summary counts the matches of two proteins.
type Summary struct {
	Matches, Identical int64
	Graded             bool // the proteins have a reference; the rest is 0 without one
	Correct, Wanted    int64
}

// Summarise counts the matches of two sequences against their reference, which may be nil.
func Summarise(a, b string, matches []align.Match, reference Partners) Summary {
	s := Summary{Matches: int64(len(matches)), Graded: reference != nil}
	for _, m := range matches {
		s.Identical += bit(a[m.I] == b[m.J])
		s.Correct += bit(reference.Has(m.Pair))
	}
	for _, j := range reference {
		s.Wanted += bit(j >= 0)
	}
	return s
}

// Majority returns the pairs with a posterior above 1/2. They never conflict, so they form an alignment.
func Majority(posteriors []align.Match) []align.Match {
	majority := make([]align.Match, 0, len(posteriors)/4)
	for _, m := range posteriors {
		if PPM(m.Posterior) > Million/2 {
			majority = append(majority, m)
		}
	}
	return majority
}

// AddSummary adds a pair of proteins to the totals.
func (t *Tally) AddSummary(s Summary) {
	t.Pairs++
	if s.Graded {
		t.GradedPairs++
		t.Matches += s.Matches
		t.Correct += s.Correct
		t.Wanted += s.Wanted
	}
}

// AddMatches counts residue pairs by their confidence, against a reference that may be nil.
func (t *Tally) AddMatches(matches []align.Match, reference Partners) {
	for _, m := range matches {
		if ppm := PPM(m.Posterior); reference == nil {
			t.Ungraded[slot(ppm)]++
		} else {
			t.Graded[slot(ppm)].predict(ppm, 1, bit(reference.Has(m.Pair)))
		}
	}
}

// Superposition returns the motion of b onto a that gives their matches the best
// TM-score, or nil if too few of them have coordinates.
func Superposition(a, b []r3.Vec, matches []align.Match) *geometry.Motion {
	if a == nil || b == nil {
		return nil
	}
	quality := geometry.Compare(a, b, align.PairsOf(matches))
	if quality.Pairs < geometry.MinPairs {
		return nil
	}
	return &quality.Motion
}

// AddDistances counts the distance of each match between two Cα traces in one
// frame. It returns them in thousandths of an Å, with [Unknown] for a missing atom.
func (t *Tally) AddDistances(a, b []r3.Vec, matches []align.Match) []int64 {
	distances := slices.Repeat([]int64{Unknown}, len(matches))
	for k, m := range matches {
		if d := math.Sqrt(r3.Norm2(r3.Sub(a[m.I], b[m.J]))); !math.IsNaN(d) {
			distances[k] = int64(math.Round(d * 1000))
			t.addDistance(PPM(m.Posterior), distances[k])
		}
	}
	return distances
}

// AddPartnerClasses counts the classes that the partners of a target's residues
// lend them. states are those of the two proteins, and the target is 0 or 1.
func (t *Tally) AddPartnerClasses(states [2]string, target int, matches []align.Match) {
	t.addTarget(states[target], 1)
	for _, m := range matches {
		classes := [2]protein.Class{protein.ClassOf(states[0][m.I]), protein.ClassOf(states[1][m.J])}
		t.addPartners(PPM(m.Posterior), classes[1-target], classes[target], 1)
	}
}

// AddClassProbabilities counts a probability for every class of each residue of a target.
func (t *Tally) AddClassProbabilities(states string, probabilities [][protein.Predicted]float64) {
	t.addTarget(states, 1)
	for i, p := range probabilities {
		truth := protein.ClassOf(states[i])
		if truth == protein.UnknownClass {
			continue
		}
		ppms := [protein.Predicted]int64{PPM(p[0]), PPM(p[1]), PPM(p[2])}
		call, best := protein.NoClass, Million-ppms[0]-ppms[1]-ppms[2]
		for class, ppm := range ppms {
			t.Classes[class][slot(ppm)].predict(ppm, 1, bit(protein.Class(class) == truth))
			if ppm > best {
				call, best = protein.Class(class), ppm
			}
		}
		t.addCalls(best, call, truth, 1)
	}
}
