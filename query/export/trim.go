package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"credence/internal/align"
	"credence/internal/format/seqfile"
	"credence/schema"
)

// Masking says what becomes of a residue whose confidence is too low.
type Masking string

// The ways to mask.
const (
	AsX         Masking = "x"         // it becomes X, and columns and numbering stay
	AsGap       Masking = "gap"       // it is left out, with any column that this empties
	AsUnaligned Masking = "unaligned" // it is kept, in a column of its own
)

// Maskings lists the ways to mask, the default first.
var Maskings = []Masking{AsX, AsGap, AsUnaligned}

// Trimming holds the confidences below which parts of an alignment go, in the order of the fields. Nil keeps all.
type Trimming struct {
	Members  *float64
	Ends     *float64 // only the columns before the first and after the last that reach it
	Columns  *float64
	Residues *float64
	MaskAs   Masking // what becomes of the residues
}

// Trimmed says what [Alignment.Trim] took away.
type Trimmed struct {
	Members []string // for their low confidence
	Emptied []string // for having no residue left
	Columns int      // not counting those that masking emptied
	Masked  int      // residues
}

// maxUnalignedCells limits an alignment that has a column for each masked residue, and so grows with the square of its rows.
const maxUnalignedCells = 1 << 29

// Trim trims and masks the alignment. After members have gone, the confidence of
// residues and columns is that among the rest. It can be called once.
func (al *Alignment) Trim(ctx context.Context, q schema.Querier, t Trimming) (gone Trimmed, err error) {
	if cmp.Or(t.Members, t.Ends, t.Columns, t.Residues) == nil {
		return gone, nil
	}
	if !al.HasPosteriors() {
		return gone, fmt.Errorf("%[1]s has no confidence to mask or trim by; `credence compute confidence --method %[1]s` stores some as %[1]s:learned", al.Method)
	}
	if t.Members != nil {
		if gone.Members, err = al.trimMembers(ctx, q, *t.Members); err != nil {
			return gone, err
		}
	}
	if gone.Columns = al.trimColumns(t); len(al.Columns) == 0 {
		return gone, errors.New("no column has enough confidence to be kept")
	}
	if t.Residues != nil {
		if gone.Masked, err = al.mask(*t.Residues, t.MaskAs); err != nil {
			return gone, err
		}
	}
	gone.Emptied = al.dropRows(func(r int) bool { return strings.Trim(al.Rows[r].Text, "X-") == "" })
	if len(al.Rows) == 0 {
		return gone, errors.New("no residue has enough confidence to be kept")
	}
	return gone, nil
}

func (al *Alignment) trimMembers(ctx context.Context, q schema.Querier, threshold float64) ([]string, error) {
	gone := al.dropRows(func(r int) bool { return threshold > 0 && !(al.MemberConfidence[r] >= threshold) })
	switch {
	case gone == nil:
		return nil, nil
	case len(al.Rows) < 2:
		return nil, fmt.Errorf("fewer than two members have a confidence of %g or more", threshold)
	}
	members := al.MemberConfidence
	err := al.averagePairs(ctx, q)
	al.MemberConfidence = members
	occupancy := al.texts().Occupancy()
	al.keepColumns(func(c int) bool { return occupancy[c] > 0 })
	return gone, err
}

// trimColumns returns how many columns have gone so far. One with fewer than two
// residues aligns nothing, and so reaches no threshold.
func (al *Alignment) trimColumns(t Trimming) int {
	if t.Ends == nil && t.Columns == nil {
		return len(al.dropped)
	}
	occupancy := al.texts().Occupancy()
	reaches := func(c int, threshold *float64) bool {
		return threshold == nil || occupancy[c] > 1 && al.Columns[c].Confidence >= *threshold
	}
	first, last := 0, len(al.Columns)-1
	for first <= last && !reaches(first, t.Ends) {
		first++
	}
	for last >= first && !reaches(last, t.Ends) {
		last--
	}
	al.keepColumns(func(c int) bool { return first <= c && c <= last && reaches(c, t.Columns) })
	return len(al.dropped)
}

// mask returns the number of residues below the threshold. One with no confidence is left alone.
func (al *Alignment) mask(threshold float64, as Masking) (masked int, err error) {
	low := func(r, i int) bool { return al.Rows[r].Posterior[i] < threshold }
	firm := make([]int, len(al.Columns)) // residues that are not low
	for r := range al.Rows {
		text := []byte(al.Rows[r].Text)
		for i, c := range al.Residues(r) {
			if low(r, i) {
				text[c] = 'X'
				masked++
			} else {
				firm[c]++
			}
		}
		if as == AsX {
			al.Rows[r].Text = string(text)
		}
	}
	switch as {
	case AsGap:
		al.rearrange(al.Columns, func(r, i, c int) int {
			if low(r, i) {
				return -1
			}
			return c
		})
		al.keepColumns(func(c int) bool { return firm[c] > 0 })
	case AsUnaligned:
		err = al.unalign(low, firm)
	}
	return masked, err
}

