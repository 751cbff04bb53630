package schema

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
)

// openOlder reads a file of an older format, which it migrates. A user who
// cannot write the file reads a migrated copy in the temporary folder.
func (db *DB) openOlder(ctx context.Context) (*DB, error) {
	err := migrateFile(ctx, db.path, db.notify)
	if errors.Is(Explain(err), errReadOnly) {
		db.notify("has an older format and cannot be written, so each command reads a migrated copy; " +
			"`credence status`, run once by a user who may write it, saves that time")
		err = db.switchToCopy(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("migrating from an older format: %w", err), db.Close())
	}
	db.migrated = db.original == ""
	return db, nil
}

// Migrated reports whether the file was converted from an older format as it was opened for reading.
func (db *DB) Migrated() bool { return db.migrated }

func migrateFile(ctx context.Context, path string, notify Notify) error {
	db, err := openWriter(ctx, path, notify)
	if err != nil {
		return err
	}
	return db.Close()
}

func (db *DB) switchToCopy(ctx context.Context) error {
	file, err := os.CreateTemp("", "credence-*.db")
	if err != nil {
		return err
	}
	db.original, db.path = db.path, file.Name()
	if err := file.Close(); err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, dsn(db.path, "rwc", patience)); err != nil {
		return err
	}
	if err := migrateFile(ctx, db.path, db.notify); err != nil {
		return err
	}
	pool, err := sql.Open("sqlite", dsn(db.path, "ro", patience))
	if err != nil {
		return err
	}
	pool, db.DB = db.DB, pool
	db.statements.Clear()
	return pool.Close()
}
