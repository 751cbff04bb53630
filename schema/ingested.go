package schema

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"path/filepath"
)

// FileMark is a hash by which a file that was ingested is recognised later.
type FileMark int64

func markOf(text string) FileMark {
	sum := sha256.Sum256([]byte(text))
	return FileMark(binary.BigEndian.Uint64(sum[:]))
}

// StampMark stays with an unchanged file when it is moved, renamed or linked to.
// The content would not do: an export can have the very bytes of an input.
func StampMark(info fs.FileInfo) FileMark {
	return markOf(fmt.Sprint("stamp ", info.Size(), info.ModTime().UnixNano()))
}

// PathMarks stay with an existing file when it is edited, and when the database
// is moved without it or together with it.
func (db *DB) PathMarks(path string) ([]FileMark, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		// The working folder may itself be reached through a link, which ".." must not undo.
		here, err := filepath.Abs(".")
		if err == nil {
			here, err = filepath.EvalSymlinks(here)
		}
		if err != nil {
			return nil, err
		}
		path = filepath.Join(here, path)
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(db.path))
	if err != nil {
		return nil, err
	}
	marks := []FileMark{markOf("absolute " + path)}
	if relative, err := filepath.Rel(folder, path); err == nil { // there is none between two Windows drives
		marks = append(marks, markOf("relative "+filepath.ToSlash(relative)))
	}
	return marks, nil
}

// AddIngested records the marks of files that were ingested.
func (tx *Tx) AddIngested(marks []FileMark) error {
	return tx.Exec(`INSERT OR IGNORE INTO ingested_file SELECT value FROM json_each(?) WHERE value NOT NULL ORDER BY 1`, JSONArray(marks))
}

// ForgetIngested deletes marks.
func (tx *Tx) ForgetIngested(marks []FileMark) error {
	return tx.Exec(`DELETE FROM ingested_file WHERE mark IN (SELECT value FROM json_each(?))`, JSONArray(marks))
}

// WasIngested reports whether any of the marks is recorded.
func WasIngested(ctx context.Context, q Querier, marks []FileMark) (bool, error) {
	return Value[bool](ctx, q, `SELECT EXISTS (SELECT 1 FROM ingested_file WHERE mark IN (SELECT value FROM json_each(?)))`, JSONArray(marks))
}

// IngestedMarks returns all the marks that are recorded.
func IngestedMarks(ctx context.Context, q Querier) ([]FileMark, error) {
	return Column[FileMark](ctx, q, `SELECT mark FROM ingested_file`)
}
