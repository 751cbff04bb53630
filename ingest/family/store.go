package family

import (
	"context"
	"slices"
	"strings"

	"credence/ingest"
	"credence/internal/grade"
	"credence/internal/msa"
	"credence/schema"
)

// Store writes a family and returns what became of it.
func Store(tx *schema.Tx, l *ingest.Loader, prepared *Prepared) (ingest.Event, error) {
	event, err := storeContent(tx, l, prepared)
	if err != nil {
		return event, err
	}
	// No result reads what follows, so a family that is otherwise unchanged takes it too.
	for k, m := range prepared.members {
		if event.Outcome == ingest.Added && prepared.proteins[k].Annotations != nil {
			continue // they have it already
		}
		if err := tx.PutFileAccessibility(prepared.Collection.ID, m.Name, m.Accessibility); err != nil {
			return event, err
		}
	}
	return event, tx.PutSet(prepared.Collection.ID, prepared.Set)
}

func storeContent(tx *schema.Tx, l *ingest.Loader, prepared *Prepared) (ingest.Event, error) {
	c := &prepared.Collection
	event := ingest.Event{Outcome: ingest.Added, Noun: "family", Name: c.Name}
	stored, err := schema.LookupCollection(tx.Context(), tx, c.Name)
	if err != nil {
		return event, err
	}
	if stored.ID == 0 {
		return event, writeFamily(tx, prepared)
	}
	if err := stored.Require(schema.Family); err != nil {
		return event, err
	}
	c.ID, event.Outcome = stored.ID, ingest.Replaced
	if stored.Hash == c.Hash {
		return redescribeFamily(tx, l, stored, prepared)
	}
	old, err := schema.Members(tx.Context(), tx, stored.ID)
	if err != nil {
		return event, err
	}
	hashes := make(map[string]string, len(prepared.proteins))
	for _, p := range prepared.proteins {
		hashes[p.Name] = p.Hash
	}
	var changed, gone []int64
	for _, p := range old {
		if hashes[p.Name] != p.Hash {
			changed = append(changed, p.ID)
		}
		if hashes[p.Name] == "" {
			gone = append(gone, p.ID)
		}
	}
	dependents := schema.OfCollection(stored.ID).Or(schema.OfProtein(changed...))
	if err := l.MayReplace(tx, dependents); err != nil {
		return event, err
	}
	if err := tx.Delete(schema.OfMethod(schema.Reference, stored.ID)); err != nil {
		return event, err
	}
	lost, err := tx.Change(dependents, func() error { return rewriteFamily(tx, prepared, gone) })
	if err != nil {
		return event, err
	}
	members, err := schema.Members(tx.Context(), tx, stored.ID)
	if err != nil {
		return event, err
	}
	profiles, err := ingest.DropMismatchedProfiles(tx, members...)
	if lost = append(lost, profiles...); lost != nil {
		event.Reason = "its sequences changed, so import " + strings.Join(lost, ", ") + " again"
	}
	return event, err
}

// redescribeFamily updates the words about a family whose content is the same. No result reads them.
func redescribeFamily(tx *schema.Tx, l *ingest.Loader, stored schema.Collection, prepared *Prepared) (ingest.Event, error) {
	c := &prepared.Collection
	event := ingest.Event{Outcome: ingest.Unchanged, Noun: "family", Name: c.Name}
	descriptions, err := schema.Column[string](tx.Context(), tx,
		`SELECT ifnull(description, '') FROM protein WHERE collection_id = ? ORDER BY position`, c.ID)
	c.Frame = stored.Frame
	if err != nil || stored == *c &&
		slices.EqualFunc(descriptions, prepared.proteins, func(d string, p *schema.NewProtein) bool { return d == p.Description }) {
		return event, err
	}
	event.Outcome, event.Reason = ingest.Replaced, "only descriptions differ, so its results are kept"
	if err := l.MayReplace(tx, schema.OfResults()); err != nil {
		return event, err
	}
	for _, p := range prepared.proteins {
		err := tx.Exec(`UPDATE protein SET description = ? WHERE collection_id = ? AND name = ?`, schema.OrNull(p.Description), c.ID, p.Name)
		if err != nil {
			return event, err
		}
	}
	return event, tx.PutCollection(c)
}

func rewriteFamily(tx *schema.Tx, prepared *Prepared, gone []int64) error {
	for _, id := range gone {
		if err := tx.Exec(`DELETE FROM protein WHERE id = ?`, id); err != nil {
			return err
		}
	}
	return writeFamily(tx, prepared)
}

func writeFamily(tx *schema.Tx, prepared *Prepared) error {
	c := &prepared.Collection
	if err := tx.PutCollection(c); err != nil {
		return err
	}
	var members []*schema.Protein
	for _, p := range prepared.proteins {
		stored, err := tx.PutProtein(c.ID, p)
		if err != nil {
			return err
		}
		members = append(members, stored)
	}
	aligned := inReference(prepared.rows)
	all := msa.Alignment{Rows: prepared.rows, Core: prepared.core}
	reference := &schema.MSA{Members: pick(members, aligned), Alignment: all.Select(aligned)}
	if err := tx.Exec(`UPDATE collection SET identity = ? WHERE id = ?`, grade.MeanIdentity(reference.Rows), c.ID); err != nil || aligned == nil {
		return err
	}
	result := schema.ImportedResult(schema.Reference, c.ID, "", c.Hash)
	if err := tx.PutResult(result); err != nil {
		return err
	}
	return tx.AddMSA(result, schema.Output{Method: schema.Reference, Predicts: schema.FromPartner}, reference)
}

// commit stores a family in a transaction of its own, and reports it with the notes.
func commit(ctx context.Context, l *ingest.Loader, prepared *Prepared, notes []string) error {
	stored, err := schema.LookupCollection(ctx, l.DB, prepared.Collection.Name)
	if err != nil {
		return err
	}
	transact := l.DB.Write
	if stored.ID == 0 {
		transact = l.DB.Append
	}
	return l.StoreAlone(ctx, transact, notes, func(tx *schema.Tx) (ingest.Event, error) { return Store(tx, l, prepared) })
}
