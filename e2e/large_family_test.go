package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"credence/internal/msa"
	"credence/schema"
)

// writeLargeFamily writes more members than have their pairs listed: all as
// sequences, all but three in a reference with a core, and all in another
// alignment with posteriors. Both alignments have a column of gaps.
func writeLargeFamily(w workspace) {
	const width = 7
	random := rand.New(rand.NewPCG(1, 2))
	var sequences, reference, other strings.Builder
	other.WriteString("# STOCKHOLM 1.0\n")
	for m := range schema.SmallFamily + 5 {
		n := 3 + random.IntN(3)
		letters := func(alphabet string) (s string) {
			for range n {
				s += string(alphabet[random.IntN(len(alphabet))])
			}
			return s
		}
		place := func() []int { return slices.Sorted(slices.Values(random.Perm(width)[:n])) }
		sequence, columns := letters("EFL"), place()
		fmt.Fprintf(&sequences, ">m%d\n%s\n", m, sequence)
		if row := msa.Row(sequence, place(), width); m < schema.SmallFamily+2 {
			fmt.Fprintf(&reference, ">m%d\n-%s%s\n", m, row[:5], strings.ToLower(row[5:]))
		}
		fmt.Fprintf(&other, "m%d -%s\n#=GR m%[1]d PP .%[3]s\n", m, msa.Row(sequence, columns, width),
			strings.ReplaceAll(msa.Row(letters("0369*"), columns, width), "-", "."))
	}
	w.write("sequences.fasta", sequences.String())
	w.write("reference.fasta", reference.String())
	w.write("large.sto", other.String()+"//\n")
}

func TestLargeFamilyIsCountedByColumns(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	writeLargeFamily(w)
	w.run("ingest family large reference.fasta sequences.fasta")
	w.run("ingest alignments large.sto --method other")
	w.run("check")
	w.requireContext()
	answer := func(words ...string) string {
		output, err := w.command("query --format tsv", words...).Output()
		w.must(err)
		_, rows, _ := strings.Cut(string(output), "\n")
		return rows
	}
	// The pairs by a plain self-join of the residues.
	const pairs = `
		WITH r AS MATERIALIZED (SELECT r.*, p.position AS member FROM msa_residues r JOIN proteins p ON p.name = r.protein),
		pair AS (SELECT x.method, x.protein AS a, y.protein AS b, x.i, y.i AS j, x.aa = y.aa AS identical,
		                x.reference_position = y.reference_position AS correct, x.core AND y.core AS core
		         FROM r x JOIN r y ON (y.method, y.position) = (x.method, x.position) AND y.member > x.member) `
	for _, same := range [][2]string{
		{"SELECT count(*) FROM alignment", "SELECT 0"},
		{"SELECT min(position), max(position) FROM msa_residues GROUP BY method", "VALUES (2, 8), (2, 8)"},
		{"SELECT DISTINCT core, reference_position > 6 FROM msa_residues ORDER BY 1", "VALUES (NULL, NULL), (0, 1), (1, 0)"},
		{"SELECT method, a, b, i, j, in_reference FROM aligned_pairs ORDER BY 1, 2, 3, 4", pairs + "SELECT method, a, b, i, j, correct FROM pair ORDER BY 1, 2, 3, 4"},
		{"SELECT method, a, b, matches, identity, correct FROM alignments WHERE matches > 0 ORDER BY 1, 2, 3",
			pairs + "SELECT method, a, b, count(*), avg(identical), sum(correct) FROM pair GROUP BY 1, 2, 3"},
		{"SELECT method, count(*), count(correct), sum(reference_pairs) FROM alignments GROUP BY 1",
			"SELECT method, pairs, graded_pairs, reference_pairs FROM pair_total JOIN output ON id = output_id ORDER BY 1"},
		{"SELECT round(identity, 9) FROM families", "SELECT round(avg(identity), 9) FROM alignments WHERE method = 'reference'"},
		{"SELECT sp, precision FROM msa_scores WHERE method = 'other'", pairs + `
			SELECT total(correct) / (SELECT count(*) FROM pair WHERE method = 'reference' AND core), avg(correct) FROM pair WHERE method = 'other' AND core`},
		{"SELECT i, round(confidence, 4) FROM msa_residues WHERE method = 'other' AND protein = 'm0'",
			"SELECT i, round(avg(posterior), 4) FROM aligned_pairs WHERE method = 'other' AND a = 'm0' GROUP BY i"},
		{"SELECT bin, n, correct FROM pair_tally WHERE bins = 100 AND bin >= 0",
			"SELECT CAST(posterior * 100 + 1e-6 AS INTEGER), count(*), sum(in_reference) FROM aligned_pairs WHERE posterior + in_reference IS NOT NULL GROUP BY 1"},
	} {
		if got, want := answer(same[0]), answer(same[1]); got != want || got == "" {
			t.Errorf("%s:\n%.300s\nwant\n%.300s", same[0], got, want)
		}
	}
	if compared := answer("compare", "--method", "other,reference"); !strings.Contains(compared, "\tother\t1\t5151\t5151\t") {
		t.Errorf("compare does not count the reference's 5,151 pairs:\n%s", compared)
	}
	if pair := w.run("export alignment --method other --pair m104,m0"); strings.Count(pair, ">") != 2 {
		t.Errorf("a pair of the alignment:\n%s", pair)
	}

	// A new member leaves the import as it was, but for its grades.
	const imported = "SELECT protein, i, position, confidence FROM msa_residues WHERE method = 'other' ORDER BY 1, 2"
	before := answer(imported)
	w.write("more.fasta", ">new\nFELL\n")
	w.run("ingest family large reference.fasta sequences.fasta more.fasta --replace")
	if answer(imported) != before {
		t.Error("the imported alignment changed with its family")
	}
	w.run("remove method other --yes")
	w.run("check")
}
