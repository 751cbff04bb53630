package schema

import (
	"context"
	"encoding/json"
	"slices"

	"credence/internal/protein"
)

// PutOrigin records which file a protein's chain came from, if the chain says so.
func (tx *Tx) PutOrigin(proteinID int64, chain protein.Chain) error {
	if chain.File == "" {
		return nil
	}
	var hetero []int64
	observed := slices.DeleteFunc(slices.Clone(chain.Residues), func(r protein.Residue) bool { return !r.Observed() })
	for k, r := range observed {
		if r.Hetero {
			hetero = append(hetero, int64(k+1))
		}
	}
	_, err := tx.Insert(`
		INSERT INTO structure_origin (protein_id, file, hetero) VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET file = ?2, hetero = ?3 WHERE (file, hetero) <> (?2, ?3)`, proteinID, chain.File, JSONArray(hetero))
	return err
}

// LoadChainWithOrigin is [LoadChain] with the title, file and HETATM marks, as far as they are on record.
func LoadChainWithOrigin(ctx context.Context, q Querier, p *Protein) (protein.Chain, error) {
	chain, err := LoadChain(ctx, q, p)
	if err != nil {
		return chain, err
	}
	rows, err := Select(ctx, q, func(r *[3]string) Fields { return Fields{&r[0], &r[1], &r[2]} }, `
		SELECT ifnull(description, ''), ifnull(file, ''), ifnull(hetero, '[]')
		FROM protein LEFT JOIN structure_origin ON protein_id = id WHERE id = ?`, p.ID)
	if len(rows) == 0 {
		return chain, err
	}
	chain.Title, chain.File = rows[0][0], rows[0][1]
	var hetero []int
	err = json.Unmarshal([]byte(rows[0][2]), &hetero)
	observed := 0
	for i, r := range chain.Residues {
		if r.Observed() {
			observed++
			_, chain.Residues[i].Hetero = slices.BinarySearch(hetero, observed)
		}
	}
	return chain, err
}
