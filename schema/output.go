package schema

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"credence/internal/align"
	"credence/internal/grade"
	"credence/internal/protein"
	"credence/internal/structure/geometry"
)

// Reference is the method that holds the alignments which others are graded against.
const Reference = "reference"

// Predicts says how a method predicts secondary structure.
type Predicts string

// The ways to predict secondary structure.
const (
	FromPartner  Predicts = "partner"  // the class of the aligned residue
	FromEnsemble Predicts = "ensemble" // every class, from [Alignment.Classes]
	Nothing      Predicts = "nothing"
)

// Output describes one method's share of a result.
type Output struct {
	Method         string
	Predicts       Predicts
	OneSided       bool // only the target's classes are predicted, as in threading
	PosteriorsOnly bool // it gives no alignment, so its posteriors are graded
	Unconverged    bool
	Calibrated     bool // its confidence in matches needs no calibration map
}

// Alignment is what one method says of two proteins.
type Alignment struct {
	A, B       *Protein
	Matches    []align.Match // the alignment, in order
	Posteriors []align.Match // every pair with at least MinPosterior, in order of I and J
	// Classes has the class probabilities of each residue of A, and then of B.
	// A side whose source has no known classes is not stored.
	Classes [2][][protein.Predicted]float64
	// Motion moves B onto A, as [Alignment.Superpose] finds it, for the distances
	// of the matches. In a family they are taken in its frame instead.
	Motion *geometry.Motion
}

// Superpose sets the motion that gives the matches the best TM-score, if there is one, and returns a.
func (a *Alignment) Superpose() *Alignment {
	a.Motion = grade.Superposition(a.A.Trace, a.B.Trace, a.Matches)
	return a
}

func (a *Alignment) check(inFamily bool) error {
	if inFamily && a.A.Position >= a.B.Position {
		return errors.New("the family's earlier member must come first")
	}
	last := align.Pair{I: -1, J: -1}
	for _, m := range a.Matches {
		if m.I <= last.I || m.J <= last.J || m.I >= len(a.A.Sequence) || m.J >= len(a.B.Sequence) {
			return fmt.Errorf("match %d:%d is out of order or past the end", m.I+1, m.J+1)
		}
		last = m.Pair
	}
	if !slices.IsSortedFunc(a.Posteriors, func(m, n align.Match) int { return m.I - n.I }) {
		return errors.New("the posteriors are out of order")
	}
	if a.Posteriors != nil && len(a.B.Sequence) > packedMask {
		return fmt.Errorf("%d residues are more than the limit of %d for posteriors", len(a.B.Sequence), packedMask)
	}
	return nil
}

// OutputWriter stores one output's alignments, with their grades and summary counts.
type OutputWriter struct {
	ID int64 // of the output

	tx        *Tx
	result    *Result
	output    Output
	inFamily  bool
	reference *references
	depends   map[int64]bool
	tally     *grade.Tally
	multiple  *multipleWriter // nil unless the output is a multiple alignment
}

// NewOutput starts an output of a stored result. It must be closed.
func (tx *Tx) NewOutput(result *Result, o Output) (*OutputWriter, error) {
	if err := tx.claimMethod(result, o.Method); err != nil {
		return nil, err
	}
	kind, err := Value[Kind](tx.ctx, tx, `SELECT kind FROM collection WHERE id = ?`, result.CollectionID)
	if err != nil {
		return nil, err
	}
	w := &OutputWriter{tx: tx, result: result, output: o, inFamily: kind == Family, depends: map[int64]bool{}, tally: &grade.Tally{}}
	if w.reference, err = loadReferences(tx, result.CollectionID, kind); err != nil {
		return nil, err
	}
	w.ID, err = tx.Insert(`
		INSERT INTO output (result_id, method, collection_id, predicts, sides, aligns, converged) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		result.ID, o.Method, result.CollectionID, string(o.Predicts), 2-bit(o.OneSided), !o.PosteriorsOnly, !o.Unconverged)
	if o.Calibrated {
		tx.Batch("calibrated_output", "output_id").Add(w.ID)
	}
	return w, err
}

// claimMethod keeps imported and computed results from sharing a method's name.
func (tx *Tx) claimMethod(result *Result, method string) error {
	stage, err := Value[string](tx.ctx, tx, `SELECT stage FROM output JOIN result r ON r.id = result_id WHERE method = ? LIMIT 1`, method)
	switch {
	case err != nil || stage == "" || (stage == Imported) == (result.Stage == Imported):
		return err
	case stage == Imported:
		return fmt.Errorf("alignments were imported as %s; --tag gives the computed ones another name", method)
	}
	return fmt.Errorf("%q is the name of a computed method in this database", method)
}

// Close writes the multiple alignment, if there is one, and the summary counts.
func (w *OutputWriter) Close() error {
	if w.multiple != nil {
		if err := w.multiple.close(); err != nil {
			return err
		}
	}
	w.writeTally()
	return w.tx.flush()
}

// Add stores an alignment and returns its id. In a family, A is the earlier
// member. After [OutputWriter.SetMSA], the matches are those of its rows.
func (w *OutputWriter) Add(a *Alignment) (int64, error) {
	if err := a.check(w.inFamily); err != nil {
		return 0, fmt.Errorf("%s alignment of %s and %s: %w", w.output.Method, a.A.Name, a.B.Name, err)
	}
	reference, err := w.partners(a)
	if err != nil {
		return 0, err
	}
	matches, graded := a.Matches, a.Matches
	if w.output.PosteriorsOnly {
		matches, graded = grade.Majority(a.Posteriors), a.Posteriors
	}
	summary := grade.Summarise(a.A.Sequence, a.B.Sequence, matches, reference)
	id, err := w.insertAlignment(a, summary, reference)
	if err != nil {
		return 0, err
	}
	w.tally.AddSummary(summary)
	if reference != nil || !w.output.PosteriorsOnly {
		w.tally.AddMatches(graded, reference)
	}
	if err := w.tx.addMatrix(id, a.Posteriors, w.countPredictions(a), reference); err != nil {
		return 0, err
	}
	if w.multiple != nil {
		return id, w.multiple.addExact(id, a)
	}
	return id, w.addMatches(id, a, reference)
}

func (w *OutputWriter) partners(a *Alignment) (grade.Partners, error) {
	if w.output.Method == Reference {
		return grade.PartnersOf(align.PairsOf(a.Matches), len(a.A.Sequence)), nil
	}
	return w.reference.partners(w.tx, a.A, a.B)
}

func (w *OutputWriter) insertAlignment(a *Alignment, s grade.Summary, reference grade.Partners) (int64, error) {
	id, err := w.tx.Insert(`
		INSERT INTO alignment (output_id, a_id, b_id, matches, identical, correct, reference_pairs) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		w.ID, a.A.ID, a.B.ID, s.Matches, s.Identical,
		sql.NullInt64{Int64: s.Correct, Valid: s.Graded}, sql.NullInt64{Int64: s.Wanted, Valid: s.Graded})
	if err == nil {
		w.tx.Batch("pair_blocks", "alignment_id, blocks, agreed").Add(id, JSONArray(a.blocks()), OrNull(a.agreed(reference)))
	}
	return id, err
}

