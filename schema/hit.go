package schema

import "math"

// Hit is a row of the hit table. What a method does not give is NaN.
type Hit struct {
	Rank                       int
	Score, Fast, Local, Global float64
	LogP, EValue               float64
}

// AddHit ranks a stored alignment of a search.
func (tx *Tx) AddHit(alignmentID int64, h Hit) {
	tx.Batch("hit", "alignment_id, rank, score, fast_score, local_score, global_score, log_p, p_value, e_value").
		Add(alignmentID, int64(h.Rank), h.Score, h.Fast, h.Local, h.Global, h.LogP, math.Exp(h.LogP), h.EValue)
}

// Why a template could not be a target's hit.
const (
	LeftOutAsSelf      = "self"
	LeftOutForIdentity = "identity"
	LeftOutForSize     = "size"
)

// LeftOut is a template that could not be a target's hit.
type LeftOut struct {
	ProteinID int64 // 0 in a library of another file, where it goes by Name
	Name      string
	Reason    string
}

// SearchedTarget describes one method's search with one target.
type SearchedTarget struct {
	TargetID, LibraryID int64
	Templates           int // without those left out
	LeftOut             []LeftOut
	// NullSource is "" for a method without our P-values, and the rest is then not stored.
	NullSource             string
	Location, Scale, Shape float64
}

// AddSearchedTarget records whose hits an output holds.
func (w *OutputWriter) AddSearchedTarget(t *SearchedTarget) error {
	null := [3]float64{t.Location, t.Scale, t.Shape}
	if t.NullSource == "" {
		null = [3]float64{math.NaN(), math.NaN(), math.NaN()}
	}
	w.tx.Batch("searched_target", "output_id, protein_id, library_id, templates, null_source, location, scale, shape").
		Add(w.ID, t.TargetID, t.LibraryID, int64(t.Templates), OrNull(t.NullSource), null[0], null[1], null[2])
	for _, l := range t.LeftOut {
		if l.ProteinID == 0 {
			w.tx.Batch("library_left_out", "output_id, name").Add(w.ID, l.Name)
			continue
		}
		// An import that is put back may name a protein that has gone meanwhile.
		err := w.tx.Exec(`INSERT INTO left_out (output_id, protein_id, reason) SELECT ?, id, ? FROM protein WHERE id = ?`, w.ID, l.Reason, l.ProteinID)
		if err != nil {
			return err
		}
	}
	return w.tx.Depend(w.result.ID, t.TargetID)
}

// ImportedHit describes a hit of another program, which has only a score and an E-value.
func ImportedHit(rank int, score, eValue float64) Hit {
	unknown := math.NaN()
	return Hit{Rank: rank, Score: score, EValue: eValue, Fast: unknown, Local: unknown, Global: unknown, LogP: unknown}
}

// liftedHits is what an imported search holds beside its alignments.
type liftedHits struct {
	target   SearchedTarget
	sequence string // the target's
	hits     []Hit  // in the order of the alignments
}

// liftHits returns nil for an output that is not part of a search.
func (tx *Tx) liftHits(outputID int64) (*liftedHits, error) {
	targets, err := Select(tx.ctx, tx, func(l *liftedHits) Fields {
		return Fields{&l.target.TargetID, &l.target.LibraryID, &l.target.Templates, &l.sequence}
	}, `SELECT protein_id, library_id, templates, sequence FROM searched_target JOIN protein ON id = protein_id WHERE output_id = ?`, outputID)
	if len(targets) == 0 {
		return nil, err
	}
	l := &targets[0]
	l.target.LeftOut, err = Select(tx.ctx, tx, func(o *LeftOut) Fields { return Fields{&o.ProteinID, &o.Reason} },
		`SELECT protein_id, reason FROM left_out WHERE output_id = ?`, outputID)
	if err != nil {
		return nil, err
	}
	l.hits, err = Select(tx.ctx, tx, func(h *Hit) Fields { return Fields{&h.Rank, &h.Score, &h.EValue} },
		`SELECT rank, score, e_value FROM alignment CROSS JOIN hit ON alignment_id = id WHERE output_id = ? ORDER BY id`, outputID)
	return l, err
}

// valid reports whether the target is as it was, which no alignment shows if it has no hits. l may be nil.
func (l *liftedHits) valid(tx *Tx) (bool, error) {
	if l == nil {
		return true, nil
	}
	return Value[bool](tx.ctx, tx, `SELECT true FROM protein WHERE id = ? AND sequence = ?`, l.target.TargetID, l.sequence)
}

// putBack ranks the alignments that w has been given again. l may be nil.
func (l *liftedHits) putBack(w *OutputWriter) error {
	if l == nil {
		return nil
	}
	ids, err := Column[int64](w.tx.ctx, w.tx, `SELECT id FROM alignment WHERE output_id = ? ORDER BY id`, w.ID)
	if err != nil {
		return err
	}
	for k, h := range l.hits {
		w.tx.AddHit(ids[k], ImportedHit(h.Rank, h.Score, h.EValue))
	}
	return w.AddSearchedTarget(&l.target)
}

// SearchNamed returns the search of that name, which it creates if need be.
func (tx *Tx) SearchNamed(name string) (Collection, error) {
	c, err := LookupCollection(tx.ctx, tx, name)
	if err != nil {
		return c, err
	}
	if c.ID != 0 {
		return c, c.Require(Search)
	}
	c = Collection{Name: name, Kind: Search, Source: ByUser}
	err = tx.PutCollection(&c)
	return c, err
}
