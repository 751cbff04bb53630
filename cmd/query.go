package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"credence/cmd/shell"
	"credence/internal/format/lines"
	"credence/query"
	"credence/query/tabular"
	"credence/schema"
)

var queryCommand = &command{
	name:    "query",
	args:    "[NAME | SQL | FILE.sql | -]",
	summary: "Answer a named question, or run any SQL",
	help: `Alone, it lists the named questions, and NAME --help describes one. SQL comes as
an argument, from a file or from stdin, and may have several statements and
parameters such as :family. It changes nothing unless you give --write. The
aggregates median, quantile, stdev, spearman, auroc, wilcoxon, bootstrap and
bootstrap_ece are added to SQLite's own.

To grade an aligner, see benchmark (SP and TC) and compare (tests). In LaTeX, a
table is laid out for a manuscript: plain headings, each value with its interval,
the best in bold, and a size that fits. xlsx is for supplements.`,
	examples: `credence query calibration --method viterbi --bins 20
credence query benchmark --by set -o table1.tex --caption 'Accuracy on \textsc{BAliBASE}' --label tab:accuracy
credence query compare --measure sp,tc --baseline mafft -o table2.tex
credence query family-scores -o supplement.xlsx
credence query "SELECT ss, avg(found) AS recall FROM reference_pairs WHERE method = 'mafft' GROUP BY ss"
credence query "SELECT * FROM pair_fits WHERE family = :family AND t > :t" --family sh2 -p t=0.5
credence query "SELECT * FROM aligned_pairs" -o pairs.parquet
credence query calibration --show-sql > mine.sql && credence query mine.sql`,
	writes: true,
	define: func(flags *pflag.FlagSet) action {
		q := &queryFlags{args: defineParamFlags(flags), output: defineTableFlags(flags)}
		flags.StringVarP(&q.file, "file", "f", "", "read the SQL from `FILE`")
		flags.BoolVar(&q.write, "write", false, "let the SQL change the database")
		flags.BoolVar(&q.showSQL, "show-sql", false, "print the SQL, with the values of any parameters given, and stop")
		q.library = defineQuestionsFlag(flags)
		return q.run
	},
	complete: func(flags *pflag.FlagSet) []string {
		library, _ := findLibrary(flags) // without the user's folder, it has the built-in questions
		return library.Names()
	},
	helpOn: func(env *environment, flags *pflag.FlagSet) error {
		library, err := findLibrary(flags)
		if err != nil {
			return err
		}
		q, err := findQuestion(library, flags.Arg(0))
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(env.stdout, "%sSet a parameter with --param NAME=VALUE. `credence query --help` has the other flags.\n", q.Help())
		return err
	},
}

type queryFlags struct {
	args           func() (query.Args, error)
	output         *tableFlags
	library        func() (query.Library, error)
	file           string
	write, showSQL bool
}

func (f *queryFlags) run(ctx context.Context, env *environment, words []string) error {
	options, err := f.output.options(env)
	if err != nil && !f.showSQL {
		return err
	}
	args, err := f.args()
	if err != nil {
		return err
	}
	library, err := f.library()
	if err != nil {
		return err
	}
	q, err := f.question(ctx, env, library, words)
	switch {
	case err != nil:
		return err
	case q == nil && (len(args) > 0 || f.showSQL || f.write):
		return misuse("name a question or give some SQL")
	case q == nil:
		contents, faults := library.Contents()
		return errors.Join(faults, env.writeOutput(ctx, f.output.path, func(w io.Writer) error { return tabular.Write(w, contents, options) }))
	case f.showSQL && len(args) == 0:
		return env.writeText(ctx, f.output.path, q.SQL)
	}
	call, err := q.Bind(args)
	if err != nil {
		return misuseError{err}
	}
	for _, warning := range call.Warnings() {
		env.warn("%s", warning)
	}
	if f.showSQL && !call.HasGrouping() {
		return env.writeText(ctx, f.output.path, call.SQL())
	}

	return env.withSession(ctx, f.write, func(session *query.Session) error {
		if !f.showSQL {
			return f.answer(ctx, env, session, call, options)
		}
		if err := session.Resolve(ctx, call); err != nil {
			return err
		}
		return env.writeText(ctx, f.output.path, call.SQL())
	})
}

