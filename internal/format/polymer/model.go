// Package polymer turns the atom sites of a coordinate file into protein
// chains. The PDB and mmCIF readers only parse; every guess is made here: which
// conformer to keep, what is a protein residue, where the observed residues lie
// in the declared sequence, and where a chain is broken.
package polymer

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/protein"
)

const (
	// MaxResidues is the most residues and ligands, water aside, in one model.
	// The largest entries of the Protein Data Bank have about 500,000.
	MaxResidues = 2_000_000

	// maxGroupAtoms bounds the search for a repeated atom name. No amino acid
	// comes near it, and the further atoms of a larger ligand are not needed.
	maxGroupAtoms = 100

	// Consecutive residues have their N atoms at least 2.6 Å apart and their Cα
	// atoms at least 2.8 Å (a cis peptide). Closer copies are conformers.
	minResidueStep = 2.5

	// X-PLOR and CNS write 9999 for the coordinates of an atom they have not built.
	unbuilt = 9999
)

var errTooManyResidues = fmt.Errorf("the model has more than the limit of %d residues", MaxResidues)

// Site is one line of coordinates. Its slices are not retained.
type Site struct {
	Chain, Residue, Atom []byte // without padding
	Number               protein.Number
	AltLoc               byte // 0 for none
	Hetero               bool
	Position             int // in the declared sequence, from 1; 0 if the file does not say
	Pos                  r3.Vec
	Unoccupied           bool   // its occupancy is 0 or less, which matters only at the origin
	BFactor              []byte // as the file has it; may be empty
}

// Group is one conformer of a residue or ligand, before it is known to be protein.
type Group struct {
	protein.Residue        // AA is 0 if the name is not a known amino acid's
	Chain           string // the author's chain id
	Segment         int    // how many chain terminators precede it

	name     string
	altLoc   byte
	position int
	opens    bool // it is the first under a new segment id
}

// place identifies a residue within a model.
type place struct {
	chain  string
	number protein.Number
}

// conformer is the alternate location that was kept at a place.
type conformer struct {
	segment int
	altLoc  byte
}

// Model collects what a file says about its first model. The zero value is empty.
type Model struct {
	Titles Titles

	groups     []Group
	alternates map[place]conformer // groups that have alternate locations
	declared   map[string][]string
	parents    map[string]string
	segment    int
	newID      bool           // the next group is the first under a new segment id
	slab       []protein.Atom // the last group's atoms are its tail
}

// Groups returns every residue and ligand but water, in file order.
func (m *Model) Groups() []Group { return m.groups }

// Terminate marks the end of a chain, as a TER record does.
func (m *Model) Terminate() { m.segment++ }

// NewSegmentID marks a change from one segment id to another, which ends a molecule unless a bond crosses it.
func (m *Model) NewSegmentID() { m.segment, m.newID = m.segment+1, true }

// Declare gives the residue names of a chain's full sequence, and retains them.
func (m *Model) Declare(chain string, names []string) {
	if m.declared == nil {
		m.declared = map[string][]string{}
	}
	m.declared[chain] = names
}

// Modify records that the residue called name derives from the one called parent.
func (m *Model) Modify(name, parent string) {
	if m.parents == nil {
		m.parents = map[string]string{}
	}
	m.parents[name] = parent
}

// Add takes the next site. It drops hydrogens and every conformer but the first.
// An unoccupied atom at the origin was never built: its residue counts, but not its position.
func (m *Model) Add(s Site) error {
	if isHydrogen(s.Atom) || s.Pos.X >= unbuilt && s.Pos.Y >= unbuilt && s.Pos.Z >= unbuilt {
		return nil
	}
	if n := len(m.groups); n == 0 || !m.groups[n-1].takes(s, m.segment) {
		if m.isLaterConformer(s) {
			return nil
		}
		if n == MaxResidues {
			return errTooManyResidues
		}
		m.begin(s)
	}
	g := &m.groups[len(m.groups)-1]
	if s.AltLoc != 0 && g.altLoc == 0 {
		g.altLoc = s.AltLoc
		if m.alternates == nil {
			m.alternates = map[place]conformer{}
		}
		m.alternates[place{g.Chain, g.Number}] = conformer{g.Segment, s.AltLoc}
	}
	if !s.Unoccupied || s.Pos != (r3.Vec{}) {
		m.addAtom(g, protein.Atom{Name: atomName(s.Atom), Pos: s.Pos}, s.AltLoc)
	}
	if string(s.Atom) == "CA" && g.BFactor == 0 {
		if b, err := strconv.ParseFloat(string(s.BFactor), 32); err == nil && math.Abs(b) < 1e8 {
			g.BFactor = float32(b)
		}
	}
	return nil
}

