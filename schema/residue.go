package schema

import (
	"math"
	"strconv"
	"strings"

	"credence/internal/protein"
)

// Origin says where an annotation of a residue came from. The residue table holds these numbers.
type Origin uint8

// The origins.
const (
	FromAtoms    Origin = iota // DSSP's rules, or the surface of all heavy atoms
	FromHOMSTRAD               // the family's own files
	FromTrace                  // an estimate from the Cα trace
)

// Annotation is what is known of a residue's local structure, and from where.
type Annotation struct {
	State               byte // protein.NoState if unknown
	StateOrigin         Origin
	Accessibility       float64 // NaN if unknown
	AccessibilityOrigin Origin
}

// boxedLetters spares every residue two allocations.
var boxedLetters = func() (boxed [256]any) {
	for c := range boxed {
		boxed[c] = string([]byte{byte(c)})
	}
	return boxed
}()

func (tx *Tx) addResidues(stored *Protein, p *NewProtein) {
	batch := tx.Batch("residue",
		"protein_id, i, aa, ss, ss_origin, permille, permille_origin, author_number, chain_break, milli_x, milli_y, milli_z")
	id := any(stored.ID)
	for i, r := range p.Chain.Residues {
		note := p.annotation(i)
		var state, stateOrigin, permille, permilleOrigin, number, x, y, z any // NULL unless set
		if note.State != protein.NoState {
			state, stateOrigin = boxedLetters[note.State], int64(note.StateOrigin)
		}
		if !math.IsNaN(note.Accessibility) {
			permille, permilleOrigin = milli(note.Accessibility), int64(note.AccessibilityOrigin)
		}
		if r.Observed() {
			if number = int64(r.Number.Seq); r.Number.Insertion != 0 {
				number = r.Number.String()
			}
			if ca := stored.Trace[i]; protein.Located(ca) {
				x, y, z = milli(ca.X), milli(ca.Y), milli(ca.Z)
			}
		}
		batch.Add(id, int64(i+1), boxedLetters[stored.Sequence[i]], state, stateOrigin, permille, permilleOrigin, number, bit(r.Break), x, y, z)
	}
}

// addLetters stores residues that have only a letter. They are bound as one text, which is cheaper than a value each.
func (tx *Tx) addLetters(p *Protein) error {
	list := make([]byte, 0, 4*len(p.Sequence))
	for _, letter := range []byte(p.Sequence) {
		list = append(list, '"', letter, '"', ',')
	}
	_, err := tx.Insert(`INSERT OR FAIL INTO residue (protein_id, i, aa, chain_break) SELECT ?, key + 1, value, 0 FROM json_each(?)`,
		p.ID, "["+strings.TrimSuffix(string(list), ",")+"]")
	return err
}

// PutFileAccessibility gives a stored member's residues that have no coordinates the
// accessibility that HOMSTRAD states. values has one for each residue, or is nil.
func (tx *Tx) PutFileAccessibility(collectionID int64, member string, values []float64) error {
	if values == nil {
		return nil
	}
	const unknown = 9999
	thousandths := make([]byte, 0, 5*len(values)) // five digits each, after a leading 1
	for _, x := range values {
		n := int64(unknown)
		if !math.IsNaN(x) {
			n = milli(x)
		}
		thousandths = strconv.AppendInt(thousandths, 10_000+n, 10)
	}
	const value = `nullif(CAST(substr(?3, 5 * i - 3, 4) AS INTEGER), 9999)`
	return tx.Exec(`
		UPDATE OR FAIL residue SET permille = `+value+`, permille_origin = iif(`+value+` IS NULL, NULL, ?4)
		WHERE protein_id = (SELECT id FROM protein WHERE collection_id = ?1 AND name = ?2) AND milli_x IS NULL AND permille IS NOT `+value,
		collectionID, member, thousandths, int64(FromHOMSTRAD))
}
