package schema

import (
	"math"
	"strconv"
)

// PutSet puts a family in a benchmark set, unless that is "".
func (tx *Tx) PutSet(collectionID int64, set string) error {
	if set == "" {
		return nil
	}
	_, err := tx.Insert(`INSERT INTO family_set VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2 WHERE name <> ?2`, collectionID, set)
	return err
}

// PutFileAccessibility gives a member's residues that have no coordinates the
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
			n = int64(math.Round(1000 * x))
		}
		thousandths = strconv.AppendInt(thousandths, 10_000+n, 10)
	}
	const value = `nullif(CAST(substr(?3, 5 * i - 3, 4) AS INTEGER), 9999) / 1e3`
	return tx.Exec(`
		UPDATE OR FAIL residue SET accessibility = `+value+`, accessibility_source = iif(`+value+` IS NULL, NULL, 'homstrad')
		WHERE protein_id = (SELECT id FROM protein WHERE collection_id = ?1 AND name = ?2) AND x IS NULL AND accessibility IS NOT `+value,
		collectionID, member, thousandths)
}
