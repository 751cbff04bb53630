package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"credence/internal/english"
	"credence/schema"
)

// ErrReadOnly is the refusal of a change by a session that is not writable.
var ErrReadOnly = errors.New("this SQL would change a database; allow that with --write")

var (
	driverWrapping = regexp.MustCompile(`^(SQL logic error|constraint failed): | \(\d+\)$`)
	missingName    = regexp.MustCompile(`^no such (table|column|function): (.*?)( - should this be .*)?$`)
)

// explain puts SQLite's error about a statement in a user's words.
func (s *Session) explain(ctx context.Context, err error, statement string) error {
	fault, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	if code := fault.Code(); !s.writable && (code == sqlite3.SQLITE_AUTH || code == sqlite3.SQLITE_READONLY) {
		return ErrReadOnly
	}
	if schema.IsStoreFault(err) {
		return schema.Explain(err)
	}
	message := driverWrapping.ReplaceAllString(fault.Error(), "")
	m := missingName.FindStringSubmatch(message)
	if m == nil {
		return errors.New(message)
	}
	name := strings.Trim(m[2][strings.LastIndexByte(m[2], '.')+1:], `"`)
	var hint string
	switch m[1] { // a failed look-up only costs the hint
	case "table":
		tables, _ := s.Tables(ctx)
		hint = english.Suggest(name, tables)
		if name == "labels" { // the one table of a user's that named questions read
			hint = "; `credence ingest table labels FILE` loads it, from the columns name, fold and superfamily"
		}
	case "function":
		functions, _ := s.Functions(ctx)
		hint = english.Suggest(name, functions)
	case "column":
		columns, _ := s.Columns(ctx, statement)
		if !slices.Contains(columns, name) { // else it is the table before the dot that is wrong
			hint = english.Suggest(name, columns)
		}
	}
	if hint == "" {
		return errors.New(message)
	}
	return fmt.Errorf("no such %s: %s%s", m[1], m[2], hint)
}

// checkNames refuses a misspelt family or method, which would quietly drop out of the answer.
func (s *Session) checkNames(ctx context.Context, call *Call) error {
	for _, param := range []string{"family", "method", "baseline"} {
		names := call.given[param]
		if len(names) == 0 && param != "baseline" && s.picksStored(ctx, call, param) {
			names = []string{call.values[param].String()}
		}
		if len(names) == 0 {
			continue
		}
		if param == "baseline" {
			param = "method"
		}
		stored, err := s.StoredNames(ctx, param)
		if err != nil {
			return err
		}
		for _, name := range names {
			if slices.Contains(stored, name) {
				continue
			}
			hint := english.Suggest(name, stored)
			if call.given[param] == nil && strings.Contains(name, ",") {
				hint = fmt.Sprintf("; for several, add the line `-- @param %[1]s list: Names.` and write %[1]s IN (SELECT value FROM json_each(:%[1]s))", param)
			}
			if hint == "" && param == "method" {
				hint = "; " + s.whatToCompute(ctx)
			}
			return fmt.Errorf("the database has no %s %q%s", param, name, cmp.Or(hint, "; `credence query families` lists them"))
		}
	}
	return nil
}

// usersTables selects the names of the tables that are not credence's own.
const usersTables = `SELECT name FROM user_table UNION SELECT name FROM pragma_table_list WHERE schema <> 'main' OR type = 'table' AND NOT strict`

// picksStored reports whether SQL without an @param line says "family = :family", or the same of
// the method, where only a stored name can match: it changes nothing and names no table of the user's.
func (s *Session) picksStored(ctx context.Context, call *Call, param string) bool {
	if p, ok := call.Question.Param(param); !ok || p.Type != Undeclared || s.writable {
		return false
	}
	sql := OneLine(call.Question.SQL)
	if !regexp.MustCompile(`(?i)\b` + param + ` ?(=|IN ?\() ?[:@$]` + param + `\b`).MatchString(sql) {
		return false
	}
	own, err := schema.Column[string](ctx, s.conn, usersTables)
	return err == nil && len(statements(sql)) == 1 &&
		!slices.ContainsFunc(own, func(table string) bool { return strings.Contains(strings.ToLower(sql), strings.ToLower(table)) })
}

// WhyEmpty says what to run when a named question has no rows.
func (s *Session) WhyEmpty(ctx context.Context, call *Call) string {
	families, err := s.StoredNames(ctx, "family")
	if err == nil && len(families) == 0 {
		return "no rows: nothing is loaded yet; start with `credence ingest`"
	}
	return "no rows: " + cmp.Or(call.Question.IfEmpty, s.whatToCompute(ctx))
}

func (s *Session) whatToCompute(ctx context.Context) string {
	methods, err := s.StoredNames(ctx, "method")
	if err == nil && !slices.ContainsFunc(methods, func(method string) bool { return method != "reference" }) {
		return "no alignments are computed yet; run `credence compute pairwise`"
	}
	return "check the parameters against `credence status`, which shows what is loaded and computed"
}
