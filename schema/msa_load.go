package schema

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"credence/internal/grade"
	"credence/internal/msa"
)

// multipleRows picks the rows r of the multiple alignment of output ?1.
const multipleRows = ` FROM aligned_row r WHERE r.output_id = ?1 AND r.alignment_id IS NULL ORDER BY r.rank`

// LoadMSA returns an output's multiple alignment as it was given, but without the
// confidence of its members and pairs, or nil if the output has none.
func LoadMSA(ctx context.Context, q Querier, outputID int64) (*MSA, error) {
	m, err := LoadColumns(ctx, q, outputID)
	if m == nil || err != nil {
		return nil, err
	}
	if m.Core, err = loadCore(ctx, q, outputID); err != nil {
		return nil, err
	}
	m.ResidueConfidence, err = LoadGivenConfidence(ctx, q, outputID)
	return m, err
}

// LoadColumns is [LoadMSA] without what is stored for each residue, which takes most of its time.
func LoadColumns(ctx context.Context, q Querier, outputID int64) (*MSA, error) {
	proteins, multiple, err := loadRows(ctx, q, outputID)
	if proteins == nil || err != nil {
		return nil, err
	}
	byID, err := proteinsByID(ctx, q, `id IN (SELECT protein_id`+multipleRows+`)`, outputID)
	if err != nil {
		return nil, err
	}
	m := &MSA{Alignment: multiple}
	for _, id := range proteins {
		m.Members = append(m.Members, byID[id])
	}
	m.ColumnConfidence, err = loadProbabilities(ctx, q, `SELECT ifnull(ppm, -1) FROM msa_column WHERE output_id = ? ORDER BY position`, outputID)
	return m, err
}

// LoadGivenConfidence returns the ResidueConfidence of [LoadMSA].
func LoadGivenConfidence(ctx context.Context, q Querier, outputID int64) ([][]float32, error) {
	return loadByResidue(ctx, q, outputID, "ppm", "ppm IS NOT NULL", probability32)
}

func loadCore(ctx context.Context, q Querier, outputID int64) ([][]bool, error) {
	return loadByResidue(ctx, q, outputID, "core", "NOT core", func(core int64) bool { return core == 1 })
}

// LoadResidueConfidence returns the confidence of each residue of a multiple
// alignment as the view msa_residues has it, or nil if there is none.
func LoadResidueConfidence(ctx context.Context, q Querier, outputID int64) ([][]float64, error) {
	return loadByResidue(ctx, q, outputID, "mean_ppm", "mean_ppm IS NOT NULL", grade.Probability)
}

// LoadMemberConfidence returns the confidence of each row of a multiple alignment, or nil if there is none.
func LoadMemberConfidence(ctx context.Context, q Querier, outputID int64) ([]float64, error) {
	return loadProbabilities(ctx, q, `SELECT (SELECT ifnull(ppm, -1) FROM msa_row WHERE row_id = r.id)`+multipleRows, outputID)
}

// HasExactPairs reports whether the pairs of a multiple alignment were added one by one.
func HasExactPairs(ctx context.Context, q Querier, outputID int64) (bool, error) {
	return Value[bool](ctx, q, `
		SELECT ppm IS NOT NULL FROM (SELECT id FROM alignment WHERE output_id = ? LIMIT 1) CROSS JOIN pair_value ON alignment_id = id`, outputID)
}

// EachExactPair calls use for each pair that was added to a multiple alignment, with the ids
// of its proteins and the confidence of the match of residue i of the first.
func EachExactPair(ctx context.Context, q Querier, outputID int64, use func(a, b int64, ppm func(i int) int64)) error {
	rows, err := q.QueryContext(ctx, `
		SELECT a_id, b_id, ppm, length FROM alignment al CROSS JOIN pair_value ON alignment_id = al.id CROSS JOIN protein a ON a.id = a_id
		WHERE output_id = ? AND ppm IS NOT NULL`, outputID)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var a, b, length int64
		var packed []byte
		if err := rows.Scan(&a, &b, &packed, &length); err != nil {
			return err
		}
		if int64(len(packed)) != valueWidth*length {
			return errDamaged
		}
		use(a, b, func(i int) int64 { return unpackValue(packed, i) })
	}
	return rows.Err()
}

// loadRows returns the proteins of a multiple alignment, and its rows.
func loadRows(ctx context.Context, q Querier, outputID int64) (proteins []int64, a msa.Alignment, err error) {
	if proteins, err = Column[int64](ctx, q, `SELECT protein_id`+multipleRows, outputID); proteins == nil {
		return nil, a, err
	}
	columns, err := Column[string](ctx, q, `SELECT residues FROM msa_column WHERE output_id = ? ORDER BY position`, outputID)
	if err != nil {
		return nil, a, err
	}
	if columns == nil || slices.ContainsFunc(columns, func(column string) bool { return len(column) != len(proteins) }) {
		return nil, a, errDamaged
	}
	a.Rows = transposed(columns)
	return proteins, a, nil
}

func probability32(ppm int64) float32 { return float32(grade.Probability(ppm)) }

// loadProbabilities returns nil if none is known.
func loadProbabilities(ctx context.Context, q Querier, query string, outputID int64) ([]float64, error) {
	ppms, err := Column[int64](ctx, q, query, outputID)
	if !slices.ContainsFunc(ppms, func(ppm int64) bool { return ppm != grade.Unknown }) {
		return nil, err
	}
	probabilities := make([]float64, len(ppms))
	for k, ppm := range ppms {
		probabilities[k] = grade.Probability(ppm)
	}
	return probabilities, err
}

// loadByResidue returns a column of aligned_residue by row and residue, with -1
// for NULL, or nil unless some residue meets a condition. A row comes as one
// text, which is several times faster than a value at a time.
func loadByResidue[T any](ctx context.Context, q Querier, outputID int64, column, condition string, convert func(int64) T) ([][]T, error) {
	some, err := Value[bool](ctx, q, `SELECT EXISTS (
		SELECT 1 FROM aligned_row r CROSS JOIN aligned_residue ON row_id = r.id WHERE output_id = ? AND alignment_id IS NULL AND `+condition+`)`, outputID)
	if !some {
		return nil, err
	}
	texts, err := Column[string](ctx, q, `SELECT (SELECT group_concat(ifnull(`+column+`, -1)) FROM aligned_residue WHERE row_id = r.id)`+multipleRows, outputID)
	rows := make([][]T, len(texts))
	for r, text := range texts {
		rows[r] = make([]T, 0, strings.Count(text, ",")+1)
		for field := range strings.SplitSeq(text, ",") {
			value, err := strconv.ParseInt(field, 10, 64)
			if err != nil {
				return nil, errDamaged
			}
			rows[r] = append(rows[r], convert(value))
		}
	}
	return rows, err
}
