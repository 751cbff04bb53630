package cmd

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/pflag"

	"credence/compute"
	"credence/ingest"
	"credence/schema"
)

// shortJob is ingest, compute and export in one call, for a command that takes files and gives files.
type shortJob struct {
	spec    requestSpec
	request requestFlags
	stored  func(item string) error // may be nil

	openScratch func(context.Context) (*schema.DB, error)

	failed bool
}

func defineShortJob(flags *pflag.FlagSet) *shortJob {
	j := &shortJob{openScratch: schema.OpenScratch}
	flags.StringVar(&j.request.tag, "tag", "", "in a database, store the run beside the first, with :`TAG` after its method's name")
	return j
}

// check refuses a bad tag, and an only path that does not exist, before a database is made.
func (j *shortJob) check(paths []string) error {
	if len(paths) == 0 {
		return misuse("name a file or folder, or - for stdin")
	}
	if err := j.request.check(); err != nil || len(paths) > 1 || paths[0] == "-" {
		return err
	}
	_, err := os.Stat(paths[0])
	return err
}

// method is the name that the results are stored under.
func (j *shortJob) method() string {
	return (&schema.Result{Tag: j.request.tag}).Method(j.spec.subject + j.spec.stage.Methods[0])
}

// inDatabase runs do on the database that the user has named, or else on one that leaves nothing behind.
// What lies in outputDir is not taken as input.
func (j *shortJob) inDatabase(ctx context.Context, env *environment, outputDir string, do func(*ingest.Loader) error) (err error) {
	j.request.replace = env.replace
	report := ingestReport{env: env, mustNote: true, counts: map[outcomeOf]int{}}
	load := func(db *schema.DB) error {
		return do(&ingest.Loader{DB: db, Jobs: env.jobs, Replace: env.replace, Output: outputDir, Report: report.add, Progress: func(float64) {}})
	}
	if env.scratch = env.namedDatabase() == ""; !env.scratch {
		err = env.withDB(ctx, schema.Create, func(db *schema.DB) error { return report.settle(ctx, db, load(db)) })
	} else if env.db, err = j.openScratch(ctx); err == nil {
		err = load(env.db)
		err, env.db = cmp.Or(err, env.db.Close()), nil
	}
	if err == nil && (j.failed || report.failed) {
		return errReported
	}
	return err
}

func (j *shortJob) compute(ctx context.Context, env *environment) error {
	requests, err := requestSource(func(tx *schema.Tx) ([]compute.Request, error) { return remember(tx, &j.request, j.spec) }).in(ctx, env.db)
	if err != nil {
		return err
	}
	summary, err := env.runGroup(ctx, env.db, requests, compute.Runner{Stored: j.stored})
	j.failed = j.failed || summary.Failed+summary.Skipped > 0
	return err
}
