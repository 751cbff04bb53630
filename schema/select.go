package schema

import (
	"context"
	"database/sql"
	"strings"
)

// Querier reads. Both [DB] and [Tx] are one.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// prepared keeps a query compiled until the database is closed. Compiling one on a view takes
// longer than running it for a family.
func (db *DB) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := db.statements.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	statement, err := db.PrepareContext(ctx, query)
	if err == nil {
		db.statements.Store(query, statement)
	}
	return statement, err
}

// Fields are the destinations of one row's columns.
type Fields = []any

// Select returns every row of a query. fields says where a row's columns go.
func Select[T any](ctx context.Context, q Querier, fields func(*T) Fields, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	var row, zero T
	destinations := fields(&row)
	for rows.Next() {
		row = zero
		if err := rows.Scan(destinations...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// Column returns the only column of a query.
func Column[T any](ctx context.Context, q Querier, query string, args ...any) ([]T, error) {
	return Select(ctx, q, func(v *T) Fields { return Fields{v} }, query, args...)
}

// Value returns the first row of a one-column query, or the zero value if it has none.
func Value[T any](ctx context.Context, q Querier, query string, args ...any) (T, error) {
	var first T
	values, err := Column[T](ctx, q, query, args...)
	if len(values) > 0 {
		first = values[0]
	}
	return first, err
}

// Quote makes any name safe as an SQL identifier.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// OrNull stores the zero value as NULL.
func OrNull[T comparable](v T) sql.Null[T] {
	var zero T
	return sql.Null[T]{V: v, Valid: v != zero}
}
