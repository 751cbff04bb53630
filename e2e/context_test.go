package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// plainContext gives pair_context and reference_pairs from aligned_pairs, by windows and joins.
const plainContext = `
	WITH numbered AS (
	  SELECT *, row_number() OVER (PARTITION BY method, family, a, b ORDER BY i) AS k FROM aligned_pairs),
	placed AS (
	  SELECT *, min(i) OVER block AS i_from, min(j) OVER block AS j_from, max(i) OVER block AS i_to, max(j) OVER block AS j_to
	  FROM numbered WINDOW block AS (PARTITION BY method, family, a, b, i - k, j - k)),
	context AS MATERIALIZED (
	  SELECT p.method, p.family, p.a, p.b, p.i, p.j, p.posterior, p.in_reference, p.ca_distance, p.a_collection, p.b_collection,
	         r.ss, r.accessibility,
	         nullif(min(iif(i_from = 1 AND j_from = 1, 1000000, p.i - i_from + 1),
	                    iif(i_to = a.length AND j_to = b.length, 1000000, i_to - p.i + 1)), 1000000) AS gap_distance
	  FROM placed p
	  CROSS JOIN proteins a ON a.collection = p.a_collection AND a.name = p.a
	  CROSS JOIN proteins b ON b.collection = p.b_collection AND b.name = p.b
	  CROSS JOIN residues r ON r.collection = p.a_collection AND r.protein = p.a AND r.i = p.i),
	unsure AS MATERIALIZED (SELECT family, protein, i FROM msa_residues WHERE method = 'reference' AND NOT core),
	recall AS (
	  SELECT al.method, r.family, r.a, r.b, r.i, r.j, own.i IS NOT NULL, r.ss, r.accessibility, r.gap_distance, r.a_collection, r.b_collection,
	         (r.family, r.a, r.i) NOT IN unsure AND (r.family, r.b, r.j) NOT IN unsure
	  FROM context r
	  JOIN alignments al ON (al.family, al.a, al.b) = (r.family, r.a, r.b) AND al.method IN (SELECT method FROM output WHERE aligns)
	  LEFT JOIN context own ON (own.method, own.family, own.a, own.b, own.i, own.j) = (al.method, r.family, r.a, r.b, r.i, r.j)
	  WHERE r.method = 'reference') `

// requireContext compares the two views with their plain definitions, row for row.
func (w workspace) requireContext() {
	w.Helper()
	for view, plain := range map[string]string{"pair_context": "context", "reference_pairs": "recall"} {
		var answers [2][]string
		for k, sql := range []string{"SELECT * FROM " + view, plainContext + "SELECT * FROM " + plain} {
			output, err := w.command("query --format tsv", sql+" ORDER BY 1, 2, 3, 4, 5").Output()
			w.must(err)
			answers[k] = strings.Split(string(output), "\n")[1:]
		}
		if len(answers[1]) < 100 {
			w.Fatalf("%s has too few rows for a test", view)
		}
		w.must(views{view: answers[0]}.diff(views{view: answers[1]}))
	}
}

func TestContextOfEveryStage(t *testing.T) {
	w := newWorkspace(t)
	steps := studySteps(w)
	// One pair with a reference that has a gap, and one the other way round.
	w.write("graded.tsv", "target\ttemplate\tcigar\n"+gradedPair("p", "q")+gradedPair("q", "p"))
	for _, step := range steps[:len(steps)-1] {
		w.run(step)
	}
	w.run("ingest pairs graded.tsv --into graded --from library")
	w.run("compute threading --pairs graded")
	w.requireContext()
}

// gradedPair is a line of a pair list whose reference has two stretches of matches.
func gradedPair(target, template string) string {
	return fmt.Sprintf("%s\t%s\t5M2I6M%dI%dD\n", target, template, len(librarySequence(target))-13, len(librarySequence(template))-11)
}

func TestContextAfterMigration(t *testing.T) {
	w, _, _ := crowded(t)
	w.run("check")
	w.requireContext()
}
