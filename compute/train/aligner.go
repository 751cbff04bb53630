package train

import (
	"context"
	"fmt"
	"slices"

	"credence/compute/train/pairtraining"
	"credence/compute/train/training"
	"credence/internal/english"
	"credence/internal/learned"
	"credence/internal/model/crf"
	"credence/internal/msa"
	"credence/schema"
)

// AlignerRun is one training of the learned aligner. It takes its pairs, its jobs
// and its ways to report from a [Run], whose Load must come first.
type AlignerRun struct {
	*Run
	// Families and ValidFamilies are SQL GLOB patterns of the names of families with a reference.
	Families, ValidFamilies string
	EncoderEpochs           float64 // passes over the proteins, before those over the pairs
	LogEntry                func(pairtraining.Entry)

	families   []msa.Alignment
	benchmarks []learned.Benchmark
	state      alignerCheckpoint
}

type alignerCheckpoint struct {
	Key   string // of the training data and settings
	State pairtraining.State
}

// Load reads the pairs and the families.
func (t *AlignerRun) Load(ctx context.Context, db *schema.DB) error {
	if err := t.Run.Load(ctx, db); err != nil {
		return err
	}
	train, names, err := t.readFamilies(ctx, db, t.Families)
	if err != nil {
		return err
	}
	var validNames []string
	if t.benchmarks, validNames, err = t.readFamilies(ctx, db, t.ValidFamilies); err != nil {
		return err
	}
	if k := slices.IndexFunc(validNames, func(name string) bool { return slices.Contains(names, name) }); k >= 0 {
		return fmt.Errorf("%s is in both the training and the validation data", validNames[k])
	}
	hashes := []string{t.dataHash, fmt.Sprint(t.settings(), learned.FormatVersion), crf.BuiltinHash()}
	for _, b := range train {
		t.families, hashes = append(t.families, b.Reference), append(hashes, schema.Hash(fmt.Sprint(b.Reference)))
	}
	t.state.Key = schema.Hash(hashes...)
	return nil
}

// readFamilies returns the families whose names match a pattern, in the order of their names.
func (t *AlignerRun) readFamilies(ctx context.Context, db *schema.DB, pattern string) (all []learned.Benchmark, names []string, err error) {
	type found struct {
		name               string
		collection, output int64
	}
	families, err := schema.Select(ctx, db, func(f *found) schema.Fields { return schema.Fields{&f.name, &f.collection, &f.output} }, `
		SELECT c.name, c.id, o.id FROM collection c JOIN output o ON o.collection_id = c.id
		WHERE c.kind = ? AND c.name GLOB ? AND o.method = ? ORDER BY c.name`, string(schema.Family), pattern, schema.Reference)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range families {
		b, err := loadBenchmark(ctx, db, f.collection, f.output)
		if err != nil {
			return nil, nil, err
		}
		if len(b.Reference.Rows) > 1 && learned.Check(b.Reference, b.Others) == nil {
			all, names = append(all, b), append(names, f.name)
		}
	}
	if len(all) == 0 {
		return nil, nil, fmt.Errorf("no family with a reference alignment has a name like %s", pattern)
	}
	t.Say("%s: %s.", pattern, english.Count(len(all), "reference alignment"))
	return all, names, nil
}

func loadBenchmark(ctx context.Context, db *schema.DB, collection, output int64) (b learned.Benchmark, err error) {
	reference, err := schema.LoadMSA(ctx, db, output)
	if reference == nil || err != nil {
		return b, err
	}
	b.Reference = msa.Alignment{Rows: reference.Rows, Core: reference.Core}
	members, err := schema.Members(ctx, db, collection)
	for _, p := range members {
		if !slices.ContainsFunc(reference.Members, func(q *schema.Protein) bool { return q.ID == p.ID }) {
			b.Others = append(b.Others, p.Sequence)
		}
	}
	return b, err
}

// DefaultEncoderEpochs is [AlignerRun.EncoderEpochs] of the built-in aligner.
const DefaultEncoderEpochs = 12

// AlignerDefaults returns the settings of the built-in aligner, of which only some apply to it.
func AlignerDefaults() training.Settings {
	s := training.Defaults()
	s.Epochs, s.Batch, s.Rate, s.Decay, s.Dropout = 8, 64, 0.0005, 0.2, 0.1
	return s
}

func (t *AlignerRun) settings() pairtraining.Settings {
	s := &t.Settings
	return pairtraining.Settings{
		EncoderSteps: int(t.EncoderEpochs*float64(len(t.train.Proteins))) / pairtraining.EncoderBatch,
		Steps:        1 + int(s.Epochs*float64(len(t.train.Pairs)))/s.Batch, Batch: s.Batch,
		Rate: s.Rate, Decay: s.Decay, Dropout: s.Dropout, Seed: s.Seed,
	}
}

// Resume is like [Run.Resume].
func (t *AlignerRun) Resume(file []byte) bool {
	var old alignerCheckpoint
	if !decode(file, &old) || old.Key != t.state.Key {
		return false
	}
	t.state = old
	return true
}

// Fit trains the pair model, and calibrates it.
func (t *AlignerRun) Fit(ctx context.Context) (*learned.Model, error) {
	valid := &pairtraining.Set{Set: t.valid}
	for _, b := range t.benchmarks {
		valid.Families = append(valid.Families, b.Reference)
	}
	for _, entry := range t.state.State.Log {
		t.LogEntry(entry)
	}
	run := &pairtraining.Run{
		Settings: t.settings(), Threading: crf.Builtin(), Train: &pairtraining.Set{Set: t.train, Families: t.families}, Valid: valid,
		Workers: t.Jobs, State: t.state.State, Progress: t.Progress,
		Checkpoint: func(state *pairtraining.State) error {
			t.state.State = *state
			err := t.Save(encoder(&t.state))
			t.LogEntry(state.Log[len(state.Log)-1])
			return err
		},
	}
	pair, err := run.Fit(ctx)
	if err != nil {
		return nil, err
	}
	var strangers []string // one of each group
	seen := map[int]bool{}
	for _, p := range t.valid.Proteins {
		if !seen[p.Group] {
			seen[p.Group], strangers = true, append(strangers, p.Sequence)
		}
	}
	// The validation families have too few whole references to fix the shape of the calibration.
	// The model is no surer of those that it was trained on than it should be, so they join in.
	benchmarks := slices.Clone(t.benchmarks)
	for _, family := range t.families {
		if n := len(family.Rows); family.Core == nil && n > 2 && n <= learned.MaxExact {
			benchmarks = append(benchmarks, learned.Benchmark{Reference: family})
		}
	}
	return learned.Calibrate(ctx, pair, benchmarks, strangers, t.Jobs)
}