func (f *queryFlags) answer(ctx context.Context, env *environment, session *query.Session, call *query.Call, options tabular.Options) error {
	var rows int
	shown := false
	write := func(w io.Writer) (err error) {
		series := tabular.Series{To: w, Options: options}
		show := f.output.writer(&series, call)
		rows, err = session.Run(ctx, call, func(t tabular.Table) error {
			shown = true
			return show(t)
		})
		if err == nil && series.Written == 0 && f.output.path != "" {
			return fmt.Errorf("the SQL ran but gave no table, so %s was not written", f.output.path)
		}
		return err
	}
	var err error
	if f.output.path == "" {
		err = write(env.stdout) // so that each result is out before a later statement can fail
	} else {
		err = env.writeOutput(ctx, f.output.path, write)
	}
	if shown && (err == nil || errors.Is(err, syscall.EPIPE)) {
		env.answered = append(env.answered, session.Basis(call))
	}
	if err == nil && rows == 0 && call.Question.Name != "" {
		env.warn("%s", session.WhyEmpty(ctx, call))
	} else if err == nil && call.Question.Note != "" && options.Format == tabular.Plain {
		env.say("%s", call.Question.Note)
	}
	return err
}

func (env *environment) writeText(ctx context.Context, path, text string) error {
	return env.writeOutput(ctx, path, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, strings.TrimSpace(text))
		return err
	})
}

// withSession opens the database and a session on it for as long as use runs.
func (env *environment) withSession(ctx context.Context, writable bool, use func(*query.Session) error) error {
	// A reader that leaves, as head does, must not kill us with the database open.
	signal.Ignore(syscall.SIGPIPE)
	access := schema.ReadOnly
	if writable {
		access = schema.ReadWrite
	}
	return env.withDB(ctx, access, func(db *schema.DB) error {
		if writable {
			env.snapshot = takeSnapshot(ctx, db)
		}
		session, err := query.NewSession(ctx, db.DB, writable)
		if err != nil {
			return err
		}
		if err = use(session); errors.Is(err, syscall.EPIPE) && !writable {
			err = nil // only a script that writes has lost anything by stopping here
		}
		if err = errors.Join(err, session.Close()); writable && !schema.IsStoreFault(err) {
			err = errors.Join(err, db.EraseRemnants(context.WithoutCancel(ctx)))
		}
		for _, basis := range env.answered { // only now, so that the session's connection serves for this too
			env.warnOfGaps(ctx, basis)
		}
		return err
	})
}

// question returns what the command line asks, or nil if it asks nothing.
func (f *queryFlags) question(ctx context.Context, env *environment, library query.Library, words []string) (*query.Question, error) {
	switch {
	case len(words) > 1:
		return nil, misuse("unexpected argument %q; put SQL in quotes, and --param before NAME=VALUE", words[1])
	case len(words) == 1 && f.file != "":
		return nil, misuse("give either --file or an argument")
	case f.file != "" && f.file != "-":
		return library.ParseFile(f.file)
	case len(words) == 1 && words[0] != "-":
		return findQuestion(library, words[0])
	}
	asked := len(words) == 1 || f.file == "-"
	if !asked && !isRedirected(env.stdin) {
		return nil, nil
	}
	script, err := env.readScript(ctx)
	if err != nil || !asked && script == "" {
		return nil, err
	}
	q, err := library.Parse(script)
	if err != nil {
		return nil, lines.InFile("stdin", err)
	}
	return q, nil
}

// oneWordSQL is the only SQL that could be a name or a path.
var oneWordSQL = []string{"analyze", "reindex", "vacuum"}

// findQuestion reads an argument as a question's name, a file or SQL.
func findQuestion(library query.Library, arg string) (*query.Question, error) {
	if slices.Contains(library.Names(), arg) {
		return library.Find(arg)
	}
	isName := isWord(arg, `_./\:~-`) && !slices.Contains(oneWordSQL, strings.ToLower(arg))
	info, err := os.Stat(arg)
	exists := err == nil && !info.IsDir()
	switch {
	case exists || arg == "-" || isName && strings.EqualFold(filepath.Ext(arg), ".sql"):
		return library.ParseFile(arg)
	case isName:
		_, err := library.Find(arg)
		return nil, misuseError{err}
	}
	return library.Parse(arg)
}

// isRedirected reports whether stdin is a file or a pipe.
func isRedirected(stdin io.Reader) bool {
	file, ok := stdin.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&os.ModeNamedPipe != 0)
}

// readScript reads a script from stdin.
func (env *environment) readScript(ctx context.Context) (string, error) {
	return shell.Interruptible(ctx, func() (string, error) { return query.ReadScript(env.stdin) })
}
