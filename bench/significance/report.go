package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"credence/internal/align"
	"credence/internal/structure/geometry"
	"credence/schema"
)

// storedHit is a hit of a stored search, with the label of the target's domain that it lies on.
type storedHit struct {
	id, targetID, templateID    int64
	target, template            string
	rank                        int
	eValue                      float64
	probability, expectedTM, tm sql.NullFloat64
	middle                      float64 // of the alignment's confidence along the target, from 1
	own, theirs                 label
	sameFold                    bool
}

// reporter grades stored searches by the labels.
type reporter struct {
	db     *schema.DB
	labels map[string]label
	out    io.Writer
}

// parts returns the domains that a target consists of. A made-up one has none.
func (r reporter) parts(target string) (parts []label) {
	for name := range strings.SplitSeq(strings.TrimSuffix(target, "-homologue"), joint) {
		if l, ok := r.labels[name]; ok {
			parts = append(parts, l)
		}
	}
	return parts
}

// partAt returns the domain of a target that has a residue, counted from 1.
func (r reporter) partAt(target string, i float64) (l label) {
	for _, l = range r.parts(target) {
		if i -= float64(l.length); i <= 0 {
			break
		}
	}
	return l
}

func (r reporter) hits(ctx context.Context, search string) ([]storedHit, error) {
	hits, err := schema.Select(ctx, r.db, func(h *storedHit) schema.Fields {
		return schema.Fields{&h.id, &h.targetID, &h.templateID, &h.target, &h.template, &h.rank, &h.eValue, &h.probability, &h.expectedTM, &h.tm, &h.middle}
	}, `SELECT n.id, a_id, b_id, a, b, h.rank, e_value, probability, expected_tm, tm_score,
	           iif(instr(a, ?2), (SELECT total(i * ppm) / max(total(ppm), 1) FROM aligned_row r CROSS JOIN aligned_residue ON row_id = r.id WHERE r.alignment_id = n.id), 1)
	    FROM named_alignment n CROSS JOIN hit h ON h.alignment_id = n.id
	    LEFT JOIN hit_estimate e ON e.alignment_id = n.id LEFT JOIN quality q ON q.alignment_id = n.id WHERE family GLOB ?1 AND log_p IS NOT NULL`, search, joint)
	for k, h := range hits {
		hits[k].own, hits[k].theirs = r.partAt(h.target, h.middle), r.labels[h.template]
		hits[k].sameFold = hits[k].own.group == hits[k].theirs.group
	}
	return hits, err
}

func only(hits []storedHit, keep func(storedHit) bool) []storedHit {
	return slices.DeleteFunc(slices.Clone(hits), func(h storedHit) bool { return !keep(h) })
}

func mean(hits []storedHit, of func(storedHit) float64) (sum float64) {
	for _, h := range hits {
		sum += of(h)
	}
	return sum / float64(len(hits))
}

