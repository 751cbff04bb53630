package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"credence/internal/english"
	"credence/query"
	"credence/query/figure"
	"credence/query/figure/chart"
	"credence/query/tabular"
)

var plotCommand = &command{
	name:    "plot",
	args:    "[FIGURE | QUESTION | SQL | FILE.sql]",
	summary: "Draw a named figure, or any query, as SVG, PDF or PNG",
	help: `Alone, it lists the named figures, and FIGURE --help gives one's parameters. Any
other question or SQL is drawn as bars if it has a few rows that each start with a
name, or else as a scatter plot of its first two columns of numbers or a histogram
of its only one, unless --kind, --x or --y says otherwise. Type keeps its size in
print at any --width; a wider figure has more panels abreast.`,
	examples: `credence plot benchmark --by set -o fig1.pdf
credence plot head-to-head --method mine --baseline mafft -o fig2.pdf
credence plot "SELECT method, tc FROM msa_scores" --kind box -o tc.pdf
credence plot ss-calibration --bins 100 -o classes.pdf
credence plot traces --family sh2 -o traces.png
credence plot posterior-matrix --family sh2 -p a=1shba -p b=1lkka -o matrix.svg
credence plot "SELECT t FROM pair_fits WHERE NOT at_bound" -o times.svg
credence plot calibration --kind line --x bin --y n --colour method --log-y -o n.pdf`,
	writes: true,
	define: func(flags *pflag.FlagSet) action {
		p := &plotFlags{flags: flags}
		flags.StringVarP(&p.path, "output", "o", "", "write to `FILE`, in the format of its extension")
		flags.StringVar(&p.format, "format", "", "`FORMAT`: svg, pdf or png (default svg)")
		flags.Float64Var(&p.width, "width", chart.ColumnWidth, "width in `MM`")
		p.args = defineParamFlags(flags)
		flags.StringVar(&p.xLabel, "xlabel", "", "`TEXT` under the x axis")
		flags.StringVar(&p.yLabel, "ylabel", "", "`TEXT` beside the y axis")
		flags.StringVar((*string)(&p.sketch.Style), "kind", "", "`KIND`: line, scatter, bar, box or histogram")
		flags.StringVar(&p.sketch.X, "x", "", "the `COLUMN` for x")
		flags.StringSliceVar(&p.sketch.Y, "y", nil, "the `COLUMNS` for y, separated by commas")
		flags.StringVar(&p.sketch.Low, "low", "", "the `COLUMN` where error bars start (default Y_low, if there is one)")
		flags.StringVar(&p.sketch.High, "high", "", "the `COLUMN` where they end (default Y_high)")
		flags.StringSliceVar(&p.sketch.Colour, "colour", nil, "a series for each value of these `COLUMNS`")
		flags.StringSliceVar(&p.sketch.Panel, "panel", nil, "a panel for each value of these `COLUMNS`")
		flags.BoolVar(&p.sketch.LogX, "log-x", false, "make x logarithmic")
		flags.BoolVar(&p.sketch.LogY, "log-y", false, "make y logarithmic")
		flags.IntVar(&p.sketch.Bars, "bars", 0, "at most about `N` bars in a histogram (default 40)")
		p.library = defineQuestionsFlag(flags)
		return p.run
	},
	helpOn: func(env *environment, flags *pflag.FlagSet) error {
		f, ok := figure.Find(flags.Arg(0))
		if !ok {
			return queryCommand.helpOn(env, flags)
		}
		q, err := query.Library{}.Find(f.Question)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(env.stdout, "%s.\nIt draws `credence query %s`:\n\n%s", f.Summary, f.Question, q.Help())
		return err
	},
}

type plotFlags struct {
	flags          *pflag.FlagSet
	args           func() (query.Args, error)
	library        func() (query.Library, error)
	path, format   string
	xLabel, yLabel string
	width          float64
	sketch         figure.Sketch
}

// sketchFlags make even a figure's name mean the question of that name.
var sketchFlags = []string{"kind", "x", "y", "low", "high", "colour", "panel", "log-x", "log-y", "bars"}

