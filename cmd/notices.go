package cmd

import (
	"context"
	"fmt"
	"slices"

	"credence/compute"
	"credence/compute/mcmc"
	"credence/internal/english"
	"credence/query/tabular"
	"credence/schema"
)

// warnOfGaps says on stderr which results behind an answer are missing or
// stale, and how to mend that. It says nothing twice.
func (env *environment) warnOfGaps(ctx context.Context, basis schema.Basis) {
	flag := ""
	if env.dbPath != "" {
		flag = " --db " + english.ShellQuote(env.dbPath)
	}
	for _, notice := range env.notices(ctx, basis, flag) {
		if !slices.Contains(env.noticed, notice) {
			env.noticed = append(env.noticed, notice)
			env.warn("warning: %s", notice)
		}
	}
}

// notices words the gaps that bear on an answer. flag ends each command that they advise.
func (env *environment) notices(ctx context.Context, basis schema.Basis, flag string) []string {
	if !basis.ReadsResults() {
		return nil
	}
	gaps, err := env.gaps(ctx, func(stage string) bool { return stages.Bears(stage, basis) })
	if err != nil {
		return []string{fmt.Sprintf("cannot tell whether the results are up to date: %v", schema.Explain(err))}
	}
	var notices []string
	for _, group := range stages.Affecting(gaps, basis) {
		notices = append(notices, describeGaps(group, flag))
	}
	return notices
}

// describeGaps words gaps that have one stage and one state.
func describeGaps(gaps []compute.Gap, flag string) string {
	var methods, places []string
	for _, gap := range gaps {
		methods = append(methods, gap.Methods...)
		if gap.Collection != "" {
			places = append(places, gap.Collection)
		}
	}
	first, what := gaps[0], "results"
	if stages.OnlyMeasures(first.Stage) {
		what = first.Stage + " results"
	}
	what += " of " + someOf(methods)
	if places != nil {
		what += " for " + someOf(places)
	}
	switch {
	case first.Stage == schema.Imported:
		return fmt.Sprintf("%s are missing; load them with `credence ingest alignments FILE... --method %s%s`",
			what, english.ShellQuote(first.Methods[0]), flag)
	case first.State == compute.Skipped:
		return fmt.Sprintf("%s leave out pairs that cannot be computed; `credence status%s` says which and why", what, flag)
	case first.State == compute.Missing && first.Kind != schema.Family && first.Item != "":
		what += " are incomplete"
	case first.State == compute.Missing:
		what += " are missing"
	case first.State == compute.Interrupted && first.Stage == mcmc.Stage.Name:
		return fmt.Sprintf("%s are unfinished; run `credence compute%s` to go on, or `credence compute mcmc --finish%[2]s` to use the samples so far", what, flag)
	case first.State == compute.Interrupted:
		what += " are unfinished"
	default:
		what += fmt.Sprintf(" are stale (%s)", first.State)
	}
	return fmt.Sprintf("%s; run `credence compute%s`", what, flag)
}

// someOf lists the first few different names, and counts the rest.
func someOf(names []string) string {
	slices.Sort(names)
	return tabular.Visible(english.List(slices.Compact(names), 4))
}

// storeGaps ends a command that changed the database, so that questions need not
// find the gaps again. If it fails they do, so that is no fault of the command's.
func storeGaps(ctx context.Context, db *schema.DB) { _ = stages.StoreGaps(ctx, db) }
