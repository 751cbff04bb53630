package schema

import (
	"context"

	"credence/internal/version"
)

// Imported is the stage of results that were read from files. Their tag is their method.
const Imported = "ingest"

// Result is a row of the result table: one unit of work.
type Result struct {
	ID           int64
	Stage, Tag   string
	CollectionID int64 // 0 if it spans them all
	Item         string
	ParentID     int64 // 0 for none
	UsesProfiles bool
	InputHash    string
	Settings     string // JSON
	Version      int
	Complete     bool
	Inherited    bool // a shard was copied with it
}

// Method returns the name under which the result stores one of its stage's methods.
func (r *Result) Method(name string) string {
	if r.Tag == "" {
		return name
	}
	return name + ":" + r.Tag
}

// SelectResults returns the results that an SQL condition picks, by collection and item.
func SelectResults(ctx context.Context, q Querier, where string, args ...any) ([]Result, error) {
	return Select(ctx, q, func(r *Result) Fields {
		return Fields{
			&r.ID, &r.Stage, &r.Tag, &r.CollectionID, &r.Item, &r.ParentID, &r.UsesProfiles,
			&r.InputHash, &r.Settings, &r.Version, &r.Complete, &r.Inherited,
		}
	}, `SELECT id, stage, tag, ifnull(collection_id, 0), item, ifnull(parent_id, 0), uses_profiles, input_hash, settings, version,
	           complete, inherited
	    FROM result WHERE `+where+` ORDER BY collection_id, item`, args...)
}

// PutResult stores r and sets its ID. An earlier result of the same stage, tag,
// collection and item is deleted, with everything that hangs from it.
func (tx *Tx) PutResult(r *Result) error {
	err := tx.Exec(`DELETE FROM result WHERE stage = ? AND tag = ? AND collection_id IS ? AND item = ?`,
		r.Stage, r.Tag, OrNull(r.CollectionID), r.Item)
	if err != nil {
		return err
	}
	r.ID, err = tx.Insert(`
		INSERT INTO result (stage, tag, collection_id, item, parent_id, uses_profiles, input_hash, settings, version, program, complete)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.Stage, r.Tag, OrNull(r.CollectionID), r.Item, OrNull(r.ParentID), r.UsesProfiles, r.InputHash, r.Settings,
		r.Version, version.Number, r.Complete)
	return err
}

// ImportedResult describes alignments read from a file, whose content has the hash.
func ImportedResult(method string, collectionID int64, item, hash string) *Result {
	return &Result{
		Stage: Imported, Tag: method, CollectionID: collectionID, Item: item,
		InputHash: hash, Settings: "{}", Version: 1, Complete: true,
	}
}

// Depend records that a change to the protein deletes the result. The proteins
// of a result's alignments are recorded without it.
func (tx *Tx) Depend(resultID, proteinID int64) error {
	_, err := tx.Insert(`INSERT OR IGNORE INTO dependency (result_id, protein_id) VALUES (?, ?)`, resultID, proteinID)
	return err
}

// LoadAttachment returns the file that settings name by its hash.
func LoadAttachment(ctx context.Context, q Querier, hash string) ([]byte, error) {
	content, err := Value[[]byte](ctx, q, `SELECT content FROM attachment WHERE hash = ?`, hash)
	if err == nil && content == nil {
		err = errDamaged
	}
	return content, err
}

// ImportedHashes returns the input hash of each item that was imported under a method.
func ImportedHashes(ctx context.Context, q Querier, method string, collectionID int64) (map[string]string, error) {
	results, err := SelectResults(ctx, q, "stage = ? AND tag = ? AND collection_id = ?", Imported, method, collectionID)
	hashes := make(map[string]string, len(results))
	for _, r := range results {
		hashes[r.Item] = r.InputHash
	}
	return hashes, err
}
