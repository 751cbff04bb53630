package schema

import (
	"credence/internal/align"
	"credence/internal/grade"
	"credence/internal/msa"
)

// references finds the reference alignments of one collection.
type references struct {
	collectionID int64
	kind         Kind
	outputID     int64         // of a family's, if it was stored before
	multiple     msa.Alignment // a family's
	rowOf        map[int64]int // by protein
}

func loadReferences(tx *Tx, collectionID int64, kind Kind) (*references, error) {
	r := &references{collectionID: collectionID, kind: kind}
	if kind != Family {
		return r, nil
	}
	outputID, err := Value[int64](tx.ctx, tx, `SELECT id FROM output WHERE method = ? AND collection_id = ?`, Reference, collectionID)
	if outputID == 0 {
		return r, err
	}
	proteins, multiple, err := loadRows(tx.ctx, tx, outputID)
	r.set(proteins, multiple)
	r.outputID = outputID
	return r, err
}

// addCore loads the core marking, which only a multiple alignment is graded by.
func (r *references) addCore(tx *Tx) (err error) {
	if r.outputID != 0 {
		r.multiple.Core, err = loadCore(tx.ctx, tx, r.outputID)
	}
	return err
}

func (r *references) set(proteins []int64, multiple msa.Alignment) {
	r.multiple, r.rowOf = multiple, make(map[int64]int, len(proteins))
	for row, id := range proteins {
		r.rowOf[id] = row
	}
}

// row returns where a family's reference puts a member's residues.
func (r *references) row(member *Protein) (own grade.ReferenceRow) {
	if row, ok := r.rowOf[member.ID]; ok {
		own.Columns = msa.Columns(r.multiple.Rows[row])
		if r.multiple.Core != nil {
			own.Core = r.multiple.Core[row]
		}
	}
	return own
}

// partners returns the reference alignment of two proteins, or nil.
func (r *references) partners(tx *Tx, a, b *Protein) (grade.Partners, error) {
	if r.kind != Pairs {
		rowA, hasA := r.rowOf[a.ID]
		rowB, hasB := r.rowOf[b.ID]
		if !hasA || !hasB {
			return nil, nil
		}
		return grade.PartnersOf(align.Pairs(r.multiple.Rows[rowA], r.multiple.Rows[rowB]), len(a.Sequence)), nil
	}
	id, err := Value[int64](tx.ctx, tx, `
		SELECT al.id FROM alignment al CROSS JOIN output o ON o.id = al.output_id
		WHERE al.a_id = ? AND al.b_id = ? AND o.method = ? AND o.collection_id = ?`, a.ID, b.ID, Reference, r.collectionID)
	if id == 0 {
		return nil, err
	}
	matches, err := LoadMatches(tx.ctx, tx, id)
	return grade.PartnersOf(align.PairsOf(matches), len(a.Sequence)), err
}
