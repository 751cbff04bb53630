package search

import (
	"context"
	"math"
	"slices"

	"credence/compute/search/significance"
)

// measureLibrary notes where unrelated templates score against a region, if there are enough to tell.
func (t *targetSearch) measureLibrary(ctx context.Context, r *region, candidates []candidate) (err error) {
	source := "library"
	if t.Reference != "" {
		source = "reference"
		if candidates, err = t.filter(ctx, r, t.reference, t.referenceTemplates); err != nil {
			return err
		}
	}
	if t.Model == "" {
		r.nullSource = "shipped"
	}
	candidates = withoutCopies(candidates)
	measured := measure(candidates)
	if !(measured.Width > 0) {
		return nil
	}
	if t.Model == "" && source == "library" { // one whose middle template is itself a hit consists of relatives
		middle, err := t.thread(ctx, r, candidates[len(candidates)/2:][:1])
		if err != nil {
			return err
		}
		if err := t.judge(ctx, r, middle); err != nil || middle[0].LogP < math.Log(0.001) {
			return err
		}
	}
	r.query.Library, r.nullSource = measured, source
	return nil
}

func withoutCopies(candidates []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.isCopy })
}

// measure returns where the unrelated ones among some candidates score, or zero if there are too few to tell.
func measure(candidates []candidate) significance.NullLocationScale {
	if len(candidates)+1 < significance.MinTemplates { // the target's own entry counts
		return significance.NullLocationScale{}
	}
	scores := make([]float64, len(candidates))
	for k, c := range candidates {
		scores[k] = float64(c.score)
	}
	return significance.Measure(scores)
}
