// Package seqfile holds the rows that the sequence and alignment formats read and
// write, and the checks that those formats share.
package seqfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"credence/internal/align"
	"credence/internal/format/lines"
	"credence/internal/msa"
)

// Limits on one file, well above titin's 35,000 residues and the deepest
// alignments that jackhmmer writes.
const (
	MaxLength = 1_000_000 // characters in a row
	MaxRows   = 2_000_000
)

// Row is one sequence, alone or as part of an alignment.
type Row struct {
	Name        string
	Description string
	Line        int // where the row begins in its file

	// Text follows A3M. An upper-case letter or a gap fills a column. A
	// lower-case letter is an insertion: it takes no column and is aligned to nothing.
	Text string

	// Posterior is nil, or holds for each residue the probability that it is
	// aligned rightly, with NaN for unknown.
	Posterior []float64

	// Core is nil, or tells for each residue whether a reference alignment is sure of it.
	Core []bool

	// Repairs is what was done to make sense of the row.
	Repairs Repair

	// Fault, if not nil, is why the row could not be read. It then has no residues.
	Fault error
}

// Sequence returns the row's residues in upper case.
func (r Row) Sequence() string { return strings.ToUpper(msa.Sequence(r.Text)) }

// Width returns the number of columns that the row fills.
func (r Row) Width() int {
	width := 0
	for i := range len(r.Text) {
		if !Inserted(r.Text[i]) {
			width++
		}
	}
	return width
}

// Residues returns the index of the residue in each column, or -1 for a gap.
func (r Row) Residues() []int {
	residues := make([]int, 0, len(r.Text))
	next := 0
	for i := range len(r.Text) {
		switch c := r.Text[i]; {
		case c == align.Gap:
			residues = append(residues, -1)
			continue
		case !Inserted(c):
			residues = append(residues, next)
		}
		next++
	}
	return residues
}

// Inserted reports whether a character of [Row.Text] is an insertion.
func Inserted(c byte) bool { return c >= 'a' }

// CheckWidths returns an error unless all rows fill the same number of columns.
func CheckWidths(rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	want := rows[0].Width()
	for _, r := range rows[1:] {
		if got := r.Width(); got != want {
			return ragged(r, got, rows[0], want)
		}
	}
	return nil
}

func ragged(r Row, got int, first Row, want int) error {
	return lines.At(r.Line, fmt.Errorf("rows are not aligned: %q has %d columns, but %q (line %d) has %d",
		r.Name, got, first.Name, first.Line, want))
}

// CheckSequences returns an error unless every row is a protein sequence with a
// name of its own.
func CheckSequences(rows []Row) error {
	seen := make(map[string]int, len(rows))
	for _, r := range rows {
		if err := cmp.Or(checkNamed(r), lines.CheckDecoded(r.Name)); err != nil {
			return lines.At(r.Line, err)
		}
		if first, ok := seen[r.Name]; ok {
			return lines.At(r.Line, fmt.Errorf("the name %q is already used at line %d", r.Name, first))
		}
		seen[r.Name] = r.Line
		if err := CheckProtein(r); err != nil {
			return err
		}
	}
	return nil
}

func checkNamed(r Row) error {
	if r.Name == "" {
		return errors.New("the sequence has no name")
	}
	return nil
}

// CheckProtein returns an error if the row is faulty or empty, or is DNA or RNA.
func CheckProtein(r Row) error {
	switch sequence := r.Sequence(); {
	case r.Fault != nil:
		return r.Fault
	case sequence == "":
		return lines.At(r.Line, fmt.Errorf("%q has no residues", r.Name))
	case alphabetOf(sequence) == nucleic:
		return errNucleic(r)
	}
	return nil
}

func errNucleic(r Row) error {
	return lines.At(r.Line, fmt.Errorf("%q is DNA or RNA, not protein: translate it first", r.Name))
}

type alphabet int

const (
	aminoAcids alphabet = iota
	doubtful            // the letters of bases, but hardly any of one of them, as in silk
	nucleic
)

// alphabetOf tells DNA and RNA from protein. A, C, G, T and N are a quarter of
// protein, so ten in a row come by chance once in a million.
func alphabetOf(sequence string) alphabet {
	if len(sequence) < 10 || strings.ContainsAny(sequence, "EFIJLOPQZ") {
		return aminoAcids
	}
	count := func(letter string) int { return strings.Count(sequence, letter) }
	bases, kinds, rarest := 0, 0, len(sequence)
	for _, n := range []int{count("A"), count("C"), count("G"), count("T") + count("U")} {
		bases, kinds, rarest = bases+n, kinds+min(n, 1), min(rarest, n)
	}
	switch {
	case kinds < 3 || 10*(bases+count("N")) < 9*len(sequence):
		return aminoAcids
	case 14*rarest < bases:
		return doubtful
	}
	return nucleic
}
