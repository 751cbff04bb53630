package query

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func ownLibrary(t *testing.T, files map[string]string) Library {
	t.Helper()
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "parts"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Library{Dir: dir}
}

func TestQuestionAsEditorsSaveIt(t *testing.T) {
	const text = "-- Sums.\n--\n-- Of two.\n-- @param n integer 1..5 = 2: Mine.\n-- @column b: Second.\nWITH\n-- @include outer\nSELECT a, f(x, y) AS b FROM p\n"
	const want = `Sums.

Of two.

Parameters:
  n  Mine. (integer 1..5, default 2)
  m  Deep. (real, required)

Columns:
  a  First.
  b  Second.

`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), utf16} {
		q, err := ownLibrary(t, map[string]string{
			"sums.sql":        saved,
			"parts/outer.sql": "-- @param n integer = 9: The part's.\n-- @column a: First.\n-- @include inner\n",
			"parts/inner.sql": "-- @param m real = required: Deep.\np AS (SELECT :n + :m AS a)\n",
		}).Find("sums")
		if err != nil {
			t.Fatal(err)
		}
		if q.Help() != want || OneLine(q.SQL) != "WITH p AS (SELECT :n + :m AS a) SELECT a, f(x, y) AS b FROM p" {
			t.Errorf("%q gave\n%s%s", saved, q.Help(), q.SQL)
		}
	}
}

func TestBadQuestions(t *testing.T) {
	for text, want := range map[string]string{
		"\n-- @param n number: N.":         `bad.sql:2: no type is named "number"`,
		"-- @param n":                      "bad.sql:1: expected @param NAME TYPE",
		"-- @param n integer 1..5 = 6: N.": "bad.sql:1: parameter n must be in the range 1..5",
		"-- @param n text 1..5: N.":        "bad.sql:1: 1..5 is not a range for the text n",
		"-- @column n":                     "bad.sql:1: expected @column NAME: meaning",
		"-- @include scpoe":                `bad.sql:1: no part is named "scpoe"; did you mean "scope"?`,
		"-- @include ../bad":               `no part is named "../bad"`,
		"-- @include loop":                 "bad.sql:1: parts/loop.sql:1: part loop includes itself",
	} {
		_, err := ownLibrary(t, map[string]string{"bad.sql": text, "parts/loop.sql": "-- @include loop"}).Find("bad")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
	if _, err := ownLibrary(t, map[string]string{"accuracy.sql": "SELECT 1"}).Find("accuracy"); err == nil {
		t.Error("a built-in question was hidden, or hid the user's, without a word")
	}
}

func TestBuiltInQuestionsDescribeThemselves(t *testing.T) {
	db := smallDatabase(t)
	if _, err := db.Exec(`CREATE TABLE labels (name TEXT, fold TEXT, superfamily TEXT)`); err != nil {
		t.Fatal(err)
	}
	for _, name := range (Library{}).Names() {
		q, err := Library{}.Find(name)
		if err != nil {
			t.Error(err)
			continue
		}
		for k, p := range q.Params {
			if p.Type == Undeclared || p.Description == "" {
				t.Errorf("%s does not describe :%s", name, p.Name)
			}
			q.Params[k].Required = false
		}
		answer, err := q.Ask(t.Context(), db.DB, nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var described []string
		for _, c := range q.Columns {
			described = append(described, c.Name)
		}
		if q.Summary == "" || !slices.Equal(described, answer.Columns) {
			t.Errorf("%s is summed up as %q, and describes %q of %q", name, q.Summary, described, answer.Columns)
		}
	}
}

func TestComplete(t *testing.T) {
	for script, want := range map[string]bool{
		"SELECT 1; -- done": true, "SELECT 1 -- ;": false, "SELECT ';": false, "SELECT 1; SELECT": false, "SELECT 1; /* ;": false,
		"CREATE TEMP TRIGGER t BEGIN SELECT 1;": false, "CREATE TRIGGER t BEGIN SELECT 1; end ;": true,
	} {
		if Complete(script) != want {
			t.Errorf("Complete(%q) is not %v", script, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-- Sum.\n-- @param n integer 1..5 = 2: N.\nWITH\n-- @include scope\nSELECT :n, ';' /* ; */; CREATE TRIGGER t; END;")
	f.Fuzz(func(t *testing.T, script string) {
		var joined strings.Builder
		for token := range tokens(script) {
			joined.WriteString(token.text)
		}
		if joined.String() != script {
			t.Fatalf("the tokens join up to %q", &joined)
		}
		q, err := Library{}.Parse(script)
		if err != nil {
			return
		}
		q.Help()
		statements(q.SQL)
		if call, err := q.Bind(nil); err == nil {
			call.SQL()
		}
	})
}
