package polymer

import (
	"slices"
	"strings"

	"credence/internal/protein"
)

// namesByLetter lists each letter's residue name, then the names that force
// fields give its protonation states, then its commonest modified and D forms in
// the wwPDB's component dictionary. A file may declare more.
var namesByLetter = map[byte]string{
	'A': "ALA AIB ABA DAL MAA AYA ORN",
	'R': "ARG ARN AR0 AGM DAR CIR 2MR DA2",
	'N': "ASN MEN DSG SNN AHB",
	'D': "ASP ASH AS4 ASPH ASPP DAS BHD PHD IAS BFD",
	'C': "CYS CYX CYM CYSH CYS2 CSS CSO CSD CSX CSW CME OCS SMC SNC CAS CAF YCM SCY SCH CSU CSP CCS DCY",
	'Q': "GLN PCA DGN MEQ MGN",
	'E': "GLU GLH GL4 GLUH GLUP CGU DGL GMA",
	'G': "GLY SAR GL3",
	'H': "HIS HID HIE HIP HSD HSE HSP HSH HISD HISE HISH HISA HISB HIC NEP MHS DHI",
	'I': "ILE DIL IIL IML",
	'L': "LEU NLE MLE DLE",
	'K': "LYS LYN LYP LSN LYSH KCX LLP MLY MLZ M3L ALY LYZ KPI DLY",
	'M': "MET MSE FME CXM SME OMT MHO MED",
	'F': "PHE DPN PHI MEA PHL",
	'P': "PRO HYP DPR",
	'S': "SER SEP SAC OAS SEB DSN MIS",
	'T': "THR TPO DTH BMT",
	'W': "TRP TRO TRQ HTR TRN DTR",
	'Y': "TYR TYM PTR TYS TPQ TYI IYR NIY DTY",
	'V': "VAL MVA DVA",
	'U': "SEC",
	'O': "PYL",
	'B': "ASX",
	'Z': "GLX",
	'J': "XLE",
	'X': "UNK",
}

const terminalForms = "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL " +
	"HID HIE HIP HSD HSE HSP CYX CYM ASH GLH LYN LYP HYP"

const commonAtoms = "N CA C O OXT CB CG CG1 CG2 CD CD1 CD2 CE CE1 CE2 CE3 CZ CZ2 CZ3 CH2 " +
	"ND1 ND2 NE NE1 NE2 NH1 NH2 NZ OD1 OD2 OE1 OE2 OG OG1 OH SD SG SE"

type aminoAcid struct {
	name   string
	letter byte
}

// The maps hold each name as a value too, so that reading allocates no strings.
var (
	aminoAcids = func() map[string]aminoAcid {
		acids := map[string]aminoAcid{}
		for letter, names := range namesByLetter {
			for name := range strings.FieldsSeq(names) {
				acids[name] = aminoAcid{name, letter}
			}
		}
		// Amber puts N or C before the name of a terminal residue.
		for name := range strings.FieldsSeq(terminalForms) {
			acids["N"+name], acids["C"+name] = acids[name], acids[name]
		}
		return acids
	}()
	atomNames = func() map[string]string {
		// CHARMM and GROMACS have names of their own for the terminal oxygens.
		names := map[string]string{"OT1": "O", "OT2": "OXT", "OC1": "O", "OC2": "OXT"}
		for name := range strings.FieldsSeq(commonAtoms) {
			names[name] = name
		}
		return names
	}()
)

// Name returns the three-letter residue name of an upper-case letter.
func Name(letter byte) string {
	if names, ok := namesByLetter[letter]; ok {
		return names[:3]
	}
	return "UNK"
}

// IsAminoAcid reports whether name is a known name of an amino acid.
func IsAminoAcid(name []byte) bool {
	_, ok := aminoAcids[string(name)]
	return ok
}

// IsWater reports whether name is a residue name of water.
func IsWater(name []byte) bool {
	switch string(name) {
	case "HOH", "DOD", "WAT", "H2O", "SOL", "TIP", "TIP3":
		return true
	}
	return false
}

// isCap reports whether name is a terminal group, which declared sequences list
// although it is no amino acid.
func isCap(name string) bool {
	switch name {
	case "ACE", "FOR", "MYR", "BOC", "NH2", "NME", "NMA", "NHE":
		return true
	}
	return false
}

func residueName(name []byte) (string, byte) {
	if acid, ok := aminoAcids[string(name)]; ok {
		return acid.name, acid.letter
	}
	return string(name), 0
}

func atomName(name []byte) string {
	for _, backbone := range [...]string{"N", "CA", "C", "O", "CB"} { // two atoms in three, found faster than in the map
		if string(name) == backbone {
			return backbone
		}
	}
	if known, ok := atomNames[string(name)]; ok {
		return known
	}
	return string(name)
}

// standardiseAtoms renames the atoms whose force-field names mean something else in other residues.
func (g *Group) standardiseAtoms() {
	for k, a := range g.Atoms {
		switch {
		case a.Name == "CD" && g.AA == 'I' && !g.has("CD1"):
			g.Atoms[k].Name = "CD1"
		case a.Name == "O1" && !g.has("O") && g.has("O2") && g.has("C"): // GROMOS
			g.Atoms[k].Name = "O"
			g.Atoms[slices.IndexFunc(g.Atoms, func(a protein.Atom) bool { return a.Name == "O2" })].Name = "OXT"
		}
	}
}

// letter returns the letter of a residue name, or X if neither the tables nor
// the file know it. The tables come first so that a residue reads the same with
// and without its file's header.
func (m *Model) letter(name string) byte {
	if acid, ok := aminoAcids[name]; ok {
		return acid.letter
	}
	if acid, ok := aminoAcids[m.parents[name]]; ok {
		return acid.letter
	}
	return 'X'
}
