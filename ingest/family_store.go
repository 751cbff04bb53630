package ingest

import (
	"slices"
	"strings"

	"credence/schema"
)

// storeFamily writes a family in one transaction and returns what became of it.
func (l *Loader) storeFamily(tx *schema.Tx, ready *readyFamily) (Event, error) {
	c := &ready.collection
	event := Event{Outcome: Added, Noun: "family", Name: c.Name}
	stored, err := schema.LookupCollection(tx.Context(), tx, c.Name)
	if err != nil {
		return event, err
	}
	if stored.ID == 0 {
		return event, writeFamily(tx, ready)
	}
	if err := stored.Require(schema.Family); err != nil {
		return event, err
	}
	c.ID, event.Outcome = stored.ID, Replaced
	if stored.Hash == c.Hash {
		return l.redescribeFamily(tx, stored, ready)
	}
	old, err := schema.Members(tx.Context(), tx, stored.ID)
	if err != nil {
		return event, err
	}
	dependents := schema.OfCollection(stored.ID)
	for _, p := range old {
		if !slices.ContainsFunc(ready.proteins, func(q *schema.NewProtein) bool { return q.Name == p.Name && q.Hash == p.Hash }) {
			dependents = dependents.Or(schema.OfProtein(p.ID))
		}
	}
	if err := l.mayReplace(tx, dependents); err != nil {
		return event, err
	}
	if err := tx.Delete(schema.OfMethod(schema.Reference, stored.ID)); err != nil {
		return event, err
	}
	lost, err := tx.Change(dependents, func() error { return rewriteFamily(tx, ready, old) })
	if err != nil {
		return event, err
	}
	members, err := schema.Members(tx.Context(), tx, stored.ID)
	if err != nil {
		return event, err
	}
	profiles, err := dropForeignProfiles(tx, members...)
	if lost = append(lost, profiles...); lost != nil {
		event.Reason = "its sequences changed, so import " + strings.Join(lost, ", ") + " again"
	}
	return event, err
}

// redescribeFamily updates the words about a family whose content is the same. No result reads them.
func (l *Loader) redescribeFamily(tx *schema.Tx, stored schema.Collection, ready *readyFamily) (Event, error) {
	c := &ready.collection
	event := Event{Outcome: Unchanged, Noun: "family", Name: c.Name}
	descriptions, err := schema.Column[string](tx.Context(), tx,
		`SELECT ifnull(description, '') FROM protein WHERE collection_id = ? ORDER BY position`, c.ID)
	c.Frame = stored.Frame
	if err != nil || stored == *c &&
		slices.EqualFunc(descriptions, ready.proteins, func(d string, p *schema.NewProtein) bool { return d == p.Description }) {
		return event, err
	}
	event.Outcome, event.Reason = Replaced, "only descriptions differ, so its results are kept"
	if err := l.mayReplace(tx, schema.OfResults()); err != nil {
		return event, err
	}
	for _, p := range ready.proteins {
		err := tx.Exec(`UPDATE protein SET description = ? WHERE collection_id = ? AND name = ?`, schema.OrNull(p.Description), c.ID, p.Name)
		if err != nil {
			return event, err
		}
	}
	return event, tx.PutCollection(c)
}

func rewriteFamily(tx *schema.Tx, ready *readyFamily, old []*schema.Protein) error {
	for _, p := range old {
		if !slices.ContainsFunc(ready.proteins, func(q *schema.NewProtein) bool { return q.Name == p.Name }) {
			if err := tx.Exec(`DELETE FROM protein WHERE id = ?`, p.ID); err != nil {
				return err
			}
		}
	}
	return writeFamily(tx, ready)
}

func writeFamily(tx *schema.Tx, ready *readyFamily) error {
	c := &ready.collection
	if err := tx.PutCollection(c); err != nil {
		return err
	}
	var members []*schema.Protein
	for _, p := range ready.proteins {
		stored, err := tx.PutProtein(c.ID, p)
		if err != nil {
			return err
		}
		members = append(members, stored)
	}
	if aligned := inReference(ready.rows); aligned != nil {
		if err := writeReference(tx, c, &schema.MSA{Members: pick(members, aligned), Rows: pick(ready.rows, aligned)}); err != nil {
			return err
		}
	}
	return tx.Exec(`
		UPDATE collection
		SET identity = (SELECT avg(1.0 * identical / matches) FROM output o JOIN alignment ON output_id = o.id
		                WHERE method = ?2 AND o.collection_id = ?1)
		WHERE id = ?1`, c.ID, schema.Reference)
}

func writeReference(tx *schema.Tx, family *schema.Collection, msa *schema.MSA) error {
	result := schema.ImportedResult(schema.Reference, family.ID, "", family.Hash)
	if err := tx.PutResult(result); err != nil {
		return err
	}
	return tx.AddPlainMSA(result, schema.Reference, msa)
}
