package compute

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"credence/internal/english"
	"credence/schema"
)

// Request asks for a stage's results. The database remembers it.
type Request struct {
	Stage      *Stage
	Tag        string
	Collection schema.Collection // the zero value means all, present and future
	Subject    string            // the method whose alignments the stage reads; "" for none or all
	Settings   string            // JSON
}

// Title is the request's stage with its tag, as in "pairwise:lg".
func (r Request) Title() string {
	if r.Tag == "" {
		return r.Stage.Name
	}
	return r.Stage.Name + ":" + r.Tag
}

// String says what the request asks for, as in "confidence of mafft in sh2".
func (r Request) String() string {
	text := r.Title()
	if r.Subject != "" {
		text += " of " + r.Subject
	}
	return text + " in " + cmp.Or(r.Collection.Name, "all")
}

// Covers returns the request's collection or, if it has none, all of a kind.
func (r Request) Covers(ctx context.Context, q schema.Querier, kind schema.Kind) ([]schema.Collection, error) {
	if r.Collection.ID != 0 {
		return []schema.Collection{r.Collection}, nil
	}
	return schema.Collections(ctx, q, kind)
}

// DecodeSettings reads the settings of a request or a result.
func DecodeSettings[S any](text string) (settings S, err error) {
	if err := json.Unmarshal([]byte(text), &settings); err != nil {
		return settings, fmt.Errorf("unreadable settings %s: %w", text, err)
	}
	return settings, nil
}

// Requests returns all that has been asked for, in the order it is to be done.
func (stages Stages) Requests(ctx context.Context, q schema.Querier) ([]Request, error) {
	type row struct {
		Request
		stage, collection string
	}
	rows, err := schema.Select(ctx, q, func(r *row) schema.Fields {
		return schema.Fields{&r.stage, &r.Tag, &r.collection, &r.Subject, &r.Settings}
	}, `SELECT stage, tag, ifnull(name, ''), subject, settings
	    FROM request LEFT JOIN collection c ON c.id = collection_id
	    ORDER BY stage, tag, name IS NULL, name, subject = '', subject`) // the narrower request first
	if err != nil {
		return nil, err
	}
	requests := make([]Request, len(rows))
	for k, r := range rows {
		if r.Stage, err = stages.named(r.stage); err != nil {
			return nil, err
		}
		if r.Collection, err = schema.LookupCollection(ctx, q, r.collection); err != nil {
			return nil, err
		}
		requests[k] = r.Request
	}
	slices.SortStableFunc(requests, func(a, b Request) int { return slices.Index(stages, a.Stage) - slices.Index(stages, b.Stage) })
	return requests, nil
}

// Remember stores a request, with any files that its settings name by their
// [schema.Hash]. If its methods already have results with other settings, those
// are deleted when replace is set, and otherwise the request is refused.
func Remember(tx *schema.Tx, r Request, replace bool, attachments ...[]byte) error {
	return RememberAll(tx, []Request{r}, replace, attachments...)
}

// RememberAll is [Remember] for any number of requests, such as one for each of thousands of families.
func RememberAll(tx *schema.Tx, requests []Request, replace bool, attachments ...[]byte) error {
	for _, content := range attachments {
		if err := tx.Exec(`INSERT OR IGNORE INTO attachment (hash, content) VALUES (?, ?)`, schema.Hash(content), content); err != nil {
			return err
		}
	}
	for k, r := range requests {
		// Settings that hold for the whole stage need putting in place only once.
		if k == 0 || r.Stage.PerCollection || r.Title() != requests[k-1].Title() || r.Settings != requests[k-1].Settings {
			if err := clearConflicts(tx, r, replace); err != nil {
				return err
			}
			if err := shareSettings(tx, r); err != nil {
				return err
			}
		}
		if err := putRequest(tx, r); err != nil {
			return err
		}
	}
	return nil
}

