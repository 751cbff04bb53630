// Package pdb reads and writes protein chains in the PDB format.
package pdb

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/format/lines"
	"credence/internal/format/polymer"
	"credence/internal/protein"
)

// Entry is what a file holds, before any guess about its chains.
type Entry struct {
	Model   polymer.Model // the first
	Remarks []string      // the text of the REMARK records that have no number
}

// Read returns the protein chains of the first model, without hydrogens. If
// there are atoms but no such chain, the error is [polymer.ErrNoProtein].
func Read(r io.Reader) ([]protein.Chain, error) {
	entry, err := Parse(r)
	if err != nil {
		return nil, err
	}
	return entry.Model.Chains()
}

// Parse reads a file up to the end of its first model.
func Parse(r io.Reader) (*Entry, error) { return parse(r, nil) }

func parse(r io.Reader, pqr *pqrResidue) (*Entry, error) {
	p := parser{entry: &Entry{}, declared: map[string][]string{}, pqr: pqr}
	s := lines.NewScanner(r)
	for !p.done && s.Scan() {
		line := lines.PlainSpaces(s.Bytes())
		if len(line) > 0 && line[0] != 'A' { // which spares nearly every line the slow trimming
			line = bytes.TrimLeft(line, " \t\ufeff")
		}
		if err := p.record(line); err != nil {
			return nil, s.Fail(err)
		}
	}
	if err := s.Err(); err != nil {
		return nil, err
	}
	if err := pqr.flush(&p.entry.Model); err != nil {
		return nil, s.Fail(err)
	}
	p.entry.Model.SettleColumn21()
	if !p.hasAtoms {
		return nil, s.Fail(errors.New("no ATOM records: not a structure in PDB format"))
	}
	p.entry.Model.Titles = p.header.titles()
	for chain, names := range p.declared {
		p.entry.Model.Declare(chain, names)
	}
	return p.entry, nil
}

type parser struct {
	entry    *Entry
	header   header
	declared map[string][]string
	segment  string         // the last segment id
	number   protein.Number // the last atom's
	hasAtoms bool
	done     bool
	pqr      *pqrResidue // nil unless the file is PQR

	// END separates both the frames of a trajectory and files that were joined.
	// A chain that was complete at an END and comes again is of the next frame.
	ended       map[string]bool
	endedGroups int
	afterEnd    bool
}

func (p *parser) record(line []byte) error {
	if p.pqr != nil {
		if bytes.HasPrefix(line, []byte("ATOM")) || bytes.HasPrefix(line, []byte("HETATM")) {
			p.hasAtoms = true
			return p.pqr.atom(&p.entry.Model, line)
		}
		if err := p.pqr.flush(&p.entry.Model); err != nil {
			return err
		}
	}
	name := columns(line, 1, 6)
	if len(name) > 4 && string(name[:4]) == "ATOM" && name[4] <= '9' {
		name = name[:4] // serial numbers past 99,999 spill to the left
	}
	switch string(name) {
	case "ATOM", "HETATM":
		return p.atom(line)
	case "TER":
		p.entry.Model.Terminate()
	case "MODEL", "ENDMDL":
		p.done = p.hasAtoms
	case "END":
		p.end()
	case "HEADER":
		p.header = header{id: string(columns(line, 63, 66))}
	case "TITLE":
		p.header.title = p.header.continued(p.header.title, line)
	case "COMPND":
		p.header.compound = p.header.continued(p.header.compound, line)
	case "SEQRES":
		return p.seqres(line)
	case "MODRES":
		p.entry.Model.Modify(string(columns(line, 13, 15)), string(columns(line, 25, 27)))
	case "REMARK":
		if _, err := strconv.Atoi(string(columns(line, 7, 11))); err != nil && !p.hasAtoms {
			p.entry.Remarks = append(p.entry.Remarks, string(columns(line, 7, len(line))))
		}
	case "loop_":
		return errors.New("this is mmCIF, not PDB format: name the file .cif")
	}
	return nil
}

func (p *parser) end() {
	if p.ended == nil {
		p.ended = map[string]bool{}
	}
	groups := p.entry.Model.Groups()
	for _, g := range groups[p.endedGroups:] {
		p.ended[g.Chain] = true
	}
	p.endedGroups, p.afterEnd = len(groups), true
}

