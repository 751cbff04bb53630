// Package homstrad reads families in the layout of HOMSTRAD (Mizuguchi et al.
// 1998): NAME.ali holds the reference alignment, NAME.tem its annotation,
// NAME-sup.pdb the superposed members, and MEMBER.atm a member on its own.
package homstrad

import (
	"fmt"
	"strings"

	"credence/internal/align"
	"credence/internal/format/lines"
	"credence/internal/format/pir"
	"credence/internal/format/polymer"
	"credence/internal/format/seqfile"
	"credence/internal/protein"
	"credence/internal/source"
)

// MaxMembers is the most members of one family. The largest in HOMSTRAD has 41.
const MaxMembers = 5000

// Frame says where a family's coordinates came from.
type Frame uint8

// The frames.
const (
	NoCoordinates Frame = iota
	Superposed          // from -sup.pdb: every member, in one frame
	Separate            // from .atm files: some or all members, each in its own frame
)

// Family is a set of proteins with their reference alignment.
type Family struct {
	Name        string // that of the .ali file; case matters
	Path        string // of the .ali file
	Description string // may be empty, as may Class
	Class       string
	Members     []Member // in the order of the .ali file
	Frame       Frame
	Warnings    []string // oddities that did not stop it loading, each naming its file
}

// Member is one protein of a family. Its name is unique only within the family.
type Member struct {
	Name        string
	Description string
	// Chain has the sequence of the .ali file, with atoms where there are
	// coordinates. Its breaks are those marked there and those that geometry shows.
	Chain protein.Chain
	// Row is the member's row of the reference alignment. It holds only residues
	// and gaps, and no column of the family is all gaps.
	Row string
	// States has a DSSP state per residue, or is empty if the family has no DSSP track.
	States string
	// Accessibility has each residue's relative accessibility, NaN where it is unknown. It is nil without such a track.
	Accessibility []float64
}

// Error is why a family did not load.
type Error struct {
	Family string
	Err    error // names the file and, where there is one, the line
}

func (e *Error) Error() string { return fmt.Sprintf("family %s: %v", e.Family, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// assemble reads a family's files. With an error, only its name and path are set.
func assemble(in files) (Family, error) {
	f := Family{Name: in.name, Path: in.ali.Path, Warnings: in.warnings}
	if err := f.read(in); err != nil {
		return Family{Name: f.Name, Path: f.Path}, &Error{Family: f.Name, Err: err}
	}
	return f, nil
}

func (f *Family) read(in files) error {
	if in.err != nil {
		return in.err
	}
	ali, err := source.Parse(in.ali, pir.Parse)
	if err != nil {
		return err
	}
	if err := f.setMembers(ali); err != nil {
		return lines.InFile(f.Path, err)
	}
	if in.tem != nil {
		if err := f.readStates(*in.tem); err != nil {
			return err
		}
	}
	if err := f.readCoordinates(in, ali.Entries); err != nil {
		return err
	}
	for _, m := range f.Members {
		polymer.MarkBreaks(m.Chain.Residues)
		f.noteMissing(m)
	}
	return nil
}

func (f *Family) setMembers(ali pir.File) error {
	f.Description, f.Class = comment(ali, "family:"), comment(ali, "class:")
	if len(ali.Entries) > MaxMembers {
		return lines.At(ali.Entries[MaxMembers].Line, fmt.Errorf("more than the limit of %d members", MaxMembers))
	}
	rows, err := ali.Rows()
	if err != nil {
		return err
	}
	if err := seqfile.CheckWidths(rows); err != nil {
		return err
	}
	filled := make([]bool, len(rows[0].Text))
	for _, r := range rows {
		for c := range filled {
			filled[c] = filled[c] || r.Text[c] != align.Gap
		}
	}
	for i, r := range rows {
		symbols, err := ali.Entries[i].Symbols()
		if err != nil {
			return err
		}
		row := make([]byte, 0, len(filled))
		for c, keep := range filled {
			if keep {
				row = append(row, r.Text[c])
			}
		}
		f.Members = append(f.Members, Member{Name: r.Name, Description: r.Description, Chain: chainOf(symbols), Row: string(row)})
	}
	return nil
}

func chainOf(symbols string) protein.Chain {
	residues := make([]protein.Residue, 0, len(symbols)-strings.Count(symbols, string(align.Gap)))
	broken := false
	for _, c := range []byte(symbols) {
		switch c {
		case align.Gap:
		case pir.Break:
			broken = len(residues) > 0
		default:
			residues = append(residues, protein.Residue{AA: c, Break: broken})
			broken = false
		}
	}
	return protein.Chain{Residues: residues}
}

func comment(ali pir.File, key string) string {
	for _, c := range ali.Comments {
		if value, ok := strings.CutPrefix(c, key); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
