package e2e

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// crowded returns a workspace with a database of format 1 that has every stage's
// results, an interrupted sampler run, imports with each kind of confidence, a
// method named learned, and tables, views and an index under names that format 2 uses.
func crowded(t *testing.T) (w workspace, columns map[string][]string, rows views) {
	w = newWorkspace(t)
	w.write("credence.db", string(w.unpack("../testdata/formats/1-crowded.db.zst")))
	unmigrated, err := sql.Open("sqlite", w.path("credence.db"))
	w.must(err)
	defer unmigrated.Close()
	var documented released
	w.must(json.Unmarshal(w.unpack(formatFile(1, "json")), &documented))
	columns = documented.Columns
	columns["my_summary"], columns["notes"] = []string{"family", "score", "matches", "x"}, []string{"family", "score"}
	rows, err = readColumns(t.Context(), unmigrated, columns)
	w.must(err)
	return w, columns, rows
}

func TestMigrationKeepsWhatUsersAdded(t *testing.T) {
	w, columns, rows := crowded(t)
	told := w.run("check")
	for _, want := range []string{
		"table msa_scores is now my_msa_scores", "table Aligned_Row is now my_Aligned_Row",
		"view msa_members is now my_msa_members", "index aligned_row_by_output is now my_aligned_row_by_output", "ok",
	} {
		if !strings.Contains(told, want) {
			t.Errorf("the migration does not say %q:\n%s", want, told)
		}
	}
	w.requireRows(columns, rows)
	for query, want := range map[string]string{
		"SELECT total(score) FROM my_msa_members":                            "4",
		"SELECT count(*) FROM sqlite_schema WHERE name = 'dangling'":         "1",
		"SELECT count(*) > 1 FROM mcmc_sample":                               "1",
		"SELECT count(confidence) FROM msa_members WHERE method = 'learned'": "4",
		"SELECT min(sp, tc) FROM msa_scores WHERE method = 'reference'":      "1",
	} {
		got, err := w.command("query --format tsv", query).Output()
		if lines := strings.Split(string(got), "\n"); err != nil || strings.TrimSuffix(lines[1], ".0") != want {
			t.Errorf("%s: got %q, %v; want %s", query, got, err, want)
		}
	}
	w.run("remove table my_msa_scores --yes")
	if status := w.run("status"); !strings.Contains(status, "mcmc:long in d") {
		t.Errorf("the unfinished run is gone:\n%s", status)
	}
}

func TestMigrationKeepsUsersTriggersAndIndexes(t *testing.T) {
	w := newWorkspace(t)
	w.write("credence.db", string(w.unpack(formatFile(1, "db"))))
	unmigrated, err := sql.Open("sqlite", w.path("credence.db"))
	w.must(err)
	_, err = unmigrated.ExecContext(t.Context(), `
		CREATE TABLE log (entry TEXT);
		CREATE VIEW pair_total AS SELECT entry FROM log;
		CREATE TRIGGER on_my_view INSTEAD OF INSERT ON "Pair_Total" BEGIN INSERT INTO log VALUES (new.entry); END;
		CREATE TRIGGER on_a_public_view INSTEAD OF INSERT ON families BEGIN INSERT INTO log VALUES (new.family); END;
		CREATE TRIGGER on_a_table AFTER INSERT ON msa_row BEGIN INSERT INTO log VALUES (new.letters); END;
		CREATE INDEX by_distance ON aligned_pair (milliangstroms)`)
	w.must(errors.Join(err, unmigrated.Close()))

	told, err := w.command("query --write", `
		INSERT INTO my_pair_total VALUES ('one'); INSERT INTO families (family) VALUES ('two');
		SELECT group_concat(entry, '+') FROM log`).CombinedOutput()
	for _, want := range []string{"one+two", "your trigger on_a_table is dropped", "your index by_distance is dropped", "ON aligned_pair (milliangstroms)"} {
		if err != nil || !strings.Contains(string(told), want) {
			t.Errorf("%v; want %q in\n%s", err, want, told)
		}
	}
}

func TestKilledMigrationLosesNothing(t *testing.T) {
	before, columns, rows := crowded(t)
	start := time.Now()
	before.clone(t).run("query families")
	took := time.Since(start)
	random := rand.New(rand.NewPCG(1, 2))
	for range 6 {
		delay := time.Duration(random.Float64() * float64(took))
		t.Run(fmt.Sprint("after ", delay), func(t *testing.T) {
			w := before.clone(t)
			w.kill("query families", delay)
			w.requireRows(columns, rows)
		})
	}
}
