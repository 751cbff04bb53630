package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"credence/schema"
)

// views holds the rows of each public view as text, sorted. A real is written in full.
type views map[string][]string

// publicViews picks the views that show no row id.
const publicViews = `
	SELECT name FROM sqlite_schema v WHERE type = 'view'
	  AND NOT EXISTS (SELECT 1 FROM pragma_table_info(v.name) WHERE name = 'id' OR name GLOB '*_id')`

func readViews(path string) (all views, err error) {
	ctx := context.Background()
	db, err := schema.Open(ctx, path, schema.ReadOnly)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	names, err := schema.Column[string](ctx, db, publicViews)
	if err != nil {
		return nil, err
	}
	all = views{}
	for _, name := range names {
		columns, err := schema.Column[string](ctx, db, `SELECT 'quote("' || name || '")' FROM pragma_table_info(?)`, name)
		if err != nil {
			return nil, err
		}
		all[name], err = schema.Column[string](ctx, db, "SELECT concat_ws(' ', "+strings.Join(columns, ", ")+") FROM "+name)
		if err != nil {
			return nil, err
		}
		slices.Sort(all[name])
	}
	return all, nil
}

// diff returns an error that shows the first row in which two databases differ.
func (got views) diff(want views) error {
	for _, name := range slices.Sorted(maps.Keys(want)) {
		a, b := append(slices.Clip(got[name]), "(no more rows)"), append(slices.Clip(want[name]), "(no more rows)")
		for k := range min(len(a), len(b)) {
			if a[k] != b[k] {
				return fmt.Errorf("%s has %d rows, want %d; row %d is\n  %s\nwant\n  %s", name, len(a)-1, len(b)-1, k+1, a[k], b[k])
			}
		}
	}
	return nil
}
