package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"credence/compute"
	"credence/compute/search/significance"
	"credence/compute/threading"
	"credence/internal/align"
	"credence/internal/model/crf"
	"credence/schema"
)

// span is a target's residues [from, to).
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// region is a stretch of the target that is searched as a protein of its own. The first is the whole target.
type region struct {
	span
	query             significance.Query
	forward, reversed *crf.Target
	nullSource        string
}

// hit is a template as the search of one region found it. Its matches count from the region's start.
type hit struct {
	*template
	*significance.Hit
	region        *region
	info          schema.ProteinInfo
	protein       *schema.Protein
	local, global float64
}

func (h *hit) pair() threading.Pair {
	return threading.Pair{Target: h.region.query.Sequence, Template: h.protein.Sequence, Depth: h.region.query.Depth}
}

// inTarget returns a region's matches as those of the whole target.
func (r *region) inTarget(matches []align.Match) []align.Match {
	matches = slices.Clone(matches)
	for k := range matches {
		matches[k].I += r.from
	}
	return matches
}

func (t *targetSearch) encodeRegion(ctx context.Context, s span) (*region, error) {
	return compute.OnCore(ctx, t.work, func() (r *region, err error) {
		r = &region{span: s}
		if r.forward, r.reversed, err = t.threader.Region(t.protein.Sequence, t.profiles, s.from, s.to); err != nil {
			return nil, err
		}
		r.query = significance.Query{Sequence: t.protein.Sequence[s.from:s.to], Depth: r.forward.Depth, Predictions: r.forward.Predictions}
		return r, nil
	})
}

// searchRegion threads the candidates that stand out in the filter and at least so many more, up to most in all,
// and judges them. It goes in steps, and a step that finds a probable hit is always followed by another.
func (t *targetSearch) searchRegion(ctx context.Context, r *region, templates []*template, more, most int) (hits []*hit, err error) {
	waiting, err := t.filter(ctx, r, t.templates, templates)
	if err != nil {
		return nil, err
	}
	if err := t.measureLibrary(ctx, r, waiting); err != nil {
		return nil, err
	}
	outstanding, step := most, (more+2)/3
	if l := r.query.Library; l.Width > 0 {
		outstanding = sort.Search(len(waiting), func(k int) bool { return float64(waiting[k].score) < l.Outstanding() })
	}
	least, shortlist := min(outstanding+more, most), max(len(waiting)/8, 15*most)
	for wanted := outstanding + step; ; {
		var found []*hit
		if found, waiting, err = t.threadNext(ctx, r, waiting, min(wanted, least)-len(hits)); err != nil {
			return nil, err
		}
		hits = append(hits, found...)
		if err := t.judge(ctx, r, hits); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(found, (*hit).Probable) {
			least = min(max(least, len(hits)+step), most)
		}
		if len(hits) >= least || len(waiting) == 0 {
			return hits, t.secondRound(ctx, r, hits)
		}
		if wanted = len(hits) + step; slices.ContainsFunc(found, (*hit).plausible) {
			if err := t.filterByRelatives(ctx, r, hits, waiting[:min(len(waiting), shortlist)]); err != nil {
				return nil, err
			}
		}
	}
}

// threadNext threads the first candidates until it has n hits within MaxIdentity, and returns the candidates that are left.
func (t *targetSearch) threadNext(ctx context.Context, r *region, waiting []candidate, n int) (hits []*hit, left []candidate, err error) {
	for len(waiting) > 0 && len(hits) < n {
		next := waiting[:min(len(waiting), n-len(hits), templateChunk)]
		waiting = waiting[len(next):]
		threaded, err := t.thread(ctx, r, next)
		if err != nil {
			return nil, nil, err
		}
		for _, h := range threaded {
			if (threading.Pair{Target: t.protein.Sequence, Template: h.protein.Sequence}).Identity(r.inTarget(h.Matches)) > t.MaxIdentity {
				t.nearIdentical[h.template] = true
			} else if !t.nearIdentical[h.template] {
				hits = append(hits, h)
			}
		}
	}
	return hits, waiting, nil
}

// thread aligns a region to some of the library's templates.
func (t *targetSearch) thread(ctx context.Context, r *region, candidates []candidate) ([]*hit, error) {
	ids := make([]int64, len(candidates))
	for k, c := range candidates {
		ids[k] = c.id
	}
	described, err := schema.DescribeProteins(ctx, t.templates.db, ids)
	if err != nil {
		return nil, err
	}
	hits, infos := make([]*hit, len(candidates)), make([]schema.ProteinInfo, len(candidates))
	for k, c := range candidates {
		hits[k], infos[k] = &hit{template: c.template, info: described[c.id], region: r}, described[c.id]
		if hits[k].protein, err = schema.LoadProtein(ctx, t.templates.db, c.id); err != nil {
			return nil, err
		}
	}
	encoded, err := t.templates.encodings(ctx, infos...)
	if err != nil {
		return nil, err
	}
	return compute.Collect(ctx, t.work, len(hits), func(k int) (*hit, error) {
		h := hits[k]
		return h, t.threader.With(func(aligner *crf.Aligner, decoding crf.Decoding) error {
			pair, alignment, err := significance.Thread(aligner, r.forward, r.reversed, encoded[k], decoding)
			if err == nil {
				pair.Sequence = h.protein.Sequence
				h.Hit, h.local, h.global = significance.Describe(&r.query, pair), alignment.Local, alignment.Global
				h.Standing = candidates[k].standing
			}
			return err
		})
	})
}

func judged(hits []*hit) []*significance.Hit {
	all := make([]*significance.Hit, len(hits))
	for k, h := range hits {
		all[k] = h.Hit
	}
	return all
}

// judge gives a region's hits their significance.
func (t *targetSearch) judge(ctx context.Context, r *region, hits []*hit) error {
	_, err := compute.OnCore(ctx, t.work, func() (struct{}, error) {
		if t.Model == "" {
			significance.Shipped().Judge(judged(hits))
		} else {
			significance.Shipped().JudgeByLibrary(judged(hits))
		}
		return struct{}{}, nil
	})
	// Each region is one more try, which costs in proportion to the rest of the target.
	tries := math.Log(float64(t.whole.len()) / float64(r.len()))
	for _, h := range hits {
		h.LogP, h.LogOdds = min(h.LogP+tries, 0), h.LogOdds-tries
	}
	return err
}

// byRank puts equal hits in the order of their names.
func byRank(a, b *hit) int {
	return cmp.Or(significance.ByRank(a.Hit, b.Hit), cmp.Compare(a.name, b.name), cmp.Compare(a.region.from, b.region.from))
}
