package cmd

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"credence/query"
	"credence/query/tabular"
)

// defineParamFlags adds --param and its shorthands. The function it returns gives their values.
func defineParamFlags(flags *pflag.FlagSet) func() (query.Args, error) {
	params := flags.StringArrayP("param", "p", nil, "set a parameter as `NAME=VALUE`, or NAME:TYPE=VALUE; may be repeated")
	method := flags.StringArray("method", nil, "short for --param method=`METHODS`")
	family := flags.StringArray("family", nil, "short for --param family=`FAMILIES`")
	single := map[string]*string{
		"bins":     flags.String("bins", "", "short for --param bins=`N`"),
		"baseline": flags.String("baseline", "", "short for --param baseline=`METHOD`"),
		"measure":  flags.String("measure", "", "short for --param measure=`MEASURES`"),
		"by":       flags.String("by", "", "short for --param by=`COLUMN`: set, class, identity, members, or a column of your own table"),
	}
	return func() (query.Args, error) {
		args := query.Args{}
		single["method"], single["family"] = new(strings.Join(*method, ",")), new(strings.Join(*family, ","))
		for name, value := range single {
			if flags.Changed(name) {
				args[name] = *value
			}
		}
		for _, assignment := range *params {
			if err := args.Add(assignment); err != nil {
				return nil, misuseError{err}
			}
		}
		return args, nil
	}
}

// defineQuestionsFlag adds --questions. The function it returns gives the library.
func defineQuestionsFlag(flags *pflag.FlagSet) func() (query.Library, error) {
	flags.String("questions", "", "`FOLDER` of your own questions (default $CREDENCE_QUESTIONS, or credence/questions in your configuration folder)")
	return func() (query.Library, error) { return findLibrary(flags) }
}

func findLibrary(flags *pflag.FlagSet) (query.Library, error) {
	dir := cmp.Or(flags.Lookup("questions").Value.String(), os.Getenv("CREDENCE_QUESTIONS"))
	if dir == "" {
		return query.Library{Dir: configPath("questions")}, nil
	}
	if _, err := os.ReadDir(dir); err != nil {
		return query.Library{}, fmt.Errorf("the folder of questions: %w", err)
	}
	return query.Library{Dir: dir}, nil
}

// configPath returns a path in the user's configuration folder, or "" if there is no such folder.
func configPath(name string) string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "credence", name)
}

// tableFlags say where and how a table is written.
type tableFlags struct {
	flags                        *pflag.FlagSet
	path, format, caption, label string
	precision                    int
}

func defineTableFlags(flags *pflag.FlagSet) *tableFlags {
	f := &tableFlags{flags: flags}
	flags.StringVarP(&f.path, "output", "o", "", "write to `FILE`, in the format of its extension")
	flags.StringVar(&f.format, "format", "", "`FORMAT`: "+strings.Join(tabular.Formats, ", ")+" (default table)")
	flags.IntVar(&f.precision, "precision", 0, "round to `N` decimals (default up to 4 in table, markdown and latex; exact in the others)")
	flags.StringVar(&f.caption, "caption", "", "`TEXT` of a LaTeX table's caption")
	flags.StringVar(&f.label, "label", "", "`LABEL` of a LaTeX table")
	return f
}

func (f *tableFlags) options(env *environment) (o tabular.Options, err error) {
	o = tabular.Options{Format: tabular.Plain, Caption: f.caption, Label: f.label}
	if f.flags.Changed("precision") {
		o.Precision = &f.precision
	}
	if f.path == "-" {
		f.path = ""
	}
	if f.flags.Changed("format") {
		o.Format, err = tabular.ParseFormat(f.format)
	} else if format, ok := tabular.FormatOf(f.path); ok {
		o.Format = format
	} else if ext := filepath.Ext(f.path); ext != "" && !env.isDatabase(f.path) {
		err = fmt.Errorf("no format has the extension %s; choose one with --format", ext)
	}
	if err = cmp.Or(err, o.Check()); err != nil {
		return o, misuseError{err}
	}
	if o.Format == tabular.Parquet && f.path == "" && isTerminal(env.stdout) {
		return o, misuse("parquet is not for a terminal; name a file with -o")
	}
	return o, nil
}

// isTerminal takes a command's input or output.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
