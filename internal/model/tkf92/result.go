package tkf92

import (
	"fmt"

	"credence/internal/align"
	"credence/internal/protein"
)

// Result is the alignment of a pair under one set of parameters.
type Result struct {
	LogLikelihood float64       // of both sequences jointly, summed over all alignments
	Viterbi       []align.Match // the matches of the most likely path, in order

	n, m      int
	posterior []float64 // rows and columns count from 1
	owner     *Aligner
	pair      int
}

// row returns the posteriors of residue i of the first sequence, padded to whole
// blocks, with residue j of the second at index j+1.
func (r *Result) row(i int) []float64 {
	if r.pair != r.owner.pairs {
		panic("tkf92: Result used after its Aligner took up another pair")
	}
	width := paddedWidth(r.m)
	return r.posterior[(i+1)*width:][:width]
}

// At returns the posterior probability that residue i of the first sequence
// matches residue j of the second, to within 1e-12 or so.
func (r *Result) At(i, j int) float64 { return min(r.row(i)[1 : r.m+1][j], 1) }

// Matches returns every match whose posterior is at least threshold, by I and then J.
func (r *Result) Matches(threshold float64) []align.Match {
	matches := make([]align.Match, 0, 6*min(r.n, r.m))
	for i := range r.n {
		row, s := r.row(i), span{1, r.m + 1}
		if entered := r.owner.expect.entered[i+1]; threshold > 2*bandThreshold {
			s = span{max(s.from, entered.from), min(s.to, entered.to)}
		}
		for k, p := range row[s.from:s.to] {
			if p >= threshold {
				matches = append(matches, align.Match{Pair: align.Pair{I: i, J: s.from + k - 1}, Posterior: min(p, 1)})
			}
		}
	}
	return matches
}

// ClassProbabilities holds the probability of helix, strand and 3-10 helix,
// indexed by [protein.Class].
type ClassProbabilities = [protein.Predicted]float64

// Classes predicts each sequence's secondary structure from the other's, summed
// over all alignments (Miklós et al. 2008, Eq. 1). It takes the class of every
// residue of a and of b; forA comes from b's classes and forB from a's.
func (r *Result) Classes(a, b []protein.Class) (forA, forB []ClassProbabilities) {
	if len(a) != r.n || len(b) != r.m {
		panic(fmt.Sprintf("tkf92: %d and %d classes for %d and %d residues", len(a), len(b), r.n, r.m))
	}
	// The last row of each table takes the classes that are not predicted.
	width := paddedWidth(r.m)
	var indicator, columns [protein.Predicted + 1][]float64
	memory := make([]float64, 2*len(columns)*width)
	for c := range columns {
		indicator[c], columns[c] = memory[2*c*width:][:width], memory[(2*c+1)*width:][:width]
	}
	for j, class := range b {
		indicator[min(class, protein.NoClass)][j+1] = 1
	}
	forA, forB = make([]ClassProbabilities, r.n), make([]ClassProbabilities, r.m)
	for i, class := range a {
		h, e, g := r.owner.lattice.kernels.classes(r.row(i), columns[min(class, protein.NoClass)],
			indicator[protein.Helix], indicator[protein.Strand], indicator[protein.Helix310])
		forA[i] = ClassProbabilities{protein.Helix: min(h, 1), protein.Strand: min(e, 1), protein.Helix310: min(g, 1)}
	}
	for j := range forB {
		for c := range forB[j] {
			forB[j][c] = min(columns[c][j+1], 1)
		}
	}
	return forA, forB
}
