package schema

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var errDamaged = errors.New("the database is damaged or cut short; restore it from a copy")

// code returns SQLite's primary result code, or 0 for an error from elsewhere.
func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func isBusy(err error) bool { return code(err) == sqlite3.SQLITE_BUSY }

// IsStoreFault reports whether err comes from the file or disk, and so would
// also strike the next item of work.
func IsStoreFault(err error) bool { return cause(err) != nil }

// Explain puts a fault of the file or disk in a user's words. It returns any
// other error as it is.
func Explain(err error) error {
	why := cause(err)
	if why == nil || errors.Is(err, why) {
		return err
	}
	return fmt.Errorf("%w (%w)", why, err)
}

var (
	errFull       = errors.New("the disk is full; all that was committed is kept, so free some space and run the command again")
	errIO         = errors.New("the disk refused a read or write, perhaps over a quota; all that was committed is kept")
	errReadOnly   = errors.New("the database or its folder cannot be written")
	errUnfinished = errors.New("a writer was killed in the middle of a commit; the next command of a user who may write the database undoes that")
	errBusy       = errors.New("another program is holding the database; try again when it has finished")
)

func cause(err error) error {
	if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code() == sqlite3.SQLITE_READONLY_ROLLBACK {
		return errUnfinished
	}
	switch code(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return errDamaged
	case sqlite3.SQLITE_FULL:
		return errFull
	case sqlite3.SQLITE_IOERR:
		return errIO
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return errReadOnly
	case sqlite3.SQLITE_BUSY:
		return errBusy
	}
	return nil
}
