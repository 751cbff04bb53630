// Package query runs SQL and named questions against the database.
//
// [Question.Ask] answers a question in memory. A [Session] streams the rows of
// any script. Both have the aggregates of package sqlfunc.
package query

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	_ "credence/query/sqlfunc" // registers median, bootstrap and the rest
	"credence/query/tabular"
	"credence/schema"
)

// Session runs scripts on one connection, so that temporary tables, attached
// files and transactions last from one to the next.
type Session struct {
	conn       *sql.Conn
	writable   bool
	tablesRead []string // by the last call
}

// NewSession takes a connection from db. Unless it is writable, it can change
// only its own temporary tables and views.
func NewSession(ctx context.Context, db *sql.DB, writable bool) (*Session, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, schema.Explain(err)
	}
	s := &Session{conn: conn, writable: writable}
	// With SQLite's 2 MB of cache, look-ups in the order of a GROUP BY would each read the file.
	_, err = conn.ExecContext(ctx, "PRAGMA cache_size = -16000")
	if err := cmp.Or(err, s.authorise(s.authorizer)); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return s, nil
}

// Close returns the connection. It rolls back a transaction that was left
// open, which is an error if the session could write.
func (s *Session) Close() error {
	var err error
	if _, noneOpen := s.conn.ExecContext(context.Background(), "ROLLBACK"); noneOpen == nil && s.writable {
		err = errors.New("a transaction was not committed, so its changes were undone")
	}
	return errors.Join(err, s.authorise(nil), s.conn.Close())
}

// Run runs the statements of a call in turn, and stops at the first error. It
// hands each result that has columns to show, and returns how many rows were
// read in all. Cancelling ctx stops it at once and leaves the session usable.
func (s *Session) Run(ctx context.Context, call *Call, show func(tabular.Table) error) (rows int, err error) {
	if err := s.checkNames(ctx, call); err != nil {
		return 0, err
	}
	if err := s.Resolve(ctx, call); err != nil {
		return 0, err
	}
	args := make([]driver.NamedValue, 0, len(call.values))
	for name, v := range call.values {
		args = append(args, driver.NamedValue{Name: name, Value: toDriver(v)})
	}
	s.tablesRead = nil
	all := statements(call.spell(false))
	for _, st := range all {
		n, err := s.run(ctx, st.sql, args, show)
		rows += n
		if ctx.Err() != nil {
			return rows, ctx.Err()
		}
		if err != nil {
			err = s.explain(ctx, err, st.sql)
			if len(all) > 1 {
				err = fmt.Errorf("statement at line %d: %w", st.line, err)
			}
			return rows, err
		}
	}
	return rows, nil
}

// run goes straight to the driver, which spares a copy of every value.
func (s *Session) run(ctx context.Context, sql string, args []driver.NamedValue, show func(tabular.Table) error) (count int, err error) {
	err = s.conn.Raw(func(conn any) error {
		rows, err := conn.(driver.QueryerContext).QueryContext(ctx, sql, args)
		if err != nil {
			return err
		}
		if len(rows.Columns()) > 0 {
			err = interruptibly(ctx, conn.(driver.ExecerContext), func() error { return show(stream(rows, &count)) })
		}
		// A statement with RETURNING commits, or fails to, only now.
		if closeErr := rows.Close(); err == nil {
			err = closeErr
		}
		return err
	})
	return count, err
}

func stream(rows driver.Rows, count *int) tabular.Table {
	columns := rows.Columns()
	return tabular.Table{Columns: columns, Declared: declaredKinds(rows), Rows: func(yield func([]tabular.Value, error) bool) {
		raw := make([]driver.Value, len(columns))
		row := make([]tabular.Value, len(columns))
		for {
			if err := rows.Next(raw); err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
			for k, v := range raw {
				row[k] = fromDriver(v)
			}
			*count++
			if !yield(row, nil) {
				return
			}
		}
	}}
}
