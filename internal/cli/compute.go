package cli

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"credence/compute"
	"credence/compute/subst"
	"credence/ingest/lines"
	"credence/ingest/source"
	"credence/internal/english"
	"credence/schema"
)

var computeCommand = &command{
	name:    "compute",
	summary: "Compute alignments, posteriors and scores",
	help: `Alone, it brings up to date everything that has been asked for so far. With a
stage, it remembers the request and computes what that still needs. Work commits
in whole units, so after an interruption the same command goes on from there.`,
	examples: `credence compute pairwise
credence compute`,
	long: true,
	define: func(*pflag.FlagSet) action {
		return func(ctx context.Context, env *environment, _ []string) error {
			return env.withDB(ctx, schema.ReadWrite, func(db *schema.DB) error {
				requests, err := compute.Requests(ctx, db)
				if err != nil {
					return err
				}
				if len(requests) == 0 {
					env.say("Nothing has been asked for yet; try `credence compute pairwise`.")
				}
				return env.runRequests(ctx, db, requests)
			})
		}
	},
}

// requestFlags are the flags that every stage's command has.
type requestFlags struct {
	families []string
	tag      string
	replace  bool
}

func defineRequestFlags(flags *pflag.FlagSet) *requestFlags {
	f := &requestFlags{}
	flags.StringVar(&f.tag, "tag", "", "store the run beside the first, with :`TAG` after its methods' names")
	flags.BoolVar(&f.replace, "replace", false, "delete results that have other settings")
	return f
}

// withFamilies adds --family.
func (f *requestFlags) withFamilies(flags *pflag.FlagSet) *requestFlags {
	flags.StringSliceVar(&f.families, "family", nil, "only these `FAMILIES`, separated by commas")
	return f
}

// wish is what a stage's command asks for.
type wish struct {
	stage       *compute.Stage
	settings    string // from compute.EncodeSettings
	attachments [][]byte
	subject     string
	// collections returns what the request covers, and may create it. If it is
	// nil, that is the families of --family, or else everything.
	collections func(tx *schema.Tx) ([]schema.Collection, error)
}

var validTag = regexp.MustCompile(`^[\pL\pN._+-]*$`)

// request remembers a wish and computes what it needs.
func (env *environment) request(ctx context.Context, f *requestFlags, w wish) error {
	if !validTag.MatchString(f.tag) {
		return misuse("--tag may hold only letters, digits and . _ + -")
	}
	if f.families != nil && len(f.families) == 0 {
		return misuse("--family needs a name")
	}
	return env.withDB(ctx, schema.ReadWrite, func(db *schema.DB) error {
		var requests []compute.Request
		err := db.Write(ctx, func(tx *schema.Tx) (err error) {
			requests, err = remember(tx, f, w)
			return err
		})
		if err != nil {
			return err
		}
		return env.runRequests(ctx, db, requests)
	})
}

func remember(tx *schema.Tx, f *requestFlags, w wish) ([]compute.Request, error) {
	if w.collections == nil {
		w.collections = f.namedFamilies
	}
	collections, err := w.collections(tx)
	if err != nil {
		return nil, err
	}
	var requests []compute.Request
	for _, c := range collections {
		r := compute.Request{Stage: w.stage, Tag: f.tag, Collection: c, Subject: w.subject, Settings: w.settings}
		if err := compute.Remember(tx, r, f.replace, w.attachments...); err != nil {
			return nil, err
		}
		requests = append(requests, r)
	}
	return requests, nil
}

// namedFamilies returns the families of --family, or the one zero collection that stands for all.
func (f *requestFlags) namedFamilies(tx *schema.Tx) ([]schema.Collection, error) {
	families := make([]schema.Collection, max(len(f.families), 1))
	for k, name := range f.families {
		var err error
		if families[k], err = schema.FindCollection(tx.Context(), tx, strings.TrimSpace(name), schema.Family); err != nil {
			return nil, err
		}
	}
	return families, nil
}

func (env *environment) runRequests(ctx context.Context, db *schema.DB, requests []compute.Request) error {
	var failed error
	for _, group := range compute.Group(requests) {
		start, stop := time.Now(), func() {}
		runner := compute.Runner{
			DB: db, Jobs: env.jobs,
			Notice: func(message string) { env.warn("%s", message) },
			Start: func(title string) (progress func(float64)) {
				progress, stop = env.showProgress(title)
				return progress
			},
		}
		summary, err := runner.Run(ctx, group)
		stop()
		if err != nil {
			return err
		}
		report := fmt.Sprintf("%s: computed %s in %.1f s, %d up to date",
			summary.Title, english.Count(summary.Computed, "unit"), time.Since(start).Seconds(), summary.Current)
		if summary.Failed > 0 {
			failed = errReported
			env.warn("%s, %d failed", report, summary.Failed)
		} else {
			env.say("%s", report)
		}
	}
	return failed
}

// defineModelFlag adds --model. The function it returns gives the choice as
// settings, with the user's file if there is one.
func defineModelFlag(flags *pflag.FlagSet) func() (compute.Substitution, [][]byte, error) {
	names := subst.Names()
	name := flags.String("model", names[0], "substitution `MODEL`: "+strings.Join(names, ", ")+", or a PAML .dat file")
	return func() (compute.Substitution, [][]byte, error) {
		if builtin := strings.ToLower(*name); slices.Contains(names, builtin) {
			return compute.Substitution{Model: builtin}, nil, nil
		}
		if info, err := os.Stat(*name); err == nil && !info.IsDir() {
			for file, err := range source.Walk([]string{*name}, nil) {
				if err != nil {
					return compute.Substitution{}, nil, err
				}
				return readModel(file)
			}
		}
		return compute.Substitution{}, nil, misuse("--model %q is neither a file nor one of %s", *name, strings.Join(names, ", "))
	}
}

func readModel(file source.File) (compute.Substitution, [][]byte, error) {
	text, err := file.Text()
	if err != nil {
		return compute.Substitution{}, nil, err
	}
	if _, err := compute.ReadPAML(text); err != nil {
		return compute.Substitution{}, nil, lines.InFile(file.Path, err)
	}
	return compute.Substitution{File: schema.Hash(text)}, [][]byte{text}, nil
}
