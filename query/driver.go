package query

import (
	"context"
	"database/sql/driver"
	"reflect"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"credence/query/tabular"
)

// interruptOnCancel interrupts conn if ctx ends before stop is called. The
// driver does so only up to the first row, though the search for the next can
// take any time, and it does not export the handle that SQLite needs.
func interruptOnCancel(ctx context.Context, conn any) (stop func()) {
	handle := uintptr(reflect.ValueOf(conn).Elem().FieldByName("db").Uint())
	done := make(chan struct{})
	forget := context.AfterFunc(ctx, func() {
		sqlite3.Xsqlite3_interrupt(nil, handle) // one atomic store, safe from any thread
		close(done)
	})
	return func() {
		if !forget() {
			<-done // or it could strike the next statement
		}
	}
}

func (s *Session) authorise(rule sqlite.AuthorizerFn) error {
	return s.conn.Raw(func(conn any) error { return conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(rule) })
}

// lastingPragmas are those whose setting is written into the file.
var lastingPragmas = []string{"application_id", "auto_vacuum", "journal_mode", "schema_version", "user_version"}

// onlyTemporary refuses changes outside the temporary database. Opening the
// file read-only would not do alone, as ATTACH opens files for writing.
// Creating, altering and dropping all count as changes to sqlite_schema.
func onlyTemporary(action sqlite.AuthorizerActionCode, subject, setting, database, _ string) sqlite.AuthorizerReturnCode {
	var writes bool
	switch action {
	case sqlite.AuthInsert, sqlite.AuthUpdate, sqlite.AuthDelete, sqlite.AuthAnalyze:
		writes = database != "temp"
	case sqlite.AuthPragma:
		writes = setting != "" && slices.Contains(lastingPragmas, strings.ToLower(subject))
	}
	if writes {
		return sqlite.AuthorizerDeny
	}
	return sqlite.AuthorizerOK
}

func toDriver(v tabular.Value) driver.Value {
	switch v.Kind {
	case tabular.Integer:
		return v.Int
	case tabular.Real:
		return v.Real
	case tabular.Text:
		return v.Text
	}
	return nil
}

func fromDriver(v driver.Value) tabular.Value {
	switch v := v.(type) {
	case int64:
		return tabular.IntValue(v)
	case float64:
		return tabular.RealValue(v)
	case string:
		return tabular.TextValue(v)
	case []byte:
		return tabular.BlobValue(v)
	case time.Time: // the driver parses the text of a column declared DATE; write it as SQLite does
		text := strings.TrimSuffix(v.Format("2006-01-02 15:04:05.999999999Z07:00"), "Z")
		return tabular.TextValue(strings.TrimSuffix(text, " 00:00:00"))
	}
	return tabular.Value{}
}
