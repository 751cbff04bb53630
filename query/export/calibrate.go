package export

import (
	"context"
	"fmt"
	"math"

	"credence/internal/align"
	"credence/internal/grade"
	"credence/internal/msa"
	"credence/schema"
)

// Calibration says when a map is applied to a method's posteriors.
type Calibration int

// The choices.
const (
	WhereMapped Calibration = iota // if there is a map that suits the alignment
	Always                         // and it is an error if a map is needed but missing
	Never
)

// calibrationMap holds the calibrated ppm for each of some equal bins of posteriors. A nil one changes nothing.
type calibrationMap []int64

func (m calibrationMap) of(ppm int64) float64 {
	if m != nil && ppm != grade.Unknown {
		ppm = m[min(int(ppm*int64(len(m))/grade.Million), len(m)-1)]
	}
	return grade.Probability(ppm)
}

// Calibrate puts calibrated confidence in place of the posteriors. A map is of
// matches, so a residue that is aligned to nothing keeps the value that it has.
// If the map does not suit the alignment, the warning says why.
func (al *Alignment) Calibrate(ctx context.Context, q schema.Querier, when Calibration) (warning string, err error) {
	if al.Calibrated || when == Never {
		return "", nil
	}
	steps, err := schema.Column[int64](ctx, q, `
		SELECT ppm FROM calibration_step
		WHERE class = 'match' AND map_id = (SELECT map_id FROM output_calibration WHERE output_id = ?) ORDER BY bin`, al.outputID)
	if err == nil && steps == nil && when == Always {
		err = fmt.Errorf("%s has no calibration map; `credence compute recalibration` fits one on families with a reference", al.Method)
	}
	if err != nil || steps == nil || !al.HasPosteriors() {
		return "", err
	}
	switch reason, err := al.unsuitedToMap(ctx, q); {
	case err != nil:
		return "", err
	case reason != "" && when == WhereMapped:
		return "posteriors are left uncalibrated: " + reason, nil
	case reason != "":
		warning = "calibrated confidence may be far too high: " + reason
	}
	al.steps, al.Calibrated = steps, true
	return warning, al.averagePairs(ctx, q)
}

// unsuitedToMap returns why the alignment is unlike those that its map was fitted on, or "".
func (al *Alignment) unsuitedToMap(ctx context.Context, q schema.Querier) (string, error) {
	suits, err := schema.Value[bool](ctx, q, `SELECT suits FROM output_calibration WHERE output_id = ?`, al.outputID)
	if err != nil || suits {
		return "", err
	}
	members, err := schema.Column[string](ctx, q, `SELECT protein FROM msa_members WHERE method = ? AND family = ? ORDER BY confidence, protein`, al.Method, al.Collection.Name)
	switch {
	case err != nil:
		return "", err
	case len(members) == 2:
		return fmt.Sprintf("the map of %s is for larger families, and this has 2 members", al.Method), nil
	}
	return fmt.Sprintf("the map of %s is for related proteins, and %s has too low a mean posterior", al.Method, members[0]), nil
}

// averagePairs derives every confidence anew from the stored pairs of the rows
// that are left, through the map. No residue may have been removed yet.
func (al *Alignment) averagePairs(ctx context.Context, q schema.Querier) error {
	load := al.meansOfResidues
	if al.rowOf != nil {
		if exact, err := schema.HasExactPairs(ctx, q, al.outputID); err != nil {
			return err
		} else if exact {
			load = al.meansOfPairs
		}
	}
	means, err := load(ctx, q)
	if err != nil {
		return err
	}
	for r, row := range al.Rows {
		for i, column := range al.Residues(r) {
			if p := grade.Probability(means.Residue(r, i, column)); !math.IsNaN(p) {
				row.Posterior[i] = p
			}
		}
	}
	al.averageResidues()
	return nil
}

// meansOfResidues gives a pair the lower of its residues' confidences, whose order a map keeps.
func (al *Alignment) meansOfResidues(ctx context.Context, q schema.Querier) (_ *grade.Means, err error) {
	rows, stored := al.texts(), &msa.Alignment{}
	if al.rowOf != nil {
		if stored.ResidueConfidence, err = schema.LoadGivenConfidence(ctx, q, al.outputID); err != nil {
			return nil, err
		}
	}
	for r, member := range al.Members {
		confidence, storedRow := make([]float32, len(member.Sequence)), al.rowOf[member.ID]
		for i := range confidence {
			ppm := grade.PPM(al.Rows[r].Posterior[i])
			if al.rowOf != nil {
				ppm = grade.ResiduePPM(stored, storedRow, i)
			}
			confidence[i] = float32(al.steps.of(ppm))
		}
		rows.ResidueConfidence = append(rows.ResidueConfidence, confidence)
	}
	return grade.ByColumns(rows).Means(), nil
}

func (al *Alignment) meansOfPairs(ctx context.Context, q schema.Querier) (*grade.Means, error) {
	means, rowOf := grade.NewMeans(al.texts()), rowsByProtein(al.Members)
	return means, schema.EachExactPair(ctx, q, al.outputID, func(aID, bID int64, ppm func(i int) int64) {
		a, aIsLeft := rowOf[aID]
		b, bIsLeft := rowOf[bID]
		if !aIsLeft || !bIsLeft {
			return
		}
		matches := align.Unscored(align.Pairs(al.Rows[a].Text, al.Rows[b].Text))
		for k, m := range matches {
			matches[k].Posterior = al.steps.of(ppm(m.I))
		}
		means.Add(a, b, matches)
	})
}
