package align

import "math"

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
