package cmd

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"credence/query/export"
	"credence/schema"
)

var exportConsensusCommand = &command{
	name:    "export consensus",
	summary: "Write the sampler's consensus tree as Newick",
	help: `The tree is unrooted, and has the edges that more than half of the samples have.
Each inner edge is labelled with that share, and has its mean length in
substitutions per site. A warning says if the tree has not converged;
` + "`credence compute mcmc --tree`" + ` then samples on until it has.`,
	examples: `credence export consensus --family sh2 -o sh2.nwk`,
	writes:   true,
	define: func(flags *pflag.FlagSet) action {
		return defineRunExport(flags, nil, runExport{(*export.Run).WriteConsensus, ".nwk", true})
	},
}

var exportTreesCommand = &command{
	name:     "export trees",
	summary:  "Write the sampled trees as Newick",
	help:     `Writes the trees after burn-in, one to a line, one chain after another.`,
	examples: `credence export trees --family sh2 -o sh2.trees`,
	writes:   true,
	define:   defineSampleExport(runExport{(*export.Run).WriteTrees, ".trees", true}),
}

var exportSamplesCommand = &command{
	name:    "export samples",
	summary: "Write the sampled alignments as FASTA",
	help: `Writes the alignments after burn-in, with an empty line after each, in the order
of ` + "`credence export trees`.",
	examples: `credence export samples --family sh2 -o sh2.fastas`,
	writes:   true,
	define:   defineSampleExport(runExport{(*export.Run).WriteAlignments, ".fastas", false}),
}

var exportTraceCommand = &command{
	name:    "export trace",
	summary: "Write the sampler's trace as a log for Tracer",
	help: `Writes the samples after burn-in, one chain after another, so set Tracer's burn-in
to 0. To compare chains there, write a file for each. The view mcmc_traces has
the burn-in too.`,
	examples: `credence export trace --family sh2 -o sh2.log
credence export trace --family sh2 --method mpd:lg --chain 2 -o sh2-2.log`,
	writes: true,
	define: defineSampleExport(runExport{(*export.Run).WriteTrace, ".log", true}),
}

// runExport is something that can be written of a run of the sampler.
type runExport struct {
	write     func(*export.Run, io.Writer) error
	extension string
	ofTree    bool // it is as sound as the tree and rates, not as the alignment
}

func defineSampleExport(what runExport) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		return defineRunExport(flags, flags.Int("chain", 0, "only chain `N`, counted from 1"), what)
	}
}

// defineRunExport adds the flags that name a run of the sampler. chain is nil if the export needs no samples.
func defineRunExport(flags *pflag.FlagSet, chain *int, what runExport) action {
	var selection export.Selection
	flags.StringVar(&selection.Family, "family", "", "the family's `NAME`, if several were sampled")
	flags.StringVar(&selection.Method, "method", "mpd", "either `METHOD` of the run, with its tag")
	all := flags.Bool("all", false, "every family that was sampled, into --dir")
	destination := defineDestination(flags, map[string]exportFormat[*export.Run]{"": {what.write, []string{what.extension}}}, "")
	return func(ctx context.Context, env *environment, _ []string) error {
		if flags.Changed("chain") && *chain < 1 {
			return misuse("--chain counts from 1")
		}
		if err := destination.check(*all); err != nil {
			return err
		}
		return env.withFamilies(ctx, selection, *all, func(db *schema.DB, selection export.Selection) error {
			run, err := export.LoadRun(ctx, db, selection)
			if err == nil && chain != nil {
				err = run.LoadSamples(ctx, db, *chain)
			}
			if err != nil {
				return err
			}
			if !*all {
				env.warnOfGaps(ctx, schema.AlignmentBasis(selection.Method, run.Collection.Name, false))
			}
			switch {
			case what.ofTree && !run.TreeConverged:
				env.warn("warning: the tree and rates of the %s run on %s did not converge; to go on with the run, repeat its command with %s",
					selection.Method, run.Collection.Name, flagsToGoOn(run))
			case !what.ofTree && !run.Converged:
				env.warnUnconverged(selection.Method, run.Collection)
			}
			return destination.write(ctx, env, run.Collection.Name, run)
		})
	}
}

// flagsToGoOn names what would extend a run for the sake of its tree.
func flagsToGoOn(run *export.Run) string {
	switch {
	case run.Fixed:
		return "a higher --steps"
	case run.AtLimit:
		return "--tree and a higher --max-steps"
	}
	return "--tree"
}
