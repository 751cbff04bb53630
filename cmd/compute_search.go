package cmd

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"credence/compute/search"
	"credence/compute/threading"
	"credence/schema"
)

const (
	defaultHits    = 200
	defaultRescore = 50
	maxHits        = 100_000
)

var computeSearchCommand = &command{
	name:    "compute search",
	args:    "--targets COLLECTION --templates COLLECTION",
	summary: "Find the best templates for each target, with E-values and expected quality",
	help: `A filter scores every template. The best are threaded, as the method threading,
and each gets an E-value, a probability of sharing the target's fold and an
expected TM-score. Regions that they leave uncovered are searched too; the view
target_domains lists the result. A template with the target's name and sequence
is left out. The first search encodes the templates and stores that.

With --library the templates are in another file, which is only read. This
database gets copies of those that are hits.

With --model, a library of under 500 structures needs --reference to give P-values.`,
	examples: `credence compute search --targets mine --templates pdb
credence compute search --targets mine --library /data/pdb.db
credence query hits
credence compute search --targets test --templates pdb --reference folds --max-identity 0.9 --name benchmark`,
	long: true,
	define: func(flags *pflag.FlagSet) action {
		f := defineSearchFlags(flags, "").withOptions(defaultHits)
		flags.StringVar(&f.Reference, "reference", "", "a `COLLECTION` of many folds, to show where unrelated templates score")
		request := defineRequestFlags(flags)
		return func(ctx context.Context, env *environment, _ []string) error {
			spec, _, err := f.request(ctx, env)
			if err != nil {
				return err
			}
			return env.request(ctx, request, spec)
		}
	},
}

// searchFlags say what is searched with what, and how.
type searchFlags struct {
	search.Settings
	flags         *pflag.FlagSet
	name, library string
	scratch       bool // the search runs in a database that is not the user's
	threading     func() (threading.Settings, [][]byte, error)
}

// defineSearchFlags adds --targets, --templates and --name.
func defineSearchFlags(flags *pflag.FlagSet, defaultTargets string) *searchFlags {
	f := &searchFlags{flags: flags}
	flags.StringVar(&f.Targets, "targets", defaultTargets, "the `COLLECTION` of proteins to model")
	flags.StringVar(&f.Templates, "templates", "", "the `COLLECTION` of structures to model them on")
	flags.StringVar(&f.name, "name", "", "`NAME` of the search (default: TARGETS-vs-TEMPLATES)")
	return f
}

// withOptions adds the flags of a search that credence runs itself.
func (f *searchFlags) withOptions(hits int) *searchFlags {
	f.flags.StringVar(&f.library, "library", "", "take the templates from this `FILE`, which credence compute library has made")
	f.flags.IntVar(&f.Hits, "hits", hits, "keep up to `N` hits for each target")
	f.flags.IntVar(&f.Rescore, "rescore", defaultRescore, "thread at least `N` templates besides those that stand out, and no fewer than a --hits that you give")
	f.flags.Float64Var(&f.MaxIdentity, "max-identity", 1, "leave out templates identical over more than this `FRACTION` of the shorter protein")
	f.threading = defineThreadingFlags(f.flags)
	return f
}

// searchName checks the flags of [defineSearchFlags], and returns the search's name.
func (f *searchFlags) searchName() (string, error) {
	templates := f.Templates
	if f.library != "" {
		templates = strings.TrimSuffix(filepath.Base(f.library), filepath.Ext(f.library))
		if f.flags.Changed("templates") {
			templates += ":" + f.Templates
		}
	}
	switch {
	case f.Targets == "" || templates == "":
		return "", misuse("--targets and --templates must each name a collection")
	case !f.flags.Changed("name"):
		return f.Targets + "-vs-" + templates, nil
	}
	if err := schema.CheckChosenName(f.name); err != nil {
		return "", misuse("--name: %v", err)
	}
	return f.name, nil
}

// request checks all flags, and returns what they ask for and the search's name.
func (f *searchFlags) request(ctx context.Context, env *environment) (spec requestSpec, name string, err error) {
	switch name, err = f.searchName(); {
	case err != nil:
		return spec, "", err
	case f.flags.Changed("library") && f.library == "":
		return spec, "", misuse("--library needs a file")
	case f.Hits < 1 || f.Hits > maxHits || f.Rescore < 1:
		return spec, "", misuse("--hits takes a number from 1 to %d, and --rescore one from 1", maxHits)
	case !(f.MaxIdentity > 0 && f.MaxIdentity <= 1):
		return spec, "", misuse("--max-identity takes a fraction above 0 and at most 1, as in 0.9")
	}
	s := f.Settings
	if f.flags.Changed("hits") {
		s.Rescore = max(s.Rescore, s.Hits)
	}
	if s.Settings, spec.attachments, err = f.threading(); err == nil && f.library != "" {
		if err = s.UseLibrary(ctx, f.library); !f.scratch && sameFile(f.library, env.database()) {
			s.Library = "" // its templates are here already
		}
	}
	spec.stage, spec.settings = search.Stage, s
	spec.collections = func(tx *schema.Tx) ([]schema.Collection, error) {
		if err := s.Check(ctx, tx); err != nil {
			return nil, err
		}
		c, err := tx.SearchNamed(name)
		return []schema.Collection{c}, err
	}
	return spec, name, err
}

func sameFile(a, b string) bool {
	infoA, existsA := regularFile(a)
	infoB, existsB := regularFile(b)
	return existsA && existsB && os.SameFile(infoA, infoB)
}
