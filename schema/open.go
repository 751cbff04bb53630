// Package schema is the database: its tables and views, how it is opened, and
// the one writer that keeps its rules.
package schema

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Access says what a command may do to the database.
type Access int

// The kinds of access.
const (
	ReadOnly  Access = iota
	ReadWrite        // the file must exist
	Create           // a missing file is created
)

// patience is how long a command waits for another program to release the file.
const patience = 60 * time.Second

// DB is an open database. Its embedded pool reads; writes go through [DB.Write].
type DB struct {
	*sql.DB
	path   string
	lock   *writeLock // nil if read-only
	writer writer
	// rehearsal, if set, takes all reads, which so see its uncommitted changes.
	rehearsal *Tx
}

// Open opens the database at path. A file of an older format is migrated, and
// a newer or foreign one is refused untouched. Only one program at a time can
// have it open for writing.
func Open(ctx context.Context, path string, access Access) (*DB, error) {
	db, err := open(ctx, path, access)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Explain(err))
	}
	return db, nil
}

func open(ctx context.Context, path string, access Access) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // so that every name of the file leads to one lock
	}
	version, err := readHeader(path)
	if errors.Is(err, fs.ErrNotExist) {
		if access != Create {
			return nil, errNoDatabase
		}
	} else if err != nil {
		return nil, err
	}
	if access != ReadOnly {
		return openWriter(ctx, path)
	}
	if version == 0 {
		return nil, errNoDatabase
	}
	return openReader(ctx, path)
}

var errNoDatabase = errors.New("no database here yet; `credence ingest` creates one, and --db names another")

func openReader(ctx context.Context, path string) (*DB, error) {
	pool, err := sql.Open("sqlite", dsn(path, "ro", patience))
	if err != nil {
		return nil, err
	}
	version, err := formatOf(ctx, pool)
	if errors.Is(cause(err), errUnfinished) {
		settle(path) // only a writer can roll back what a killed one left
		version, err = formatOf(ctx, pool)
	}
	switch {
	case err != nil:
	case version == 0:
		err = errNoDatabase
	case version < FormatVersion:
		err = migrateFile(ctx, path)
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &DB{DB: pool, path: path}, nil
}

func migrateFile(ctx context.Context, path string) error {
	db, err := openWriter(ctx, path)
	if err != nil {
		return fmt.Errorf("migrating from an older format: %w", err)
	}
	return db.Close()
}

func openWriter(ctx context.Context, path string) (*DB, error) {
	lock, err := lockForWriting(ctx, path)
	if err != nil {
		return nil, err
	}
	// Without WAL our own readers wait for our own transactions, however long.
	pool, err := sql.Open("sqlite", dsn(path, "rwc", 24*time.Hour))
	if err != nil {
		return nil, errors.Join(err, lock.release())
	}
	pool.SetMaxIdleConns(8)
	db := &DB{DB: pool, path: path, lock: lock}
	if err := db.startWriter(ctx); err != nil {
		_ = db.Close() // its error would only repeat this one
		return nil, err
	}
	return db, nil
}

func (db *DB) startWriter(ctx context.Context) (err error) {
	if db.writer.conn, err = db.Conn(ctx); err != nil {
		return err
	}
	conn := db.writer.conn
	const setup = `PRAGMA busy_timeout = %d; PRAGMA page_size = 8192; PRAGMA cache_size = -32000`
	if _, err := conn.ExecContext(ctx, fmt.Sprintf(setup, patience.Milliseconds())); err != nil {
		return err
	}
	if err := db.migrate(ctx, files, FormatVersion); err != nil {
		return err
	}
	shard, err := ShardOf(ctx, conn)
	if err != nil {
		return err
	}
	if shard != (Shard{}) || onNetwork(db.path) {
		_, err := conn.ExecContext(ctx, `PRAGMA journal_mode = DELETE`)
		return err
	}
	return enterWAL(ctx, conn)
}

// enterWAL, like leaveWAL, changes the mode without a journal file. The change
// is within one sector and so needs none, and a journal that a killed writer
// left would stop the readers, which cannot roll it back.
func enterWAL(ctx context.Context, conn *sql.Conn) error {
	mode, err := Value[string](ctx, conn, `PRAGMA journal_mode`)
	for _, next := range []string{"MEMORY", "WAL"} {
		if err == nil && mode != "wal" {
			mode, err = Value[string](ctx, conn, `PRAGMA journal_mode = `+next)
		}
	}
	if err != nil {
		return err
	}
	// In WAL mode NORMAL keeps the file whole through a power cut.
	settings := `PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000`
	if mode != "wal" {
		settings = `PRAGMA journal_mode = DELETE`
	}
	_, err = conn.ExecContext(ctx, settings)
	return err
}

// Path returns the absolute path of the file.
func (db *DB) Path() string { return db.path }

// Close leaves everything in the one file, and in rollback mode if no other
// program has it open, so that it can be copied or read from a read-only folder.
func (db *DB) Close() error {
	if db.lock == nil {
		err := db.DB.Close()
		if _, statErr := os.Stat(db.path + "-wal"); statErr == nil {
			settle(db.path) // the writer may have left while we were reading
		}
		return err
	}
	err := errors.Join(db.writer.close(), db.DB.Close())
	err = errors.Join(err, leaveWAL(db.path), db.lock.release())
	if err != nil {
		return fmt.Errorf("closing %s: %w", db.path, Explain(err))
	}
	return nil
}

// settle finishes what a writer left undone, if nobody is writing and the
// folder can be written. A reader needs neither, so failure is no error.
func settle(path string) {
	if lock, _ := tryLock(path); lock != nil {
		_ = leaveWAL(path)
		_ = lock.release()
	}
}

func leaveWAL(path string) error {
	pool, err := sql.Open("sqlite", dsn(path, "rw", 2*time.Second))
	if err != nil {
		return err
	}
	pool.SetMaxOpenConns(1)
	_, err = pool.Exec(`PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY`)
	if isBusy(err) {
		err = nil // whoever still has it open settles it
	}
	return errors.Join(err, pool.Close())
}

// dsn spells out what the driver leaves off by default: waiting for locks,
// foreign keys, and an error for a mistyped "column".
func dsn(path, mode string, wait time.Duration) string {
	options := url.Values{
		"mode":    {mode},
		"_dqs":    {"0"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds()), "foreign_keys(1)"},
	}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // C:/x becomes /C:/x
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: options.Encode()}).String()
}
