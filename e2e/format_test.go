package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"credence/schema"
)

var newFormat = flag.Bool("new-format", false, "add a database of the present format to testdata/formats")

// releasedFormats is the last format that a release wrote. A later one may still change.
const releasedFormats = 1

// released is what a database held when its format was the present one.
type released struct {
	Columns map[string][]string
	Rows    views
}

// TestReleasedFormats opens a database of every format so far. Each must still
// show all its rows, and end with the tables and views of a new database.
func TestReleasedFormats(t *testing.T) {
	if *newFormat {
		keepFormat(newWorkspace(t))
	}
	fresh := smallStudy(t)
	for version := 1; version <= releasedFormats; version++ {
		w := newWorkspace(t)
		w.write("credence.db", string(w.unpack(formatFile(version, "db"))))
		var want released
		w.must(json.Unmarshal(w.unpack(formatFile(version, "json")), &want))

		w.run("check")
		w.requireRows(want.Columns, want.Rows)
		if err := w.definitions().diff(fresh.definitions()); err != nil {
			t.Errorf("format %d differs from a new database, so a migration is missing: %v", version, err)
		}
		w.run("compute")
		w.run("check")
	}
}

// requireRows checks that the views show what they did in a released format.
func (w workspace) requireRows(columns map[string][]string, released views) {
	w.Helper()
	w.must(withDatabase(w.path("credence.db"), func(ctx context.Context, db *schema.DB) error {
		got, err := readColumns(ctx, db, columns)
		if err != nil {
			return err
		}
		// Family b has a stranger, so the sampler's maps are held back from it. Its raw posteriors are in other views.
		want := maps.Clone(released)
		for _, view := range []string{"calibrated_pairs", "calibrated_predictions"} {
			if len(got[view]) != len(want[view]) {
				w.Errorf("%s has %d rows, want %d", view, len(got[view]), len(want[view]))
			}
			got[view], want[view] = slices.DeleteFunc(got[view], sampledB.MatchString), slices.DeleteFunc(slices.Clone(want[view]), sampledB.MatchString)
		}
		return got.diff(want)
	}))
}

var sampledB = regexp.MustCompile(`^'(mpd|bayesian)' 'b' `)

func formatFile(version int, kind string) string {
	return fmt.Sprintf("../testdata/formats/%d.%s.zst", version, kind)
}

// definitions describes every table, index and view, whatever the statements that made it.
func (w workspace) definitions() views {
	all := views{}
	w.must(withDatabase(w.path("credence.db"), func(ctx context.Context, db *schema.DB) (err error) {
		all["the schema"], err = schema.Column[string](ctx, db, `
			SELECT concat_ws(' ', s.type, s.name, iif(s.type = 'table', concat_ws(' ', c.name, c.type, c."notnull", c.pk), s.sql))
			FROM sqlite_schema s LEFT JOIN pragma_table_info(iif(s.type = 'table', s.name, NULL)) c
			WHERE s.tbl_name NOT IN (SELECT name FROM user_table) ORDER BY 1`)
		return err
	}))
	for k, text := range all["the schema"] {
		all["the schema"][k] = commentOrSpace.ReplaceAllString(text, " ")
	}
	return all
}

var commentOrSpace = regexp.MustCompile(`(\s|--.*)+`)

// keepFormat stores a small study that uses every stage.
func keepFormat(w workspace) {
	for _, line := range studySteps(w) {
		if line != ingestDemo {
			w.run(line)
		}
	}
	w.run("query --write VACUUM")
	var now released
	w.must(withDatabase(w.path("credence.db"), func(ctx context.Context, db *schema.DB) (err error) {
		if now.Columns, err = publicColumns(ctx, db); err == nil {
			now.Rows, err = readColumns(ctx, db, now.Columns)
		}
		return err
	}))
	rows, err := json.Marshal(now)
	w.must(err)
	database, err := os.ReadFile(w.path("credence.db"))
	w.must(err)
	w.pack(formatFile(schema.FormatVersion, "json"), rows)
	w.pack(formatFile(schema.FormatVersion, "db"), database)
}

// pack refuses to overwrite, since a released format's file must stay as it is.
func (w workspace) pack(path string, content []byte) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	w.must(err)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	w.must(err)
	_, err = file.Write(encoder.EncodeAll(content, nil))
	w.must(err)
	w.must(file.Close())
}

func (w workspace) unpack(path string) []byte {
	packed, err := os.ReadFile(path)
	w.must(err)
	content, err := zstd.DecodeTo(nil, packed)
	w.must(err)
	return content
}
