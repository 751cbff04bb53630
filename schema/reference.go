package schema

import "credence/internal/align"

// partners gives, for each residue of a, its partner in the reference or -1.
// It is nil if there is no reference.
type partners []int

func partnersOf(pairs []align.Pair, length int) partners {
	p := make(partners, length)
	for i := range p {
		p[i] = -1
	}
	for _, pair := range pairs {
		p[pair.I] = pair.J
	}
	return p
}

func (p partners) has(pair align.Pair) bool { return p != nil && p[pair.I] == pair.J }

func (p partners) count() (n int64) {
	for _, j := range p {
		n += bit(j >= 0)
	}
	return n
}

// referenceSet finds the reference alignments of one collection.
type referenceSet struct {
	collectionID int64
	kind         Kind
	rows         map[int64]string // a family's, by protein
}

func loadReferences(tx *Tx, collectionID int64, kind Kind) (*referenceSet, error) {
	type row struct {
		proteinID int64
		letters   string
	}
	set := &referenceSet{collectionID: collectionID, kind: kind, rows: map[int64]string{}}
	if kind != Family {
		return set, nil
	}
	rows, err := Select(tx.ctx, tx, func(r *row) Fields { return Fields{&r.proteinID, &r.letters} },
		`SELECT protein_id, letters FROM output JOIN msa_row ON output_id = id WHERE method = ? AND collection_id = ?`,
		Reference, collectionID)
	for _, r := range rows {
		set.rows[r.proteinID] = r.letters
	}
	return set, err
}

func (s *referenceSet) of(tx *Tx, a, b *Protein) (partners, error) {
	if s.kind != Pairs {
		rowA, rowB := s.rows[a.ID], s.rows[b.ID]
		if rowA == "" || rowB == "" {
			return nil, nil
		}
		return partnersOf(align.Pairs(rowA, rowB), len(a.Sequence)), nil
	}
	id, err := Value[int64](tx.ctx, tx, `
		SELECT al.id FROM alignment al CROSS JOIN output o ON o.id = al.output_id
		WHERE al.a_id = ? AND al.b_id = ? AND o.method = ? AND o.collection_id = ?`, a.ID, b.ID, Reference, s.collectionID)
	if id == 0 {
		return nil, err
	}
	matches, err := LoadMatches(tx.ctx, tx, id)
	return partnersOf(align.PairsOf(matches), len(a.Sequence)), err
}
