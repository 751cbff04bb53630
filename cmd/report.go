package cmd

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"credence/internal/english"
	"credence/query/report"
	"credence/schema"
)

var reportCommand = &command{
	name:    "report",
	summary: "Write what was found, with every table and figure, as one HTML file",
	help: `The page opens with its findings, and answers each question with one table and
one figure; the rest is folded, with each one's command and SQL. It works offline.
Pages of the most doubtful families and of the targets' hits go into a folder
beside it, such as report-pages.

--dir also writes files for a manuscript: tables as LaTeX, figures as PDF, SVG and
PNG, their data as TSV, and all.tex, which includes them all. A file that you
wrote or edited in either folder is overwritten only with --replace.`,
	examples: `credence report
credence report --baseline mafft --dir paper
credence report --family sh2 --pair 1shba,1lkka -o sh2.html`,
	long:   true,
	writes: true,
	define: func(flags *pflag.FlagSet) action {
		var o report.Options
		path := flags.StringP("output", "o", "", "write the page to `FILE` (default report.html, in --dir if that is given)")
		dir := flags.String("dir", "", "write each table and figure into `FOLDER`")
		flags.StringSliceVar(&o.Families, "family", nil, "only these `FAMILIES`, pair lists or searches, separated by commas")
		flags.StringVar(&o.Baseline, "baseline", "", "compare the others with this `METHOD` (default viterbi, or else the first by name)")
		flags.IntVar(&o.Pages, "pages", 12, "write pages for at most `N` families and as many targets; 0 for none")
		flags.StringSliceVar(&o.Pair, "pair", nil, "show the alignments of the two proteins `A,B`")
		flags.BoolVar(&o.Unconverged, "unconverged", false, "count sampler runs that did not converge")
		return func(ctx context.Context, env *environment, _ []string) error {
			for _, names := range [][]string{o.Families, o.Pair} {
				for k, name := range names {
					names[k] = strings.TrimSpace(name)
				}
			}
			switch {
			case o.Pair != nil && (len(o.Pair) != 2 || o.Pair[0] == "" || o.Pair[1] == ""):
				return misuse("--pair takes two names with a comma between them")
			case o.Families != nil && len(o.Families) == 0:
				return misuse("--family needs a name")
			case o.Pages < 0:
				return misuse("--pages takes 0 or more")
			case *path == "":
				*path = filepath.Join(*dir, "report.html")
				if err := guardPage(*path); err != nil && !env.replace {
					return err
				}
			}
			o.Jobs, o.PagesFolder = env.jobs, filepath.Base(pagesFolder(*path))
			if info, err := os.Stat(*path); *path == "-" || err == nil && !info.Mode().IsRegular() {
				o.Pages = 0 // there is nowhere beside it
			}
			return env.withDB(ctx, schema.ReadOnly, func(db *schema.DB) error {
				if err := env.guardInput(ctx, *path); err != nil {
					return err
				}
				basis := schema.Basis{Families: o.Families}
				o.Notices = env.notices(ctx, basis, "")
				env.warnOfGaps(ctx, basis)
				r, err := report.Build(ctx, db, filepath.Base(env.database()), o)
				if err != nil {
					return err
				}
				return env.writeReport(ctx, r, *path, *dir)
			})
		}
	},
}

func pagesFolder(page string) string { return strings.TrimSuffix(page, filepath.Ext(page)) + "-pages" }

func (env *environment) writeReport(ctx context.Context, r *report.Report, path, dir string) error {
	pages := r.PageFiles()
	if err := readReportFolder(pagesFolder(path)).guard(pages); err != nil && !env.replace {
		return err
	}
	if dir != "" {
		files := r.Files()
		if err := env.writeReportFolder(ctx, dir, files); err != nil {
			return err
		}
		env.say("wrote %s in %s", english.Count(len(files), "file"), dir)
	}
	if err := env.writeOutput(ctx, path, r.WriteHTML); err != nil || path == "-" {
		return err
	}
	env.say("wrote %s", path)
	if pages == nil {
		return nil
	}
	if err := env.writeReportFolder(ctx, pagesFolder(path), pages); err != nil {
		return err
	}
	env.say("wrote %s in %s", english.Count(len(pages), "linked page"), pagesFolder(path))
	return nil
}
