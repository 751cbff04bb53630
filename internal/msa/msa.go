// Package msa holds the multiple alignment that all layers share, the rule for a
// column's confidence, and the merging step of progressive alignment. Rows,
// columns and residues count from 0.
package msa

import (
	"fmt"
	"slices"
	"strings"

	"credence/internal/align"
)

// Alignment is a multiple alignment. It takes a byte for each cell, and five
// more for each residue if it has both residue confidence and a core marking.
type Alignment struct {
	// Rows are of one length, in upper-case letters and [align.Gap]. A column may
	// hold only gaps, so that positions stay those of the file that it came from.
	Rows []string

	// The rest is optional, and nil if absent. A confidence is NaN where it is unknown.
	ColumnConfidence  []float64   // by column
	ResidueConfidence [][]float32 // by row, then residue
	Core              [][]bool    // by row, then residue: those that a reference is sure of
}

// Width returns the number of columns.
func (a *Alignment) Width() int {
	if len(a.Rows) == 0 {
		return 0
	}
	return len(a.Rows[0])
}

// Check returns an error unless the rows are equally long, and each optional
// part has one value for each column or residue.
func (a *Alignment) Check() error {
	if a.ColumnConfidence != nil && len(a.ColumnConfidence) != a.Width() {
		return fmt.Errorf("%d columns have %d confidences", a.Width(), len(a.ColumnConfidence))
	}
	for r, row := range a.Rows {
		if len(row) != a.Width() {
			return fmt.Errorf("row %d has %d columns, but the first has %d", r+1, len(row), a.Width())
		}
	}
	if err := checkResidues(a.Rows, a.ResidueConfidence, "confidence"); err != nil {
		return err
	}
	return checkResidues(a.Rows, a.Core, "core marking")
}

func checkResidues[T bool | float32](rows []string, values [][]T, what string) error {
	if values != nil && len(values) != len(rows) {
		return fmt.Errorf("the %s covers %d rows of %d", what, len(values), len(rows))
	}
	for r, row := range values {
		if n := len(rows[r]) - strings.Count(rows[r], string(align.Gap)); len(row) != n {
			return fmt.Errorf("the %s of row %d covers %d residues of %d", what, r+1, len(row), n)
		}
	}
	return nil
}

// Select returns the given rows, in that order, with all columns. It shares
// their memory, and confidences stay those of the whole alignment.
func (a *Alignment) Select(rows []int) Alignment {
	return Alignment{pick(a.Rows, rows), a.ColumnConfidence, pick(a.ResidueConfidence, rows), pick(a.Core, rows)}
}

// pick returns the elements at some indexes, or nil if all is nil.
func pick[T any](all []T, indexes []int) []T {
	if all == nil {
		return nil
	}
	picked := make([]T, len(indexes))
	for k, at := range indexes {
		picked[k] = all[at]
	}
	return picked
}

// Occupancy returns the number of residues in each column.
func (a *Alignment) Occupancy() []int {
	counts := make([]int, a.Width())
	for _, row := range a.Rows {
		for c := range counts {
			if row[c] != align.Gap {
				counts[c]++
			}
		}
	}
	return counts
}

// WithoutEmptyColumns returns the alignment less the columns that hold only gaps.
func (a *Alignment) WithoutEmptyColumns() Alignment {
	var filled []int
	for c, count := range a.Occupancy() {
		if count > 0 {
			filled = append(filled, c)
		}
	}
	kept := *a
	if len(filled) < a.Width() {
		kept.Rows, kept.ColumnConfidence = make([]string, len(a.Rows)), pick(a.ColumnConfidence, filled)
		for r, row := range a.Rows {
			kept.Rows[r] = string(pick([]byte(row), filled))
		}
	}
	return kept
}

// Sequence returns a row without its gaps. A large family's rows are nearly all gaps, on which strings.ReplaceAll is slow.
func Sequence(row string) string {
	residues := make([]byte, 0, len(row)-strings.Count(row, string(align.Gap)))
	for c := range len(row) {
		if row[c] != align.Gap {
			residues = append(residues, row[c])
		}
	}
	return string(residues)
}

// Residues returns the index of a row's residue in each column, or -1 for a gap.
func Residues(row string) []int {
	residues := slices.Repeat([]int{-1}, len(row))
	for i, c := range Columns(row) {
		residues[c] = i
	}
	return residues
}

// Columns returns the column of each residue of a row.
func Columns(row string) []int {
	columns := make([]int, 0, len(row)-strings.Count(row, string(align.Gap)))
	for c := range len(row) {
		if row[c] != align.Gap {
			columns = append(columns, c)
		}
	}
	return columns
}

// Row undoes [Sequence] and [Columns]: it puts each residue in its column, and gaps in the others.
func Row(sequence string, columns []int, width int) string {
	row := slices.Repeat([]byte{align.Gap}, width)
	for i, c := range columns {
		row[c] = sequence[i]
	}
	return string(row)
}

// FromPairs returns the two rows of a pairwise alignment, and so undoes [align.Pairs].
func FromPairs(a, b string, pairs []align.Pair) Alignment {
	inA, inB, width := Interleave(len(a), len(b), pairs)
	return Alignment{Rows: []string{Row(a, inA, width), Row(b, inB, width)}}
}
