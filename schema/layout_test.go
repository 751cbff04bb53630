package schema

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTablesAreStrict(t *testing.T) {
	loose := must(Column[string](t.Context(), newDB(t), `SELECT name FROM pragma_table_list WHERE type = 'table' AND NOT strict AND name NOT LIKE 'sqlite%'`))
	if loose != nil {
		t.Errorf("not STRICT: %v", loose)
	}
}

// Deleting and merging follow foreign keys, so each must cascade, be declared and be indexed.
func TestIDsAreIndexedForeignKeys(t *testing.T) {
	db, ctx := newDB(t), t.Context()
	small := []string{"request.collection_id"} // a scan costs nothing
	for _, table := range must(readLayout(ctx, db)) {
		for _, column := range table.columns {
			name, parent := table.name+"."+column, table.refers[column]
			if parent == nil {
				if strings.HasSuffix(column, "_id") && column != "class_id" { // classes are the same in every file
					t.Errorf("%s is not a foreign key", name)
				}
				continue
			}
			if !parent.hasID || slices.Contains(small, name) {
				continue
			}
			if plan := queryPlan(t, db, "SELECT 1 FROM "+table.name+" WHERE "+column+" = 1"); strings.Contains(plan, "SCAN") {
				t.Errorf("%s starts no index", name)
			}
			action := must(Value[string](ctx, db, `SELECT on_delete FROM pragma_foreign_key_list(?) WHERE "from" = ?`, table.name, column))
			if action != "CASCADE" {
				t.Errorf("%s: ON DELETE %s", name, action)
			}
		}
	}
}

func queryPlan(t *testing.T, db *DB, query string) string {
	steps := must(Select(t.Context(), db, func(step *string) Fields { return Fields{new(int), new(int), new(int), step} },
		"EXPLAIN QUERY PLAN "+query))
	return strings.Join(steps, "\n")
}

func TestFiltersReachAnIndex(t *testing.T) {
	db, ctx := newDB(t), t.Context()
	filters := []string{"method", "family", "collection", "search", "protein", "name", "a", "b", "target", "source", "template"}
	// Scanning the three classes, or a view's own few rows, is no fault.
	harmless := regexp.MustCompile(`SCAN (c|CONSTANT ROW|\(subquery-\d+\))$`)
	for _, view := range []string{
		"proteins", "residues", "alignments", "pair_fits", "aligned_pairs", "posteriors", "ss_predictions", "msa_columns",
	} {
		for _, column := range must(Column[string](ctx, db, `SELECT name FROM pragma_table_info(?)`, view)) {
			if !slices.Contains(filters, column) {
				continue
			}
			for _, selection := range []string{"*", "count(*)"} {
				query := "SELECT " + selection + " FROM " + view + " WHERE " + column + " = 'x'"
				for step := range strings.SplitSeq(queryPlan(t, db, query), "\n") {
					if strings.HasPrefix(step, "SCAN") && step != "SCAN "+view && !harmless.MatchString(step) {
						t.Errorf("%s: %s", query, step)
					}
				}
			}
		}
	}
}