func (p *parser) seqres(line []byte) error {
	chain := string(columns(line, 11, 12))
	if string(columns(line, 8, 10)) == "1" {
		delete(p.declared, chain) // a header that comes twice
	}
	p.declared[chain] = append(p.declared[chain], strings.Fields(string(columns(line, 20, 70)))...)
	if len(p.declared[chain]) > polymer.MaxResidues {
		return fmt.Errorf("SEQRES has more than the limit of %d residues", polymer.MaxResidues)
	}
	return nil
}

func (p *parser) atom(line []byte) error {
	if len(line) < 54 {
		return errors.New("the atom record ends before column 54: the file is cut short or its columns have shifted")
	}
	p.hasAtoms = true
	site := namesOf(line)
	site.BFactor = columns(line, 61, 66)
	if polymer.IsWater(site.Residue) {
		return nil
	}
	if line[25] == ' ' && line[34] != '.' {
		return errors.New("the columns have shifted: the residue number should end in column 26")
	}
	if p.afterEnd {
		if p.done = p.ended[string(site.Chain)]; p.done {
			return nil
		}
		p.afterEnd = false
		p.entry.Model.Terminate()
	}
	var err error
	if site.Number, err = parseNumber(line[22:27]); err != nil {
		return err
	}
	// CHARMM tells chains apart by segment id alone. CNS also changes it within
	// a residue, to mark conformers (1BKB).
	if segment := columns(line, 73, 76); site.Number != p.number && p.segment != string(segment) {
		switch {
		case isSegmentID(segment) && isSegmentID([]byte(p.segment)):
			p.entry.Model.NewSegmentID()
		case len(site.Chain) == 0:
			p.entry.Model.Terminate()
		}
		p.segment = string(segment)
	}
	p.number = site.Number
	if site.Pos, err = positionOf(line); err != nil {
		return err
	}
	site.Unoccupied = site.Pos.X == 0 && polymer.Unoccupied(columns(line, 55, 60))
	return p.entry.Model.Add(site)
}

// isSegmentID is false for the line numbers that old files have in those columns.
func isSegmentID(field []byte) bool {
	return len(bytes.Trim(field, "0123456789")) > 0 || len(field) == 1
}

// namesOf reads columns 1-22. See [polymer.Model.SettleColumn21].
func namesOf(line []byte) polymer.Site {
	site := polymer.Site{
		Atom:    columns(line, 13, 16),
		AltLoc:  flag(line[16]),
		Residue: columns(line, 18, 20),
		Chain:   columns(line, 22, 22),
		Hetero:  line[0] == 'H',
	}
	switch {
	case line[20] != ' ':
		site.Chain = line[20:22]
	case site.AltLoc != 0 && !polymer.IsAminoAcid(site.Residue) && polymer.IsAminoAcid(line[16:20]):
		site.AltLoc, site.Residue = 0, line[16:20] // PDB2PQR's place for a fourth letter
	}
	return site
}

// positionOf reads columns 31-54.
func positionOf(line []byte) (pos r3.Vec, err error) {
	for i, x := range []*float64{&pos.X, &pos.Y, &pos.Z} {
		first := 31 + 8*i
		if *x, err = polymer.ParseCoordinate(line[first-1 : first+7]); err != nil {
			return pos, fmt.Errorf("columns %d-%d: %w", first, first+7, err)
		}
	}
	return pos, nil
}

// parseNumber reads columns 23-27. Past 9999, programs either go on in base 36
// from A000 (hybrid-36) or take the insertion code's column for a fifth digit.
func parseNumber(field []byte) (protein.Number, error) {
	digits, insertion := field[:4], flag(field[4])
	if field[0] != ' ' && insertion >= '0' && insertion <= '9' {
		digits, insertion = field, 0
	}
	base, offset := 10, int64(0)
	if field[0] >= 'A' && field[0] <= 'Z' {
		base, offset = 36, 10000-10*36*36*36
	}
	seq, err := strconv.ParseInt(string(bytes.TrimSpace(digits)), base, 32)
	if err != nil {
		return protein.Number{}, fmt.Errorf("columns 23-27: %q is not a residue number", field)
	}
	return protein.Number{Seq: int(seq + offset), Insertion: insertion}, nil
}

// columns returns the text of columns first to last, counted from 1, without padding.
func columns(line []byte, first, last int) []byte {
	return bytes.TrimSpace(line[min(first-1, len(line)):min(last, len(line))])
}

func flag(c byte) byte {
	if c == ' ' {
		return 0
	}
	return c
}
