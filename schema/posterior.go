package schema

import (
	"strings"

	"credence/internal/align"
	"credence/internal/grade"
	"credence/internal/protein"
)

// MinPosterior is the smallest posterior that the posteriors view holds.
const MinPosterior = 0.01

// The table posterior_row packs numbers of 20 bits.
const (
	packedBits = 20
	packedMask = 1<<packedBits - 1
	// nearDiagonal is added to j − i, so that most cells need one byte for their column.
	nearDiagonal = 64
)

// character returns what stands for a number's lowest 20 bits. Text cannot hold NUL, nor some characters of the range that is avoided.
func character(number int64) rune {
	c := rune(number & packedMask)
	if c == 0 || c >= 0xD800 && c <= 0xFFFF {
		c |= 1 << packedBits
	}
	return c
}

// packClasses returns residue i's probabilities as one number, or NULL past the last residue.
func packClasses(probabilities [][protein.Predicted]float64, i int) any {
	if i >= len(probabilities) {
		return nil
	}
	var packed int64
	for class, p := range &probabilities[i] {
		packed |= grade.PPM(p) & packedMask << (packedBits * class)
	}
	return packed
}

// addMatrix stores an alignment's posteriors, and the classes of either protein, if it has any of them.
func (tx *Tx) addMatrix(alignmentID int64, cells []align.Match, classes [2][][protein.Predicted]float64, reference grade.Partners) error {
	classed := max(len(classes[0]), len(classes[1]))
	height, width := classed, 0
	if len(cells) > 0 {
		height = max(height, cells[len(cells)-1].I+1)
	}
	if height == 0 {
		return nil
	}
	rows := tx.Batch("posterior_row", "a_classes, b_classes, agreed, cells")
	var text strings.Builder // of all rows, so that they share one allocation
	text.Grow(5 * len(cells))
	for i := range height {
		from, count, agreed := text.Len(), 0, int64(0)
		for ; len(cells) > 0 && cells[0].I == i; cells = cells[1:] {
			text.WriteRune(character(int64(cells[0].J - i + nearDiagonal)))
			text.WriteRune(character(grade.PPM(cells[0].Posterior)))
			if count++; reference.Has(cells[0].Pair) {
				agreed = int64(count)
			}
		}
		if width = max(width, count); reference == nil {
			agreed = grade.Unknown
		}
		rows.Add(packClasses(classes[0], i), packClasses(classes[1], i), known(agreed), text.String()[from:])
	}
	// SQLite numbers the rows on from the highest id, which is quicker than to look up each of ours.
	if err := rows.Flush(); err != nil {
		return err
	}
	_, err := tx.Insert(`
		INSERT OR FAIL INTO posterior_matrix (alignment_id, start, height, width, has_classes)
		VALUES (?1, (SELECT max(id) FROM posterior_row) - ?2, ?2, ?3, ?4)`, alignmentID, height, width, classed > 0)
	return err
}

// copyPosteriorRows follows the copy of a result's matrices, which still have their starts in the other file.
func (m *Merger) copyPosteriorRows(tx *Tx, theirs int64) error {
	const matrices = `other.posterior_matrix m WHERE alignment_id IN (
		SELECT al.id FROM other.output o CROSS JOIN other.alignment al ON al.output_id = o.id WHERE o.result_id = ?1)`
	shift, err := Value[int64](tx.ctx, tx,
		`SELECT (SELECT ifnull(max(id), 0) FROM main.posterior_row) - ifnull(min(start), 0) FROM `+matrices, theirs)
	if err != nil {
		return err
	}
	err = tx.Exec(`
		INSERT INTO main.posterior_row SELECT r.id + ?2, a_classes, b_classes, agreed, cells
		FROM (SELECT start, height FROM `+matrices+`) CROSS JOIN other.posterior_row r ON r.id BETWEEN start + 1 AND start + height`, theirs, shift)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE main.posterior_matrix SET start = start + ?2 WHERE alignment_id IN (
		SELECT ours FROM `+(&table{name: "alignment"}).idMap()+` WHERE theirs IN (SELECT alignment_id FROM `+matrices+`))`, theirs, shift)
}
