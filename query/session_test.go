package query

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"credence/query/tabular"
	"credence/schema"
)

// smallDatabase has the families 007, 1e5 and globin, with no members.
func smallDatabase(t testing.TB) *schema.DB {
	t.Helper()
	db, err := schema.Open(t.Context(), filepath.Join(t.TempDir(), "small.db"), schema.Create)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.Exec(`INSERT INTO collection (name, kind) VALUES ('007', 'family'), ('1e5', 'family'), ('globin', 'family')`); err != nil {
		t.Fatal(err)
	}
	return db
}

func openSession(t testing.TB, writable bool) *Session {
	t.Helper()
	s, err := NewSession(t.Context(), smallDatabase(t).DB, writable)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func runScript(ctx context.Context, s *Session, script string, args Args, show func(tabular.Table) error) error {
	q, err := Library{}.Parse(script)
	if err != nil {
		return err
	}
	call, err := q.Bind(args)
	if err != nil {
		return err
	}
	_, err = s.Run(ctx, call, show)
	return err
}

// outcome returns the rows of every result as "[a b][c d]", and then any error.
func outcome(t testing.TB, s *Session, script string, args Args) string {
	var b strings.Builder
	err := runScript(t.Context(), s, script, args, func(table tabular.Table) error {
		for row, err := range table.Rows {
			if err != nil {
				return err
			}
			fmt.Fprint(&b, row)
		}
		return nil
	})
	if err != nil {
		b.WriteString(err.Error())
	}
	return b.String()
}

func TestScriptsAndTheirErrors(t *testing.T) {
	s := openSession(t, false)
	for script, want := range map[string]string{
		"SELECT ';' AS [a;]; -- ;\n/* ; */ ;; SELECT 'it''s :x'":                             "[;][it's :x]",
		"SELECT 9223372036854775807, 9e999, x'00ff', 'a' || char(0)":                         "[9223372036854775807 Inf \\x00ff a\x00]",
		"CREATE TEMP TABLE d (x DATE); INSERT INTO d VALUES ('2008-03-03'); SELECT x FROM d": "[2008-03-03]",
		"SELECT 1;\n\nSELECT * FROM familes; SELECT 2":                                       `[1]statement at line 3: no such table: familes; did you mean "families"?`,
		"SELECT p.lamda FROM pair_fits p":                                                    `no such column: p.lamda; did you mean "lambda"?`,
		`SELECT "membres" FROM families`:                                                     `no such column: "membres"; did you mean "members"?`,
		"SELECT q.lambda FROM pair_fits p":                                                   "no such column: q.lambda",
		"SELECT stddev(1)":                                                                   `no such function: stddev; did you mean "stdev"?`,
		"SELECT 1 UNION ALL SELECT abs(-1 << 63)":                                            "[1]integer overflow",
		"SELECT\n?": "line 2: parameter ? needs a name that starts with a letter, as in :family",
	} {
		if got := outcome(t, s, script, nil); got != want {
			t.Errorf("%s\n got %q\nwant %q", script, got, want)
		}
	}
}

func TestReadOnlySessionChangesNoFile(t *testing.T) {
	s := openSession(t, false) // on a pool that can write
	other := smallDatabase(t)
	if got := outcome(t, s, "ATTACH :file AS other; SELECT count(*) FROM other.collection", Args{"file": other.Path()}); got != "[3]" {
		t.Fatal(got)
	}
	for _, script := range []string{
		"DELETE FROM collection", "UPDATE collection SET class = 'x' RETURNING name", "DROP VIEW families", "CREATE TABLE t (x)",
		"ALTER TABLE collection ADD x TEXT", "CREATE INDEX k ON collection (class)", "PRAGMA user_version = 9", "ANALYZE",
		"DELETE FROM other.collection", "PRAGMA other.journal_mode = OFF", "VACUUM",
	} {
		if got := outcome(t, s, script, nil); got != ErrReadOnly.Error() {
			t.Errorf("%s: %q", script, got)
		}
	}
}

func TestWritableSession(t *testing.T) {
	s := openSession(t, true)
	const script = `
		CREATE TABLE t (x); CREATE TABLE log (x);
		CREATE TRIGGER note AFTER INSERT ON t BEGIN
		  INSERT INTO log VALUES (CASE WHEN new.x THEN 'a;' END); INSERT INTO log VALUES (new.x);
		END;
		INSERT INTO t VALUES (:x) RETURNING x + 1; SELECT * FROM log; BEGIN; DELETE FROM t`
	if got := outcome(t, s, script, Args{"x": "4"}); got != "[5][a;][4]" {
		t.Error(got)
	}
	if err := s.Close(); err == nil || !strings.Contains(err.Error(), "not committed") {
		t.Errorf("closing in a transaction gave %v", err)
	}
}

func TestCancelKeepsTheSession(t *testing.T) {
	s := openSession(t, false)
	outcome(t, s, "CREATE TEMP TABLE kept AS SELECT 7", nil)
	for name, filter := range map[string]string{"before the first row": "n < 0", "between two rows": "n = 1", "among rows": "n > 0"} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		endless := "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c WHERE " + filter
		err := runScript(ctx, s, endless, nil, func(table tabular.Table) error { return tabular.Write(io.Discard, table, tabular.Options{}) })
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", name, err)
		}
		if got := outcome(t, s, "SELECT * FROM kept", nil); got != "[7]" {
			t.Errorf("%s: the next statement gave %q", name, got)
		}
	}
}

