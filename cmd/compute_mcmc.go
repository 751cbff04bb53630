package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"credence/compute"
	"credence/compute/mcmc"
	"credence/compute/mcmc/chains"
	"credence/internal/model/subst"
	"credence/schema"
)

var computeMCMCCommand = &command{
	name:    "compute mcmc",
	summary: "Sample each family's multiple alignment, tree and indel rates",
	help: `Two chains from different random starts run until they agree on the alignment,
or with --tree on the tree too. The method mpd holds the most probable columns,
each with its frequency. The method bayesian holds the posterior of every residue
pair, and the alignment that expects the most correct pairs: it is the more
accurate of the two. A run that reaches --max-steps first, or that more steps
cannot help, is stored as not converged, and questions leave it out.

The disagreement is the share of the residue pairs' posteriors in which two chains
differ. ` + "`credence export alignment --method bayesian`" + ` writes the alignment, and
` + "`credence export consensus`" + ` the tree.

A step realigns across every edge and proposes changes to the tree and rates.
--steps runs a fixed number instead. An interrupted run resumes where it stopped.
` + "`credence query convergence`" + ` shows how far it got, and --finish ends it there. A
finished one is extended if you ask for more steps, a lower disagreement or --tree.`,
	examples: `credence compute mcmc --family sh2,subt
credence compute mcmc --all
credence compute mcmc --family sh2 --tree
credence compute mcmc --finish
credence compute mcmc --family sh2 --disagreement 0.01
credence compute mcmc --family sh2 --steps 10000 --burn-in 1000 --thin 10 --tag fixed`,
	long: true,
	define: func(flags *pflag.FlagSet) action {
		all := flags.Bool("all", false, "every family, and those added later")
		finish := flags.Bool("finish", false, "end interrupted runs with the samples that they have; all, or those of --family or --tag")
		protocol := defineProtocolFlags(flags)
		model := defineModelFlag(flags, subst.Names()[0])
		request := defineRequestFlags(flags).withFamilies(flags)
		return func(ctx context.Context, env *environment, _ []string) (err error) {
			if *finish {
				return env.finishSampling(ctx, flags, request)
			}
			if *all == flags.Changed("family") {
				return misuse("sampling is costly, so choose with either --family or --all")
			}
			var settings mcmc.Settings
			spec := requestSpec{stage: mcmc.Stage}
			if settings.Protocol, err = protocol(); err != nil {
				return err
			}
			if settings.Choice, spec.attachments, err = model(); err != nil {
				return err
			}
			spec.settings = settings
			if !*all {
				spec.collections = func(tx *schema.Tx) ([]schema.Collection, error) {
					return familiesToSample(tx, request, settings)
				}
			}
			return env.request(ctx, request, spec)
		}
	},
}

func (env *environment) finishSampling(ctx context.Context, flags *pflag.FlagSet, request *requestFlags) error {
	for _, name := range []string{"chains", "seed", "disagreement", "tree", "max-steps", "steps", "burn-in", "thin", "model", "replace", "shard"} {
		if flags.Changed(name) {
			return misuse("--finish keeps each run's own settings, so it does not go with --%s", name)
		}
	}
	if err := request.check(); err != nil {
		return err
	}
	return env.compute(ctx, request.run, false, func(tx *schema.Tx) (_ []compute.Request, err error) {
		var tag *string
		if flags.Changed("tag") {
			tag = &request.tag
		}
		var families []schema.Collection
		if request.families != nil {
			if families, err = request.namedFamilies(tx); err != nil {
				return nil, err
			}
		}
		return mcmc.Finish(tx, tag, families)
	})
}

// familiesToSample refuses a family past the limits before the request is remembered.
func familiesToSample(tx *schema.Tx, request *requestFlags, settings mcmc.Settings) ([]schema.Collection, error) {
	families, err := request.namedFamilies(tx)
	if err != nil {
		return nil, err
	}
	for _, family := range families {
		if err := settings.CheckFamily(tx.Context(), tx, family); err != nil {
			return nil, fmt.Errorf("cannot sample %s: %w", family.Name, err)
		}
	}
	return families, nil
}

func defineProtocolFlags(flags *pflag.FlagSet) func() (chains.Protocol, error) {
	p := chains.Default
	flags.IntVar(&p.Chains, "chains", p.Chains, "run `N` independent chains")
	flags.Uint64Var(&p.Seed, "seed", p.Seed, "the `SEED` that, with the family's name, decides every draw")
	flags.Float64Var(&p.Disagreement, "disagreement", p.Disagreement, "the chains have converged only if they disagree by at most `D`")
	flags.BoolVar(&p.Tree, "tree", false, "go on until the tree and the indel rates have converged too")
	flags.IntVar(&p.Steps, "max-steps", p.Steps, "give up after `N` steps a chain")
	steps := flags.Int("steps", 0, "run exactly `N` steps a chain, after any --burn-in")
	burnIn := flags.Int("burn-in", 0, "with --steps, first run `N` steps unsampled (default: drop the first tenth to half of the steps)")
	thin := flags.Int("thin", 0, "with --steps, keep every `N`th step (default: thin further as the run grows)")
	return func() (chains.Protocol, error) {
		if p.Fixed = flags.Changed("steps"); p.Fixed {
			p.Steps = *steps
		}
		if flags.Changed("burn-in") {
			p.BurnIn = chains.Span(*burnIn)
		}
		if flags.Changed("thin") {
			p.Thin = chains.Span(*thin)
		}
		switch {
		case p.Fixed && flags.Changed("max-steps"):
			return p, misuse("--steps and --max-steps exclude each other")
		case p.Fixed && p.Tree:
			return p, misuse("--steps and --tree exclude each other: a run of fixed length waits for nothing")
		case !p.Fixed && (flags.Changed("burn-in") || flags.Changed("thin")):
			return p, misuse("--burn-in and --thin need --steps")
		case !p.Fixed && p.Chains == 1:
			return p, misuse("one chain has none to agree with, so it needs --steps")
		case *burnIn < 0:
			return p, misuse("--burn-in takes 0 or more")
		case *thin < 1 && flags.Changed("thin"):
			return p, misuse("--thin takes 1 or more")
		}
		if err := p.Check(); err != nil {
			return p, misuse("%v", err)
		}
		return p, nil
	}
}
