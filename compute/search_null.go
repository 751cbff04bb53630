package compute

import (
	"cmp"
	"context"
	"slices"

	"credence/compute/significance"
)

// null returns the distribution of unrelated templates' scores, and what it
// rests on: "" if there is nothing to take it from.
func (t *targetSearch) null(ctx context.Context, candidates []*template) (null significance.Null, source string, err error) {
	templates, source := candidates, "library"
	if t.Reference != "" {
		if templates, _, err = t.admit(ctx, t.reference); err != nil {
			return null, "", err
		}
		source = "reference"
	}
	bulk, measured, err := t.measure(ctx, templates)
	if err != nil {
		return null, "", err
	}
	shipped := significance.Shipped()
	expected := shipped.Predicted.On(shipped.Predict(significance.TraitsOf(t.target)))
	builtin := t.Model == ""
	// A library whose median would itself be a hit consists of the target's relatives.
	if builtin && source == "library" && bulk.Median > expected.Threshold(0.01) {
		measured = false
	}
	switch {
	case measured:
		return shipped.Measured.On(bulk), source, nil
	case builtin:
		return expected, "shipped", nil
	}
	return null, "", nil
}

// measure reports false if the templates are too few or too alike.
func (t *targetSearch) measure(ctx context.Context, templates []*template) (bulk significance.Bulk, ok bool, err error) {
	// The smallest keys are a random sample, which changes little as a library grows. Copies count once.
	byKey := slices.SortedFunc(slices.Values(templates), func(a, b *template) int { return cmp.Compare(a.key, b.key) })
	byKey = slices.CompactFunc(byKey, func(a, b *template) bool { return a.key == b.key })
	if len(byKey)+1 < significance.MinTemplates { // the target's own entry counts
		return bulk, false, nil
	}
	if err := t.scan(ctx, byKey); err != nil {
		return bulk, false, err
	}
	if err := t.rescore(ctx, byKey[:significance.SampleSize], false); err != nil {
		return bulk, false, err
	}
	fast, full := make([]float64, len(byKey)), make([]float64, significance.SampleSize)
	for k, template := range byKey {
		fast[k] = float64(t.scores.fast[template.key])
		if k < len(full) {
			full[k] = t.scores.full[template.key].total()
		}
	}
	bulk, ok = significance.Measure(fast, full)
	return bulk, ok, nil
}
