package query

import (
	"context"
	"slices"
	"strings"

	"credence/schema"
)

// Relation is a view or a table.
type Relation struct {
	Name string
	Type string // "view" or "table"
	SQL  string // its definition, with the comments
}

// Summary returns the comment on the first line of the definition.
func (r Relation) Summary() string {
	first, _, _ := strings.Cut(r.SQL, "\n")
	_, summary, _ := strings.Cut(first, "--")
	return strings.TrimSpace(summary)
}

// Relations returns the views and then the tables, each in order of name.
func (s *Session) Relations(ctx context.Context) ([]Relation, error) {
	return schema.Select(ctx, s.conn, func(r *Relation) schema.Fields { return schema.Fields{&r.Name, &r.Type, &r.SQL} }, `
		SELECT name, type, sql FROM (SELECT * FROM sqlite_schema UNION ALL SELECT * FROM sqlite_temp_schema)
		WHERE type IN ('view', 'table') AND name NOT GLOB 'sqlite_*' ORDER BY type DESC, name`)
}

// Tables returns the names of the [Session.Relations].
func (s *Session) Tables(ctx context.Context) ([]string, error) {
	relations, err := s.Relations(ctx)
	var names []string
	for _, r := range relations {
		names = append(names, r.Name)
	}
	return names, err
}

// Functions returns the names of the SQL functions.
func (s *Session) Functions(ctx context.Context) ([]string, error) {
	return schema.Column[string](ctx, s.conn, `SELECT DISTINCT name FROM pragma_function_list WHERE name <> ? ORDER BY name`, readRowsFunction)
}

// Columns returns the columns of the tables and views that sql names, or of
// all of them if it names none.
func (s *Session) Columns(ctx context.Context, sql string) ([]string, error) {
	tables, err := s.Tables(ctx)
	if err != nil {
		return nil, err
	}
	var named []string
	previous := ""
	for t := range tokens(sql) {
		// Only here is a word a table: "class" and "protein" are columns too.
		if slices.Contains([]string{"from", "join", "into", "update", ","}, previous) {
			name := strings.Trim(t.text, "\"`[]")
			if k := slices.IndexFunc(tables, func(table string) bool { return strings.EqualFold(table, name) }); k >= 0 {
				named = append(named, tables[k])
			}
		}
		if t.matters() {
			previous = strings.ToLower(t.text)
		}
	}
	if named == nil {
		named = tables
	}
	var all []string
	for _, table := range named {
		columns, _ := schema.Column[string](ctx, s.conn, `SELECT name FROM pragma_table_info(?)`, table) // a broken view has none
		all = append(all, columns...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// storedNames lists, by parameter, the names that it can take.
var storedNames = map[string]string{
	"family": `SELECT name FROM collection ORDER BY name`,
	"method": `SELECT DISTINCT method FROM output UNION SELECT method FROM mcmc_unfinished UNION SELECT 'bayesian' || substr(method, 4) FROM mcmc_unfinished`,
}

// StoredNames returns what the database holds for a family or method
// parameter, and nothing for any other.
func (s *Session) StoredNames(ctx context.Context, param string) ([]string, error) {
	sql, ok := storedNames[param]
	if !ok {
		return nil, nil
	}
	return schema.Column[string](ctx, s.conn, sql)
}
