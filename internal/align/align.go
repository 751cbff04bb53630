// Package align holds the pairwise alignment that all layers share, and its
// maximum-expected-accuracy decoder. Multiple alignments are in package msa.
// Residues count from 0 here and from 1 in the database.
package align

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Gap is the gap character in an aligned row.
const Gap = '-'

// Pair matches residue I of the first protein with residue J of the second. An
// alignment is a slice of pairs in which both I and J increase.
type Pair struct{ I, J int }

// Match is a pair with the probability that its residues are aligned, or NaN
// if the aligner gives none.
type Match struct {
	Pair
	Posterior float64
}

// Pairs returns the alignment that two gapped rows of equal length imply.
func Pairs(a, b string) []Pair {
	var pairs []Pair
	var next Pair
	for c := range len(a) {
		inA, inB := a[c] != Gap, b[c] != Gap
		if inA && inB {
			if pairs == nil {
				pairs = make([]Pair, 0, len(a)-c-strings.Count(a[c:], string(Gap)))
			}
			pairs = append(pairs, next)
		}
		if inA {
			next.I++
		}
		if inB {
			next.J++
		}
	}
	return pairs
}

// PairsOf returns the matches without their posteriors.
func PairsOf(matches []Match) []Pair {
	pairs := make([]Pair, len(matches))
	for k, m := range matches {
		pairs[k] = m.Pair
	}
	return pairs
}

// Unscored returns the pairs as matches that have no posterior.
func Unscored(pairs []Pair) []Match {
	matches := make([]Match, len(pairs))
	for k, p := range pairs {
		matches[k] = Match{Pair: p, Posterior: math.NaN()}
	}
	return matches
}

// Transpose swaps the two proteins of some matches, and keeps them in order of I and J.
func Transpose(matches []Match) {
	for k, m := range matches {
		matches[k].Pair = Pair{I: m.J, J: m.I}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(a.I-b.I, a.J-b.J) })
}
