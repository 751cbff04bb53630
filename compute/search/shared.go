package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"credence/compute"
	"credence/compute/geometry"
	"credence/compute/threading"
	"credence/internal/english"
	"credence/schema"
)

// LibraryStage encodes a collection's templates ahead of any search, which makes
// its database a library: a file that others search without writing to it.
var LibraryStage = &compute.Stage{
	Name: "library", Version: encodingVersion, Plan: planLibrary, PerCollection: true, Tables: []string{"template_encoding"},
}

func planLibrary(ctx context.Context, db *schema.DB, request compute.Request) ([]compute.Unit, error) {
	settings, err := compute.DecodeSettings[threading.Settings](request.Settings)
	if err != nil {
		return nil, err
	}
	if shard, err := schema.ShardOf(ctx, db); err != nil || shard.Parts > 0 {
		return nil, err // `merge` copies no encodings
	}
	l, err := findLibrary(ctx, db, request.Collection.Name, settings.WeightsHash())
	if err != nil {
		return skipAll(ctx, request, err)
	}
	run := func(ctx context.Context, work *compute.Work) error {
		t, err := settings.Loader(ctx, db)()
		if err != nil {
			return err
		}
		if err := l.load(ctx, db, work, t, settings.Model); err != nil {
			return err
		}
		work.Report(english.Count(l.size, "template"))
		return work.Commit(ctx, func(tx *schema.Tx, result *schema.Result) error {
			for _, template := range l.templates { // one that is removed and loaded again has lost its encoding
				if err := tx.Depend(result.ID, template.id); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return []compute.Unit{{Collection: request.Collection, InputHash: l.hash(), Cost: 1, Run: run}}, nil
}

// UseLibrary has the search take its templates from the library at path. Templates may
// name one of its collections, and must if `compute library` has encoded several.
func (s *Settings) UseLibrary(ctx context.Context, path string) (err error) {
	if s.Library, err = filepath.Abs(path); err != nil {
		return err
	}
	file, err := schema.OpenLibrary(ctx, s.Library)
	if err != nil {
		return err
	}
	defer file.Close()
	names, err := schema.Column[string](ctx, file, `
		SELECT DISTINCT name FROM request JOIN collection c ON c.id = collection_id WHERE stage = ? ORDER BY 1`, LibraryStage.Name)
	switch {
	case err != nil:
		return err
	case len(names) == 0:
		return fmt.Errorf("%s is not a library yet; `credence compute library --templates COLLECTION --db %s` makes it one", path, english.ShellQuote(path))
	case s.Templates == "" && len(names) == 1:
		s.Templates = names[0]
	case !slices.Contains(names, s.Templates):
		return fmt.Errorf("%s holds %s; choose with --templates", path, strings.Join(names, ", "))
	}
	return nil
}

// copiesName is the collection that holds the hits' templates, as in "lib.db:pdb".
func (s Settings) copiesName() string { return filepath.Base(s.Library) + ":" + s.Templates }

func libraryFiles(settings string) ([]string, error) {
	s, err := compute.DecodeSettings[Settings](settings)
	if s.Library == "" {
		return nil, err
	}
	return []string{s.Library, s.Library + "-wal"}, err
}

// movedLibrary reports whether two settings differ only in the library's folder.
func movedLibrary(stored, wanted string) bool {
	a, errA := compute.DecodeSettings[Settings](stored)
	b, errB := compute.DecodeSettings[Settings](wanted)
	a.Library, b.Library = filepath.Base(a.Library), filepath.Base(b.Library)
	return errA == nil && errB == nil && a == b
}

// checkNamesake refuses a library whose templates would be copied over those of another with the same file name.
func (s Settings) checkNamesake(ctx context.Context, q schema.Querier) error {
	requests, err := schema.Column[string](ctx, q, `SELECT settings FROM request WHERE stage = 'search'`)
	if err != nil {
		return err
	}
	for _, text := range requests {
		other, err := compute.DecodeSettings[Settings](text)
		if err != nil {
			return err
		}
		if other.Library == s.Library || other.copiesName() != s.copiesName() {
			continue
		}
		ours, err := s.listShared(ctx, q)
		if err != nil {
			return err
		}
		if theirs, err := other.listShared(ctx, q); err == nil && theirs.missing == nil && theirs.contentHash != ours.contentHash {
			return fmt.Errorf("this database searches %s, which has other content; give one of the two files another name, as a link does", other.Library)
		}
	}
	return nil
}

// listShared lists the templates of the library's file. If that is gone, its content
// counts as it was when last searched, so that the stored hits stay up to date.
func (s Settings) listShared(ctx context.Context, project schema.Querier) (*library, error) {
	file, err := schema.OpenLibrary(ctx, s.Library)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		copies, lookupErr := schema.LookupCollection(ctx, project, s.copiesName())
		if copies.Source == schema.FromLibrary {
			return &library{weights: s.WeightsHash(), contentHash: copies.Hash, missing: err}, lookupErr
		}
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	l, err := findLibrary(ctx, file, s.Templates, s.WeightsHash())
	if err != nil {
		return nil, fmt.Errorf("the library %s: %s", s.Library, err.Error()) // not wrapped: the project's database is not at fault
	}
	l.path, l.copies = s.Library, s.copiesName()
	l.open = func() (schema.Querier, error) {
		file, err := schema.OpenLibrary(ctx, s.Library)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = file.Close() }) // it was only read
		}
		return file, err
	}
	return l, nil
}

// keep makes a search's rows independent of a library's file. It copies the hits'
// templates into the database, and gives them and searched the ids that they have there.
func (l *library) keep(tx *schema.Tx, searched *schema.SearchedTarget, hits []*hit, alignments []geometry.Graded) error {
	if l.path == "" {
		return nil
	}
	copies, err := tx.LibraryCopies(l.copies, l.contentHash, l.names)
	searched.LibraryID = copies.ID
	for k := range searched.LeftOut {
		searched.LeftOut[k].ProteinID = 0
	}
	for k := 0; k < len(hits) && err == nil; k++ {
		alignments[k].B.CollectionID = copies.ID
		alignments[k].B.ID, err = tx.CopyProtein(l.db, hits[k].info, copies.ID)
	}
	return err
}