func TestParameters(t *testing.T) {
	s := openSession(t, false)
	const typed = "SELECT typeof(:x), :x"
	const declared = `-- @param n integer 1..9 = 3: N.
		-- @param r real -0.5..: R.
		-- @param b boolean = no
		-- @param t text = a:b: T.
		-- @param family list required: F.
		SELECT :n, :r, :b, :t, :family`
	for _, c := range []struct {
		script string
		args   Args
		want   string
	}{
		{typed, Args{"x": "12"}, "[integer 12]"},
		{typed, Args{"x": "0.50"}, "[real 0.5]"},
		{typed, Args{"x": "1e-5"}, "[real 1e-05]"},
		{typed, Args{"x": "1e5"}, "[text 1e5]"},
		{typed, Args{"x": "007"}, "[text 007]"},
		{typed, Args{"x": "' OR 1 --"}, "[text ' OR 1 --]"},
		{typed, Args{"x:real": "1e5"}, "[real 100000.0]"},
		{typed, Args{"x:text": "12"}, "[text 12]"},
		{typed, Args{"x:text": "1", "x": "2"}, "parameter x is given twice"},
		{typed, nil, "parameter x has no value; give it as x=VALUE, after -p on a command line"},
		{typed, Args{"x": "1", "other": "2"}, "the SQL has no parameter :other; it has x"},
		{"SELECT typeof(@family), $family", Args{"family": "1.10"}, "[text 1.10]"},
		{declared, Args{"family": "1e5, 007"}, `[3  0 a:b ["1e5","007"]]`},
		{declared, Args{"family": `["globin"]`, "n": "9", "r": "2", "b": "True", "t": "5"}, `[9 2.0 1 5 ["globin"]]`},
		{declared, Args{"family": "Globin"}, `the database has no family "Globin"; did you mean "globin"?`},
		{declared, Args{"family": ","}, "parameter family is an empty list; leave it out or name something"},
		{declared, Args{"n": "10"}, "parameter n must be in the range 1..9, not 10"},
		{declared, Args{"n": "1.5"}, `parameter n must be a whole number, not "1.5"`},
		{declared, Args{"r": "nan"}, `parameter r must be a number, not "nan"`},
		{declared, Args{"r": "-1"}, "parameter r must be in the range -0.5.., not -1"},
		{declared, Args{"famly": "x"}, `the SQL has no parameter :famly; did you mean "family"?`},
		{declared, nil, "parameter family has no value; give it as family=VALUE, after -p on a command line"},
	} {
		if got := outcome(t, s, c.script, c.args); got != c.want {
			t.Errorf("%v\n got %q\nwant %q", c.args, got, c.want)
		}
	}
}

func TestAnswerSQLRunsAsItStands(t *testing.T) {
	db := smallDatabase(t)
	q, err := Library{}.Parse("-- @param none text\nSELECT 1-:n AS n, :t, ':t', :none, :big")
	if err != nil {
		t.Fatal(err)
	}
	answer, err := q.Ask(t.Context(), db.DB, Args{"n": "-2", "t": "it's", "big:real": "inf"})
	if err != nil {
		t.Fatal(err)
	}
	const want = "[3 it's :t  Inf]"
	if got, again := fmt.Sprint(answer.Rows[0]), outcome(t, openSession(t, false), answer.Call.SQL(), nil); got != want || again != want {
		t.Errorf("got %q, and from its SQL %q", got, again)
	}
}
