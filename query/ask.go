package query

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"credence/query/tabular"
)

// Answer is the result of a question, held in memory.
type Answer struct {
	Call    *Call
	Columns []string
	Rows    [][]tabular.Value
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
	answer := &Answer{Call: call}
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