// Amend stores a request whose settings the stage knows to go on from its stored results, which therefore stay.
func Amend(tx *schema.Tx, r Request) error {
	if err := shareSettings(tx, r); err != nil {
		return err
	}
	return putRequest(tx, r)
}

// shareSettings gives the other requests of the stage and tag r's settings, unless each collection has its own.
func shareSettings(tx *schema.Tx, r Request) error {
	if r.Stage.PerCollection {
		return nil
	}
	return tx.Exec(`UPDATE request SET settings = ?1 WHERE stage = ?2 AND tag = ?3 AND settings <> ?1`, r.Settings, r.Stage.Name, r.Tag)
}

// putRequest stores r in place of those that it covers. The index of requests has ifnull(collection_id, 0).
func putRequest(tx *schema.Tx, r Request) error {
	collection, covered := schema.OrNull(r.Collection.ID), `?3 IS NULL`
	if collection.Valid {
		covered = `ifnull(collection_id, 0) = ?3`
	}
	err := tx.Exec(`DELETE FROM request WHERE stage = ?1 AND tag = ?2 AND `+covered+` AND ?4 IN ('', subject)`, r.Stage.Name, r.Tag, collection, r.Subject)
	if err != nil {
		return err
	}
	// A wider request with the same settings may cover this one already.
	return tx.Exec(`
		INSERT INTO request (stage, tag, collection_id, subject, settings)
		SELECT ?1, ?2, ?3, ?4, ?5
		WHERE NOT EXISTS (SELECT 1 FROM request
		                  WHERE stage = ?1 AND tag = ?2 AND ifnull(collection_id, 0) = 0 AND subject IN ('', ?4) AND settings = ?5
		                    AND (?3 IS NULL OR (SELECT kind FROM collection WHERE id = ?3) = 'family'))`,
		r.Stage.Name, r.Tag, collection, r.Subject, r.Settings)
}

func clearConflicts(tx *schema.Tx, r Request, replace bool) error {
	ctx := tx.Context()
	where, args := `stage = ? AND tag = ? AND settings <> ?`, schema.Fields{r.Stage.Name, r.Tag, r.Settings}
	if r.Stage.PerCollection && r.Collection.ID != 0 {
		where, args = where+` AND collection_id = ?`, append(args, r.Collection.ID)
	}
	others, err := schema.SelectResults(ctx, tx, where, args...)
	if err != nil {
		return err
	}
	var conflicts []int64
	var last schema.Result
	for _, other := range others {
		if r.displaces(other.CollectionID, other.Settings) {
			conflicts, last = append(conflicts, other.ID), other
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	if replace {
		return tx.Delete(schema.OfResults(conflicts...))
	}
	lost, err := schema.OfResults(conflicts...).Describe(ctx, tx)
	if err != nil {
		return err
	}
	title := r.Title()
	if r.Stage.PerCollection {
		name, err := schema.Value[string](ctx, tx, `SELECT name FROM collection WHERE id = ?`, last.CollectionID)
		if err != nil {
			return err
		}
		title += " in " + name
	}
	return &SettingsError{
		Title: title, Stored: last.Settings, Wanted: r.Settings,
		Lost: fmt.Sprintf("%s (%s of work)", lost, english.Count(len(conflicts), "unit")),
	}
}

// displaces reports whether a result of the same stage and tag, in a collection
// and with settings, would be lost to r.
func (r Request) displaces(collectionID int64, settings string) bool {
	elsewhere := r.Stage.PerCollection && r.Collection.ID != 0 && collectionID != r.Collection.ID
	return settings != r.Settings && !elsewhere && (r.Stage.Extends == nil || !r.Stage.Extends(settings, r.Settings))
}

// SettingsError refuses to mix two settings under one method's name.
type SettingsError struct {
	Title          string
	Stored, Wanted string
	Lost           string // what replacing would delete
}

func (e *SettingsError) Error() string {
	return fmt.Sprintf("%s is stored with other settings\n  stored: %s\n  wanted: %s", e.Title, e.Stored, e.Wanted)
}
