package search

import (
	"cmp"
	"context"
	"slices"

	"credence/compute"
	"credence/internal/model/crf"
)

// candidate is a template with its score in the filter.
type candidate struct {
	*template
	score    float32
	standing float64 // see [significance.Hit]
}

func byScore(a, b candidate) int {
	if order := cmp.Compare(b.score, a.score); order != 0 {
		return order
	}
	return cmp.Compare(a.name, b.name)
}

// filter returns some of a library's templates by falling score, and then by name.
func (t *targetSearch) filter(ctx context.Context, r *region, l *library, templates []*template) ([]candidate, error) {
	scores, err := t.filterScores(ctx, l.filter.Query(r.forward), len(l.batches), func(k int) crf.FilterBatch { return l.batches[k] })
	if err != nil {
		return nil, err
	}
	all := make([]candidate, len(templates))
	for k, template := range templates {
		all[k] = candidate{template: template, score: scores[template.slot]}
	}
	slices.SortFunc(all, byScore)
	return all, nil
}

// plausible reports whether a judged hit is worth following up.
func (h *hit) plausible() bool { return h.Probability() > 0.1 }

// filterByRelatives scores and sorts some candidates again, with the region blended with its plausible hits.
// A remote relative is often more like those than like the target.
func (t *targetSearch) filterByRelatives(ctx context.Context, r *region, hits []*hit, candidates []candidate) error {
	l := t.templates
	var relatives []crf.Relative
	for _, h := range hits {
		if h.plausible() {
			relatives = append(relatives, crf.Relative{Indexed: l.indexed(h.template), Matches: h.Matches, Probability: h.Probability()})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return a.slot - b.slot })
	groups := slices.Collect(slices.Chunk(candidates, crf.BatchSize))
	scores, err := t.filterScores(ctx, l.filter.Query(r.forward, relatives...), len(groups), func(k int) crf.FilterBatch {
		members := make([]crf.Indexed, len(groups[k]))
		for lane, c := range groups[k] {
			members[lane] = l.indexed(c.template)
		}
		return crf.Gather(members)
	})
	if err != nil {
		return err
	}
	for k, score := range scores {
		candidates[k].score = score
	}
	slices.SortFunc(candidates, byScore)
	if null := measure(withoutCopies(candidates)); null.Width > 0 {
		for k, c := range candidates {
			candidates[k].standing = (float64(c.score) - null.Median) / null.Width
		}
	}
	return nil
}

func (x *index) indexed(t *template) crf.Indexed {
	return crf.Indexed{Batch: x.batches[t.slot/crf.BatchSize], Lane: t.slot % crf.BatchSize}
}

// filterScores returns the scores of the templates in so many batches.
func (t *targetSearch) filterScores(ctx context.Context, query crf.FilterQuery, batches int, batch func(k int) crf.FilterBatch) ([]float32, error) {
	const atOnce = 32
	found, err := compute.Collect(ctx, t.work, (batches+atOnce-1)/atOnce, func(part int) (scores []float32, err error) {
		err = t.threader.With(func(aligner *crf.Aligner, _ crf.Decoding) error {
			for k := part * atOnce; k < min((part+1)*atOnce, batches); k++ {
				scores = aligner.FilterScores(scores, query, batch(k))
			}
			return nil
		})
		return scores, err
	})
	return slices.Concat(found...), err
}