// check returns the format to write.
func (p *plotFlags) check(env *environment) (chart.Format, error) {
	format := chart.Format(strings.ToLower(cmp.Or(p.format, strings.TrimPrefix(filepath.Ext(p.path), "."), string(chart.SVG))))
	switch {
	case !slices.Contains(chart.Formats, format):
		return "", misuse("a figure is written as svg, pdf or png, not %s", format)
	case p.sketch.Style != "" && !slices.Contains(figure.Styles, p.sketch.Style):
		return "", misuse("--kind takes line, scatter, bar, box or histogram")
	case p.sketch.Style == figure.Histogram && p.sketch.Y != nil:
		return "", misuse("a histogram counts the values of --x, and has no --y")
	case (p.sketch.Low == "") != (p.sketch.High == "") || p.sketch.Low != "" && len(p.sketch.Y) > 1:
		return "", misuse("error bars need both --low and --high, and one --y")
	case p.flags.Changed("bars") && (p.sketch.Bars < 1 || p.sketch.Bars > 1000):
		return "", misuse("--bars must be from 1 to 1000")
	}
	return format, env.checkFigure(p.path == "", p.width)
}

func (env *environment) checkFigure(toStdout bool, width float64) error {
	switch {
	case toStdout && isTerminal(env.stdout):
		return misuse("a figure is not for a terminal; name a file with -o")
	case !(width >= 50 && width <= 500):
		return misuse("--width must be from 50 to 500 mm")
	}
	return nil
}

func (p *plotFlags) run(ctx context.Context, env *environment, words []string) error {
	switch {
	case len(words) == 0 && p.path == "":
		return listFigures(env.stdout)
	case len(words) != 1:
		return misuse("name one figure or question, or give SQL in quotes")
	}
	format, err := p.check(env)
	if err != nil {
		return err
	}
	call, draw, err := p.choose(env, words[0])
	if err != nil {
		return err
	}
	return env.withSession(ctx, false, func(session *query.Session) error {
		var drawn *chart.Chart
		rows, err := session.Run(ctx, call, func(t tabular.Table) (err error) {
			drawn, err = draw(t)
			return err
		})
		if err == nil || errors.Is(err, figure.ErrNothing) {
			env.warnOfGaps(ctx, session.Basis(call))
		}
		switch {
		case errors.Is(err, figure.ErrNothing) && rows == 0 && call.Question.Name != "":
			return errors.New(session.WhyEmpty(ctx, call))
		case err != nil:
			return err
		case drawn == nil:
			return figure.ErrNothing
		}
		drawn.X.Label = cmp.Or(tabular.Visible(p.xLabel), drawn.X.Label)
		drawn.Y.Label = cmp.Or(tabular.Visible(p.yLabel), drawn.Y.Label)
		return env.writeOutput(ctx, p.path, func(w io.Writer) error { return drawn.Write(w, format, p.width) })
	})
}

// choose returns what to ask, and how to draw the answer.
func (p *plotFlags) choose(env *environment, word string) (*query.Call, func(tabular.Table) (*chart.Chart, error), error) {
	args, err := p.args()
	if err != nil {
		return nil, nil, err
	}
	library, err := p.library()
	if err != nil {
		return nil, nil, err
	}
	named, isNamed := figure.Find(word)
	if isNamed = isNamed && !slices.ContainsFunc(sketchFlags, p.flags.Changed); isNamed {
		named, args = named.With(args)
		word = named.Question
	}
	q, err := findQuestion(library, word)
	if _, unknown := errors.AsType[misuseError](err); unknown {
		names := append(library.Names(), "alignment")
		for _, f := range figure.All {
			names = append(names, f.Name)
		}
		return nil, nil, misuse("no figure or question is named %q%s", word, english.Suggest(word, names))
	} else if err != nil {
		return nil, nil, err
	}
	call, err := q.Bind(args)
	if err != nil {
		return nil, nil, misuseError{err}
	}
	for _, warning := range call.Warnings() {
		env.warn("%s", warning)
	}
	return call, func(t tabular.Table) (*chart.Chart, error) {
		if isNamed {
			return named.Chart(call, t)
		}
		c, skipped, err := p.sketch.Chart(t)
		if skipped > 0 {
			env.warn("left out %s with NULL, or with no place on the axes", english.Count(skipped, "point"))
		}
		return c, err
	}, nil
}

func listFigures(w io.Writer) error {
	rows := [][]tabular.Value{{tabular.TextValue("alignment"), tabular.TextValue("An alignment coloured by confidence")}}
	for _, f := range figure.All {
		rows = append(rows, []tabular.Value{tabular.TextValue(f.Name), tabular.TextValue(f.Summary)})
	}
	return tabular.Write(w, tabular.FromRows([]string{"figure", "summary"}, rows), tabular.Options{})
}
