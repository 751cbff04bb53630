package confidence

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"credence/compute"
	"credence/compute/substitution"
	"credence/internal/align"
	"credence/internal/model/tkf92"
	"credence/internal/protein"
	"credence/schema"
)

// TKF92 is the stage that stores METHOD:tkf92. Its settings are a [substitution.Choice].
var TKF92 = &compute.Stage{Name: "confidence", Methods: []string{":tkf92"}, Version: 2, Plan: planTKF92, Derived: true}

func planTKF92(ctx context.Context, db *schema.DB, request compute.Request) ([]compute.Unit, error) {
	model, err := substitution.Load(ctx, db, request)
	if err != nil {
		return nil, err
	}
	subjects, err := subjectsOf(ctx, db, request)
	if err != nil {
		return nil, err
	}
	aligners := &sync.Pool{New: func() any { return tkf92.NewAligner(model) }}
	units := make([]compute.Unit, len(subjects))
	for k, s := range subjects {
		u := &units[k]
		if *u = s.Unit; s.Members > schema.MaxPairedMembers {
			u.Skipped = []string{fmt.Sprintf("%s has %d members, and the TKF92 model takes at most %d; "+
				"`credence compute confidence` without --model takes any number", u.Subject, s.Members, schema.MaxPairedMembers)}
			continue
		}
		if u.Skipped, err = oversizePairs(ctx, db, s); err != nil {
			return nil, err
		}
		u.Run = func(ctx context.Context, work *compute.Work) error { return runTKF92(ctx, db, work, s, aligners) }
	}
	return units, nil
}

// oversizePairs names the pairs that keep their matches but get no posteriors.
func oversizePairs(ctx context.Context, q schema.Querier, s compute.Subject) (skipped []string, err error) {
	if longest := max(s.Longest.Length, 1); tkf92.CheckSize(longest, longest) == nil {
		return nil, nil
	}
	stored, err := schema.LoadPairs(ctx, q, s.OutputID)
	for _, pair := range stored {
		if err := tkf92.CheckSize(len(pair.A.Sequence), len(pair.B.Sequence)); err != nil {
			skipped = append(skipped, fmt.Sprintf("%s and %s of %s: %v", pair.A.Name, pair.B.Name, s.Unit.Subject, err))
		}
	}
	return skipped, err
}

// scoredPair is an alignment whose matches have our posteriors.
type scoredPair struct {
	schema.Alignment
	// unaligned has, for each residue of A and of B, the posterior that it has no partner in the other.
	// Both are nil for a pair that is too large to have posteriors.
	unaligned [2][]float64
}

func scorePair(aligners *sync.Pool, a schema.Alignment) (*scoredPair, error) {
	if fits := tkf92.CheckSize(len(a.A.Sequence), len(a.B.Sequence)) == nil; !fits {
		a.Matches = align.Unscored(align.PairsOf(a.Matches))
		return &scoredPair{Alignment: a}, nil
	}
	aligner := aligners.Get().(*tkf92.Aligner)
	defer aligners.Put(aligner)
	codesA, codesB := protein.Encode(a.A.Sequence), protein.Encode(a.B.Sequence)
	fit, err := aligner.Fit(codesA, codesB)
	if err != nil {
		return nil, fmt.Errorf("%s and %s: %w", a.A.Name, a.B.Name, err)
	}
	result, err := aligner.Align(codesA, codesB, fit.Moderated)
	if err != nil {
		return nil, fmt.Errorf("%s and %s: %w", a.A.Name, a.B.Name, err)
	}
	for k, m := range a.Matches {
		a.Matches[k].Posterior = result.At(m.I, m.J)
	}
	unaligned := [2][]float64{slices.Repeat([]float64{1}, len(codesA)), slices.Repeat([]float64{1}, len(codesB))}
	for _, m := range result.Matches(1e-6) { // what is left out sums to far less than 0.001 for a residue
		unaligned[0][m.I] -= m.Posterior
		unaligned[1][m.J] -= m.Posterior
	}
	return &scoredPair{a, unaligned}, nil
}

func runTKF92(ctx context.Context, db *schema.DB, work *compute.Work, s compute.Subject, aligners *sync.Pool) error {
	multiple, err := schema.LoadColumns(ctx, db, s.OutputID)
	if err != nil {
		return err
	}
	stored, err := schema.LoadPairs(ctx, db, s.OutputID)
	if err != nil {
		return err
	}
	var columns *columnScores
	var loaded []schema.Alignment
	if multiple != nil { // its pairs follow from its rows, and may be too many to hold
		columns = newColumnScores(multiple)
	} else if loaded, err = schema.WithMatches(ctx, db, stored); err != nil {
		return err
	}
	parts := compute.Parts(ctx, work, len(stored), func(k int) (*scoredPair, error) {
		if s.Unit.Collection.Kind != schema.Family {
			loaded[k].Superpose()
		}
		if multiple == nil {
			return scorePair(aligners, loaded[k])
		}
		return scorePair(aligners, columns.implied(stored[k].A, stored[k].B))
	})
	return work.Commit(ctx, func(tx *schema.Tx, result *schema.Result) error {
		w, err := tx.NewOutput(result, schema.Output{
			Method: result.Method(s.Unit.Subject + ":tkf92"), Predicts: schema.FromPartner, OneSided: s.OneSided,
		})
		if err != nil {
			return err
		}
		return write(w, parts, columns, func(written int) { work.Progress(float64(written) / float64(len(stored))) })
	})
}

func write(w *schema.OutputWriter, parts iter.Seq2[*scoredPair, error], columns *columnScores, progress func(written int)) error {
	if columns != nil {
		if err := w.SetMSA(columns.msa); err != nil {
			return err
		}
	}
	written := 0
	for pair, err := range parts {
		if err != nil {
			return err
		}
		if _, err := w.Add(&pair.Alignment); err != nil {
			return err
		}
		if columns != nil && pair.unaligned[0] != nil {
			columns.add(pair)
		}
		written++
		progress(written)
	}
	if columns != nil {
		columns.msa.ColumnConfidence = columns.columns.Confidence()
	}
	return w.Close()
}