func indicator(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// calibrationError is the expected calibration error of `probability`, in ten bins.
func calibrationError(hits []storedHit) (sum float64) {
	var excess [10]float64
	for _, h := range hits {
		excess[min(int(10*h.probability.Float64), 9)] += h.probability.Float64 - indicator(h.sameFold)
	}
	for _, e := range excess {
		sum += math.Abs(e)
	}
	return sum / float64(len(hits))
}

// chanceError is the mean calibration error that so many hits would have if their probabilities were exactly right.
func chanceError(hits []storedHit) (sum float64) {
	const draws = 200
	r, drawn := rand.New(rand.NewPCG(4, 4)), slices.Clone(hits)
	for range draws {
		for k, h := range hits {
			drawn[k].sameFold = r.Float64() < h.probability.Float64
		}
		sum += calibrationError(drawn) / draws
	}
	return sum
}

// report prints what the searches whose names match a pattern show of significance and of its first models.
func (r reporter) report(ctx context.Context, search string) error {
	hits, err := r.hits(ctx, search)
	if err != nil {
		return err
	}
	first := only(hits, func(h storedHit) bool { return h.rank == 1 })
	fmt.Fprintf(r.out, "%s: %d targets, %d hits\n", search, len(first), len(hits))
	family := only(hits, func(h storedHit) bool { return h.own.family == h.theirs.family })
	fmt.Fprintf(r.out, "  same-family hits with E < 0.01: %.3f of %d\n", mean(family, func(h storedHit) float64 { return indicator(h.eValue < 0.01) }), len(family))
	for _, e := range []float64{0.01, 0.1, 1, 10} {
		wrong, targets := only(hits, func(h storedHit) bool { return !h.sameFold && h.eValue < e }), map[string]bool{}
		for _, h := range wrong {
			targets[h.target] = true
		}
		fmt.Fprintf(r.out, "  hits of other fold groups with E < %g: %d, in %d targets; %.3f a target\n", e, len(wrong), len(targets), float64(len(wrong))/float64(len(first)))
	}
	if len(first) == 0 || !first[0].probability.Valid {
		return nil
	}
	printCalibration(r.out, hits, first)
	if first = only(first, func(h storedHit) bool { return h.tm.Valid }); len(first) == 0 {
		return nil
	}
	printModels(r.out, first)
	return r.reportResidues(ctx, first)
}

func printCalibration(out io.Writer, hits, first []storedHit) {
	fmt.Fprintf(out, "  ECE of probability: %.3f, and %.3f among first hits (%.3f by chance), of which %.3f have the right fold and %.3f are expected to\n",
		calibrationError(hits), calibrationError(first), chanceError(first),
		mean(first, func(h storedHit) float64 { return indicator(h.sameFold) }), mean(first, func(h storedHit) float64 { return h.probability.Float64 }))
}

func printModels(out io.Writer, first []storedHit) {
	fmt.Fprintf(out, "  first hits' TM-score: %.4f; expected: %.3f; mean absolute error: %.3f\n",
		mean(first, func(h storedHit) float64 { return h.tm.Float64 }), mean(first, func(h storedHit) float64 { return h.expectedTM.Float64 }),
		mean(first, func(h storedHit) float64 { return math.Abs(h.tm.Float64 - h.expectedTM.Float64) }))
}

// reportResidues grades expected lDDT. The worst models are those with the lowest real lDDT over their own residues.
func (r reporter) reportResidues(ctx context.Context, first []storedHit) error {
	type model struct{ all, errors, confident []float64 }
	models := make([]model, len(first))
	for k, h := range first {
		target, errA := schema.LoadProtein(ctx, r.db, h.targetID)
		template, errB := schema.LoadProtein(ctx, r.db, h.templateID)
		matches, errC := schema.LoadMatches(ctx, r.db, h.id)
		estimate, errD := schema.LoadHitEstimate(ctx, r.db, h.id)
		if err := cmp.Or(errA, errB, errC, errD); err != nil {
			return err
		}
		for i, truth := range geometry.ResidueLDDT(target.Trace, template.Trace, align.PairsOf(matches)) {
			if m, expected := &models[k], estimate.LDDT[i]; expected > 0 && !math.IsNaN(truth) {
				if m.all, m.errors = append(m.all, truth), append(m.errors, math.Abs(truth-expected)); expected >= 0.7 {
					m.confident = append(m.confident, truth)
				}
			}
		}
	}
	slices.SortFunc(models, func(a, b model) int { return cmp.Compare(stat.Mean(a.all, nil), stat.Mean(b.all, nil)) })
	var pooled model
	for k, m := range models {
		pooled.errors, pooled.confident = append(pooled.errors, m.errors...), append(pooled.confident, m.confident...)
		if k+1 == len(models)/3 || k+1 == len(models) {
			fmt.Fprintf(r.out, "  the worst %d models: %d of %d residues expect lDDT >= 70, and have %.1f; mean absolute error of all: %.1f\n",
				k+1, len(pooled.confident), len(pooled.errors), 100*stat.Mean(pooled.confident, nil), 100*stat.Mean(pooled.errors, nil))
		}
	}
	return nil
}

// found returns the domains on which the middle of a row of target_domains lies, with a template of their fold group.
func (r reporter) found(ctx context.Context, search string) (found map[label]bool, wrong int, err error) {
	rows, err := schema.Select(ctx, r.db, func(h *storedHit) schema.Fields { return schema.Fields{&h.target, &h.template, &h.middle} },
		`SELECT target, template, (target_from + target_to) / 2.0 FROM target_domains WHERE search = ?`, search)
	found = map[label]bool{}
	for _, h := range rows {
		if own := r.partAt(h.target, h.middle); own.group == r.labels[h.template].group {
			found[own] = true
		} else {
			wrong++
		}
	}
	return found, wrong, err
}

// compareDomains prints how many of the domains that one search finds alone another finds in joined chains.
func (r reporter) compareDomains(ctx context.Context, alone, together string) error {
	foundAlone, _, errA := r.found(ctx, alone)
	foundJoined, wrong, errB := r.found(ctx, together)
	chains, errC := schema.Column[string](ctx, r.db, `SELECT target FROM searched_targets WHERE search = ?`, together)
	var domains, findable, both float64
	for _, chain := range chains {
		for _, part := range r.parts(chain) {
			domains, findable, both = domains+1, findable+indicator(foundAlone[part]), both+indicator(foundAlone[part] && foundJoined[part])
		}
	}
	fmt.Fprintf(r.out, "%d chains of %.0f domains: %.0f are found alone, and %.0f of those (%.3f) in their chains; %d rows have a wrong fold\n",
		len(chains), domains, findable, both, both/findable, wrong)
	return cmp.Or(errA, errB, errC)
}
