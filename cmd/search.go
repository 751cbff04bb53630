package cmd

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"credence/ingest"
	"credence/ingest/distances"
	"credence/ingest/targets"
)

var searchCommand = &command{
	name:    "search",
	args:    "FILE... --library LIB.db",
	summary: "Find templates for protein sequences, and model them",
	help: `Each sequence of a FASTA file is a target. An alignment of homologues (A3M,
Stockholm, Clustal, or FASTA with gaps), an HHM or a PSSM is the profile of one
target, which is named after the file; a profile finds more. FILE may be a folder
or .tar.gz, or - for stdin. The library is only read. With --db or $CREDENCE_DB
the results stay there for SQL. Without, nothing is left behind.

` + hitsOutputHelp,
	examples: `credence search T1024.fasta --library lib.db
credence search T1024.a3m --library lib.db -o T1024.html -o T1024.hhr -o T1024.pdb
credence search proteins.fasta --library lib.db --dir models --format tsv,pdb --domains`,
	long:   true,
	writes: true,
	define: func(flags *pflag.FlagSet) action {
		const hits = 20
		search := defineSearchFlags(flags, "targets").withOptions(hits)
		flags.Lookup("targets").Usage = "in a database, the `COLLECTION` that the targets go into"
		flags.Lookup("templates").Usage = "the library's `COLLECTION`, if it has several"
		flags.Lookup("name").Usage = "in a database, the `NAME` of the search (default: TARGETS-vs-LIB)"
		predicted := flags.StringArray("distances", nil, "align with the predicted contacts, distances or structures at this `PATH`; may be repeated")
		job := defineShortJob(flags)
		out := defineHitsOutput(flags)
		return func(ctx context.Context, env *environment, paths []string) (err error) {
			if search.library == "" {
				return misuse("--library must name a file that `credence compute library` has made")
			}
			if err := cmp.Or(out.check(), job.check(paths)); err != nil {
				return err
			}
			search.scratch = env.namedDatabase() == ""
			if job.spec, out.Family, err = search.request(ctx, env); err != nil {
				return err
			}
			out.Method = job.method()
			return job.inDatabase(ctx, env, out.dir, func(l *ingest.Loader) error {
				names, err := targets.Load(ctx, l, paths, search.Targets)
				if err != nil || names == nil {
					return err
				}
				if err := out.checkTargets(names); err != nil {
					return err
				}
				if *predicted != nil {
					if err := distances.Load(ctx, l, *predicted, search.Targets, nil); err != nil {
						return err
					}
				}
				return searchAndWrite(ctx, env, job, out, names)
			})
		}
	},
}

// searchAndWrite writes a folder's files as each target is done, so that a long run that is stopped keeps them.
func searchAndWrite(ctx context.Context, env *environment, job *shortJob, out *hitsOutput, names []string) error {
	waiting := map[string]bool{}
	for _, name := range names {
		waiting[name] = true
	}
	job.stored = func(name string) error {
		if out.dir == "" || !waiting[name] {
			return nil
		}
		delete(waiting, name)
		if err := out.write(ctx, env, env.db, []string{name}); !errors.Is(err, errReported) {
			return err
		}
		job.failed = true
		return nil
	}
	if err := job.compute(ctx, env); err != nil {
		return err
	}
	return out.write(ctx, env, env.db, slices.DeleteFunc(names, func(name string) bool { return !waiting[name] }))
}
