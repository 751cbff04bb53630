// Package schema is the database: its tables and views, how it is opened, and
// the one writer that keeps its rules.
package schema

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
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

// DB is an open database. Its embedded pool reads; writes go through [DB.Write].
type DB struct {
	*sql.DB
	path   string
	lock   *writeLock // nil if read-only
	writer writer
	notify Notify
	// statements has the pool's *sql.Stmt for each query.
	statements sync.Map
	// original is set if path is temporary: to the file that it is a copy of, or else to path.
	original string
	migrated bool
	// rehearsal, if set, takes all reads, which so see its uncommitted changes.
	rehearsal *Tx
}

// Open opens the database at path. A file of an older format is migrated, and
// a newer or foreign one is refused untouched. Only one program at a time can
// have it open for writing.
func Open(ctx context.Context, path string, access Access) (*DB, error) {
	return OpenNotifying(ctx, path, access, func(string) {})
}

// OpenNotifying is [Open] for a user, who is told whenever the database waits for another program.
func OpenNotifying(ctx context.Context, path string, access Access, notify Notify) (*DB, error) {
	db, err := open(ctx, path, access, func(message string) { notify(path + ": " + message) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Explain(err))
	}
	return db, nil
}

func open(ctx context.Context, path string, access Access, notify Notify) (*DB, error) {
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
		return openWriter(ctx, path, notify)
	}
	if version == 0 {
		return nil, errNoDatabase
	}
	return openReader(ctx, path, notify)
}

var errNoDatabase = errors.New("no database here yet; `credence ingest` creates one, and --db names another")

func openReader(ctx context.Context, path string, notify Notify) (*DB, error) {
	pool, err := sql.Open("sqlite", dsn(path, "ro", patience))
	if err != nil {
		return nil, err
	}
	version, err := formatOf(ctx, pool)
	if errors.Is(cause(err), errUnfinished) {
		settle(path) // only a writer can roll back what a killed one left
		version, err = formatOf(ctx, pool)
	}
	if err == nil && version == 0 {
		err = errNoDatabase
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	shareWAL(path) // a reader makes these files too, if the last writer left WAL mode on
	db := &DB{DB: pool, path: path, notify: notify}
	if version < FormatVersion {
		return db.openOlder(ctx)
	}
	return db, nil
}

func openWriter(ctx context.Context, path string, notify Notify) (*DB, error) {
	lock, err := lockForWriting(ctx, path, path, notify)
	if err != nil {
		return nil, err
	}
	// Without WAL our own readers wait for our own transactions, however long.
	pool, err := sql.Open("sqlite", dsn(path, "rwc", 24*time.Hour))
	if err != nil {
		return nil, errors.Join(err, lock.release())
	}
	pool.SetMaxIdleConns(8)
	db := &DB{DB: pool, path: path, lock: lock, notify: notify}
	if err := db.startWriter(ctx); err != nil {
		_ = db.Close() // its error would only repeat this one
		return nil, err
	}
	return db, nil
}

const writerSettings = `PRAGMA page_size = 8192; PRAGMA cache_size = -32000; `

func (db *DB) startWriter(ctx context.Context) (err error) {
	if db.writer.conn, err = db.Conn(ctx); err != nil {
		return err
	}
	conn := db.writer.conn
	if _, err := conn.ExecContext(ctx, writerSettings+fmt.Sprintf("PRAGMA busy_timeout = %d", patience.Milliseconds())); err != nil {
		return err
	}
	version, err := formatOf(ctx, conn)
	if err != nil {
		return err
	}
	// A new file gets its header outside the log, where [readHeader] finds it. An
	// older one is migrated in WAL mode, so that other programs can read meanwhile.
	if version == 0 {
		if err := db.migrate(ctx, files, FormatVersion); err != nil {
			return err
		}
	}
	if err := db.chooseJournal(ctx); err != nil {
		return err
	}
	if err := db.migrate(ctx, files, FormatVersion); err != nil {
		return err
	}
	return db.installShippedMaps(ctx)
}

// Path returns the absolute path of the file.
func (db *DB) Path() string { return cmp.Or(db.original, db.path) }

// Close leaves everything in the one file, and in rollback mode if no other
// program has it open, so that it can be copied or read from a read-only folder.
func (db *DB) Close() error {
	if db.original != "" {
		return errors.Join(db.writer.close(), db.DB.Close(), RemoveFile(db.path))
	}
	if db.lock == nil {
		err := db.DB.Close()
		if hasWAL(db.path) {
			settle(db.path) // the writer may have left while we were reading
		}
		return err
	}
	err := errors.Join(db.writer.close(), db.DB.Close())
	err = errors.Join(err, db.closeJournal(), db.lock.release())
	if err != nil {
		return fmt.Errorf("closing %s: %w", db.path, Explain(err))
	}
	return nil
}

// dsn spells out what the driver leaves off by default: waiting for locks,
// foreign keys, an error for a mistyped "column", zeros over deleted content,
// and on macOS a sync that reaches the disk and not only its cache.
func dsn(path, mode string, wait time.Duration) string {
	options := url.Values{
		"mode": {mode},
		"_dqs": {"0"},
		"_pragma": {
			fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds()), "foreign_keys(1)",
			"secure_delete(1)", "fullfsync(1)", "checkpoint_fullfsync(1)",
		},
	}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // C:/x becomes /C:/x
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: options.Encode()}).String()
}
