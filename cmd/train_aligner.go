package cmd

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"credence/compute/train"
	"credence/compute/train/pairtraining"
	"credence/internal/learned"
)

func (t *trainer) defineAligner(flags *pflag.FlagSet) {
	a := &t.aligner
	a.Run = &t.Run
	flags.BoolVar(&t.forAligner, "aligner", false, "train the model of align and score, not that of threading")
	flags.StringVar(&a.Families, "families", "", "with --aligner, a `PATTERN` of the names of the families to train on")
	flags.StringVar(&a.ValidFamilies, "valid-families", "", "with --aligner, a `PATTERN` of those to validate and calibrate on")
	flags.Float64Var(&a.EncoderEpochs, "encoder-epochs", train.DefaultEncoderEpochs, "with --aligner, first train the encoder alone for `N` passes over the proteins")
}

// checkAligner refuses the flags of the other model, and gives the aligner its own defaults.
func (t *trainer) checkAligner(flags *pflag.FlagSet) error {
	if a := &t.aligner; t.forAligner != (a.Families != "") || t.forAligner != (a.ValidFamilies != "") {
		return misuse("--aligner, --families and --valid-families go together")
	}
	if !t.forAligner {
		if flags.Changed("encoder-epochs") {
			return misuse("--encoder-epochs needs --aligner")
		}
		return nil
	}
	for _, name := range []string{"features", "optimiser", "decoys", "l2", "folds", "channels", "sequence-blocks", "structure-blocks"} {
		if flags.Changed(name) {
			return misuse("--%s does not apply to --aligner", name)
		}
	}
	defaults := train.AlignerDefaults()
	for name, value := range map[string]float64{
		"epochs": defaults.Epochs, "batch": float64(defaults.Batch), "rate": defaults.Rate, "decay": defaults.Decay, "dropout": defaults.Dropout,
	} {
		if !flags.Changed(name) {
			if err := flags.Set(name, fmt.Sprint(value)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trainer) runAligner(ctx context.Context) error {
	a, out := &t.aligner, t.env.stdout
	stop, err := t.begin(a.Resume)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Fprintln(out, "step\talignment\thomology\tstructure\tvariation\tpair_accuracy\tfamily_accuracy")
	a.LogEntry = func(e pairtraining.Entry) { printAlignerEntry(out, e) }
	model, err := a.Fit(ctx)
	if err != nil {
		return err
	}
	file := model.Bytes()
	return t.finish(file, learned.Hash(file))
}

func printAlignerEntry(w io.Writer, e pairtraining.Entry) {
	fmt.Fprint(w, e.Step)
	for _, v := range append(e.Loss[:], e.PairAccuracy, e.FamilyAccuracy) {
		fmt.Fprintf(w, "\t%.4f", v)
	}
	fmt.Fprintln(w)
}
