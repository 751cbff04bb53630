package schema

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"credence/internal/align"
)

// Dependents picks the results that rest on some input.
type Dependents struct {
	where string
	args  []any
}

// OfProtein picks what depends on a protein's sequence or structure.
func OfProtein(id int64) Dependents {
	return Dependents{`id IN (SELECT result_id FROM dependency WHERE protein_id = ?)`, []any{id}}
}

// OfProfile picks what depends on a protein's profile.
func OfProfile(proteinID int64) Dependents {
	return Dependents{`uses_profiles AND ` + OfProtein(proteinID).where, []any{proteinID}}
}

// OfCollection picks a collection's own results.
func OfCollection(id int64) Dependents {
	return Dependents{`collection_id = ?`, []any{id}}
}

// OfPair picks the results of a pair list that align two proteins.
func OfPair(listID, targetID, templateID int64) Dependents {
	return Dependents{`collection_id = ? AND id IN (
		SELECT result_id FROM alignment al CROSS JOIN output o ON o.id = al.output_id WHERE a_id = ? AND b_id = ?)`,
		[]any{listID, targetID, templateID}}
}

// OfResults picks results by their ids.
func OfResults(ids ...int64) Dependents {
	list := make([]string, len(ids))
	for k, id := range ids {
		list[k] = strconv.FormatInt(id, 10)
	}
	return Dependents{`id IN (SELECT value FROM json_each(?))`, []any{"[" + strings.Join(list, ",") + "]"}}
}

// OfMethod picks the results that hold a method, in one collection or, for 0, in all.
func OfMethod(method string, collectionID int64) Dependents {
	return Dependents{`id IN (SELECT result_id FROM output WHERE method = ? AND ? IN (0, collection_id))`, []any{method, collectionID}}
}

// Or picks what either picks.
func (d Dependents) Or(other Dependents) Dependents {
	return Dependents{"(" + d.where + ") OR (" + other.where + ")", slices.Concat(d.args, other.args)}
}

// Describe names the methods and stages whose results would go, for a refusal:
// "the results of forward, viterbi", or "" if there are none.
func (d Dependents) Describe(ctx context.Context, q Querier) (string, error) {
	names, err := Column[string](ctx, q, `
		WITH RECURSIVE lost (id) AS (
		  SELECT id FROM result WHERE `+d.where+`
		  UNION SELECT result.id FROM lost JOIN result ON parent_id = lost.id)
		SELECT DISTINCT ifnull(o.method, r.stage)
		FROM lost JOIN result r ON r.id = lost.id LEFT JOIN output o ON o.result_id = r.id
		ORDER BY 1`, d.args...)
	if len(names) == 0 {
		return "", err
	}
	return "the results of " + strings.Join(names, ", "), err
}

// Delete deletes the results.
func (tx *Tx) Delete(d Dependents) error {
	return tx.Exec(`DELETE FROM result WHERE `+d.where, d.args...)
}

// Change deletes the dependents of an input and then has change alter it.
// Imported alignments and posteriors cannot be computed again, so each is put back and
// graded afresh, unless change stored one in its place or altered one of its sequences.
// In a family only that member's pairs go. Change returns the methods that need importing again.
func (tx *Tx) Change(d Dependents, change func() error) (lost []string, err error) {
	imports, err := tx.liftImports(d)
	if err != nil {
		return nil, err
	}
	if err := tx.Delete(d); err != nil {
		return nil, err
	}
	if err := change(); err != nil {
		return nil, err
	}
	for _, imported := range imports {
		whole, err := tx.putBack(imported)
		if err != nil {
			return nil, err
		}
		if !whole && !slices.Contains(lost, imported.output.Method) {
			lost = append(lost, imported.output.Method)
		}
	}
	return lost, nil
}

// lifted is an imported result, held in memory.
type lifted struct {
	result     Result
	output     Output
	alignments []*Alignment
	msa        *MSA
	hits       *liftedHits
}

func (tx *Tx) liftImports(d Dependents) ([]*lifted, error) {
	results, err := SelectResults(tx.ctx, tx, "stage = '"+Imported+"' AND ("+d.where+")", d.args...)
	if err != nil {
		return nil, err
	}
	// References come first, since the others are graded against them.
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(bit(a.Tag != Reference), bit(b.Tag != Reference)) })
	var imports []*lifted
	for _, r := range results {
		outputs, err := SelectOutputs(tx.ctx, tx, "result_id = ?", r.ID)
		if err != nil {
			return nil, err
		}
		for _, o := range outputs {
			l, err := tx.lift(r, o)
			if err != nil {
				return nil, err
			}
			imports = append(imports, l)
		}
	}
	return imports, nil
}

