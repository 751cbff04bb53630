package query

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"credence/query/tabular"
)

// Answer is the result of a question, held in memory.
type Answer struct {
	Question *Question
	SQL      string // with the parameters' values written in, so that it runs as it stands
	Columns  []string
	Rows     [][]tabular.Value
}

// Ask answers a built-in question:
//
//	answer, err := query.Ask(ctx, db.DB, "calibration", query.Args{"method": "viterbi"})
func Ask(ctx context.Context, db *sql.DB, name string, args Args) (*Answer, error) {
	q, err := Library{}.Find(name)
	if err != nil {
		return nil, err
	}
	return q.Ask(ctx, db, args)
}

// Ask runs the question read-only and returns its last result.
func (q *Question) Ask(ctx context.Context, db *sql.DB, args Args) (*Answer, error) {
	call, err := q.Bind(args)
	if err != nil {
		return nil, err
	}
	session, err := NewSession(ctx, db, false)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Question: q, SQL: call.SQL()}
	_, err = session.Run(ctx, call, func(t tabular.Table) error {
		answer.Columns, answer.Rows = t.Columns, nil
		for row, err := range t.Rows {
			if err != nil {
				return err
			}
			answer.Rows = append(answer.Rows, slices.Clone(row))
		}
		return nil
	})
	if err := errors.Join(err, session.Close()); err != nil {
		return nil, err
	}
	return answer, nil
}

// Table returns the answer for [tabular.Write].
func (a *Answer) Table() tabular.Table { return tabular.FromRows(a.Columns, a.Rows) }

// Column returns the values of the named column.
func (a *Answer) Column(name string) ([]tabular.Value, error) {
	k := slices.Index(a.Columns, name)
	if k < 0 {
		return nil, fmt.Errorf("the answer has no column %q, only %q", name, a.Columns)
	}
	values := make([]tabular.Value, len(a.Rows))
	for r, row := range a.Rows {
		values[r] = row[k]
	}
	return values, nil
}
