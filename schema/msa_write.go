package schema

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"credence/internal/align"
	"credence/internal/grade"
	"credence/internal/msa"
)

const (
	// SmallFamily is the largest number of members whose every pair has a row in
	// the alignment table. In a larger family only pairs of structures have.
	SmallFamily = 100
	// MaxColumns is the width of the widest multiple alignment. The key of msa_cell leaves 20 bits for it.
	MaxColumns = 1_000_000
	// valueWidth is the number of bytes for each residue in the pair_value table.
	valueWidth = 7
)

// MSA is a multiple alignment of some or all members of a family. Two residues of
// a column are aligned with the lower of their confidences, unless pairs have their own.
type MSA struct {
	Members []*Protein // in the family's order
	msa.Alignment
	MemberConfidence []float64 // nil for the mean over each member's aligned residues
}

// multipleWriter is the part of an [OutputWriter] that stores a multiple alignment.
type multipleWriter struct {
	*OutputWriter
	msa   *MSA
	rowOf map[int64]int // by protein
	exact *grade.Means  // of the pairs that were added; nil if none was
}

// AddMSA stores a method that is one multiple alignment and nothing else.
func (tx *Tx) AddMSA(r *Result, o Output, m *MSA) error {
	w, err := tx.NewOutput(r, o)
	if err != nil {
		return err
	}
	if err := w.SetMSA(m); err != nil {
		return err
	}
	return w.Close()
}

// SetMSA makes the output a multiple alignment. A method that has more to say of
// its pairs then adds every one. The confidences in m are read when w is closed.
func (w *OutputWriter) SetMSA(m *MSA) error {
	if m.Width() > MaxColumns {
		return fmt.Errorf("%s alignment: %d columns are more than the limit of %d", w.output.Method, m.Width(), MaxColumns)
	}
	w.multiple = &multipleWriter{OutputWriter: w, msa: m, rowOf: make(map[int64]int, len(m.Members))}
	proteins := make([]int64, len(m.Members))
	for r, member := range m.Members {
		if len(m.Rows[r]) != m.Width() || msa.Sequence(m.Rows[r]) != member.Sequence {
			return fmt.Errorf("%s alignment: the row of %s is ragged or is not its sequence", w.output.Method, member.Name)
		}
		w.multiple.rowOf[member.ID], proteins[r] = r, member.ID
	}
	if w.output.Method == Reference {
		w.reference.set(proteins, m.Alignment)
		return nil
	}
	return w.reference.addCore(w.tx)
}

// addExact stores the confidence of a pair's matches, which its rows cannot tell.
func (w *multipleWriter) addExact(id int64, a *Alignment) error {
	first, second := w.rowOf[a.A.ID], w.rowOf[a.B.ID]
	if !slices.Equal(align.PairsOf(a.Matches), align.Pairs(w.msa.Rows[first], w.msa.Rows[second])) {
		return fmt.Errorf("%s alignment: the matches of %s and %s are not those of their rows", w.output.Method, a.A.Name, a.B.Name)
	}
	if w.exact == nil {
		w.exact = grade.NewMeans(&w.msa.Alignment)
	}
	w.exact.Add(first, second, a.Matches)
	ppms := make([]int64, len(a.Matches))
	for k, m := range a.Matches {
		ppms[k] = grade.PPM(m.Posterior)
	}
	return w.addValues(id, a, ppms)
}

// addValues stores the distance of each match, and its confidence unless ppms is nil.
func (w *multipleWriter) addValues(id int64, a *Alignment, ppms []int64) error {
	distances := w.addDistances(a)
	if ppms == nil && distances == nil {
		return nil
	}
	_, err := w.tx.Insert(`INSERT INTO pair_value (alignment_id, ppm, milliangstroms) VALUES (?, ?, ?)`, id, a.pack(ppms), a.pack(distances))
	return err
}

// pack writes a value of each match in decimal digits, at the place of its residue of A.
func (a *Alignment) pack(values []int64) any {
	if values == nil {
		return nil
	}
	const unknown, largest = "     -1", 9_999_999
	packed := bytes.Repeat([]byte(unknown), len(a.A.Sequence))
	for k, value := range values {
		if value != grade.Unknown {
			digits := packed[a.Matches[k].I*valueWidth:][:valueWidth]
			for d, rest := valueWidth-1, min(value, largest); d >= 0; d, rest = d-1, rest/10 {
				digits[d] = '0' + byte(rest%10)
			}
		}
	}
	return packed
}

// unpackValue returns what [Alignment.pack] wrote for residue i.
func unpackValue(packed []byte, i int) int64 {
	value, err := strconv.ParseInt(string(bytes.TrimLeft(packed[i*valueWidth:][:valueWidth], " ")), 10, 64)
	if err != nil {
		return grade.Unknown
	}
	return value
}

