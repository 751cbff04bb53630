package align

import (
	"cmp"
	"slices"
)

// Transpose swaps the two proteins of some matches, and keeps them in order of I and J.
func Transpose(matches []Match) {
	for k, m := range matches {
		matches[k].Pair = Pair{I: m.J, J: m.I}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(a.I-b.I, a.J-b.J) })
}
