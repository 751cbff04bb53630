// Package homstrad loads the families of a HOMSTRAD release.
package homstrad

import (
	"context"
	"errors"
	"runtime"

	"credence/ingest"
	"credence/ingest/family"
	"credence/internal/format/homstrad"
	"credence/internal/format/lines"
	"credence/internal/parallel"
	"credence/schema"
)

// ballast is memory that is never touched. The garbage collector lets as much garbage gather as is in use,
// and with only a few families in use it would run for every fifth.
const ballast = 24 << 20

// Load loads every family of a release. A broken one stores nothing, and the others load.
func Load(ctx context.Context, l *ingest.Loader, paths []string) error {
	release := homstrad.Open(paths)
	defer release.Close()
	defer runtime.KeepAlive(make([]byte, ballast))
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
	done, queue := 0, family.Queue{Loader: l}
	for f, err := range families {
		if err == nil {
			err = queue.Add(ctx, f.Prepared, f.warnings)
		} else {
			err = fail(ctx, &queue, err)
		}
		if err != nil {
			return err
		}
		done++
		l.Progress(float64(done) / float64(release.Len()))
	}
	return queue.Commit(ctx)
}

// fail reports a family that could not be read, after those before it.
func fail(ctx context.Context, queue *family.Queue, cause error) error {
	if err := queue.Commit(ctx); err != nil {
		return err
	}
	name := ""
	if broken, ok := errors.AsType[*homstrad.Error](cause); ok {
		name, cause = broken.Family, broken.Err
	}
	return queue.Loader.Fail(ctx, "family", name, cause)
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