func (w *multipleWriter) close() error {
	m := w.msa
	if err := m.Check(); err != nil {
		return fmt.Errorf("%s alignment: %w", w.output.Method, err)
	}
	reference, states := make([]grade.ReferenceRow, len(m.Members)), make([]string, len(m.Members))
	if w.tx.writer.onlyAlignments {
		w.addColumns()
		return w.addRows(reference, w.meansIfAny())
	}
	for r, member := range m.Members {
		reference[r], states[r] = w.reference.row(member), member.States
	}
	columns, means := grade.ByColumns(&m.Alignment), w.exact
	if means == nil {
		means = columns.Means()
		w.tally.AddColumns(columns, reference, states)
		if err := w.listPairs(); err != nil {
			return err
		}
	} else if n := int64(len(m.Members)); w.tally.Pairs != n*(n-1)/2 {
		return fmt.Errorf("%s alignment: %d members have only %d pairs", w.output.Method, n, w.tally.Pairs)
	}
	if w.tally.GradedPairs > 0 {
		s := columns.Score(reference)
		w.tx.Batch("core_total", "output_id, matches, correct, reference_pairs, columns, correct_columns").
			Add(w.ID, s.Matches, s.Correct, s.Wanted, s.Columns, s.CorrectColumns)
	}
	w.addColumns()
	return w.addRows(reference, means)
}

// meansIfAny returns nil for an alignment without confidence.
func (w *multipleWriter) meansIfAny() *grade.Means {
	if w.exact != nil || w.msa.ResidueConfidence == nil && w.msa.ColumnConfidence == nil {
		return w.exact
	}
	return grade.ByColumns(&w.msa.Alignment).Means()
}

// listPairs stores the summaries and distances of the pairs that [SmallFamily] says.
func (w *multipleWriter) listPairs() error {
	var listed []int
	for r, member := range w.msa.Members {
		if len(w.msa.Members) <= SmallFamily || member.Trace != nil {
			listed = append(listed, r)
		}
	}
	for k, first := range listed {
		for _, second := range listed[k+1:] {
			a := &Alignment{A: w.msa.Members[first], B: w.msa.Members[second], Matches: grade.Matches(&w.msa.Alignment, first, second)}
			reference, err := w.partners(a)
			if err != nil {
				return err
			}
			id, err := w.insertAlignment(a, grade.Summarise(a.A.Sequence, a.B.Sequence, a.Matches, reference), reference)
			if err != nil {
				return err
			}
			if err := w.addValues(id, a, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *multipleWriter) addColumns() {
	batch := w.tx.Batch("msa_column", "output_id, position, residues, ppm")
	for c, letters := range transposed(w.msa.Rows) {
		ppm := int64(grade.Unknown)
		if w.msa.ColumnConfidence != nil {
			ppm = grade.PPM(w.msa.ColumnConfidence[c])
		}
		batch.Add(w.ID, int64(c+1), letters, known(ppm))
	}
}

// transposed turns rows into columns, or back.
func transposed(rows []string) []string {
	if len(rows) == 0 {
		return nil
	}
	const cacheLine = 64
	columns, buffer := make([]string, len(rows[0])), make([]byte, cacheLine*len(rows))
	for from := 0; from < len(columns); from += cacheLine {
		to := min(from+cacheLine, len(columns))
		for r, row := range rows {
			for c := from; c < to; c++ {
				buffer[(c-from)*len(rows)+r] = row[c]
			}
		}
		for c := from; c < to; c++ {
			columns[c] = string(buffer[(c-from)*len(rows):][:len(rows)])
		}
	}
	return columns
}

// A residue is bound as its position, ppm and mean_ppm in 20 bits each, the last two
// plus 1 so that 0 is unknown. If the reference has it, twice its position there plus core follows.
const (
	residueColumns = "aligned_residue (row_id, i, position, ppm, mean_ppm"
	unpackResidue  = `column2 >> 40,
		CASE WHEN column2 >> 20 & 1048575 THEN (column2 >> 20 & 1048575) - 1 END,
		CASE WHEN column2 & 1048575 THEN (column2 & 1048575) - 1 END`
)

var (
	insertUngraded = newResidueInsert(residueColumns+")", unpackResidue, 1)
	insertGraded   = newResidueInsert(residueColumns+", reference_position, core)", unpackResidue+", column3 >> 1, column3 & 1", 2)
)

// addRows stores the rows and, unless means is nil, their residues.
func (w *multipleWriter) addRows(reference []grade.ReferenceRow, means *grade.Means) error {
	m := w.msa
	for r, member := range m.Members {
		id, err := w.insertRow(0, member, r+1)
		if err != nil {
			return err
		}
		if means == nil {
			continue
		}
		columns, inReference, insert := msa.Columns(m.Rows[r]), reference[r], insertUngraded
		if inReference.Columns != nil {
			insert = insertGraded
		}
		err = insert.run(w.tx, id, len(columns), func(i, k int) int64 {
			if k == 1 {
				return int64(inReference.Columns[i]+1)<<1 | bit(inReference.IsCore(i))
			}
			return int64(columns[i]+1)<<40 | (grade.ResiduePPM(&m.Alignment, r, i)+1)<<20 | (means.Residue(r, i, columns[i]) + 1)
		})
		if err != nil {
			return err
		}
		ppm := means.Member(r)
		if m.MemberConfidence != nil {
			ppm = grade.PPM(m.MemberConfidence[r])
		}
		// After its residues, which its trigger copies.
		w.tx.Batch("msa_row", "row_id, ppm, in_reference").Add(id, known(ppm), inReference.Columns != nil)
	}
	return nil
}
