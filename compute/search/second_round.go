package search

import (
	"context"

	"credence/compute"
	"credence/compute/search/significance"
	"credence/compute/threading"
	"credence/internal/model/crf"
)

// secondRound aligns a region's judged hits again: all of them with any distances that the user predicted, and the
// best with each other's models. Then it gives them their expected TM-scores. Significance stays as the first round found it.
func (t *targetSearch) secondRound(ctx context.Context, r *region, hits []*hit) error {
	if t.predicted != nil {
		evidence := t.threader.EvidenceOf(t.predicted.Region(r.from, r.to))
		if _, err := compute.Collect(ctx, t.work, len(hits), func(k int) (*hit, error) { return hits[k], t.realign(ctx, hits[k], evidence) }); err != nil {
			return err
		}
	}
	_, err := compute.OnCore(ctx, t.work, func() (struct{}, error) {
		significance.Reconcile(judged(hits), t.Decode != threading.DecodeViterbi)
		if t.Model == "" {
			significance.Shipped().Estimate(t.whole.len(), judged(hits)...)
		}
		return struct{}{}, nil
	})
	return err
}

func (t *targetSearch) realign(ctx context.Context, h *hit, evidence crf.Evidence) error {
	encoded, err := t.templates.encodings(ctx, h.info)
	if err != nil {
		return err
	}
	return t.threader.With(func(aligner *crf.Aligner, decoding crf.Decoding) error {
		_, err := aligner.Score(h.region.forward, encoded[0], decoding)
		if err == nil {
			refined := aligner.RefineWith(evidence)
			h.Realign(refined.Matches, refined.Posteriors)
		}
		return err
	})
}
