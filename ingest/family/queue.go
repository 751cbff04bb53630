package family

import (
	"context"
	"errors"

	"credence/ingest"
	"credence/schema"
)

// queueResidues ends a transaction. A commit writes the last page of every table and index again, which is more than most families take.
const queueResidues = 12_000

// Queue stores families in order, each whole or not at all. New ones share a transaction.
type Queue struct {
	Loader   *ingest.Loader
	waiting  []queued
	residues int
}

type queued struct {
	*Prepared
	notes []string
}

// Add queues a family with the notes to report of it, and commits the queue if it is full.
func (q *Queue) Add(ctx context.Context, prepared *Prepared, notes []string) error {
	q.waiting = append(q.waiting, queued{prepared, notes})
	for _, member := range prepared.members {
		q.residues += len(member.Sequence)
	}
	if q.residues < queueResidues {
		return nil
	}
	return q.Commit(ctx)
}

// Commit returns only an error that would strike every other family too.
func (q *Queue) Commit(ctx context.Context) error {
	waiting := q.waiting
	q.waiting, q.residues = nil, 0
	if waiting == nil {
		return nil
	}
	err := addTogether(ctx, q.Loader, waiting)
	if err == nil || ctx.Err() != nil || schema.IsStoreFault(err) {
		return err
	}
	for _, f := range waiting {
		f.Collection.ID = 0 // its row was rolled back
		if err := q.Loader.Fail(ctx, "family", f.Collection.Name, commit(ctx, q.Loader, f.Prepared, f.notes)); err != nil {
			return err
		}
	}
	return nil
}

// addTogether stores and reports all the families or, unless each is new and sound, none.
func addTogether(ctx context.Context, l *ingest.Loader, families []queued) error {
	var events []ingest.Event
	err := l.DB.Append(ctx, func(tx *schema.Tx) error {
		for _, f := range families {
			if stored, err := schema.LookupCollection(ctx, tx, f.Collection.Name); err != nil || stored.ID != 0 {
				return errors.Join(err, errors.New("the name is taken"))
			}
			event, err := Store(tx, l, f.Prepared)
			if err != nil {
				return err
			}
			events = append(events, ingest.WithNotes(event, f.notes)...)
		}
		return nil
	})
	for k := 0; err == nil && k < len(events); k++ {
		l.Report(events[k])
	}
	return err
}