// insertRow returns the id of a protein's new row. alignmentID is 0 in a multiple alignment.
func (w *OutputWriter) insertRow(alignmentID int64, p *Protein, rank int) (int64, error) {
	if !w.depends[p.ID] {
		w.depends[p.ID] = true
		if err := w.tx.Depend(w.result.ID, p.ID); err != nil {
			return 0, err
		}
	}
	return w.tx.Insert(`INSERT INTO aligned_row (output_id, alignment_id, protein_id, rank) VALUES (?, ?, ?, ?)`,
		w.ID, OrNull(alignmentID), p.ID, rank)
}

// addMatches stores an alignment of two.
func (w *OutputWriter) addMatches(id int64, a *Alignment, reference grade.Partners) error {
	rowID, err := w.insertRow(id, a.A, 1)
	if err != nil {
		return err
	}
	if _, err := w.insertRow(id, a.B, 2); err != nil {
		return err
	}
	batch := w.tx.Batch("aligned_residue", "row_id, i, position, ppm, in_reference, milliangstroms")
	distances := w.addDistances(a)
	boxedID := any(rowID) // boxed once, not for each of millions of rows
	for k, m := range a.Matches {
		var inReference, distance any // NULL unless set
		if reference != nil {
			inReference = bit(reference.Has(m.Pair))
		}
		if distances != nil {
			distance = known(distances[k])
		}
		batch.Add(boxedID, int64(m.I+1), int64(m.J+1), known(grade.PPM(m.Posterior)), inReference, distance)
	}
	return nil
}

// addDistances returns the distance of each match, or nil if the proteins are not superposed.
func (w *OutputWriter) addDistances(a *Alignment) []int64 {
	switch {
	case w.inFamily && a.A.Superposed && a.B.Superposed:
		return w.tally.AddDistances(a.A.Trace, a.B.Trace, a.Matches)
	case !w.inFamily && a.Motion != nil:
		return w.tally.AddDistances(a.A.Trace, a.Motion.ApplyAll(a.B.Trace), a.Matches)
	}
	return nil
}

// countPredictions returns the class probabilities that are to be stored.
func (w *OutputWriter) countPredictions(a *Alignment) (classes [2][][protein.Predicted]float64) {
	states := [2]string{a.A.States, a.B.States}
	targetSide := int(bit(w.inFamily && a.A.Trace != nil && a.B.Trace == nil)) // as in the view protein_pair
	for side := range 2 {
		switch {
		case w.output.OneSided && side != targetSide || !grade.HasClasses(states[1-side]):
		case w.output.Predicts == FromPartner:
			w.tally.AddPartnerClasses(states, side, a.Matches)
		case w.output.Predicts == FromEnsemble:
			w.tally.AddClassProbabilities(states[side], a.Classes[side])
			classes[side] = a.Classes[side]
		}
	}
	return classes
}

// known stores [grade.Unknown] as NULL.
func known(value int64) any {
	if value == grade.Unknown {
		return nil
	}
	return value
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
