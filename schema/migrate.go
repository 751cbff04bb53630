package schema

import (
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// FormatVersion is the file's user_version. The folder migrations/N holds what
// turns version N-1 into N, and starts by dropping the views of N-1.
const FormatVersion = 2

// applicationID is "CRED".
const applicationID = 0x43524544

//go:embed migrations views checks
var files embed.FS

var (
	errNotSQLite = errors.New("not a credence database, nor an SQLite file at all; it was left untouched")
	errForeign   = errors.New("not a credence database but another program's; it was left untouched")
)

// IsSQLite reports whether path holds an SQLite database, ours or not.
func IsSQLite(path string) bool {
	version, err := readHeader(path)
	return version > 0 || errors.Is(err, errForeign) || errors.Is(err, errDamaged)
}

// readHeader returns the format version in the file's header, or 0 for an empty
// file. It reads the bytes itself because SQLite, even to read, would put files
// beside another program's database.
func readHeader(path string) (int, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	var header [100]byte
	n, err := io.ReadFull(f, header[:])
	switch {
	case errors.Is(err, io.EOF):
		return 0, nil
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
		return 0, err
	case string(header[:16]) != "SQLite format 3\x00":
		return 0, errNotSQLite
	case n < len(header):
		return 0, errDamaged
	case binary.BigEndian.Uint32(header[68:]) != applicationID:
		return 0, errForeign
	}
	version := int(binary.BigEndian.Uint32(header[60:]))
	return version, checkVersion(version)
}

// formatOf returns the committed format version, which a journal may hide from [readHeader].
func formatOf(ctx context.Context, q Querier) (int, error) {
	version, err := Value[int](ctx, q, `SELECT user_version FROM pragma_user_version`)
	if err != nil {
		return 0, err
	}
	return version, checkVersion(version)
}

func checkVersion(version int) error {
	if version > FormatVersion {
		return fmt.Errorf("written by a newer credence (format %d; this one reads up to %d) and left untouched; upgrade credence",
			version, FormatVersion)
	}
	return nil
}

// migrate brings the file to the target version in one transaction.
func (db *DB) migrate(ctx context.Context, source fs.FS, target int) error {
	version, err := formatOf(ctx, db.writer.conn)
	if err != nil || version == target {
		return err
	}
	var notes []string
	// Foreign keys are off, so that dropping a table deletes no rows that refer to it.
	err = db.transact(ctx, true, func(tx *Tx) (err error) {
		var attached []definition
		if version > 0 {
			db.notify(fmt.Sprintf("converting it from format %d to %d, which earlier releases cannot read", version, target))
			if attached, notes, err = freeNames(tx, source, version, target); err != nil {
				return err
			}
		}
		if err := runMigrations(tx, source, version, target); err != nil {
			return err
		}
		if err := runScripts(tx, source, "views"); err != nil {
			return err
		}
		lost, err := reattach(tx, attached)
		if notes = append(notes, lost...); err != nil {
			return err
		}
		return tx.Script(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, target))
	})
	for k := 0; err == nil && k < len(notes); k++ {
		db.notify(notes[k])
	}
	return err
}

func runMigrations(tx *Tx, source fs.FS, version, target int) error {
	for next := version + 1; next <= target; next++ {
		if err := runScripts(tx, source, migrationFolder(next)); err != nil {
			return err
		}
	}
	return nil
}

func migrationFolder(version int) string { return fmt.Sprintf("migrations/%d", version) }

func runScripts(tx *Tx, source fs.FS, dir string) error {
	return eachScript(source, dir, func(name, script string) error {
		if err := tx.Script(script); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func eachScript(source fs.FS, dir string, use func(name, script string) error) error {
	names, err := fs.Glob(source, dir+"/*.sql")
	if err != nil {
		return err
	}
	for _, name := range names {
		script, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		if err := use(name, string(script)); err != nil {
			return err
		}
	}
	return nil
}
