// Package search ranks a library's templates for each target, and stores the best as the
// method threading. A unit is one target.
package search

import (
	"context"
	"fmt"
	"sync"

	"credence/compute"
	"credence/compute/search/significance"
	"credence/compute/threading"
	"credence/internal/model/crf"
	"credence/schema"
)

// Stage is the stage search.
var Stage = &compute.Stage{
	Name: "search", Methods: []string{"threading"}, Version: version, Plan: plan,
	PerCollection: true, Reads: reads, Files: libraryFiles, Extends: movedLibrary,
	Tables: []string{"searched_target", "hit"}, Searches: true,
}

const version = 4

// Settings define a search. They name its collections.
type Settings struct {
	Targets   string `json:"targets"`
	Templates string `json:"templates"`
	Library   string `json:"library,omitempty"`   // the absolute path of the file that has Templates; "" for this database
	Reference string `json:"reference,omitempty"` // unrelated templates, for P-values
	Hits      int    `json:"hits"`                // the most kept for each target
	Rescore   int    `json:"rescore"`             // the fewest threaded besides those that stand out in the filter, up to Hits in all or else this many
	// MaxIdentity leaves out templates with more identical matches than this share of the shorter protein.
	MaxIdentity float64 `json:"max_identity"`
	threading.Settings
}

func reads(settings string) ([]string, error) {
	s, err := compute.DecodeSettings[Settings](settings)
	if s.Library != "" {
		s.Templates = s.copiesName()
	}
	return []string{s.Targets, s.Templates, s.Reference}, err
}

// Check returns an error unless the collections exist and can play their parts.
func (s Settings) Check(ctx context.Context, q schema.Querier) error {
	if _, err := schema.FindCollection(ctx, q, s.Targets, schema.Proteins, schema.Family); err != nil {
		return err
	}
	if s.Library != "" && s.Reference == "" { // [Settings.UseLibrary] has seen that it has templates
		return s.checkNamesake(ctx, q)
	}
	if _, _, err := s.libraries(ctx, q); err != nil {
		return err
	}
	return s.checkNamesake(ctx, q)
}

// libraries lists the templates, and the reference templates if there are any.
func (s Settings) libraries(ctx context.Context, q schema.Querier) (templates, reference *library, err error) {
	if s.Library != "" {
		templates, err = s.listShared(ctx, q)
	} else {
		templates, err = findLibrary(ctx, q, s.Templates, s.WeightsHash())
	}
	if err != nil {
		return nil, nil, err
	}
	if s.Reference == "" {
		return templates, &library{db: q}, nil
	}
	if reference, err = findLibrary(ctx, q, s.Reference, s.WeightsHash()); err != nil {
		return nil, nil, err
	}
	if n := reference.size; n < significance.MinTemplates {
		return nil, nil, fmt.Errorf("for P-values, a search needs a reference of at least %d structures, and %s has %d; it can also do without one",
			significance.MinTemplates, s.Reference, n)
	}
	return templates, reference, nil
}

// librarySearch is what the targets of one request share.
type librarySearch struct {
	Settings
	db                   *schema.DB
	threader             func() (*threading.Threader, error)
	templates, reference *library

	prepared   sync.Once
	prepareErr error
}

func plan(ctx context.Context, db *schema.DB, request compute.Request) ([]compute.Unit, error) {
	settings, err := compute.DecodeSettings[Settings](request.Settings)
	if err != nil {
		return nil, err
	}
	s := &librarySearch{Settings: settings, db: db, threader: settings.Loader(ctx, db)}
	if s.templates, s.reference, err = settings.libraries(ctx, db); err != nil {
		return skipAll(ctx, request, err)
	}
	collection, err := schema.LookupCollection(ctx, db, settings.Targets)
	if err != nil {
		return nil, err
	}
	targets, err := schema.ListProteins(ctx, db, collection.ID)
	units := make([]compute.Unit, len(targets))
	for k, target := range targets {
		units[k] = compute.Unit{
			Collection: request.Collection, Item: target.Name, UsesProfiles: true, Cost: float64(target.Length),
			InputHash: schema.Hash(target.HashAsTarget(), s.templates.hash(), s.reference.hash(), significance.Hash()),
			Run:       func(ctx context.Context, work *compute.Work) error { return s.run(ctx, work, target.ID) },
		}
		if target.Length > crf.MaxLength {
			units[k].Run, units[k].Skipped = nil, []string{fmt.Sprintf(
				"%s has %d residues, and threading takes at most %d: cut the chain into domains", target.Name, target.Length, crf.MaxLength)}
		}
	}
	return units, err
}

// skipAll is the plan of a request whose library has lost its templates.
func skipAll(ctx context.Context, request compute.Request, err error) ([]compute.Unit, error) {
	if ctx.Err() != nil || schema.IsStoreFault(err) {
		return nil, err
	}
	return []compute.Unit{{Collection: request.Collection, Skipped: []string{err.Error()}}}, nil
}

// prepare has the first unit that runs bring the libraries into memory.
func (s *librarySearch) prepare(ctx context.Context, work *compute.Work, t *threading.Threader) error {
	s.prepared.Do(func() {
		for _, l := range []*library{s.templates, s.reference} {
			if s.prepareErr == nil {
				s.prepareErr = l.load(ctx, s.db, work, t, s.Model)
			}
		}
		if s.Model != "" && s.Reference == "" && s.templates.size < significance.MinTemplates {
			work.Notice("with your own weights, a library this small gives no P-values; --reference does")
		}
	})
	return s.prepareErr
}
