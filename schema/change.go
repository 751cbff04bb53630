package schema

import (
	"context"
	"slices"
	"strings"
)

// Dependents picks the results that rest on some input.
type Dependents struct {
	where string
	args  []any
}

// OfProtein picks what depends on the sequence or structure of any of the proteins.
func OfProtein(ids ...int64) Dependents {
	return Dependents{`id IN (SELECT result_id FROM dependency WHERE protein_id IN (SELECT value FROM json_each(?)))`, []any{JSONArray(ids)}}
}

// OfProfile picks what depends on a protein's profile.
func OfProfile(proteinID int64) Dependents {
	return Dependents{`uses_profiles AND ` + OfProtein(proteinID).where, []any{proteinID}}
}

// OfCollection picks a collection's own results.
func OfCollection(id int64) Dependents {
	return Dependents{`collection_id = ?`, []any{id}}
}

// OfPair picks the results of a pair list that align two proteins.
func OfPair(listID, targetID, templateID int64) Dependents {
	return Dependents{`collection_id = ? AND id IN (
		SELECT result_id FROM alignment al CROSS JOIN output o ON o.id = al.output_id WHERE a_id = ? AND b_id = ?)`,
		[]any{listID, targetID, templateID}}
}

// OfResults picks results by their ids.
func OfResults(ids ...int64) Dependents {
	return Dependents{`id IN (SELECT value FROM json_each(?))`, []any{JSONArray(ids)}}
}

// OfMethod picks the results that hold a method, in one collection or, for 0, in all.
func OfMethod(method string, collectionID int64) Dependents {
	return Dependents{`id IN (SELECT result_id FROM output WHERE method = ? AND ? IN (0, collection_id))`, []any{method, collectionID}}
}

// Or picks what either picks.
func (d Dependents) Or(other Dependents) Dependents {
	return Dependents{"(" + d.where + ") OR (" + other.where + ")", slices.Concat(d.args, other.args)}
}

// Describe names the methods and stages whose results would go, for a refusal:
// "the results of forward, viterbi", or "" if there are none.
func (d Dependents) Describe(ctx context.Context, q Querier) (string, error) {
	names, err := Column[string](ctx, q, `
		WITH RECURSIVE lost (id) AS (
		  SELECT id FROM result WHERE `+d.where+`
		  UNION SELECT result.id FROM lost JOIN result ON parent_id = lost.id)
		SELECT DISTINCT ifnull(o.method, r.stage)
		FROM lost JOIN result r ON r.id = lost.id LEFT JOIN output o ON o.result_id = r.id
		ORDER BY 1`, d.args...)
	if len(names) == 0 {
		return "", err
	}
	return "the results of " + strings.Join(names, ", "), err
}

// Delete deletes the results.
func (tx *Tx) Delete(d Dependents) error {
	return tx.Exec(`DELETE FROM result WHERE `+d.where, d.args...)
}

// Change deletes the dependents of an input and then has change alter it.
// Imported alignments and posteriors cannot be computed again, so each is put back and
// graded afresh, unless change stored one in its place or altered one of its sequences.
// In a family only that member's pairs go. Change returns the methods that need importing again.
func (tx *Tx) Change(d Dependents, change func() error) (lost []string, err error) {
	imports, err := tx.liftImports(d)
	if err != nil {
		return nil, err
	}
	if err := tx.Delete(d); err != nil {
		return nil, err
	}
	if err := change(); err != nil {
		return nil, err
	}
	for _, imported := range imports {
		whole, err := tx.putBack(imported)
		if err != nil {
			return nil, err
		}
		if !whole && !slices.Contains(lost, imported.output.Method) {
			lost = append(lost, imported.output.Method)
		}
	}
	return lost, nil
}
