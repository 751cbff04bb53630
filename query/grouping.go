package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/schema"
)

// builtInGroups is the view whose columns a grouping may name when no table of the user's has them.
const builtInGroups = "family_groups"

// noGrouping stands for a grouping that was not given.
const noGrouping = "(SELECT NULL AS family, NULL AS value WHERE false)"

// grouping is a column that sorts families into groups.
type grouping struct{ table, key, column string }

func (g grouping) String() string { return g.table + "." + g.column }

// sql has a row for each group that a family is in. One that is in none is in the group other.
func (g grouping) sql() string {
	return fmt.Sprintf("(SELECT DISTINCT f.family, ifnull(t.value, 'other') AS value FROM families f "+
		"LEFT JOIN (SELECT DISTINCT CAST(%s AS TEXT) AS family, %s AS value FROM %s) t USING (family))",
		schema.Quote(g.key), schema.Quote(g.column), schema.Quote(g.table))
}

// HasGrouping reports whether the call's SQL depends on the database, so that [Session.Resolve] must come before [Call.SQL].
func (c *Call) HasGrouping() bool {
	return slices.ContainsFunc(c.Question.Params, func(p Param) bool { return p.Type == Grouping && c.values[p.Name].Text != "" })
}

// Resolve finds the columns that a call's groupings name. [Session.Run] does so itself.
func (s *Session) Resolve(ctx context.Context, call *Call) error {
	for _, p := range call.Question.Params {
		if name := call.values[p.Name].Text; p.Type == Grouping && name != "" {
			g, err := s.findGrouping(ctx, name)
			if err != nil {
				return err
			}
			call.groupings[p.Name] = g.sql()
		}
	}
	return nil
}

// groupings lists the columns of the user's tables, and then the built-in ones.
// A table names its families in the column family, or else in its first.
func (s *Session) groupings(ctx context.Context) ([]grouping, error) {
	return schema.Select(ctx, s.conn, func(g *grouping) schema.Fields { return schema.Fields{&g.table, &g.key, &g.column} }, `
		SELECT t.name, (SELECT name FROM pragma_table_info(t.name) ORDER BY lower(name) <> 'family', cid) AS key, c.name
		FROM (`+usersTables+` UNION SELECT ?1) t, pragma_table_info(t.name) c
		WHERE c.name <> key AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name = ?1, t.name, c.cid`, builtInGroups)
}

// findGrouping takes TABLE.COLUMN, or COLUMN alone.
func (s *Session) findGrouping(ctx context.Context, name string) (grouping, error) {
	all, err := s.groupings(ctx)
	if err != nil {
		return grouping{}, err
	}
	var names, named []string
	var found []grouping
	for _, g := range all {
		names = append(names, strings.TrimPrefix(g.String(), builtInGroups+"."))
		if !strings.EqualFold(name, g.column) && !strings.EqualFold(name, g.String()) {
			continue
		}
		named = append(named, fmt.Sprintf("%s.%s", g.table, g.key))
		hasFamily, err := schema.Value[bool](ctx, s.conn, fmt.Sprintf(
			`SELECT EXISTS (SELECT 1 FROM %s WHERE CAST(%s AS TEXT) IN (SELECT family FROM families))`, schema.Quote(g.table), schema.Quote(g.key)))
		if err != nil {
			return g, err
		}
		if g.table == builtInGroups && found == nil || g.table != builtInGroups && hasFamily {
			found = append(found, g)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case found != nil:
		return grouping{}, fmt.Errorf("two tables have the column %s; write %s or %s", name, found[0], found[1])
	case named != nil:
		return grouping{}, fmt.Errorf("cannot group by %s: no value of %s is the name of a family; `credence query families` lists them", name, named[0])
	}
	return grouping{}, fmt.Errorf("no column to group by is named %q%s", name, cmp.Or(english.Suggest(name, names),
		"; there are "+strings.Join(names, ", ")+", and `credence ingest table` adds your own"))
}
