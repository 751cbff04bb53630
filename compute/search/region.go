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

// searchRegion threads the candidates that stand out in the filter and so many more, up to most in all, and judges them.
func (t *targetSearch) searchRegion(ctx context.Context, r *region, candidates []*template, more, most int) (hits []*hit, err error) {
	waiting, err := t.filter(ctx, r, t.templates, candidates)
	if err != nil {
		return nil, err
	}
	if err := t.measureLibrary(ctx, r, waiting); err != nil {
		return nil, err
	}
	rescore := most
	if l := r.query.Library; l.Width > 0 {
		rescore = min(most, more+sort.Search(len(waiting), func(k int) bool { return float64(waiting[k].score) < l.Outstanding() }))
	}
	for len(waiting) > 0 && len(hits) < rescore {
		next := waiting[:min(len(waiting), rescore-len(hits), templateChunk)]
		waiting = waiting[len(next):]
		threaded, err := t.thread(ctx, r, next)
		if err != nil {
			return nil, err
		}
		for _, h := range threaded {
			if (threading.Pair{Target: t.protein.Sequence, Template: h.protein.Sequence}).Identity(r.inTarget(h.Matches)) > t.MaxIdentity {
				t.nearIdentical[h.template] = true
			} else if !t.nearIdentical[h.template] {
				hits = append(hits, h)
			}
		}
	}
	if err := t.judge(ctx, r, hits); err != nil {
		return nil, err
	}
	return hits, t.secondRound(ctx, r, hits)
}

// candidate is a template with its score in the filter.
type candidate struct {
	*template
	score float32
}

// filter returns some of a library's templates by falling score, and then by name.
func (t *targetSearch) filter(ctx context.Context, r *region, l *library, templates []*template) ([]candidate, error) {
	const batchesAtOnce = 32
	query, parts := l.filter.Query(r.forward), slices.Collect(slices.Chunk(l.batches, batchesAtOnce))
	found, err := compute.Collect(ctx, t.work, len(parts), func(k int) (scores []float32, err error) {
		err = t.threader.With(func(aligner *crf.Aligner, _ crf.Decoding) error {
			for _, batch := range parts[k] {
				scores = aligner.FilterScores(scores, query, batch)
			}
			return nil
		})
		return scores, err
	})
	if err != nil {
		return nil, err
	}
	scores, all := slices.Concat(found...), make([]candidate, len(templates))
	for k, template := range templates {
		all[k] = candidate{template, scores[template.slot]}
	}
	slices.SortFunc(all, byScore)
	return all, nil
}

func byScore(a, b candidate) int {
	if order := cmp.Compare(b.score, a.score); order != 0 {
		return order
	}
	return cmp.Compare(a.name, b.name)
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
