package cmd

import (
	"context"

	"github.com/spf13/pflag"

	"credence/ingest"
	"credence/ingest/families"
)

var ingestFamiliesCommand = &command{
	name:    "ingest families",
	args:    "PATH...",
	summary: "Make a family of each file of sequences, named after the file",
	help: `A path is a file of sequences or an alignment, a folder or a .tar.gz.
Members keep the order of their file. A file that is an alignment is also its
family's reference, unless you give --unaligned or --reference.

With --reference, each family takes the alignment there that has its name. That
may hold only some of the members, in any order.`,
	examples: `credence ingest families orthogroups/
credence ingest families sequences/ --reference curated/
credence ingest families RV11/ --set RV11`,
	long: true,
	define: func(flags *pflag.FlagSet) action {
		var opts families.Options
		flags.StringVar(&opts.Reference, "reference", "", "the file, folder or archive at `PATH` holds the reference alignments")
		flags.BoolVar(&opts.Unaligned, "unaligned", false, "take only the sequences from an alignment, not a reference")
		flags.StringVar(&opts.Set, "set", "", "put the families in the benchmark set `NAME`, for credence query benchmark --by set")
		replace := defineReplaceFlag(flags)
		return func(ctx context.Context, env *environment, paths []string) error {
			if flags.Changed("reference") && opts.Reference == "" {
				return misuse("--reference needs a file or folder")
			}
			return env.ingest(ctx, paths, *replace, func(l *ingest.Loader) error { return families.Load(ctx, l, paths, opts) })
		}
	},
}
