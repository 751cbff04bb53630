package compute

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"credence/schema"
)

// Merge copies the results that were computed in another file. It compares
// names, input hashes and settings, so merging twice does nothing more.
type Merge struct {
	Stages     Stages
	Into, From *schema.DB
	// Refuse is told of each result that conflicts with ours and is left out.
	Refuse func(err error)
}

// MergeSummary counts the units of a merge.
type MergeSummary struct{ Merged, Present, Refused int }

// ErrOtherInput is why a result is refused when its input is not ours.
var ErrOtherInput = errors.New("it was computed from input that this database does not have; compute it again")

// Run merges unit by unit, each in a transaction of its own.
func (m *Merge) Run(ctx context.Context) (MergeSummary, error) {
	var summary MergeSummary
	requests, err := m.Stages.Requests(ctx, m.From)
	if err != nil {
		return summary, err
	}
	err = m.Into.Merge(ctx, m.From, func(merger *schema.Merger) error {
		for _, group := range Group(requests) {
			if err := m.mergeGroup(ctx, merger, group, &summary); err != nil {
				return err
			}
		}
		return nil
	})
	return summary, err
}

func (m *Merge) mergeGroup(ctx context.Context, merger *schema.Merger, group []Request, summary *MergeSummary) error {
	offered, err := Plan(ctx, m.From, group)
	offered = slices.DeleteFunc(offered, func(t Task) bool { return t.stored.ID == 0 || t.stored.Inherited })
	if err != nil || len(offered) == 0 {
		return err
	}
	// Which results fit depends on their requests, which must not stay if none does.
	title := group[0].Title()
	var wanted map[[2]string]Task
	err = m.Into.Rehearse(ctx, func(tx *schema.Tx) (err error) {
		if err = m.adopt(tx, merger, offered); err == nil {
			wanted, err = m.wanted(ctx, title)
		}
		return err
	})
	if _, conflict := errors.AsType[*SettingsError](err); conflict {
		summary.Refused += len(offered)
		m.Refuse(err)
		return nil
	} else if err != nil {
		return err
	}
	ourTask := func(theirs Task) Task { return wanted[[2]string{theirs.Collection.Name, theirs.Item}] }
	accepted := slices.DeleteFunc(offered, func(theirs Task) bool {
		var refusal error
		switch ours := ourTask(theirs); {
		case ours.Run == nil || ours.InputHash != theirs.stored.InputHash:
			refusal = ErrOtherInput
		case theirs.stored.Version != theirs.Request.Stage.Version:
			refusal = errors.New("it was computed by another version of the algorithm")
		default:
			return false
		}
		summary.Refused++
		m.Refuse(fmt.Errorf("%s of %s: %w", title, theirs.Name(), refusal))
		return true
	})
	err = m.Into.Write(ctx, func(tx *schema.Tx) error {
		if err := m.adopt(tx, merger, accepted); err != nil {
			return err
		}
		var ids []int64
		for _, theirs := range accepted {
			ids = append(ids, theirs.stored.ID)
		}
		if err := merger.CopyTemplates(tx, ids); err != nil {
			return err
		}
		return merger.Match(tx)
	})
	if err != nil {
		return err
	}
	for _, theirs := range accepted {
		ours := ourTask(theirs)
		if ours.State == Current || theirs.State != Current && ours.State != Missing {
			summary.Present++
			continue
		}
		transact := m.Into.Write
		if ours.stored.ID == 0 {
			transact = m.Into.Append
		}
		if err := transact(ctx, func(tx *schema.Tx) error { return merger.Copy(tx, theirs.stored.ID, ours.stored.ID) }); err != nil {
			return err
		}
		summary.Merged++
	}
	return nil
}

// wanted returns our tasks of one stage and tag, by the names of their collection and item.
func (m *Merge) wanted(ctx context.Context, title string) (map[[2]string]Task, error) {
	requests, err := m.Stages.Requests(ctx, m.Into)
	requests = slices.DeleteFunc(requests, func(r Request) bool { return r.Title() != title })
	if err != nil || len(requests) == 0 {
		return nil, err
	}
	tasks, err := Plan(ctx, m.Into, requests)
	byName := make(map[[2]string]Task, len(tasks))
	for _, t := range tasks {
		byName[[2]string{t.Collection.Name, t.Item}] = t
	}
	return byName, err
}

// adopt remembers the requests that the offered results answer, unless we have them already.
func (m *Merge) adopt(tx *schema.Tx, merger *schema.Merger, offered []Task) error {
	ours, err := m.Stages.Requests(tx.Context(), tx)
	if err != nil {
		return err
	}
	seen, stored := map[Request]bool{}, make(map[Request]bool, len(ours))
	for _, r := range ours {
		stored[r] = true
	}
	var adopted []Request
	for _, t := range slices.Backward(offered) { // the wider request first, since it displaces narrower ones
		r := t.Request
		if seen[r] {
			continue
		}
		seen[r] = true
		if r.Collection.ID != 0 {
			if r.Collection, err = ourCollection(tx, r.Collection); err != nil {
				return err
			}
			if r.Collection.ID == 0 {
				continue // its results are refused one by one
			}
		}
		if stored[r] {
			continue
		}
		if k := slices.IndexFunc(ours, r.contradicts); k >= 0 {
			return &SettingsError{Title: r.Title(), Stored: ours[k].Settings, Wanted: r.Settings}
		}
		if err := merger.CopyAttachments(tx, r.Settings); err != nil {
			return err
		}
		adopted = append(adopted, r)
	}
	return RememberAll(tx, adopted, false)
}

// ourCollection returns our collection of the same name and kind, or the zero
// value. A search is no input but a request's own, so it is created.
func ourCollection(tx *schema.Tx, theirs schema.Collection) (schema.Collection, error) {
	ours, err := schema.LookupCollection(tx.Context(), tx, theirs.Name)
	if err == nil && ours.ID == 0 && theirs.Kind == schema.Search {
		ours, ours.ID = theirs, 0
		err = tx.PutCollection(&ours)
	}
	if ours.Kind != theirs.Kind {
		return schema.Collection{}, err
	}
	return ours, err
}

// contradicts reports whether remembering r would change the settings that an earlier request asks for.
func (r Request) contradicts(earlier Request) bool {
	return r.Stage == earlier.Stage && r.Tag == earlier.Tag && r.displaces(earlier.Collection.ID, earlier.Settings)
}
