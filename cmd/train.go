package cmd

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"credence/compute/train"
	"credence/compute/train/training"
	"credence/internal/model/crf"
	"credence/schema"
)

var trainCommand = &command{
	name:    "train",
	args:    "--pairs NAME -o FILE",
	summary: "Train a threading or alignment model on your own structures and alignments",
	help: `Reads a pair list with reference alignments, trains the local and the global
potential and the structure predictors, and writes a weights file for --model.
A pair without a cigar is aligned by its coordinates.
Posteriors, ranking and the global potential's weight are then fitted on the
validation pairs. Without --valid-pairs, a tenth of the groups is held out for that.

Proteins of different groups serve as each other's decoys, and folds never split a
group. Proteins that are paired, or share a label under --groups, are in one group.

FILE.checkpoint is written during training. The same command resumes from it.

The log goes to stdout as a tab-separated table:
  fold       the fold held out, or 0 for the model that is kept
  l2         the penalty
  step       minibatches done, or passes for lbfgs
  epoch      passes over the pairs
  alignment  -log P(reference alignment) per residue
  fast, full -log P(true template among decoys), by the fast pass and in full
  structure  loss of the structure predictors per residue
  distance   -log P(distance bin) per residue pair
  accuracy   share of the reference reproduced, on up to 150 validation pairs

--aligner trains the model of align and score instead. Its encoder starts as that
of threading, and first learns to predict structure and profile from sequence.
Then the whole learns from the pairs and from families with a reference. Confidence
is fitted on the validation families, and on training families without a core
marking; some need 4 to 32 members. Its defaults are --epochs 8 --batch 64
--rate 0.0005 --decay 0.2 and --dropout 0.1.
Its log has step, the losses alignment, homology, structure and variation, and the
share reproduced from two bare sequences: pair_accuracy and family_accuracy.`,
	examples: `credence train --pairs train --valid-pairs valid -o my.weights
credence train --pairs train --proteins library --groups domains.fold -o my.weights >log.tsv
credence train --pairs train --features paper --optimiser lbfgs --folds 5 --l2 1e-5,1e-4,1e-3 -o paper.weights
credence train --aligner --pairs train --families 'train.*' --valid-families 'valid.*' -o my.weights`,
	long: true,
	define: func(flags *pflag.FlagSet) action {
		t := &trainer{Run: train.Run{Settings: training.Defaults()}}
		t.define(flags)
		t.defineAligner(flags)
		return func(ctx context.Context, env *environment, _ []string) error {
			t.env, t.Jobs, t.Say, t.Warn = env, env.jobs, env.say, env.warn
			if err := t.checkAligner(flags); err != nil {
				return err
			}
			if err := t.check(); err != nil {
				return err
			}
			load, run := t.Load, t.run
			if t.forAligner {
				load, run = t.aligner.Load, t.runAligner
			}
			if t.Settings.Optimiser == training.LBFGS && !flags.Changed("epochs") {
				t.Settings.Epochs = lbfgsPasses
			}
			if err := env.withDB(ctx, schema.ReadOnly, func(db *schema.DB) error {
				if err := t.checkOutput(); err != nil {
					return err
				}
				return load(ctx, db)
			}); err != nil {
				return err
			}
			return run(ctx)
		}
	},
}

// trainer is one run of `credence train`.
type trainer struct {
	train.Run
	env                 *environment
	output, groups      string
	features, optimiser string
	replace, forAligner bool
	aligner             train.AlignerRun
}

// lbfgsPasses is the default for L-BFGS, which takes only one step in a pass.
const lbfgsPasses = 100

var featureSets = map[string]crf.FeatureSet{"context": crf.ContextFeatures, "paper": crf.PaperFeatures}

