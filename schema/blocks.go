package schema

import (
	"bytes"

	"credence/internal/align"
	"credence/internal/grade"
)

// blocks returns the stretches without a gap, as the pair_blocks table numbers them.
func (a *Alignment) blocks() (blocks []int64) {
	rows, columns := int64(len(a.A.Sequence)+1), int64(len(a.B.Sequence)+1)
	for k, m := range a.Matches {
		if k == 0 || a.Matches[k-1].Pair != (align.Pair{I: m.I - 1, J: m.J - 1}) {
			blocks = append(blocks, int64(m.I+1)*columns+int64(m.J+1))
		}
		blocks[len(blocks)-1] += rows * columns
	}
	return blocks
}

// agreed marks the residues of A whose match the reference has, as the pair_blocks table says. It is "" without a reference.
func (a *Alignment) agreed(reference grade.Partners) string {
	if reference == nil {
		return ""
	}
	const bits = 6
	marks := bytes.Repeat([]byte{'0'}, len(a.A.Sequence)/bits+1)
	for _, m := range a.Matches {
		if i := m.I + 1; reference.Has(m.Pair) {
			marks[i/bits] += 1 << (i % bits)
		}
	}
	return string(marks)
}
