package search

import (
	"context"
	"fmt"
	"strconv"

	"credence/internal/model/crf"
	"credence/schema"
)

// library is a collection's proteins that can be templates.
type library struct {
	schema.Collection
	size                 int
	weights, contentHash string // hashes of the model, and of the templates' names and content
	// members and unfit are listed only where there is no stored index. The unfit have no coordinates, or are too long.
	members []schema.ProteinInfo
	unfit   []string
	index   // set by [library.load]

	db schema.Querier // where the templates are, and their ids are valid
	// These are set for a library in a file of its own.
	path    string
	open    func() (schema.Querier, error) // for as long as the command runs
	copies  string                         // the project's collection for the hits' templates
	missing error                          // why the file cannot be read; only the hashes are then known
}

// template is a member of a library.
type template struct {
	id     int64
	name   string
	length int
	slot   int  // its place in the index
	isCopy bool // of an earlier one, under another name
}

// encodingVersion goes up when the same weights give a template another encoding or index.
const encodingVersion = 1

// basis hashes some content together with what its encoding depends on.
func (l *library) basis(content ...string) string {
	return schema.Hash(append([]string{strconv.Itoa(encodingVersion), l.weights}, content...)...)
}

func (l *library) hash() string { return l.basis(l.contentHash) }

// FindTemplates returns a collection that has templates.
func FindTemplates(ctx context.Context, q schema.Querier, name string) (schema.Collection, error) {
	l, err := findLibrary(ctx, q, name, "")
	if err != nil {
		return schema.Collection{}, err
	}
	return l.Collection, nil
}

// findLibrary describes a library by its stored index or, more slowly, by listing it.
func findLibrary(ctx context.Context, q schema.Querier, name, weights string) (*library, error) {
	collection, err := schema.FindCollection(ctx, q, name, schema.Proteins, schema.Family)
	if err != nil {
		return nil, err
	}
	l := &library{Collection: collection, weights: weights, db: q}
	indexed, err := schema.Select(ctx, q, func(*struct{}) schema.Fields { return schema.Fields{&l.size, &l.contentHash} },
		`SELECT templates, content_hash FROM template_index WHERE collection_id = ? AND basis = ?`, l.ID, l.basis())
	if err != nil || len(indexed) > 0 {
		return l, err
	}
	return l, l.list(ctx)
}

func (l *library) list(ctx context.Context) error {
	entries, err := schema.ListProteins(ctx, l.db, l.ID)
	if err != nil {
		return err
	}
	var content []string
	for _, e := range entries {
		if e.HasCoordinates && e.Length <= crf.MaxLength {
			l.members, content = append(l.members, e), append(content, e.Name, e.HashWithProfiles())
		} else {
			l.unfit = append(l.unfit, e.Name)
		}
	}
	if l.size, l.contentHash = len(l.members), schema.Hash(content...); l.size == 0 {
		return fmt.Errorf("%s has no protein with coordinates to serve as a template; `credence ingest structures` adds some", l.Name)
	}
	return nil
}
