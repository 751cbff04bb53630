package confidence

import (
	"context"

	"credence/compute"
	family "credence/compute/align"
	"credence/internal/align"
	"credence/internal/learned"
	"credence/internal/msa"
	"credence/schema"
)

// LearnedSuffix follows the name of a method whose alignments have the learned model's confidence.
const LearnedSuffix = ":" + family.Method

// Learned is the stage that stores METHOD:learned. Its settings are [family.Weights].
var Learned = &compute.Stage{
	Name: "confidence-learned", Command: "confidence", Methods: []string{LearnedSuffix},
	Version: learned.Version, Plan: planLearned, Derived: true, OnlyAdds: true,
}

func planLearned(ctx context.Context, db *schema.DB, request compute.Request) ([]compute.Unit, error) {
	weights, err := compute.DecodeSettings[family.Weights](request.Settings)
	if err != nil {
		return nil, err
	}
	subjects, err := subjectsOf(ctx, db, request)
	if err != nil {
		return nil, err
	}
	load, units := weights.Loader(ctx, db), make([]compute.Unit, len(subjects))
	for k, s := range subjects {
		u, score := &units[k], scoreMultiple
		if s.Members == 0 {
			score = scorePairs
		}
		*u = s.Unit
		u.InputHash, u.Skipped = schema.Hash(u.InputHash, weights.Hash()), family.TooLong(s.Longest.Name, s.Longest.Length)
		if u.Skipped != nil && s.Members > 0 {
			continue
		}
		u.Run = func(ctx context.Context, work *compute.Work) error {
			model, err := load()
			if err != nil {
				return err
			}
			return score(ctx, db, work, s, model)
		}
	}
	return units, nil
}

func scoreMultiple(ctx context.Context, db *schema.DB, work *compute.Work, s compute.Subject, model *learned.Model) error {
	given, err := schema.LoadColumns(ctx, db, s.OutputID)
	if err != nil {
		return err
	}
	scored, err := compute.OnCores(ctx, work, func(cores int) (*learned.Result, error) {
		return learned.Score(ctx, msa.Alignment{Rows: given.Rows}, learned.Options{Model: model, Workers: cores, Progress: work.Progress})
	})
	if err != nil {
		return err
	}
	return family.Commit(ctx, work, s.Unit.Subject+LearnedSuffix, given.Members, scored)
}

// scorePairs takes each pair as a family of two. One that is too long keeps its matches, without confidence.
func scorePairs(ctx context.Context, db *schema.DB, work *compute.Work, s compute.Subject, model *learned.Model) error {
	stored, err := schema.LoadAlignments(ctx, db, s.OutputID)
	if err != nil {
		return err
	}
	loaded, err := schema.WithMatches(ctx, db, stored)
	if err != nil {
		return err
	}
	parts := compute.Parts(ctx, work, len(loaded), func(k int) (*scoredPair, error) {
		a := loaded[k]
		pairs := align.PairsOf(a.Matches)
		a.Matches = align.Unscored(pairs)
		if max(len(a.A.Sequence), len(a.B.Sequence)) <= learned.MaxLength {
			scored, err := learned.Score(ctx, msa.FromPairs(a.A.Sequence, a.B.Sequence, pairs), learned.Options{Model: model})
			if err != nil {
				return nil, err
			}
			a.Matches = scored.Matches(0, 1)
		}
		if s.Unit.Collection.Kind != schema.Family {
			a.Superpose()
		}
		return &scoredPair{Alignment: a}, nil
	})
	return work.Commit(ctx, func(tx *schema.Tx, result *schema.Result) error {
		w, err := tx.NewOutput(result, schema.Output{
			Method: result.Method(s.Unit.Subject + LearnedSuffix), Predicts: schema.FromPartner, OneSided: s.OneSided, Calibrated: true,
		})
		if err != nil {
			return err
		}
		return write(w, parts, nil, func(written int) { work.Progress(float64(written) / float64(len(loaded))) })
	})
}