// takes reports whether s belongs to the group. Two residues in a row may share
// both name and number, and then only their positions tell them apart.
func (g *Group) takes(s Site, segment int) bool {
	if g.Number != s.Number || g.Segment != segment || g.Chain != string(s.Chain) || g.name != string(s.Residue) && g.name != aminoAcids[string(s.Residue)].name {
		return false
	}
	if len(g.Atoms) == 0 {
		return true
	}
	first := g.Atoms[0]
	opensResidue := s.AltLoc == 0 && first.Name == string(s.Atom) &&
		(first.Name == "N" && len(g.Atoms) > 2 || first.Name == "CA" && len(g.Atoms) == 1)
	return !opensResidue || distance(first.Pos, s.Pos) < minResidueStep
}

// isLaterConformer reports whether s, which is not of the last group, is another
// residue type at a position already filled (3JQH), or a conformer that is
// listed after a whole stretch of the first one.
func (m *Model) isLaterConformer(s Site) bool {
	if s.AltLoc == 0 {
		return false
	}
	kept, seen := m.alternates[place{string(s.Chain), s.Number}]
	return seen && kept.segment == m.segment && kept.altLoc != s.AltLoc
}

func (m *Model) begin(s Site) {
	g := Group{position: s.Position, Segment: m.segment, opens: m.newID}
	g.Number, g.Hetero, m.newID = s.Number, s.Hetero, false
	g.name, g.AA = residueName(s.Residue)
	if n := len(m.groups); n > 0 && m.groups[n-1].Chain == string(s.Chain) {
		g.Chain = m.groups[n-1].Chain
	} else {
		g.Chain = string(s.Chain)
	}
	m.groups = append(m.groups, g)
}

func (m *Model) addAtom(g *Group, atom protein.Atom, altLoc byte) {
	if i := slices.IndexFunc(g.Atoms, func(a protein.Atom) bool { return a.Name == atom.Name }); i >= 0 {
		if altLoc != 0 && altLoc == g.altLoc {
			g.Atoms[i] = atom
		}
		return
	}
	if len(g.Atoms) == maxGroupAtoms {
		return
	}
	if len(m.slab) == cap(m.slab) {
		size := min(max(2*cap(m.slab), 2*maxGroupAtoms), 1024)
		m.slab = append(make([]protein.Atom, 0, size), g.Atoms...)
	}
	m.slab = append(m.slab, atom)
	end := len(m.slab)
	g.Atoms = m.slab[end-len(g.Atoms)-1 : end : end]
}

// isHydrogen judges by name, since many files have no element column. D is
// deuterium, and Q a pseudo-atom that stands for several hydrogens in NMR entries.
func isHydrogen(name []byte) bool {
	for _, c := range name {
		if c < '0' || c > '9' {
			return c == 'H' || c == 'D' || c == 'Q'
		}
	}
	return false
}

// ParseCoordinate reads one coordinate in Å.
func ParseCoordinate(field []byte) (float64, error) {
	if x, ok := parseThousandths(field); ok {
		return x, nil
	}
	field = bytes.TrimSpace(field)
	x, err := strconv.ParseFloat(string(field), 64)
	if err != nil || !(math.Abs(x) < 1e8) {
		return 0, fmt.Errorf("%.20q is not a coordinate", field)
	}
	return x, nil
}

// parseThousandths reads the usual coordinate: any spaces, perhaps a minus, and up to eight digits before
// a point and three after. Dividing two exact numbers rounds just as [strconv.ParseFloat] does.
func parseThousandths(field []byte) (x float64, ok bool) {
	at, point := 0, len(field)-4
	for at < point && field[at] == ' ' {
		at++
	}
	if at > point || point-at > 8 || field[point] != '.' {
		return 0, false
	}
	scale := 1000.0
	if field[at] == '-' {
		at, scale = at+1, -scale
	}
	var thousandths int64
	for ; at < len(field); at++ {
		if digit := field[at] - '0'; digit <= 9 {
			thousandths = 10*thousandths + int64(digit)
		} else if at != point {
			return 0, false
		}
	}
	return float64(thousandths) / scale, true
}

// Unoccupied reports whether a field gives an occupancy of 0 or less.
func Unoccupied(field []byte) bool {
	occupancy, err := strconv.ParseFloat(string(bytes.TrimSpace(field)), 64)
	return err == nil && occupancy <= 0
}
