package schema

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"time"
)

// OpenScratch returns a new database that only this program sees, and that is
// gone when it is closed. Where open files can be deleted, it has no name from
// the start, so that not even a killed program leaves it behind.
func OpenScratch(ctx context.Context) (*DB, error) {
	return openScratch(ctx, func(db *DB) error { return db.migrate(ctx, files, FormatVersion) })
}

// OpenAlignmentScratch is [OpenScratch] for a command that only makes and exports multiple alignments.
// Nobody can ask it a question, so it has no views, and none of the rows that only they read.
func OpenAlignmentScratch(ctx context.Context) (*DB, error) {
	return openScratch(ctx, func(db *DB) error {
		db.writer.onlyAlignments = true
		return db.Append(ctx, func(tx *Tx) error {
			return cmp.Or(runMigrations(tx, files, 0, FormatVersion), tx.Script(`DROP TRIGGER msa_row_added`))
		})
	})
}

func openScratch(ctx context.Context, create func(*DB) error) (*DB, error) {
	file, err := os.CreateTemp("", "credence-*.db")
	if err != nil {
		return nil, err
	}
	db := &DB{path: file.Name(), original: file.Name(), notify: func(string) {}}
	if db.DB, err = sql.Open("sqlite", dsn(db.path, "rw", 24*time.Hour)); err == nil {
		err = errors.Join(file.Close(), db.startScratch(ctx, create))
	}
	if err != nil {
		return nil, errors.Join(Explain(err), db.Close())
	}
	_ = os.Remove(db.path) // on Windows that is left to Close
	return db, nil
}

// startScratch opens the writer's connection and one for reading, since no other can be opened later.
func (db *DB) startScratch(ctx context.Context, create func(*DB) error) (err error) {
	db.SetMaxOpenConns(2)
	if db.writer.conn, err = db.Conn(ctx); err != nil {
		return err
	}
	const nothingToKeep = `PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; `
	if _, err := db.writer.conn.ExecContext(ctx, writerSettings+nothingToKeep); err != nil {
		return err
	}
	if err := create(db); err != nil {
		return err
	}
	return db.PingContext(ctx)
}
