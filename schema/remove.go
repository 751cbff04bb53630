package schema

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"credence/internal/english"
)

// Removal is a deletion that has been worked out, so that a user can be told of it first.
type Removal struct {
	things     []string // what goes, besides results
	named      map[string]bool
	results    []int64
	statements []statement
	tables     []string
}

type statement struct {
	query string
	arg   any
}

// NewRemoval returns a removal of nothing yet.
func NewRemoval() *Removal { return &Removal{named: map[string]bool{}} }

// Describe lists all that the removal deletes.
func (r *Removal) Describe(ctx context.Context, q Querier) ([]string, error) {
	results, err := OfResults(r.results...).Describe(ctx, q)
	if results == "" {
		return r.things, err
	}
	if r.things != nil {
		results = "what rests on that among " + results
	}
	return append(slices.Clip(r.things), results), err
}

// Remove carries out a removal.
func (tx *Tx) Remove(r *Removal) error {
	if err := tx.Delete(OfResults(r.results...)); err != nil {
		return err
	}
	for _, s := range r.statements {
		if err := tx.Exec(s.query, s.arg); err != nil {
			return err
		}
	}
	for _, table := range r.tables {
		if err := tx.Script("DROP TABLE IF EXISTS " + Quote(table)); err != nil {
			return err
		}
	}
	return tx.Exec(`DELETE FROM attachment WHERE NOT EXISTS (SELECT 1 FROM request WHERE instr(settings, hash))
	                                         AND NOT EXISTS (SELECT 1 FROM result WHERE instr(settings, hash))`)
}

func (r *Removal) add(thing, query string, arg any) {
	if !r.named[thing] {
		r.named[thing] = true
		r.things = append(r.things, thing)
		r.statements = append(r.statements, statement{query, arg})
	}
}

// Results adds results to the removal.
func (r *Removal) Results(ctx context.Context, q Querier, d Dependents) error {
	// By id, so that the condition stays small however many things are named.
	ids, err := Column[int64](ctx, q, `SELECT id FROM result WHERE `+d.where, d.args...)
	r.results = append(r.results, ids...)
	return err
}

// Request adds a request to the removal, but not its results.
func (r *Removal) Request(title string, id int64) {
	r.add("the request for "+title, `DELETE FROM request WHERE id = ?`, id)
}

// Collection adds a family, collection, pair list or search.
func (r *Removal) Collection(ctx context.Context, q Querier, c Collection) error {
	proteins, err := Value[int](ctx, q, `SELECT count(*) FROM protein WHERE collection_id = ?`, c.ID)
	if err != nil {
		return err
	}
	thing := "the " + c.Kind.Noun() + " " + c.Name
	if proteins > 0 {
		thing += " with its " + english.Count(proteins, "protein")
	}
	if err := r.usersOf(ctx, q, `(SELECT id FROM protein WHERE collection_id = ?1)`, c.ID, c.Name); err != nil {
		return err
	}
	r.add(thing, `DELETE FROM collection WHERE id = ?`, c.ID)
	return r.Results(ctx, q, OfCollection(c.ID))
}

// Protein adds a protein of a collection that is not a family.
func (r *Removal) Protein(ctx context.Context, q Querier, p *Protein) error {
	if err := r.usersOf(ctx, q, `(?1)`, p.ID, p.Name); err != nil {
		return err
	}
	r.add("the protein "+p.Name, `DELETE FROM protein WHERE id = ?`, p.ID)
	return nil
}

// usersOf adds the pairs and results that use some proteins, whose ids are an SQL list with one parameter.
func (r *Removal) usersOf(ctx context.Context, q Querier, proteins string, id int64, name string) error {
	lists := `(SELECT collection_id FROM pair WHERE target_id IN ` + proteins + ` OR template_id IN ` + proteins + `)`
	names, err := Column[string](ctx, q, `SELECT name FROM collection WHERE id IN `+lists+` ORDER BY name`, id)
	if err != nil {
		return err
	}
	if names != nil {
		// Without its hash, such a list no longer counts as identical to its file.
		r.add(fmt.Sprintf("the pairs of %s that use %s", strings.Join(names, ", "), name),
			`UPDATE collection SET hash = NULL WHERE id IN `+lists, id)
	}
	return r.Results(ctx, q, Dependents{`id IN (SELECT result_id FROM dependency WHERE protein_id IN ` +
		strings.ReplaceAll(proteins, "?1", "?") + `)`, []any{id}})
}

// Profiles adds every profile of a protein.
func (r *Removal) Profiles(ctx context.Context, q Querier, p *Protein) error {
	kinds, err := Column[string](ctx, q, `SELECT kind FROM profile WHERE protein_id = ? ORDER BY kind`, p.ID)
	if err != nil {
		return err
	}
	if kinds == nil {
		return fmt.Errorf("%s has no profile", p.Name)
	}
	r.add(fmt.Sprintf("the profile of %s (%s)", p.Name, strings.Join(kinds, ", ")), `DELETE FROM profile WHERE protein_id = ?`, p.ID)
	return r.Results(ctx, q, OfProfile(p.ID))
}

// Table adds a table that the user ingested.
func (r *Removal) Table(ctx context.Context, q Querier, name string) error {
	stored, err := Value[string](ctx, q, `SELECT name FROM user_table WHERE name = ?`, name)
	if err != nil {
		return err
	}
	if stored == "" {
		return fmt.Errorf("no table named %q has been ingested", name)
	}
	r.add("the table "+stored, `DELETE FROM user_table WHERE name = ?`, stored)
	r.tables = append(r.tables, stored)
	return nil
}

// Import adds the alignments that were imported as a method, in one collection or, for 0, in all.
func (r *Removal) Import(ctx context.Context, q Querier, method string, collectionID int64) error {
	d := OfMethod(method, collectionID)
	results, err := SelectResults(ctx, q, d.where, d.args...)
	switch {
	case err != nil:
		return err
	case results == nil:
		methods, err := Column[string](ctx, q, `SELECT DISTINCT method FROM output WHERE method <> ?`, method)
		return cmp.Or(err, fmt.Errorf("there are no such alignments of %q%s", method, english.Suggest(method, methods)))
	case method == Reference:
		return errors.New("a reference belongs to its family or pair list; ingest that again without it, with --replace")
	case results[0].Stage != Imported:
		return fmt.Errorf("%s is computed, and would come back; `credence remove request %s` withdraws it",
			method, results[0].Method(results[0].Stage))
	}
	return r.Results(ctx, q, d)
}
