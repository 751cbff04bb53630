package schema

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// FromLibrary is the source of a collection that holds copies of a library's templates: those that are hits.
const FromLibrary = "library"

// OpenLibrary opens another database to read its templates. It never writes
// the file, not even to migrate it. All reads go through one connection, and
// so see one file even if another takes its name.
func OpenLibrary(ctx context.Context, path string) (*sql.DB, error) {
	version, err := readHeader(path)
	if err == nil && version < FormatVersion {
		err = errors.New("not a library; `credence compute library` makes one")
	}
	if err != nil {
		return nil, fmt.Errorf("the library %s: %w", filepath.Base(path), err)
	}
	pool, err := sql.Open("sqlite", dsn(path, "ro", patience))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	if _, err := formatOf(ctx, pool); err != nil {
		// Not wrapped, since it is no fault of the database that the command works on.
		return nil, errors.Join(fmt.Errorf("the library %s: %s", filepath.Base(path), Explain(err).Error()), pool.Close())
	}
	return pool, nil
}

// LibraryCopies returns the collection for copies of a library's templates,
// which it creates if need be, and notes the hash of the library's content and its templates' names, a JSON array.
func (tx *Tx) LibraryCopies(name, contentHash, templates string) (Collection, error) {
	c, err := LookupCollection(tx.ctx, tx, name)
	switch {
	case err != nil:
		return c, err
	case c.ID != 0 && c.Source != FromLibrary:
		return c, fmt.Errorf("the templates of the hits would be copied to %q, which is a %s of yours; give the library's file another name", name, c.Kind.Noun())
	case c.ID != 0 && c.Hash == contentHash:
		return c, nil
	}
	c = Collection{ID: c.ID, Name: name, Kind: Proteins, Source: FromLibrary, Hash: contentHash}
	if err := tx.PutCollection(&c); err != nil {
		return c, err
	}
	return c, tx.Exec(`INSERT OR REPLACE INTO library_listing (collection_id, names) VALUES (?, ?)`, c.ID, templates)
}

// LookupProteinInfo describes a collection's protein of that name. Its ID is 0 if there is none.
func LookupProteinInfo(ctx context.Context, q Querier, collectionID int64, name string) (ProteinInfo, error) {
	found, err := listProteins(ctx, q, "collection_id = ? AND name = ?", collectionID, name)
	if len(found) == 0 {
		return ProteinInfo{}, err
	}
	return found[0], err
}

// CopyProtein gives a collection the protein p of another database, with its
// structure and profiles, and returns its id here. A copy with other content is
// deleted, and so are the results that depend on it.
func (tx *Tx) CopyProtein(from Querier, p ProteinInfo, collectionID int64) (id int64, err error) {
	ours, err := LookupProteinInfo(tx.ctx, tx, collectionID, p.Name)
	if err != nil || ours.HashWithProfiles() == p.HashWithProfiles() {
		return ours.ID, err
	}
	if ours.ID != 0 {
		if err := errors.Join(tx.Delete(OfProtein(ours.ID)), tx.Exec(`DELETE FROM protein WHERE id = ?`, ours.ID)); err != nil {
			return 0, err
		}
	}
	const own = "name, description, length, chain, hash, sequence, states"
	rows, err := selectValues(tx.ctx, from, own, "protein WHERE id = ? AND hash = ?", p.ID, p.Hash)
	if err != nil {
		return 0, err
	}
	if len(rows) == 0 {
		return 0, fmt.Errorf("%s changed in the library during the search; run it again", p.Name)
	}
	id, err = tx.Insert(`INSERT INTO protein (`+own+`, superposed, collection_id) VALUES (?, ?, ?, ?, ?, ?, ?, false, ?)`, append(rows[0], collectionID)...)
	if err != nil {
		return 0, err
	}
	for _, table := range []string{"structure", "structure_origin", "residue", "profile", "sequence_source"} {
		if err := tx.copyRows(from, table, p.ID, id); err != nil {
			return 0, err
		}
	}
	return id, nil
}

// copyRows copies the rows of a table that belong to a protein.
func (tx *Tx) copyRows(from Querier, table string, theirID, ourID int64) error {
	columns, err := Value[string](tx.ctx, tx, `SELECT group_concat(name, ', ') FROM pragma_table_info(?, 'main') WHERE name <> 'protein_id'`, table)
	if err != nil {
		return err
	}
	rows, err := selectValues(tx.ctx, from, columns, table+" WHERE protein_id = ?", theirID)
	batch := tx.Batch(table, columns+", protein_id")
	for _, row := range rows {
		batch.Add(append(row, ourID)...)
	}
	return err
}

// selectValues returns rows as SQLite types them.
func selectValues(ctx context.Context, q Querier, columns, from string, args ...any) ([][]any, error) {
	rows, err := q.QueryContext(ctx, "SELECT "+columns+" FROM "+from, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all [][]any
	fields := make(Fields, strings.Count(columns, ",")+1)
	for rows.Next() {
		row := make([]any, len(fields), len(fields)+1)
		for k := range fields {
			fields[k] = &row[k]
		}
		if err := rows.Scan(fields...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// DropUnusedCopies deletes the copies of libraries' templates that no result or pair list uses.
func (tx *Tx) DropUnusedCopies() error {
	return tx.Exec(`
		DELETE FROM protein WHERE collection_id IN (SELECT id FROM collection WHERE source = ?)
		  AND NOT EXISTS (SELECT 1 FROM dependency WHERE protein_id = protein.id)
		  AND NOT EXISTS (SELECT 1 FROM pair WHERE target_id = protein.id OR template_id = protein.id)`, FromLibrary)
}

// CopyTemplates takes the copies of libraries' templates that the other file's
// results need. [Merger.Match] must follow it.
func (m *Merger) CopyTemplates(tx *Tx, resultIDs []int64) error {
	collections, err := selectCollections(tx.ctx, m.other, "source = ?", FromLibrary)
	if err != nil {
		return err
	}
	for _, theirs := range collections {
		needed, err := listProteins(tx.ctx, m.other, `collection_id = ? AND id IN (
			SELECT protein_id FROM dependency WHERE result_id IN (SELECT value FROM json_each(?)))`, theirs.ID, JSONArray(resultIDs))
		if err != nil {
			return err
		}
		if len(needed) == 0 {
			continue
		}
		templates, err := Value[string](tx.ctx, m.other, `SELECT names FROM library_listing WHERE collection_id = ?`, theirs.ID)
		if err != nil {
			return err
		}
		ours, err := tx.LibraryCopies(theirs.Name, theirs.Hash, templates)
		for k := 0; k < len(needed) && err == nil; k++ {
			_, err = tx.CopyProtein(m.other, needed[k], ours.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