func (tx *Tx) lift(r Result, o StoredOutput) (*lifted, error) {
	stored, err := LoadAlignments(tx.ctx, tx, o.ID)
	if err != nil {
		return nil, err
	}
	l := &lifted{result: r, output: o.Output}
	for _, s := range stored {
		matches, err := LoadMatches(tx.ctx, tx, s.ID)
		if err != nil {
			return nil, err
		}
		posteriors, err := Select(tx.ctx, tx, func(m *align.Match) Fields { return Fields{&m.I, &m.J, &m.Posterior} },
			`SELECT i - 1, j - 1, ppm / 1e6 FROM pair_posterior WHERE alignment_id = ? ORDER BY i, j`, s.ID)
		if err != nil {
			return nil, err
		}
		l.alignments = append(l.alignments, &Alignment{A: s.A, B: s.B, Matches: matches, Posteriors: posteriors})
	}
	if l.hits, err = tx.liftHits(o.ID); err != nil {
		return nil, err
	}
	l.msa, err = LoadMSA(tx.ctx, tx, o.ID)
	return l, err
}

func (tx *Tx) putBack(l *lifted) (whole bool, err error) {
	r := &l.result
	successors, err := SelectResults(tx.ctx, tx, "stage = ? AND tag = ? AND collection_id = ? AND item = ?",
		r.Stage, r.Tag, r.CollectionID, r.Item)
	if err != nil || len(successors) > 0 {
		return true, err
	}
	now, altered, err := tx.present(l)
	if err != nil || !l.refresh(now) {
		return false, err
	}
	if ok, err := l.hits.valid(tx); !ok {
		return false, err
	}
	if err := tx.PutResult(r); err != nil {
		return false, err
	}
	w, err := tx.NewOutput(r, l.output)
	if err != nil {
		return false, err
	}
	for _, a := range l.alignments {
		if _, err := w.Add(a); err != nil {
			return false, err
		}
	}
	if l.msa != nil {
		if err := w.AddMSA(l.msa); err != nil {
			return false, err
		}
	}
	if err := l.hits.putBack(w); err != nil {
		return false, err
	}
	return !altered, w.Close()
}

// present returns l's proteins as they now are, by their former ids, with nil for
// one that is gone or has another sequence. It reports whether any has the latter.
func (tx *Tx) present(l *lifted) (now map[int64]*Protein, altered bool, err error) {
	now = map[int64]*Protein{}
	for _, a := range l.alignments {
		for _, was := range []*Protein{a.A, a.B} {
			if _, seen := now[was.ID]; seen {
				continue
			}
			p, err := LookupProtein(tx.ctx, tx, was.CollectionID, was.Name)
			if err != nil {
				return nil, false, err
			}
			if p != nil && p.Sequence != was.Sequence {
				p, altered = nil, true
			}
			now[was.ID] = p
		}
	}
	return now, altered, nil
}

// refresh points l at its proteins as they now are, in their family's present
// order. A family's import goes on without the members that are nil; refresh
// reports false if that leaves nothing, or if any other import lacks a protein.
func (l *lifted) refresh(now map[int64]*Protein) bool {
	var kept []*Alignment
	for _, a := range l.alignments {
		inFamily := a.A.CollectionID == l.result.CollectionID
		if a.A, a.B = now[a.A.ID], now[a.B.ID]; a.A == nil || a.B == nil {
			if !inFamily {
				return false
			}
			continue
		}
		if inFamily && a.A.Position > a.B.Position {
			a.A, a.B = a.B, a.A
			align.Transpose(a.Matches)
			align.Transpose(a.Posteriors)
		}
		kept = append(kept, a)
	}
	if len(kept) < len(l.alignments) {
		if kept == nil {
			return false
		}
		l.result.InputHash = Hash(l.result.InputHash, "in part") // so that its file no longer counts as stored
	}
	l.alignments = kept
	if l.msa != nil {
		l.msa = l.msa.among(now)
	}
	return true
}

// among returns the rows of the members that now has, in their present order and without empty columns.
func (msa *MSA) among(now map[int64]*Protein) *MSA {
	rows := map[*Protein]string{}
	filled := make([]bool, len(msa.Rows[0]))
	for m, was := range msa.Members {
		if member := now[was.ID]; member != nil {
			rows[member] = msa.Rows[m]
			for c, letter := range []byte(msa.Rows[m]) {
				filled[c] = filled[c] || letter != align.Gap
			}
		}
	}
	kept := &MSA{Members: slices.SortedFunc(maps.Keys(rows), func(a, b *Protein) int { return cmp.Compare(a.Position, b.Position) })}
	for _, member := range kept.Members {
		var row []byte
		for c, letter := range []byte(rows[member]) {
			if filled[c] {
				row = append(row, letter)
			}
		}
		kept.Rows = append(kept.Rows, string(row))
	}
	return kept
}
