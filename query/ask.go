package query

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"credence/internal/english"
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
	_, err = session.Run(ctx, call, func(t tabular.Table) (err error) {
		answer, err = Read(call, t, math.MaxInt)
		return err
	})
	if err := errors.Join(err, session.Close()); err != nil {
		return nil, err
	}
	return answer, nil
}

// Table returns the answer for [tabular.Write].
func (a *Answer) Table() tabular.Table { return tabular.FromRows(a.Columns, a.Rows) }

// ErrTooLong is what [Read] wraps if a result has more rows than it may hold.
var ErrTooLong = errors.New("the answer is too long")

// Read holds a result of at most so many rows in memory.
func Read(call *Call, t tabular.Table, most int) (*Answer, error) {
	answer := &Answer{Call: call, Columns: t.Columns}
	for row, err := range t.Rows {
		if err != nil {
			return nil, err
		}
		if len(answer.Rows) == most {
			return nil, fmt.Errorf("%w: the limit is %s", ErrTooLong, english.Count(most, "row"))
		}
		answer.Rows = append(answer.Rows, slices.Clone(row))
	}
	return answer, nil
}

// Record is a row by the names of its columns. A name that it lacks gives NULL.
type Record map[string]tabular.Value

// Records returns the rows. A repeated column is named as [tabular.Distinct] says.
func (a *Answer) Records() []Record {
	names, records := tabular.Distinct(a.Columns), make([]Record, len(a.Rows))
	for k, row := range a.Rows {
		records[k] = make(Record, len(names))
		for c, name := range names {
			records[k][name] = row[c]
		}
	}
	return records
}

// Key is equal for records that agree in some columns.
func (r Record) Key(columns ...string) string {
	var key strings.Builder
	for _, name := range columns {
		key.WriteString(r[name].String() + "\x00")
	}
	return key.String()
}

// IsEnsemble reports whether a method is forward, under any tag. It has a posterior for every residue pair, and no one alignment.
func IsEnsemble(method string) bool {
	base, _, _ := strings.Cut(method, ":")
	return base == "forward"
}

// GroupBy splits items by a key, in order of first appearance.
func GroupBy[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		own := key(item)
		k, seen := index[own]
		if !seen {
			k, groups = len(groups), append(groups, nil)
			index[own] = k
		}
		groups[k] = append(groups[k], item)
	}
	return groups
}
