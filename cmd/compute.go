package cmd

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"credence/compute"
	"credence/internal/english"
	"credence/schema"
)

var computeCommand = &command{
	name:    "compute",
	summary: "Compute alignments, posteriors and scores",
	help: `Alone, it brings up to date everything that has been asked for so far. With a
stage, it remembers the request and computes what that still needs. Work commits
in whole units, so after an interruption the same command resumes from there.`,
	examples: `credence compute pairwise
credence compute
credence compute --dry-run
credence compute --shard 2/8`,
	long: true,
	define: func(flags *pflag.FlagSet) action {
		run := defineRunFlags(flags)
		return func(ctx context.Context, env *environment, _ []string) error {
			if *run == (runFlags{dryRun: true}) { // with no request to try out, reading is enough
				return env.withDB(ctx, schema.ReadOnly, func(db *schema.DB) error {
					requests, err := env.remembered(ctx, db)
					if err != nil {
						return err
					}
					return env.listWork(ctx, db, requests)
				})
			}
			return env.compute(ctx, run, false, func(tx *schema.Tx) ([]compute.Request, error) { return env.remembered(ctx, tx) })
		}
	},
}

func (env *environment) remembered(ctx context.Context, q schema.Querier) ([]compute.Request, error) {
	requests, err := stages.Requests(ctx, q)
	if err == nil && len(requests) == 0 {
		env.say("Nothing has been asked for yet; try `credence compute align`.")
	}
	return requests, err
}

// runFlags say whether and where requests are run.
type runFlags struct {
	dryRun    bool
	shard     shardFlag
	shardFile string
}

func defineRunFlags(flags *pflag.FlagSet) *runFlags {
	f := &runFlags{}
	flags.BoolVar(&f.dryRun, "dry-run", false, "list what would be computed and why, and change nothing")
	flags.Var(&f.shard, "shard", "do share `I/N` of the work, in a file of its own for `credence merge`")
	flags.StringVar(&f.shardFile, "shard-file", "", "the shard's `FILE` (default DB.shard-I-of-N.db)")
	return f
}

// requestSource returns the requests to run, after storing any new one.
type requestSource func(tx *schema.Tx) ([]compute.Request, error)

func (env *environment) compute(ctx context.Context, f *runFlags, replace bool, ask requestSource) error {
	switch sharded := f.shard != (shardFlag{}); {
	case f.dryRun && sharded:
		return misuse("--dry-run lists all the work, so it does not go with --shard")
	case f.shardFile != "" && !sharded:
		return misuse("--shard-file needs --shard")
	case sharded:
		return env.computeShard(ctx, f, replace, ask)
	}
	return env.withDB(ctx, schema.ReadWrite, func(db *schema.DB) error {
		if f.dryRun {
			return db.Rehearse(ctx, func(tx *schema.Tx) error {
				requests, err := ask(tx)
				if err != nil {
					return err
				}
				return env.listWork(ctx, db, requests)
			})
		}
		requests, err := ask.in(ctx, db)
		if err != nil {
			return err
		}
		defer storeGaps(ctx, db)
		return env.runRequests(ctx, db, requests)
	})
}

func (ask requestSource) in(ctx context.Context, db *schema.DB) (requests []compute.Request, err error) {
	err = db.Write(ctx, func(tx *schema.Tx) (err error) {
		requests, err = ask(tx)
		return err
	})
	return requests, err
}

func (env *environment) listWork(ctx context.Context, db *schema.DB, requests []compute.Request) error {
	tasks, err := compute.Plan(ctx, db, requests)
	if err != nil {
		return err
	}
	stale := 0
	for _, t := range tasks {
		if t.State.Stale() {
			stale++
			fmt.Fprintf(env.stdout, "%s %s: %s\n", t.Request.Title(), t.Name(), t.State)
		}
	}
	env.say("%s to compute", english.Count(stale, "unit"))
	return nil
}

func (env *environment) runRequests(ctx context.Context, db *schema.DB, requests []compute.Request) error {
	var failed error
	for _, group := range compute.Group(requests) {
		start := time.Now()
		summary, err := env.runGroup(ctx, db, group, compute.Runner{Report: func(message string) { env.say("%s", message) }})
		if err != nil {
			return err
		}
		report := fmt.Sprintf("%s: computed %s in %.1f s, %d up to date",
			summary.Title, english.Count(summary.Computed, "unit"), time.Since(start).Seconds(), summary.Current)
		if summary == (compute.Summary{Title: summary.Title}) && !group[0].Stage.Derived && group[0].Collection.ID == 0 {
			if err := env.noteNoFamilies(ctx, db); err != nil {
				return err
			}
		}
		if summary.Skipped > 0 {
			report += fmt.Sprintf(", %d skipped (`credence status` lists them)", summary.Skipped)
		}
		if summary.Failed > 0 {
			failed = errReported
			env.warn("%s, %d failed", report, summary.Failed)
		} else {
			env.say("%s", report)
		}
	}
	return failed
}

// runGroup runs the requests of one stage and tag, with a progress bar. It fills in the runner, but for Report and Stored.
func (env *environment) runGroup(ctx context.Context, db *schema.DB, group []compute.Request, runner compute.Runner) (compute.Summary, error) {
	stop := func() {}
	defer func() { stop() }()
	runner.DB, runner.Jobs = db, env.jobs
	runner.Notice = func(message string) { env.warn("%s", message) }
	runner.Start = func(title string) (progress func(float64)) {
		progress, stop = env.showProgress(title)
		return progress
	}
	return runner.Run(ctx, group)
}

// noteNoFamilies explains a request for all families that found nothing to do.
func (env *environment) noteNoFamilies(ctx context.Context, db *schema.DB) error {
	families, err := schema.Collections(ctx, db, schema.Family)
	if err == nil && len(families) == 0 {
		env.say("The database has no family yet; `credence ingest family NAME FILE...` makes one.")
	}
	return err
}
