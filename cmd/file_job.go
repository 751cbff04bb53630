package cmd

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"credence/compute/align"
	"credence/ingest"
	"credence/ingest/families"
	"credence/internal/format/seqfile"
	"credence/query/export"
	"credence/schema"
)

// fileJob is a [shortJob] that takes each file as a family, and gives its alignment.
type fileJob struct {
	*shortJob
	reading families.Reading
	out     *alignmentOutput

	weights       align.Weights
	chooseWeights func() ([][]byte, error)
}

func defineFileJob(flags *pflag.FlagSet) *fileJob {
	j := &fileJob{out: defineAlignmentOutput(flags)}
	j.chooseWeights = defineWeightsFlag(flags, &j.weights)
	j.shortJob = defineShortJob(flags)
	j.openScratch = schema.OpenAlignmentScratch
	return j
}

func (j *fileJob) run(ctx context.Context, env *environment, paths []string) (err error) {
	if err := cmp.Or(j.out.check(len(paths) > 1 || slices.ContainsFunc(paths, isFolder)), j.check(paths)); err != nil {
		return err
	}
	if j.spec.attachments, err = j.chooseWeights(); err != nil {
		return err
	}
	j.spec.settings = j.weights
	return j.inDatabase(ctx, env, j.out.dir, func(l *ingest.Loader) error {
		return j.reading.InRounds(ctx, l, paths, func(round []families.Loaded, last bool) error { return j.finish(ctx, env, l, round, last) })
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// finish computes and writes the families that have just been loaded.
func (j *fileJob) finish(ctx context.Context, env *environment, l *ingest.Loader, loaded []families.Loaded, last bool) error {
	if j.out.dir == "" && (len(loaded) > 1 || !last) { // an archive holds more than its name shows
		return misuse("this makes a file for each of several; name a folder with --dir")
	}
	if !env.scratch {
		j.request.families = nil
		for _, family := range loaded {
			j.request.families = append(j.request.families, family.Name)
		}
	}
	if err := j.compute(ctx, env); err != nil {
		return err
	}
	method := j.method()
	done, err := export.Families(ctx, env.db, method)
	if err != nil && !j.failed {
		return err
	}
	for _, family := range loaded {
		if _, found := slices.BinarySearch(done, family.Name); !found {
			continue // it failed or was skipped, which the runner has said
		}
		err := j.write(ctx, env, export.Selection{Method: method, Family: family.Name}, family.Headings)
		if ctx.Err() != nil || schema.IsStoreFault(err) {
			return err
		} else if err != nil {
			j.failed = true
			env.warn("%s: %v", family.Name, err)
		}
	}
	if !env.scratch || last {
		return nil
	}
	// A fresh scratch database keeps a long batch from filling the disk.
	fresh, err := j.openScratch(ctx)
	if err != nil {
		return err
	}
	full := env.db
	env.db, l.DB = fresh, fresh
	return full.Close()
}

func (j *fileJob) write(ctx context.Context, env *environment, s export.Selection, headings []seqfile.Row) error {
	al, err := env.loadAlignment(ctx, env.db, s, export.WhereMapped)
	if err != nil {
		return err
	}
	env.say("%s: %s", s.Family, align.Summary(al.Members, al.MemberConfidence, len(al.Columns)))
	if err := env.trim(ctx, env.db, al, *j.out.trimming); err != nil {
		return err
	}
	al.Follow(headings)
	return j.out.destination.write(ctx, env, s.Family, al)
}
