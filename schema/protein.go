package schema

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/grade"
	"credence/internal/protein"
)

// Protein is a stored protein, with what alignments need of it.
type Protein struct {
	ID, CollectionID int64
	Name             string
	Position         int // in a family, from 1; otherwise 0
	Hash             string
	Sequence         string
	States           string   // one secondary-structure state per residue
	Trace            []r3.Vec // Cα positions; nil without coordinates
	Superposed       bool     // Trace is in the frame of its family
}

// HasClasses reports whether the secondary structure of any residue is known.
func (p *Protein) HasClasses() bool { return grade.HasClasses(p.States) }

// Classes returns the secondary-structure class of every residue.
func (p *Protein) Classes() []protein.Class {
	classes := make([]protein.Class, len(p.States))
	for i := range classes {
		classes[i] = protein.ClassOf(p.States[i])
	}
	return classes
}

// Members returns a collection's proteins in the family's order, or else by name.
func Members(ctx context.Context, q Querier, collectionID int64) ([]*Protein, error) {
	return selectProteins(ctx, q, "collection_id = ? ORDER BY position, name", collectionID)
}

// LoadProtein returns the protein with that id.
func LoadProtein(ctx context.Context, q Querier, id int64) (*Protein, error) {
	found, err := selectProteins(ctx, q, "id = ?", id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, errDamaged
	}
	return found[0], nil
}

// LookupProtein returns a collection's protein of that name, or nil.
func LookupProtein(ctx context.Context, q Querier, collectionID int64, name string) (*Protein, error) {
	found, err := selectProteins(ctx, q, "collection_id = ? AND name = ?", collectionID, name)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

func proteinsByID(ctx context.Context, q Querier, where string, args ...any) (map[int64]*Protein, error) {
	proteins, err := selectProteins(ctx, q, where, args...)
	byID := make(map[int64]*Protein, len(proteins))
	for _, p := range proteins {
		byID[p.ID] = p
	}
	return byID, err
}

func selectProteins(ctx context.Context, q Querier, where string, args ...any) ([]*Protein, error) {
	type row struct {
		Protein
		atoms []byte
	}
	rows, err := Select(ctx, q, func(r *row) Fields {
		return Fields{&r.ID, &r.CollectionID, &r.Name, &r.Position, &r.Hash, &r.Sequence, &r.States, &r.Superposed, &r.atoms}
	}, `SELECT id, collection_id, name, ifnull(position, 0), hash, sequence, states, superposed, atoms
	    FROM protein LEFT JOIN structure ON protein_id = id WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	proteins := make([]*Protein, len(rows))
	for k, r := range rows {
		p := r.Protein
		if p.Trace, err = unpackTrace(p.Sequence, r.atoms); err != nil {
			return nil, err
		}
		proteins[k] = &p
	}
	return proteins, nil
}

// LoadChain returns a protein with all its atoms and the author's numbering.
func LoadChain(ctx context.Context, q Querier, p *Protein) (protein.Chain, error) {
	type row struct {
		id    string
		atoms []byte
	}
	rows, err := Select(ctx, q, func(r *row) Fields { return Fields{&r.id, &r.atoms} },
		`SELECT ifnull(chain, ''), atoms FROM protein LEFT JOIN structure ON protein_id = id WHERE id = ?`, p.ID)
	if err != nil || len(rows) == 0 {
		return protein.Chain{}, err
	}
	residues, err := unpackAtoms(p.Sequence, rows[0].atoms)
	return protein.Chain{ID: rows[0].id, Residues: residues}, err
}

// NewProtein is a protein to store.
type NewProtein struct {
	Name, Description string
	Position          int    // in a family, from 1; otherwise 0
	Hash              string // from [HashChain], before superposition or annotation
	Sequence          string // needed only if Chain is empty, as it may be without coordinates
	Chain             protein.Chain
	Superposed        bool
	Annotations       []Annotation // one per residue, or nil
}

// HashChain identifies a chain and the states that its file gave it, if any.
func HashChain(chain protein.Chain, states string) string {
	return Hash([]byte(chain.Sequence()), []byte(chain.ID), packAtoms(chain, everyName), []byte(states))
}

// HashSequence is [HashChain] of a chain that has only a sequence.
func HashSequence(sequence string) string {
	return Hash([]byte(sequence), nil, make([]byte, len(sequence)), nil)
}

func (p *NewProtein) annotation(i int) Annotation {
	if p.Annotations == nil {
		return Annotation{State: protein.NoState, Accessibility: math.NaN()}
	}
	return p.Annotations[i]
}

// PutProtein stores a protein. One of the same name keeps its id and is
// overwritten, which must happen inside [Tx.Change].
func (tx *Tx) PutProtein(collectionID int64, p *NewProtein) (*Protein, error) {
	stored := &Protein{
		CollectionID: collectionID, Name: p.Name, Position: p.Position, Hash: p.Hash,
		Sequence: cmp.Or(p.Sequence, p.Chain.Sequence()), Superposed: p.Superposed,
	}
	states := slices.Repeat([]byte{protein.NoState}, len(stored.Sequence))
	for i, note := range p.Annotations {
		states[i] = note.State
	}
	stored.States = string(states)
	earlier, err := tx.putProteinRow(stored, p)
	if err != nil {
		return nil, err
	}
	observed := slices.ContainsFunc(p.Chain.Residues, protein.Residue.Observed)
	sequenceOnly := !observed && p.Annotations == nil
	if sequenceOnly && (earlier == p.Hash || tx.writer.onlyAlignments) {
		return stored, nil
	}
	if earlier != "" {
		for _, table := range []string{"structure", "residue"} {
			if err := tx.Exec("DELETE FROM "+table+" WHERE protein_id = ?", stored.ID); err != nil {
				return nil, err
			}
		}
	}
	if sequenceOnly {
		return stored, tx.addLetters(stored)
	}
	if observed {
		stored.Trace = storedTrace(p.Chain)
		if _, err := tx.Insert(`INSERT OR FAIL INTO structure (protein_id, atoms) VALUES (?, ?)`, stored.ID, packAtoms(p.Chain, newNames)); err != nil {
			return nil, err
		}
	}
	tx.addResidues(stored, p)
	return stored, tx.PutOrigin(stored.ID, p.Chain)
}

// putProteinRow sets stored.ID, and returns the hash of the protein that it overwrote, if any.
func (tx *Tx) putProteinRow(stored *Protein, p *NewProtein) (earlier string, err error) {
	found, err := Select(tx.ctx, tx, func(p *Protein) Fields { return Fields{&p.ID, &p.Hash} },
		`SELECT id, hash FROM protein WHERE collection_id = ? AND name = ?`, stored.CollectionID, p.Name)
	if err != nil {
		return "", err
	}
	const columns = `(position, description, length, chain, superposed, hash, sequence, states`
	values := []any{OrNull(int64(p.Position)), OrNull(p.Description), len(stored.Sequence), OrNull(p.Chain.ID), p.Superposed, p.Hash, stored.Sequence, stored.States}
	if found == nil {
		stored.ID, err = tx.Insert(`INSERT OR FAIL INTO protein `+columns+`, collection_id, name) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			append(values, stored.CollectionID, p.Name)...)
		return "", err
	}
	stored.ID = found[0].ID
	return found[0].Hash, tx.Exec(`UPDATE protein SET `+columns+`) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`, append(values, stored.ID)...)
}
