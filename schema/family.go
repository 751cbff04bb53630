package schema

// PutSet puts a family in a benchmark set, unless that is "".
func (tx *Tx) PutSet(collectionID int64, set string) error {
	if set == "" {
		return nil
	}
	_, err := tx.Insert(`INSERT INTO family_set VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2 WHERE name <> ?2`, collectionID, set)
	return err
}
