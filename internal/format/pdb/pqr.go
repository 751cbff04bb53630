package pdb

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"credence/internal/format/polymer"
	"credence/internal/protein"
)

// ReadPQR is [Read] for PQR, which has charges and radii after the coordinates, and
// whose fields are either in PDB's columns or divided by spaces. The limits are the same.
func ReadPQR(r io.Reader) ([]protein.Chain, error) {
	entry, err := parse(r, &pqrResidue{})
	if err != nil {
		return nil, err
	}
	return entry.Model.Chains()
}

var (
	// A charge has more decimals than an occupancy.
	pqrAtom = regexp.MustCompile(`^(ATOM|HETATM).*\d\.\d+\s*-?\d+\.\d+\s*-?\d+\.\d+\s*[\s-]\d\.\d{3,}\s+\d\.\d+(\s+[A-Za-z]{1,2})?\s*$`)
	// The fields are atom, residue, chain, number, insertion code, and coordinates, which may touch at a minus sign.
	spacedAtom = regexp.MustCompile(`^[A-Z]+\s*\d+\s+(\S+)\s+(\S+)\s+(?:(\S{1,2})\s+|([A-Za-z]))?(-?\d+)\s*([A-Za-z]?)` +
		`\s+(-?\d*\.\d+)\s*(-?\d*\.\d+)\s*(-?\d*\.\d+)\s*-?\d*\.?\d+\s+\d`)
)

// IsPQRAtom reports whether a line is an atom with a charge and a radius.
func IsPQRAtom(line string) bool {
	const charge = 54 // the column after which PDB has an occupancy with two decimals
	hasOccupancy := len(line) > charge+6 && line[charge+3] == '.' && line[charge+6] == ' ' && line[charge-4] == '.'
	const numbers = 5 // the coordinates, charge and radius; counting their points spares most lines the slow pattern
	return !hasOccupancy && strings.Count(line, ".") >= numbers && pqrAtom.MatchString(line)
}

// pqrResidue holds the atoms of a residue until all are read, since PDB2PQR names
// some of them after a CHARMM patch, such as DISU or GLUP.
type pqrResidue struct{ sites []polymer.Site }

// maxPQRAtoms is more than any amino acid has, with its hydrogens.
const maxPQRAtoms = 100

func (r *pqrResidue) atom(m *polymer.Model, line []byte) error {
	site, err := pqrSite(bytes.Clone(line))
	if err != nil || polymer.IsWater(site.Residue) {
		return err
	}
	if n := len(r.sites); n == maxPQRAtoms || n > 0 && (r.sites[0].Number != site.Number || !bytes.Equal(r.sites[0].Chain, site.Chain)) {
		err = r.flush(m)
	}
	r.sites = append(r.sites, site)
	return err
}

// flush does nothing for nil.
func (r *pqrResidue) flush(m *polymer.Model) error {
	if r == nil {
		return nil
	}
	named := slices.IndexFunc(r.sites, func(s polymer.Site) bool { return polymer.IsAminoAcid(s.Residue) })
	for _, site := range r.sites {
		site.Residue, site.AltLoc = r.sites[max(named, 0)].Residue, 0
		if err := m.Add(site); err != nil {
			return err
		}
	}
	r.sites = r.sites[:0]
	return nil
}

func pqrSite(line []byte) (site polymer.Site, err error) {
	if len(line) >= 54 && line[11] == ' ' && line[25] != ' ' && string(line[27:30]) == "   " && line[34] == '.' && line[42] == '.' && line[50] == '.' {
		site = namesOf(line)
		if site.Number, err = parseNumber(line[22:27]); err != nil {
			return site, err
		}
		site.Pos, err = positionOf(line)
		return site, err
	}
	fields := spacedAtom.FindSubmatch(line)
	if fields == nil {
		return site, errors.New("expected a serial number, atom, residue, perhaps a chain, residue number, x, y, z, charge and radius")
	}
	site = polymer.Site{Atom: fields[1], Residue: fields[2], Chain: slices.Concat(fields[3], fields[4]), Hetero: line[0] == 'H'}
	if site.Number.Seq, err = strconv.Atoi(string(fields[5])); err != nil {
		return site, errors.New("the residue number is too large")
	}
	if len(fields[6]) > 0 {
		site.Number.Insertion = fields[6][0]
	}
	for i, x := range []*float64{&site.Pos.X, &site.Pos.Y, &site.Pos.Z} {
		if *x, err = polymer.ParseCoordinate(fields[7+i]); err != nil {
			return site, err
		}
	}
	return site, nil
}
