package schema

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"credence/internal/align"
	"credence/internal/grade"
	"credence/internal/protein"
)

// awkward has the numbers at which a character changes its length, or that text cannot hold as they are.
var awkward = []int64{0, 1, 127, 128, 2047, 2048, 0xD7FF, 0xD800, 0xDFFF, 0xE000, 0xFEFF, 0xFFFD, 0xFFFE, 0xFFFF, 0x10000, grade.Million}

// drawMatrix gives columns that lie far on either side of the diagonal, and rows that are empty or longer than any real one.
func drawMatrix(t *rapid.T, height int) (cells []align.Match, classes [2][][protein.Predicted]float64) {
	number := rapid.OneOf(rapid.SampledFrom(awkward), rapid.Int64Range(0, grade.Million))
	for range rapid.IntRange(0, 200).Draw(t, "cells") {
		i := rapid.IntRange(0, height-1).Draw(t, "i")
		j := max(int(number.Draw(t, "shift"))+i-nearDiagonal, 0)
		if rapid.Bool().Draw(t, "early") {
			j = rapid.IntRange(0, i).Draw(t, "j")
		}
		cells = append(cells, align.Match{Pair: align.Pair{I: i, J: j}, Posterior: grade.Probability(number.Draw(t, "ppm"))})
	}
	slices.SortFunc(cells, func(m, n align.Match) int { return cmp.Or(m.I-n.I, m.J-n.J) })
	for side := range classes {
		classes[side] = make([][protein.Predicted]float64, rapid.IntRange(0, 5).Draw(t, "classed"))
		for i := range classes[side] {
			for class := range protein.Predicted {
				classes[side][i][class] = grade.Probability(number.Draw(t, "class"))
			}
		}
	}
	return slices.CompactFunc(cells, func(m, n align.Match) bool { return m.Pair == n.Pair }), classes
}

func TestMatricesSurvivePacking(t *testing.T) {
	db, ctx := newDB(t), t.Context()
	rowsOf := func(query string, id int64) [][5]int64 {
		return must(Select(ctx, db, func(r *[5]int64) Fields { return Fields{&r[0], &r[1], &r[2], &r[3], &r[4]} }, query, id))
	}
	var id int64
	rapid.Check(t, func(t *rapid.T) {
		height := rapid.SampledFrom([]int{1, 3, 200}).Draw(t, "height")
		cells, classes := drawMatrix(t, height)
		var reference grade.Partners
		if rapid.Bool().Draw(t, "graded") {
			reference = grade.PartnersOf(align.PairsOf(cells[len(cells)/3:]), height)
		}
		id++
		if err := db.Append(ctx, func(tx *Tx) error { return tx.addMatrix(id, cells, classes, reference) }); err != nil {
			t.Fatal(err)
		}

		var want [][5]int64
		for _, m := range cells {
			want = append(want, [5]int64{int64(m.I), int64(m.J), grade.PPM(m.Posterior), bit(reference != nil), bit(reference.Has(m.Pair))})
		}
		got := rowsOf(`SELECT i - 1, j - 1, ppm, in_reference IS NOT NULL, in_reference IS 1 FROM pair_posterior WHERE alignment_id = ?`, id)
		if !slices.Equal(got, want) {
			t.Fatalf("got the cells %v, want %v", got, want)
		}
		want = nil
		for side := range classes {
			for i, p := range classes[side] {
				want = append(want, [5]int64{int64(side), int64(i), grade.PPM(p[0]), grade.PPM(p[1]), grade.PPM(p[2])})
			}
		}
		got = rowsOf(`SELECT side, i - 1, helix, strand, helix_310 FROM class_probability WHERE alignment_id = ? ORDER BY 1, 2`, id)
		if !slices.Equal(got, want) {
			t.Fatalf("got the classes %v, want %v", got, want)
		}

		if rapid.Bool().Draw(t, "deleted") {
			if err := db.Write(ctx, func(tx *Tx) error { return tx.Exec(`DELETE FROM posterior_matrix WHERE alignment_id = ?`, id) }); err != nil {
				t.Fatal(err)
			}
		}
		if spare := must(Value[int](ctx, db, `SELECT count(*) - (SELECT total(height) FROM posterior_matrix) FROM posterior_row`)); spare != 0 {
			t.Fatalf("%d rows belong to no matrix", spare)
		}
	})
}

// A join on the residue, as of a method's matches to another's posteriors, must not read the whole matrix for each.
func TestAResidueLeadsToItsRow(t *testing.T) {
	plan := queryPlan(t, newDB(t), `SELECT * FROM posteriors WHERE (family, a, b, i) = ('f', 'a', 'b', 9)`)
	if !strings.Contains(plan, "SEARCH i USING INTEGER PRIMARY KEY (rowid=?)") {
		t.Error(plan)
	}
}