func (t *trainer) define(flags *pflag.FlagSet) {
	s := &t.Settings
	flags.StringVar(&t.TrainSource.Pairs, "pairs", "", "`NAME` of the pair list to train on")
	flags.StringVar(&t.TrainSource.Proteins, "proteins", "", "a `COLLECTION` of further structures for the predictors and as decoys")
	flags.StringVar(&t.ValidSource.Pairs, "valid-pairs", "", "`NAME` of the pair list to validate and calibrate on")
	flags.StringVar(&t.ValidSource.Proteins, "valid-proteins", "", "a `COLLECTION` of further decoys for validation")
	flags.StringVar(&t.groups, "groups", "", "`TABLE.COLUMN` that labels related proteins; the table's first column names them")
	flags.StringVarP(&t.output, "output", "o", "", "write the weights to `FILE`")
	flags.BoolVar(&t.replace, "replace", false, "overwrite FILE, and a checkpoint of other data or settings")
	flags.StringVar(&t.features, "features", "context", "`SET` of features: paper, or context to add learned vectors")
	flags.StringVar(&t.optimiser, "optimiser", string(s.Optimiser), "`NAME`: adam, muon (Adam with orthogonalised hidden layers) or lbfgs")
	flags.Float64Var(&s.Epochs, "epochs", s.Epochs, fmt.Sprintf("make `N` passes over the pairs, or %d for lbfgs", lbfgsPasses))
	flags.IntVar(&s.Batch, "batch", s.Batch, "take `N` pairs at a time")
	flags.IntVar(&s.Decoys, "decoys", s.Decoys, "rank each true template against the batch's `N` best decoys")
	flags.Float64SliceVar(&t.Penalties, "l2", []float64{s.L2}, "L2 `PENALTY`, or several to choose among by --folds")
	flags.IntVar(&t.Folds, "folds", 0, "first cross-validate in `K` folds")
	flags.Float64Var(&s.Rate, "rate", s.Rate, "greatest learning `RATE`")
	flags.Float64Var(&s.Decay, "decay", s.Decay, "decoupled weight `DECAY` of the hidden layers")
	flags.Float64Var(&s.Dropout, "dropout", s.Dropout, "`SHARE` of hidden units silenced")
	flags.Uint32Var(&s.Channels, "channels", s.Channels, "`N` channels in the encoders")
	flags.Uint32Var(&s.SequenceBlocks, "sequence-blocks", s.SequenceBlocks, "`N` residual blocks on the profile")
	flags.Uint32Var(&s.StructureBlocks, "structure-blocks", s.StructureBlocks, "`N` more on a template's structure")
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "random `SEED`")
}

func (t *trainer) check() error {
	s := &t.Settings
	var known bool
	s.Features, known = featureSets[strings.ToLower(t.features)]
	s.Optimiser = training.Optimiser(strings.ToLower(t.optimiser))
	table, column, dotted := strings.Cut(t.groups, ".")
	for _, source := range []*train.Source{&t.TrainSource, &t.ValidSource} {
		source.GroupTable, source.GroupColumn = table, column
	}
	switch {
	case t.TrainSource.Pairs == "":
		return misuse("--pairs is missing: name the pair list to train on")
	case t.output == "" || t.output == "-":
		return misuse("-o is missing: name the weights file to write")
	case t.ValidSource.Proteins != "" && t.ValidSource.Pairs == "":
		return misuse("--valid-proteins needs --valid-pairs")
	case t.groups != "" && (!dotted || table == "" || column == ""):
		return misuse("--groups %q is not of the form TABLE.COLUMN", t.groups)
	case !known:
		return misuse("--features %q is neither context nor paper", t.features)
	case !slices.Contains([]training.Optimiser{training.Muon, training.Adam, training.LBFGS}, s.Optimiser):
		return misuse("--optimiser %q is not one of adam, muon, lbfgs", t.optimiser)
	case t.Folds == 1:
		return misuse("--folds must be at least 2")
	case len(t.Penalties) > 1 && t.Folds == 0:
		return misuse("choosing among several --l2 needs --folds")
	}
	if err := s.Check(); err != nil {
		return misuseError{err}
	}
	return t.checkRanges()
}

func (t *trainer) checkRanges() error {
	type bounded struct {
		flag            string
		value, low, top float64
	}
	s := &t.Settings
	values := []bounded{
		{"epochs", s.Epochs, 1e-4, 1e5}, {"batch", float64(s.Batch), 1, 256}, {"decoys", float64(s.Decoys), 0, 512},
		{"encoder-epochs", t.aligner.EncoderEpochs, 0, 1e5},
		{"folds", float64(t.Folds), 0, 100}, {"rate", s.Rate, 1e-9, 1}, {"decay", s.Decay, 0, 1}, {"dropout", s.Dropout, 0, 0.9},
	}
	for _, l2 := range t.Penalties {
		values = append(values, bounded{"l2", l2, 0, 1000})
	}
	for _, v := range values {
		if math.IsNaN(v.value) || v.value < v.low || v.value > v.top {
			return misuse("--%s must be from %g to %g", v.flag, v.low, v.top)
		}
	}
	return nil
}
