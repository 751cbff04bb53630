package pairtraining

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/compute/train/training"
	"credence/internal/align"
	"credence/internal/model/seqpair"
	"credence/internal/msa"
	"credence/internal/structure/geometry"
)

// Sites are spaced out, so that a residue that is aligned to nothing can have one
// between those of its neighbours: siteStep×k + 1 on the first side, and + 2 on the second.
const siteStep = 4

// pairSites labels both sides of a structure alignment. Its inner gaps, its short runs
// of matches and those that lie far apart say little about homology, so they stay unlabelled.
func pairSites(a, b *training.Protein, pairs []align.Pair) (sites [2][]int) {
	const shortestRun, farthest = 3, 4.0 // residues; Å
	first, last, target, template := pairs[0], pairs[len(pairs)-1], a.Structure.Trace, b.Structure.Trace
	for k, ends := range [2][3]int{{first.I, last.I, len(target)}, {first.J, last.J, len(template)}} {
		sites[k] = slices.Concat(slices.Repeat([]int{1 + k}, ends[0]), slices.Repeat([]int{seqpair.Unlabelled}, ends[1]+1-ends[0]),
			slices.Repeat([]int{siteStep*len(pairs) + 1 + k}, ends[2]-1-ends[1]))
	}
	var superimposer geometry.Superimposer
	superimposer.Load(target, template, pairs)
	motion := superimposer.RefineLeastSquares(farthest, 5).Motion
	for from, to := 0, 1; from < len(pairs); from, to = to, to+1 {
		for to < len(pairs) && pairs[to] == (align.Pair{I: pairs[to-1].I + 1, J: pairs[to-1].J + 1}) {
			to++
		}
		for k := from; k < to && to-from >= shortestRun; k++ {
			if p := pairs[k]; r3.Norm(r3.Sub(target[p.I], motion.Apply(template[p.J]))) <= farthest {
				sites[0][p.I], sites[1][p.J] = siteStep*(k+1), siteStep*(k+1)
			}
		}
	}
	return sites
}

// familySide returns the profile of some rows, labelled by the core of one member.
func familySide(f *msa.Alignment, member int, rows []string) seqpair.Side {
	profile, columns := seqpair.ProfileOf(rows)
	residues := msa.Residues(f.Rows[member])
	for k, c := range columns {
		if columns[k] = siteStep * (c + 1); f.Core != nil && (residues[c] < 0 || !f.Core[member][residues[c]]) {
			columns[k] = seqpair.Unlabelled
		}
	}
	return seqpair.Side{Profile: profile, Sites: columns}
}

// identity returns the share of two rows' aligned residues that are the same.
func identity(a, b string) float64 {
	same, aligned := 0, 1
	for c := range len(a) {
		if a[c] != align.Gap && b[c] != align.Gap {
			if aligned++; a[c] == b[c] {
				same++
			}
		}
	}
	return float64(same) / float64(aligned)
}
