package schema

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"credence/internal/align"
)

// MSA is a multiple alignment of some or all members of a family.
type MSA struct {
	Members    []*Protein // in the family's order
	Rows       []string   // each member's sequence, with gaps
	Posteriors []float64  // one per column, or nil
}

// AddMSA stores the rows and columns of a multiple alignment, but not its pairs.
func (w *OutputWriter) AddMSA(msa *MSA) error {
	rows := w.tx.Batch("msa_row", "output_id, protein_id, letters")
	for m, member := range msa.Members {
		row := msa.Rows[m]
		if len(row) != len(msa.Rows[0]) || strings.ReplaceAll(row, string(align.Gap), "") != member.Sequence {
			return fmt.Errorf("%s alignment: the row of %s is ragged or is not its sequence", w.output.Method, member.Name)
		}
		rows.Add(w.ID, member.ID, row)
	}
	columns := w.tx.Batch("msa_column", "output_id, position, residues, ppm")
	letters := make([]byte, len(msa.Rows))
	for c := range len(msa.Rows[0]) {
		for m, row := range msa.Rows {
			letters[m] = row[c]
		}
		ppm := int64(noPPM)
		if msa.Posteriors != nil {
			ppm = PPM(msa.Posteriors[c])
		}
		columns.Add(w.ID, int64(c+1), string(letters), ppmOrNull(ppm))
	}
	return nil
}

// AddPlainMSA stores a method that is one multiple alignment without confidence.
func (tx *Tx) AddPlainMSA(r *Result, method string, msa *MSA) error {
	w, err := tx.NewOutput(r, Output{Method: method, Predicts: FromPartner})
	if err != nil {
		return err
	}
	if err := w.AddMSA(msa); err != nil {
		return err
	}
	if err := w.AddMSAPairs(msa, nil); err != nil {
		return err
	}
	return w.Close()
}

// AddMSAPairs stores the alignment that msa implies for every two members.
// posterior gives a match's confidence from the members' indexes and the
// column; if it is nil, matches have none.
func (w *OutputWriter) AddMSAPairs(msa *MSA, posterior func(a, b, column int) float64) error {
	for a, rowA := range msa.Rows {
		for b := a + 1; b < len(msa.Rows); b++ {
			matches := align.Unscored(align.Pairs(rowA, msa.Rows[b]))
			for c, k := 0, 0; posterior != nil && k < len(matches); c++ {
				if rowA[c] != align.Gap && msa.Rows[b][c] != align.Gap {
					matches[k].Posterior = posterior(a, b, c)
					k++
				}
			}
			if _, err := w.Add(&Alignment{A: msa.Members[a], B: msa.Members[b], Matches: matches}); err != nil {
				return err
			}
		}
	}
	return nil
}

// LoadMSA returns an output's multiple alignment, or nil if it has none.
func LoadMSA(ctx context.Context, q Querier, outputID int64) (*MSA, error) {
	var msa MSA
	var err error
	msa.Members, err = selectProteins(ctx, q, `id IN (SELECT protein_id FROM msa_row WHERE output_id = ?) ORDER BY position`, outputID)
	if len(msa.Members) == 0 {
		return nil, err
	}
	msa.Rows, err = Column[string](ctx, q,
		`SELECT letters FROM msa_row JOIN protein ON id = protein_id WHERE output_id = ? ORDER BY position`, outputID)
	if err != nil {
		return nil, err
	}
	ppms, err := Column[int64](ctx, q, `SELECT ifnull(ppm, -1) FROM msa_column WHERE output_id = ? ORDER BY position`, outputID)
	if slices.ContainsFunc(ppms, func(ppm int64) bool { return ppm != noPPM }) {
		for _, ppm := range ppms {
			msa.Posteriors = append(msa.Posteriors, probability(ppm))
		}
	}
	return &msa, err
}

// probability undoes [PPM].
func probability(ppm int64) float64 {
	if ppm == noPPM {
		return math.NaN()
	}
	return float64(ppm) / million
}
