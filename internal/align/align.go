// Package align holds the value types for alignments that all layers share.
// Residues count from 0 here and from 1 in the database.
package align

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
