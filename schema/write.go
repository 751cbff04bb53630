package schema

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"strconv"
	"sync"
)

// writer is the one connection that writes, with the statements it has prepared.
type writer struct {
	mu         sync.Mutex
	conn       *sql.Conn
	statements map[string]*sql.Stmt       // those that return rows
	changes    map[string]driverStatement // the others
	values     []driver.NamedValue        // the memory for their arguments
	unchecked  bool                       // foreign keys are off
	journalled bool                       // the file is in rollback mode, not WAL

	onlyAlignments bool // see [OpenAlignmentScratch]
}

// driverStatement is a statement of the driver's own. database/sql would copy and examine
// every argument, which for a batch of rows costs a fifth as much as inserting them.
type driverStatement interface {
	driver.Stmt
	driver.StmtExecContext
}

// exec runs a statement that returns no rows, and keeps it prepared.
func (w *writer) exec(ctx context.Context, query string, args []any) (result sql.Result, err error) {
	w.values = slices.Grow(w.values[:0], len(args))[:len(args)]
	for k, arg := range args {
		switch arg.(type) {
		case int64, nil, string, float64, []byte, bool:
		default:
			if arg, err = driver.DefaultParameterConverter.ConvertValue(arg); err != nil {
				return nil, err
			}
		}
		w.values[k].Ordinal, w.values[k].Value = k+1, arg
	}
	err = w.conn.Raw(func(conn any) error {
		statement := w.changes[query]
		if statement == nil {
			prepared, err := conn.(driver.ConnPrepareContext).PrepareContext(ctx, query)
			if err != nil {
				return err
			}
			if w.changes == nil {
				w.changes = map[string]driverStatement{}
			}
			statement = prepared.(driverStatement)
			w.changes[query] = statement
		}
		result, err = statement.ExecContext(ctx, w.values)
		return err
	})
	return result, err
}

// setUnchecked acts only on a change, which has every statement prepared again.
func (w *writer) setUnchecked(ctx context.Context, unchecked bool) error {
	if w.unchecked == unchecked {
		return nil
	}
	_, err := w.conn.ExecContext(ctx, "PRAGMA foreign_keys = "+strconv.FormatBool(!unchecked))
	if err == nil {
		w.unchecked = unchecked
	}
	return err
}

func (w *writer) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := w.statements[query]; ok {
		return statement, nil
	}
	statement, err := w.conn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	if w.statements == nil {
		w.statements = map[string]*sql.Stmt{}
	}
	w.statements[query] = statement
	return statement, nil
}

func (w *writer) close() error {
	if w.conn == nil {
		return nil
	}
	err := w.conn.Raw(func(any) (err error) {
		for _, statement := range w.changes {
			err = errors.Join(err, statement.Close())
		}
		return err
	})
	for _, statement := range w.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, w.conn.Close())
}

// Tx is a write transaction.
type Tx struct {
	// The driver discards a connection whose statement is interrupted, so
	// statements run under steady, and ctx is checked between them.
	ctx, steady context.Context
	writer      *writer
	batches     []*Batch
}

// Write runs change in a transaction, which commits unless change fails or ctx
// ends. Callers take turns.
func (db *DB) Write(ctx context.Context, change func(*Tx) error) error {
	return db.transact(ctx, false, change)
}

// Append is [DB.Write] for a change that only adds rows. It spares each row the
// look-up of its parents, a third of the cost, so deleting would not cascade.
func (db *DB) Append(ctx context.Context, add func(*Tx) error) error {
	return db.transact(ctx, true, add)
}

func (db *DB) transact(ctx context.Context, unchecked bool, change func(*Tx) error) error {
	if db.writer.conn == nil {
		return errors.New("the database is open for reading only")
	}
	db.writer.mu.Lock()
	defer db.writer.mu.Unlock()
	tx := &Tx{ctx: ctx, steady: context.WithoutCancel(ctx), writer: &db.writer}
	if err := db.writer.setUnchecked(tx.steady, unchecked); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := db.notify.execWhenFree(ctx, db.writer.conn, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if db.writer.journalled {
		prepareJournal(db.path)
	}
	err := change(tx)
	if err == nil {
		err = cmp.Or(tx.flush(), ctx.Err())
	}
	if err == nil {
		err = db.notify.execWhenFree(ctx, db.writer.conn, "COMMIT")
	}
	if err != nil {
		// This fails only if SQLite has rolled back already, as on a full disk.
		_, _ = db.writer.conn.ExecContext(tx.steady, "ROLLBACK")
	}
	return err
}

// Rehearse runs change and then undoes it. Meanwhile db reads the changed
// state, and must not be used from other goroutines.
func (db *DB) Rehearse(ctx context.Context, change func(*Tx) error) error {
	undo := errors.New("only a rehearsal")
	err := db.Write(ctx, func(tx *Tx) error {
		db.rehearsal = tx
		defer func() { db.rehearsal = nil }()
		return cmp.Or(change(tx), undo)
	})
	if errors.Is(err, undo) {
		return nil
	}
	return err
}

// QueryContext reads what has been committed.
func (db *DB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if db.rehearsal != nil {
		return db.rehearsal.QueryContext(ctx, query, args...)
	}
	statement, err := db.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

// Context returns the context that the transaction was started with.
func (tx *Tx) Context() context.Context { return tx.ctx }

// Exec runs one statement, after all batched rows.
func (tx *Tx) Exec(query string, args ...any) error {
	if err := tx.flush(); err != nil {
		return err
	}
	_, err := tx.run(query, args)
	return err
}

// Insert runs one INSERT ahead of batched rows, and returns the new row's id.
func (tx *Tx) Insert(query string, args ...any) (int64, error) {
	result, err := tx.run(query, args)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// Script runs several statements without keeping them prepared.
func (tx *Tx) Script(statements string) error {
	if err := tx.flush(); err != nil {
		return err
	}
	_, err := tx.writer.conn.ExecContext(tx.steady, statements)
	return err
}

// QueryContext reads, and sees what the transaction has written.
func (tx *Tx) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := tx.flush(); err != nil {
		return nil, err
	}
	statement, err := tx.writer.prepare(tx.steady, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(tx.steady, args...)
}

func (tx *Tx) run(query string, args []any) (sql.Result, error) {
	if err := tx.ctx.Err(); err != nil {
		return nil, err
	}
	return tx.writer.exec(tx.steady, query, args)
}
