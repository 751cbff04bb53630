// Package train makes a threading model, or the learned aligner's, from the structures and reference
// alignments in a database, with cross-validation and checkpoints. Its result
// is a weights file, so it needs no request and no runner.
package train

import (
	"context"
	"fmt"
	"io"

	"credence/compute/train/training"
	"credence/internal/english"
	"credence/internal/model/crf"
	"credence/schema"
)

// Run is one training, from reading the data to the tuned model. Call
// [Run.Load], then [Run.Resume] if there is a checkpoint, and then [Run.Fit].
type Run struct {
	Settings                 training.Settings
	TrainSource, ValidSource Source    // without validation pairs, a tenth of the groups is held out
	Penalties                []float64 // L2; more than one needs Folds
	Folds                    int       // of the cross-validation; 0 for none
	Jobs                     int

	Say, Warn func(format string, args ...any)
	// Log is given each line of the log. fold counts from 1, and is 0 for the model that is kept.
	Log      func(fold int, l2 float64, entry training.Entry)
	Progress func(done float64)
	// Save stores a checkpoint, which encode writes.
	Save func(encode func(io.Writer) error) error

	train, valid *training.Set
	dataHash     string
	saved        checkpoint
}

// Load reads the training and the validation set.
func (t *Run) Load(ctx context.Context, db *schema.DB) error {
	train, err := t.read(ctx, db, t.TrainSource)
	if err != nil {
		return err
	}
	if t.dataHash = train.Hash; t.ValidSource.Pairs == "" {
		const tenths = 10
		folds, err := training.Folds(train.Set, tenths)
		if err != nil {
			return fmt.Errorf("give --valid-pairs: %w", err)
		}
		t.train, t.valid = train.HoldOut(folds, tenths-1)
		t.Say("Holding out %s for validation.", english.Count(len(t.valid.Pairs), "pair"))
		return nil
	}
	valid, err := t.read(ctx, db, t.ValidSource)
	if err != nil {
		return err
	}
	t.train, t.valid, t.dataHash = train.Set, valid.Set, train.Hash+valid.Hash
	return checkApart(train, valid)
}

func (t *Run) read(ctx context.Context, db *schema.DB, source Source) (*dataSet, error) {
	data, err := loadData(ctx, db, source, t.Jobs)
	if err != nil {
		return nil, err
	}
	t.Say("%s: %s, %s.", source.Pairs, english.Count(len(data.Pairs), "pair"), english.Count(len(data.Proteins), "protein"))
	if data.LeftOut > 0 {
		t.Warn("%s: left out %s without coordinates, with over %d residues, or with no cigar and a TM-score under %g.",
			source.Pairs, english.Count(data.LeftOut, "pair"), training.MaxLength, leastTM)
	}
	return data, nil
}

// checkApart refuses validation data that training has seen: posteriors
// calibrated on it would be too sure.
func checkApart(train, valid *dataSet) error {
	seen, labels := map[[2]string]bool{}, map[string]bool{}
	for k, name := range train.Names {
		seen[[2]string{name, train.Proteins[k].Sequence}], labels[train.Labels[k]] = true, true
	}
	for k, name := range valid.Names {
		if seen[[2]string{name, valid.Proteins[k].Sequence}] {
			return fmt.Errorf("%s is in both the training and the validation data", name)
		}
		if label := valid.Labels[k]; label != "" && labels[label] {
			return fmt.Errorf("the group %s is in both the training and the validation data", label)
		}
	}
	return nil
}

// key identifies the data and the settings.
func (t *Run) key() string {
	return schema.Hash(t.dataHash, fmt.Sprint(t.Settings, t.Penalties, t.Folds, crf.FormatVersion))
}

// Resume goes on from a checkpoint. It reports false, and does nothing, if that
// is damaged or is of other data or settings.
func (t *Run) Resume(file []byte) bool {
	var old checkpoint
	if !decode(file, &old) || old.Key != t.key() {
		return false
	}
	t.saved = old
	return true
}

// Fit chooses the penalty, trains with it, and tunes the model on the validation set.
func (t *Run) Fit(ctx context.Context) (model *crf.Model, report training.Report, err error) {
	t.saved.Key = t.key()
	l2, err := t.crossValidate(ctx)
	if err != nil {
		return nil, report, err
	}
	if model, err = t.fitOne(ctx, 0, l2, t.train, t.valid); err != nil {
		return nil, report, err
	}
	report, err = training.Tune(ctx, model, t.train, t.valid, t.Jobs)
	return model, report, err
}

// crossValidate returns the penalty with the best accuracy on the folds held out.
func (t *Run) crossValidate(ctx context.Context) (best float64, err error) {
	if t.Folds == 0 {
		return t.Penalties[0], nil
	}
	folds, err := training.Folds(t.train, t.Folds)
	if err != nil {
		return 0, err
	}
	bestAccuracy := -1.0
	for k, l2 := range t.Penalties {
		accuracy := 0.0
		for fold := range t.Folds {
			rest, held := t.train.HoldOut(folds, fold)
			n := k*t.Folds + fold
			if n < len(t.saved.Finished) {
				t.log(fold+1, l2, t.saved.Finished[n].Log)
			} else {
				model, err := t.fitOne(ctx, fold+1, l2, rest, held)
				if err != nil {
					return 0, err
				}
				done := finishedRun{t.saved.State.Log, training.Accuracy(model, held, len(held.Pairs), t.Jobs)}
				t.saved.Finished, t.saved.State = append(t.saved.Finished, done), training.State{}
			}
			accuracy += t.saved.Finished[n].Accuracy * float64(len(held.Pairs)) / float64(len(t.train.Pairs))
		}
		t.Say("With --l2 %g, cross-validated accuracy is %.4f.", l2, accuracy)
		if accuracy > bestAccuracy {
			best, bestAccuracy = l2, accuracy
		}
	}
	return best, nil
}

// fitOne trains the next model, from where the checkpoint left it.
func (t *Run) fitOne(ctx context.Context, fold int, l2 float64, train, valid *training.Set) (*crf.Model, error) {
	t.log(fold, l2, t.saved.State.Log)
	run := &training.Run{
		Settings: t.Settings, Train: train, Valid: valid, Workers: t.Jobs, State: t.saved.State,
		Progress: func(done float64) {
			t.Progress((float64(len(t.saved.Finished)) + done) / float64(len(t.Penalties)*t.Folds+1))
		},
		Checkpoint: func(state *training.State) error {
			t.saved.State = *state
			err := t.Save(encoder(&t.saved))
			t.log(fold, l2, state.Log[len(state.Log)-1:])
			return err
		},
	}
	run.L2 = l2
	return run.Fit(ctx)
}

func (t *Run) log(fold int, l2 float64, entries []training.Entry) {
	for _, e := range entries {
		t.Log(fold, l2, e)
	}
}
