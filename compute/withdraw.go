package compute

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/schema"
)

// Withdraw adds to a removal the requests of a stage and tag, and the results
// that no other request asks for. A collection or a subject narrows the choice.
func (stages Stages) Withdraw(ctx context.Context, db *schema.DB, removal *schema.Removal, title string, collections []string, subject string) error {
	all, err := stages.Requests(ctx, db)
	if err != nil {
		return err
	}
	var titles []string
	for _, group := range Group(all) {
		if r := group[0]; r.Title() == title || r.Stage.Command+strings.TrimPrefix(r.Title(), r.Stage.Name) == title {
			titles = append(titles, r.Title())
		}
	}
	if titles == nil {
		for _, r := range all {
			titles = append(titles, r.Title())
		}
		return fmt.Errorf("there is no request for %q%s", title, english.Suggest(title, titles))
	}
	var other *Request // of the title, but not chosen
	chosen := false
	for _, title := range titles {
		gone, kept := split(all, title, collections, subject)
		if gone == nil {
			other = &kept[0]
		} else if err := withdraw(ctx, db, removal, all, gone, kept); err != nil {
			return err
		}
		chosen = chosen || gone != nil
	}
	if !chosen {
		return fmt.Errorf("there is no such request, but there is one for %s", other)
	}
	return nil
}

// split divides the requests of a title into those that collections and subject choose, and the others.
func split(all []Request, title string, collections []string, subject string) (gone, kept []Request) {
	for _, r := range all {
		switch {
		case r.Title() != title:
		case (collections == nil || slices.Contains(collections, r.Collection.Name)) && (subject == "" || subject == r.Subject):
			gone = append(gone, r)
		default:
			kept = append(kept, r)
		}
	}
	return gone, kept
}

func withdraw(ctx context.Context, db *schema.DB, removal *schema.Removal, all, gone, kept []Request) error {
	for _, r := range gone {
		id, err := schema.Value[int64](ctx, db, `SELECT id FROM request WHERE stage = ? AND tag = ? AND ifnull(collection_id, 0) = ? AND subject = ?`,
			r.Stage.Name, r.Tag, r.Collection.ID, r.Subject)
		if err != nil {
			return err
		}
		removal.Request(r.String(), id)
	}
	unwanted, err := unwantedResults(ctx, db, gone[0], kept)
	if err != nil {
		return err
	}
	if err := removal.Results(ctx, db, schema.OfResults(unwanted...)); err != nil {
		return err
	}
	for _, r := range gone {
		if r.Collection.Kind == schema.Search && !r.Stage.Derived && !slices.ContainsFunc(all, r.sharesSearch) {
			if err := removal.Collection(ctx, db, r.Collection); err != nil {
				return err
			}
		}
	}
	return nil
}

// RemoveCollections adds collections to a removal, with the searches that read them.
func (stages Stages) RemoveCollections(ctx context.Context, q schema.Querier, removal *schema.Removal, collections []schema.Collection) error {
	requests, err := stages.Requests(ctx, q)
	if err != nil {
		return err
	}
	readers := map[string][]schema.Collection{}
	for _, r := range requests {
		if r.Stage.Reads == nil {
			continue
		}
		names, err := r.Stage.Reads(r.Settings)
		if err != nil {
			return err
		}
		for _, name := range names {
			readers[name] = append(readers[name], r.Collection)
		}
	}
	for _, c := range collections {
		for _, gone := range append([]schema.Collection{c}, readers[c.Name]...) {
			if err := removal.Collection(ctx, q, gone); err != nil {
				return err
			}
		}
	}
	return nil
}

// sharesSearch reports whether another tag of the stage keeps r's search in use.
func (r Request) sharesSearch(other Request) bool {
	return other.Stage == r.Stage && other.Tag != r.Tag && other.Collection.ID == r.Collection.ID
}

// unwantedResults returns the results of a request's stage and tag that none of the kept requests asks for.
func unwantedResults(ctx context.Context, db *schema.DB, like Request, kept []Request) ([]int64, error) {
	ids, err := schema.Column[int64](ctx, db, `SELECT id FROM result WHERE stage = ? AND tag = ?`, like.Stage.Name, like.Tag)
	if err != nil || kept == nil {
		return ids, err
	}
	tasks, err := Plan(ctx, db, kept)
	wanted := make(map[int64]bool, len(tasks))
	for _, t := range tasks {
		wanted[t.stored.ID] = t.stored.Settings == t.Request.Settings
	}
	return slices.DeleteFunc(ids, func(id int64) bool { return wanted[id] }), err
}
