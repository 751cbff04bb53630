// Package cmd holds the commands, one to a file: their flags, help and printing.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"credence/internal/version"
	"credence/schema"
)

var rootCommand = &command{
	name:    "credence",
	summary: "How far to trust a protein alignment, and a model built on it",
	help: `align and score take files and give files. For a study, files go into one SQLite
database, compute stages write their results back, and every question is SQL.
Results go to stdout and all else to stderr. The exit status is 0 for success, 1
if anything failed and 2 for misuse.`,
	examples: `credence align kinases.fasta -o kinases.afa -o kinases.html
credence score mafft.afa --trim-columns 0.7 -o trimmed.afa
credence demo
credence ingest homstrad ~/data/homstrad
credence compute pairwise
credence query calibration
credence query benchmark -o table1.tex`,
}

// commands lists every command in the order of the help, a group before its
// members. It is filled at start because the demo runs other commands.
var commands []*command

func init() {
	cobra.EnableCommandSorting = false
	commands = slices.Concat([]*command{
		alignCommand,
		scoreCommand,
		searchCommand,
		demoCommand,

		ingestCommand,
		ingestHomstradCommand,
		ingestFamilyCommand,
		ingestFamiliesCommand,
		ingestStructuresCommand,
		ingestSequencesCommand,
		ingestProfilesCommand,
		ingestDistancesCommand,
		ingestPairsCommand,
		ingestAlignmentsCommand,
		ingestHitsCommand,
		ingestTableCommand,

		computeCommand,
		computeAlignCommand,
		computeConfidenceCommand,
		computePairwiseCommand,
		computeMCMCCommand,
		computeThreadingCommand,
		computeSearchCommand,
		computeLibraryCommand,
		computeStructureCommand,
		computeGeometryCommand,
		computeRecalibrationCommand,

		queryCommand,
		shellCommand,
		plotCommand,
		plotAlignmentCommand,
		reportCommand,

		exportCommand,
		exportAlignmentCommand,
		exportHitsCommand,
		exportModelCommand,
		exportStructuresCommand,
		exportConsensusCommand,
		exportTreesCommand,
		exportSamplesCommand,
		exportTraceCommand,

		statusCommand,
		checkCommand,
		trainCommand,
		mergeCommand,
		completionCommand,
	}, removeCommands)
}

// Exit statuses.
const (
	exitFailure = 1
	exitMisuse  = 2
)

// Main runs a command line and returns its exit status. demoFiles holds the demo's input.
func Main(args []string, demoFiles fs.FS) int {
	env := &environment{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, demoFiles: demoFiles}
	err := profiled(func() error { return newTree(env).execute(context.Background(), args) })
	_, misused := errors.AsType[misuseError](err)
	switch {
	case err == nil:
		return 0
	case misused:
		env.warn("credence: %v\nSee `%s --help`.", err, env.command)
		return exitMisuse
	case !errors.Is(err, errReported):
		env.warn("credence: %v", schema.Explain(err))
	}
	return exitFailure
}

// tree is all the commands, with flags for one command line.
type tree struct {
	*cobra.Command
	env     *environment
	helpErr error // cobra's help function cannot return one
}

func newTree(env *environment) *tree {
	t := &tree{env: env}
	t.Command = t.build(rootCommand)
	t.SilenceErrors, t.SilenceUsage = true, true
	t.SetOut(env.stdout)
	t.SetErr(env.stderr)
	t.SetFlagErrorFunc(explainFlagError)
	t.SetUsageTemplate(helpTemplate)
	t.SetHelpCommand(t.helpCommand())
	t.Version = fmt.Sprintf("%s (database format %d)", version.Number, schema.FormatVersion)
	t.SetVersionTemplate("credence {{.Version}}\n")
	t.Flags().Bool("version", false, "show the version")
	t.PersistentFlags().StringVar(&env.dbPath, "db", "", "database `FILE` (default $CREDENCE_DB, or credence.db)")
	t.PersistentFlags().BoolP("help", "h", false, "show this help")

	groups := map[string]*cobra.Command{"": t.Command}
	for _, c := range commands {
		groups[c.name] = t.build(c)
		groups[strings.TrimSpace(strings.TrimSuffix(c.name, c.word()))].AddCommand(groups[c.name])
	}
	return t
}

func (t *tree) execute(ctx context.Context, args []string) error {
	t.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	ran, err := t.ExecuteContextC(ctx)
	if t.env.command == "" { // unless "help" has run another
		t.env.command = ran.CommandPath()
	}
	return errors.Join(err, t.helpErr)
}
