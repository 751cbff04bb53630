package export

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"credence/internal/align"
	"credence/internal/format/seqfile"
	"credence/internal/msa"
	"credence/schema"
)

// Alignment is a stored alignment, pairwise or multiple, as rows. A residue's
// posterior is the mean over the residues that it is aligned to. If there are
// none it is that of its column, or else NaN.
type Alignment struct {
	Method      string
	Collection  schema.Collection
	Unconverged bool
	Calibrated  bool // its confidences are calibrated, by a map or as they were stored

	Members          []*schema.Protein
	Rows             []seqfile.Row // their Posterior is nil if the method has no confidence
	MemberConfidence []float64     // by row; NaN where it is unknown
	Columns          []Column

	outputID int64
	rowOf    map[int64]int  // each protein's row in the multiple alignment as it is stored; nil for a pair
	steps    calibrationMap // the map that was applied, if any
	dropped  []Column       // by trimming or masking
	kept     [][]int32      // by row: where each residue is in its member's sequence; nil if all are there
}

// Column describes one column of an [Alignment].
type Column struct {
	Original   int     // its position before trimming and masking, from 0
	Confidence float64 // NaN if it is unknown
}

// ResidueIndex returns where in its member's sequence the i-th residue of a row is. All count from 0.
func (al *Alignment) ResidueIndex(row, i int) int {
	if al.kept == nil {
		return i
	}
	return int(al.kept[row][i])
}

// Residues yields the index in the row, and the column, of each residue of a row.
func (al *Alignment) Residues(row int) iter.Seq2[int, int] {
	return func(yield func(i, column int) bool) {
		text := al.Rows[row].Text
		for i, column := 0, 0; column < len(text); column++ {
			if text[column] != align.Gap {
				if !yield(i, column) {
					return
				}
				i++
			}
		}
	}
}

func (al *Alignment) texts() *msa.Alignment {
	texts := &msa.Alignment{Rows: make([]string, len(al.Rows))}
	for r, row := range al.Rows {
		texts.Rows[r] = row.Text
	}
	return texts
}

// ByDoubt returns the rows' indices, the least trusted member first.
func (al *Alignment) ByDoubt() []int {
	order := make([]int, len(al.Rows))
	for r := range order {
		order[r] = r
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(al.MemberConfidence[a], al.MemberConfidence[b]) })
	return order
}

// MeanConfidence returns the mean of the members' confidences, or NaN if none has any.
func (al *Alignment) MeanConfidence() float64 {
	var all mean
	for _, p := range al.MemberConfidence {
		all.add(p)
	}
	return all.value()
}

// mean is a mean of the probabilities that are known, to the six decimals that are stored.
type mean struct{ sum, n float64 }

func (m *mean) add(p float64) {
	if !math.IsNaN(p) {
		m.sum, m.n = m.sum+p, m.n+1
	}
}

func (m mean) value() float64 { return math.Round(1e6*m.sum/m.n) / 1e6 }

// averageResidues gives each column and member the mean confidence of its
// residues. For a member, only those count that are aligned to another.
func (al *Alignment) averageResidues() {
	occupancy := al.texts().Occupancy()
	columns := make([]mean, len(occupancy))
	al.MemberConfidence, al.Columns = make([]float64, len(al.Rows)), make([]Column, len(columns))
	for r, row := range al.Rows {
		var member mean
		for i, column := range al.Residues(r) {
			if row.Posterior == nil {
				break
			}
			if columns[column].add(row.Posterior[i]); occupancy[column] > 1 {
				member.add(row.Posterior[i])
			}
		}
		al.MemberConfidence[r] = member.value()
	}
	for c, column := range columns {
		al.Columns[c] = Column{Original: c, Confidence: column.value()}
	}
}

// HasPosteriors reports whether the method gave any confidence.
func (al *Alignment) HasPosteriors() bool { return al.Rows[0].Posterior != nil }

// ConfidenceKind says what the confidences are, as the label of a scale.
func (al *Alignment) ConfidenceKind() string {
	switch {
	case !al.HasPosteriors():
		return "No confidence"
	case al.Calibrated:
		return "Calibrated confidence"
	}
	return "Posterior probability"
}

func newAlignment(members []*schema.Protein, texts []string, posteriors [][]float64) *Alignment {
	known := slices.ContainsFunc(posteriors, func(row []float64) bool {
		return slices.ContainsFunc(row, func(p float64) bool { return !math.IsNaN(p) })
	})
	al := &Alignment{Members: members, Rows: make([]seqfile.Row, len(members))}
	for m, member := range members {
		al.Rows[m] = seqfile.Row{Name: member.Name, Text: texts[m]}
		if known {
			al.Rows[m].Posterior = posteriors[m]
		}
	}
	al.averageResidues()
	return al
}

func rowsByProtein(members []*schema.Protein) map[int64]int {
	rowOf := make(map[int64]int, len(members))
	for r, member := range members {
		rowOf[member.ID] = r
	}
	return rowOf
}

func unknown(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

func (p storedPair) load(ctx context.Context, q schema.Querier) (*Alignment, error) {
	a, err := schema.LoadProtein(ctx, q, p.aID)
	if err != nil {
		return nil, err
	}
	b, err := schema.LoadProtein(ctx, q, p.bID)
	if err != nil {
		return nil, err
	}
	matches, err := schema.LoadRowMatches(ctx, q, p.aRow, p.bRow)
	if err != nil {
		return nil, err
	}
	posteriors := [][]float64{unknown(len(a.Sequence)), unknown(len(b.Sequence))}
	for _, m := range matches {
		posteriors[0][m.I], posteriors[1][m.J] = m.Posterior, m.Posterior
	}
	al := newAlignment([]*schema.Protein{a, b}, msa.FromPairs(a.Sequence, b.Sequence, align.PairsOf(matches)).Rows, posteriors)
	al.outputID = p.outputID
	if len(matches) == 0 { // nothing then says that the method lacks confidence
		al.Rows[0].Posterior, al.Rows[1].Posterior = posteriors[0], posteriors[1]
	}
	return al, nil
}

// loadMultiple returns nil if the output has no multiple alignment.
func loadMultiple(ctx context.Context, q schema.Querier, outputID int64) (*Alignment, error) {
	stored, err := schema.LoadColumns(ctx, q, outputID)
	if stored == nil || err != nil {
		return nil, err
	}
	posteriors, err := schema.LoadResidueConfidence(ctx, q, outputID)
	if err != nil {
		return nil, err
	}
	al := newAlignment(stored.Members, stored.Rows, posteriors)
	al.outputID, al.rowOf = outputID, rowsByProtein(stored.Members)
	for c, confidence := range stored.ColumnConfidence {
		if !math.IsNaN(confidence) {
			al.Columns[c].Confidence = confidence
		}
	}
	members, err := schema.LoadMemberConfidence(ctx, q, outputID)
	copy(al.MemberConfidence, members)
	return al, err
}
