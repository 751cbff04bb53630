// Package homstrad loads the families of a HOMSTRAD release.
package homstrad

import (
	"context"
	"errors"

	"credence/ingest"
	"credence/ingest/family"
	"credence/internal/format/homstrad"
	"credence/internal/format/lines"
	"credence/internal/parallel"
	"credence/schema"
)

// Load loads every family of a release. A broken one stores nothing, and the others load.
func Load(ctx context.Context, l *ingest.Loader, paths []string) error {
	release := homstrad.Open(paths)
	defer release.Close()
	stored, err := schema.Collections(ctx, l.DB, schema.Family)
	if err != nil {
		return err
	}
	hashes := map[string]string{}
	for _, c := range stored {
		hashes[c.Name] = c.Hash
	}
	type withWarnings struct {
		*family.Prepared
		warnings []string
	}
	families := parallel.Map(release.Families(l.Jobs), l.Jobs, func(read homstrad.Family) (withWarnings, error) {
		f := fromHomstrad(read)
		prepared, err := f.Prepare()
		if err != nil {
			return withWarnings{}, &homstrad.Error{Family: read.Name, Err: lines.InFile(read.Path, err)}
		}
		if hashes[f.Name] != prepared.Collection.Hash {
			f.Annotate(prepared)
		}
		return withWarnings{prepared, read.Warnings}, nil
	})
	done := 0
	for f, err := range families {
		name := ""
		if broken, ok := errors.AsType[*homstrad.Error](err); ok {
			name, err = broken.Family, broken.Err
		} else if err == nil {
			name, err = f.Collection.Name, family.Commit(ctx, l, f.Prepared, f.warnings)
		}
		if err != nil {
			if err := l.Fail(ctx, "family", name, err); err != nil {
				return err
			}
		}
		done++
		l.Progress(float64(done) / float64(release.Len()))
	}
	return nil
}

func fromHomstrad(read homstrad.Family) *family.Family {
	f := &family.Family{
		Name: read.Name, Description: read.Description, Class: read.Class,
		Source: schema.ByHOMSTRAD, ReferenceSource: schema.ByHOMSTRAD, Superposed: read.Frame == homstrad.Superposed,
	}
	for _, m := range read.Members {
		f.Members = append(f.Members, family.Member{
			Name: m.Name, Description: m.Description, Sequence: m.Chain.Sequence(), Chain: m.Chain, States: m.States, Accessibility: m.Accessibility,
		})
		f.Rows = append(f.Rows, m.Row)
	}
	return f
}
