package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"credence/compute"
	"credence/compute/geometry"
	"credence/compute/search/significance"
	"credence/compute/threading"
	"credence/internal/english"
	"credence/internal/format/distances"
	"credence/internal/format/profile"
	"credence/internal/model/crf"
	"credence/schema"
)

// targetSearch is the search with one target.
type targetSearch struct {
	*librarySearch
	work      *compute.Work
	threader  *threading.Threader
	protein   *schema.Protein
	profiles  profile.Set
	predicted *distances.Prediction // by the user; may be nil
	whole     *region

	referenceTemplates []*template
	nearIdentical      map[*template]bool // past MaxIdentity
}

func (s *librarySearch) run(ctx context.Context, work *compute.Work, targetID int64) error {
	t, err := s.begin(ctx, work, targetID)
	if err != nil {
		return err
	}
	candidates, leftOut, err := t.eligible(ctx, s.templates)
	if err != nil {
		return err
	}
	if t.referenceTemplates, _, err = t.eligible(ctx, s.reference); err != nil {
		return err
	}
	ranked, err := t.searchRegions(ctx, candidates)
	if err != nil {
		return err
	}
	for _, template := range candidates {
		if t.nearIdentical[template] {
			leftOut = append(leftOut, template.leftOut(schema.LeftOutForIdentity))
		}
	}
	null := significance.Shipped().FastNull(t.whole.query.Library)
	searched := &schema.SearchedTarget{
		TargetID: targetID, LibraryID: s.templates.ID, Templates: s.templates.size - len(leftOut), LeftOut: leftOut,
		NullSource: t.whole.nullSource, Location: null.Location, Scale: null.Scale, Shape: null.Shape,
	}
	domains, _ := chooseDomains(ranked, t.whole.len())
	return t.store(ctx, searched, keepHits(ranked, domains, s.Hits), domains)
}

func (t *template) leftOut(reason string) schema.LeftOut {
	return schema.LeftOut{ProteinID: t.id, Name: t.name, Reason: reason}
}

// begin encodes the target, and has the libraries brought into memory.
func (s *librarySearch) begin(ctx context.Context, work *compute.Work, targetID int64) (t *targetSearch, err error) {
	t = &targetSearch{librarySearch: s, work: work, nearIdentical: map[*template]bool{}}
	if t.threader, err = s.threader(); err != nil {
		return nil, err
	}
	loaded, err := schema.LoadProfiled(ctx, s.db, targetID)
	if err != nil {
		return nil, err
	}
	t.protein, t.profiles = loaded[0].Protein, loaded[0].Profiles
	if t.predicted, err = schema.LoadDistances(ctx, s.db, targetID); err != nil {
		return nil, err
	} else if t.predicted != nil {
		t.predicted = t.predicted.Onto(t.protein.Sequence)
	}
	if t.whole, err = t.encodeRegion(ctx, span{0, len(t.protein.Sequence)}); err != nil {
		return nil, err
	}
	return t, s.prepare(ctx, work, t.threader)
}

// eligible returns a library's templates, less the target's own entry and any too long for it.
func (t *targetSearch) eligible(ctx context.Context, l *library) (kept []*template, leftOut []schema.LeftOut, err error) {
	self, err := schema.Value[int64](ctx, l.db, `SELECT id FROM protein WHERE collection_id = ? AND name = ? AND sequence = ?`,
		l.ID, t.protein.Name, t.protein.Sequence)
	tooLong := 0
	for _, template := range l.templates {
		switch {
		case template.id == self:
			leftOut = append(leftOut, template.leftOut(schema.LeftOutAsSelf))
		case !threading.Fits(t.whole.len(), template.length):
			leftOut = append(leftOut, template.leftOut(schema.LeftOutForSize))
			tooLong++
		default:
			kept = append(kept, template)
		}
	}
	if tooLong > 0 {
		t.work.Notice(fmt.Sprintf("left out %s of %s longer than %d residues, the most that a target this long can take; cut it into domains",
			english.Count(tooLong, "template"), l.Name, crf.MaxCells/t.whole.len()))
	}
	return kept, leftOut, err
}

// store commits the hits with their estimates, and the domains whose best hits are among them.
func (t *targetSearch) store(ctx context.Context, searched *schema.SearchedTarget, hits []*hit, domains []domain) error {
	estimates := make([]*schema.HitEstimate, len(hits))
	alignments, err := compute.Collect(ctx, t.work, len(hits), func(k int) (geometry.Graded, error) {
		estimates[k] = hits[k].estimate(t.whole.len())
		matches, _ := t.threader.Calibrate(hits[k].pair(), hits[k].Matches, nil)
		return geometry.Grade(schema.Alignment{A: t.protein, B: hits[k].protein, Matches: hits[k].region.inTarget(matches)}), nil
	})
	if err != nil {
		return err
	}
	return t.work.Commit(ctx, func(tx *schema.Tx, result *schema.Result) error {
		if err := t.templates.keep(tx, searched, hits, alignments); err != nil {
			return err
		}
		w, err := threading.NewOutput(tx, result, "threading")
		if err != nil {
			return err
		}
		ids := make([]int64, len(hits))
		for k, h := range hits {
			if ids[k], err = alignments[k].Add(tx, result, w); err != nil {
				return err
			}
			tx.AddHit(ids[k], schema.Hit{
				Rank: k + 1, Score: h.local + h.global, Fast: h.FastScore(), Local: h.local, Global: h.global,
				LogP: h.LogP, EValue: math.Exp(h.LogP) * float64(searched.Templates),
			})
			if estimates[k] != nil {
				tx.AddHitEstimate(ids[k], *estimates[k])
			}
		}
		var rows []schema.Domain
		for _, d := range domains {
			if k := slices.Index(hits, d.best); k >= 0 {
				rows = append(rows, schema.Domain{AlignmentID: ids[k], From: d.from + 1, To: d.to, ExpectedTM: d.expectedTM()})
			}
		}
		tx.AddDomains(rows)
		return cmp.Or(w.AddSearchedTarget(searched), threading.AddPredictions(w, t.protein.ID, t.whole.forward), w.Close(), tx.DropUnusedCopies())
	})
}

// estimate returns nil with a user's weights, for which nothing was fitted.
func (h *hit) estimate(targetLength int) *schema.HitEstimate {
	if math.IsNaN(h.ExpectedTM) {
		return nil
	}
	e := &schema.HitEstimate{Probability: h.Probability(), TMScore: h.ExpectedTM, LDDT: make([]float64, targetLength)}
	for k, lddt := range significance.Shipped().ExpectedLDDT(h.Hit) {
		e.LDDT[h.region.from+h.Matches[k].I] = lddt
	}
	return e
}

// expectedTM is over the domain without any that may be inserted in it.
func (d domain) expectedTM() float64 {
	if math.IsNaN(d.best.ExpectedTM) {
		return math.NaN()
	}
	offset, length, cover := d.best.region.from, d.len(), d.best.cover()
	for k, after := range cover[1:] {
		length -= max(min(after.from, d.to)-max(cover[k].to, d.from), 0)
	}
	part := d.best.Within(d.from-offset, d.to-offset)
	significance.Shipped().Estimate(length, part)
	return part.ExpectedTM
}
