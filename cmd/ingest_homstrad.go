package cmd

import (
	"context"

	"github.com/spf13/pflag"

	"credence/ingest"
	"credence/ingest/homstrad"
)

var ingestHomstradCommand = &command{
	name:    "ingest homstrad",
	args:    "PATH...",
	summary: "Load HOMSTRAD families from a release folder, family folders or the .tar.gz",
	help: `Reads each family's reference alignment from its .ali file, secondary structure
from its .tem file, and coordinates from its -sup.pdb file. Members that have
only .atm files are superposed on the reference alignment. A residue without
coordinates takes its accessibility from the .tem file.`,
	examples: `credence ingest homstrad ~/data/homstrad
credence ingest homstrad homstrad_with_PDB.tar.gz
credence ingest homstrad ~/data/homstrad/sh2 --replace`,
	long: true,
	define: func(flags *pflag.FlagSet) action {
		replace := defineReplaceFlag(flags)
		return func(ctx context.Context, env *environment, paths []string) error {
			return env.ingest(ctx, paths, *replace, func(loader *ingest.Loader) error {
				return homstrad.Load(ctx, loader, paths)
			})
		}
	},
}