// unalign keeps the columns that have two residues or more that are not low.
// Every other residue gets a column of its own between them, row by row.
func (al *Alignment) unalign(low func(r, i int) bool, firm []int) error {
	// A stretch is the columns up to and including one that is kept.
	stretch, stretches := make([]int, len(firm)), 1
	for c, n := range firm {
		if stretch[c] = stretches - 1; n > 1 {
			stretches++
		}
	}
	isLoose := func(r, i, c int) bool { return firm[c] < 2 || low(r, i) }
	start := make([]int, stretches+1) // of each stretch, in the new columns
	for r := range al.Rows {
		for i, c := range al.Residues(r) {
			if isLoose(r, i, c) {
				start[stretch[c]+1]++
			}
		}
	}
	for s := range stretches {
		start[s+1] += start[s] + 1
	}
	width := start[stretches] - 1 // the last stretch ends in no column
	if width*len(al.Rows) > maxUnalignedCells {
		return fmt.Errorf("a column for each masked residue makes %d rows of %d columns, more than the limit of %d cells; mask as x or gap",
			len(al.Rows), width, maxUnalignedCells)
	}
	old, columns, next := al.Columns, make([]Column, width), slices.Clone(start)
	al.rearrange(columns, func(r, i, c int) int {
		s := stretch[c]
		if !isLoose(r, i, c) {
			columns[start[s+1]-1] = old[c]
			return start[s+1] - 1
		}
		columns[next[s]] = Column{Original: old[c].Original, Confidence: math.NaN()}
		next[s]++
		return next[s] - 1
	})
	return nil
}

func (al *Alignment) keepColumns(keep func(c int) bool) {
	var columns []Column
	place := make([]int, len(al.Columns))
	for c, column := range al.Columns {
		if keep(c) {
			place[c], columns = len(columns), append(columns, column)
		} else {
			place[c], al.dropped = -1, append(al.dropped, column)
		}
	}
	al.rearrange(columns, func(_, _, c int) int { return place[c] })
}

// rearrange moves each residue, row by row, to the new column that place gives, or drops it for -1.
func (al *Alignment) rearrange(columns []Column, place func(row, i, column int) int) {
	kept := make([][]int32, len(al.Rows))
	for r, row := range al.Rows {
		text := bytes.Repeat([]byte{align.Gap}, len(columns))
		posterior := row.Posterior[:0] // it overwrites only what has been read
		kept[r] = make([]int32, 0, len(row.Posterior))
		for i, c := range al.Residues(r) {
			if to := place(r, i, c); to >= 0 {
				text[to], posterior = row.Text[c], append(posterior, row.Posterior[i])
				kept[r] = append(kept[r], int32(al.ResidueIndex(r, i)))
			}
		}
		al.Rows[r].Text, al.Rows[r].Posterior = string(text), posterior
	}
	al.Columns, al.kept = columns, kept
}

// dropRows removes the rows that drop picks, and returns their names.
func (al *Alignment) dropRows(drop func(r int) bool) (names []string) {
	var rest []int
	for r, row := range al.Rows {
		if drop(r) {
			names = append(names, row.Name)
		} else {
			rest = append(rest, r)
		}
	}
	al.selectRows(rest)
	return names
}

// Follow gives the rows the order and descriptions of a file's rows, which include them all. It comes after [Alignment.Trim].
func (al *Alignment) Follow(file []seqfile.Row) {
	rowOf := make(map[string]int, len(al.Rows))
	for r, row := range al.Rows {
		rowOf[row.Name] = r
	}
	var order []int
	for _, row := range file {
		if r, left := rowOf[row.Name]; left {
			al.Rows[r].Description, order = row.Description, append(order, r)
		}
	}
	al.selectRows(order)
}

func (al *Alignment) selectRows(rows []int) {
	al.Rows, al.Members, al.MemberConfidence = pick(al.Rows, rows), pick(al.Members, rows), pick(al.MemberConfidence, rows)
	if al.kept != nil {
		al.kept = pick(al.kept, rows)
	}
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for k, at := range indices {
		picked[k] = all[at]
	}
	return picked
}
