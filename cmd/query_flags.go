package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"credence/query"
	"credence/query/manuscript"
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
	width                        float64
	asIs                         bool
	paper                        manuscript.Options
}

func defineTableFlags(flags *pflag.FlagSet) *tableFlags {
	f := &tableFlags{flags: flags}
	flags.StringVarP(&f.path, "output", "o", "", "write to `FILE`, in the format of its extension")
	flags.StringVar(&f.format, "format", "", "`FORMAT`: "+strings.Join(tabular.Formats, ", ")+" (default table)")
	flags.IntVar(&f.precision, "precision", 0, "round to `N` decimals (default 3 or 4 in table, markdown and latex; exact in the others)")
	flags.StringVar(&f.caption, "caption", "", "a LaTeX table's caption, in `LATEX` of your own")
	flags.StringVar(&f.label, "label", "", "`LABEL` of a LaTeX table")
	flags.Float64Var(&f.width, "width", 0, "fit a LaTeX table into `MM` (default one column of two, or else the page)")
	flags.StringSliceVar(&f.paper.Highest, "highest", nil, "in latex and markdown, also put the highest of these `COLUMNS` in bold")
	flags.StringSliceVar(&f.paper.Lowest, "lowest", nil, "likewise the lowest of these `COLUMNS`")
	flags.BoolVar(&f.asIs, "as-is", false, "in latex and markdown, print every column under its own name, and do not lay the table out")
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
	if o.Format.IsBinary() && f.path == "" && isTerminal(env.stdout) {
		return o, misuse("%s is not for a terminal; name a file with -o", o.Format)
	}
	switch laidOut := !f.asIs && (o.Format == tabular.LaTeX || o.Format == tabular.Markdown); {
	case f.flags.Changed("width") && (f.asIs || o.Format != tabular.LaTeX):
		return o, misuse("--width is for a LaTeX table, without --as-is")
	case f.flags.Changed("width") && !(f.width >= 50 && f.width <= 500):
		return o, misuse("--width must be from 50 to 500 mm")
	case !laidOut && f.paper.Highest != nil || !laidOut && f.paper.Lowest != nil:
		return o, misuse("--highest and --lowest are for latex and markdown, without --as-is")
	}
	f.paper.Precision = o.Precision
	return o, nil
}

// writer returns what writes each result of a call. A table for a paper is laid out first.
func (f *tableFlags) writer(series *tabular.Series, call *query.Call) func(tabular.Table) error {
	q, format := call.Question, series.Options.Format
	series.Options.Meanings = map[string]string{}
	for _, c := range q.Columns {
		series.Options.Meanings[c.Name] = c.Description
	}
	wanted := manuscript.Shapes(q.Name) || f.paper.Highest != nil || f.paper.Lowest != nil
	if f.asIs || format != tabular.LaTeX && (format != tabular.Markdown || !wanted) {
		return series.Write
	}
	return func(t tabular.Table) error {
		answer, err := query.Read(call, t, manuscript.MaxRows)
		if errors.Is(err, query.ErrTooLong) {
			return fmt.Errorf("%w for a manuscript's table; write a supplement as xlsx, or give --as-is", err)
		} else if err != nil {
			return err
		}
		table, err := manuscript.Lay(answer, f.paper)
		if err != nil {
			return err
		}
		if series.Written++; format == tabular.Markdown {
			return table.WriteMarkdown(series.To)
		}
		float := manuscript.Float{Caption: f.caption, Label: f.label, Width: f.width}
		if f.label != "" {
			float.Caption = cmp.Or(f.caption, tabular.EscapeLaTeX(strings.ReplaceAll(q.Summary, "'", "’")))
		}
		return table.WriteLaTeX(series.To, float)
	}
}

// isTerminal takes a command's input or output.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
