// Package report gathers the tables, figures and example alignments that a
// database can give, and writes them as one HTML page or as files for a manuscript.
package report

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"credence/internal/english"
	"credence/query"
	"credence/query/figure"
	"credence/query/figure/chart"
	"credence/schema"
)

// Options narrow a report.
type Options struct {
	Families    []string // or pair lists, or searches; nil for all
	Baseline    string   // the method that the others are compared with; "" to have one chosen
	Pair        []string // the two proteins to show aligned; nil to have some chosen
	Unconverged bool     // count sampler runs that did not converge
	Notices     []string // on missing and stale results; the report opens with them
	Pages       int      // the most families, and the most targets, that get a page of their own
	PagesFolder string   // where those go, beside the report
	Jobs        int
}

// Report is ready to write.
type Report struct {
	Title    string
	Notices  []string
	Scope    []string // sentences on what it covers
	Sections []*section
}

// section answers one question.
type section struct {
	ID, Title string
	Findings  []string
	Items     []*item
	Links     []*link
	LinksNote string
	Examples  []*example

	find func(answers) []string
}

// item is a table or a figure.
type item struct {
	Name     string // of its files and its anchor
	Caption  string
	question string // the name of a question, or of a figure
	isFigure bool
	args     query.Args
	decimals *int
	hidden   bool

	answer *query.Answer
	chart  *chart.Chart
	Fault  string // why a figure could not be drawn
}

// Build asks every question that the database can answer.
func Build(ctx context.Context, db *schema.DB, title string, o Options) (*Report, error) {
	h, err := survey(ctx, db, o)
	if err != nil {
		return nil, err
	}
	r := &Report{Title: title, Notices: o.Notices, Scope: h.findScope(), Sections: h.outline()}
	alignments, err := h.alignmentSection(ctx, db)
	if err != nil {
		return nil, err
	}
	r.Sections = slices.Insert(r.Sections, slices.IndexFunc(r.Sections, func(s *section) bool { return s.ID == "confidence" }), alignments)
	if err := r.ask(ctx, db, o); err != nil {
		return nil, err
	}
	found := answers{}
	for _, it := range r.items() {
		if !it.isFigure && !it.isEmpty() {
			found[it.Name] = it.answer.Records()
		}
	}
	for _, s := range r.Sections {
		s.Items = slices.DeleteFunc(s.Items, func(it *item) bool { return it.hidden || it.isEmpty() })
		for _, e := range s.Examples {
			e.Items = slices.DeleteFunc(e.Items, (*item).isEmpty)
		}
		if s.find != nil {
			s.Findings = s.find(found)
		}
		if s.ID == "search" {
			s.Links = h.hitPages(ctx, db, found["hits"])
			s.LinksNote = linksNote("target", len(s.Links), len(found["hits"]), "most probable", "credence export hits --target NAME -o NAME.html")
		}
	}
	r.Sections = slices.DeleteFunc(r.Sections, func(s *section) bool { return len(s.Items)+len(s.Examples)+len(s.Links) == 0 })
	return r, nil
}

func (h *holdings) alignmentSection(ctx context.Context, db *schema.DB) (*section, error) {
	families, err := h.alignedFamilies(ctx, db)
	if err != nil {
		return nil, err
	}
	s := &section{ID: "alignments", Title: "What do the alignments look like?", Findings: findFamilies(families)}
	if s.Links, err = h.familyPages(ctx, db, families); err != nil {
		return nil, err
	}
	s.LinksNote = linksNote("family", len(s.Links), len(families), "hardest", "credence export alignment --method METHOD --family NAME -o NAME.html")
	s.Examples, err = h.examples(ctx, db)
	return s, err
}

func linksNote(noun string, shown, all int, which, command string) string {
	if shown == all {
		return "Each " + noun + " has a page of its own."
	}
	return fmt.Sprintf("Of %s, the %d %s have a page here. For any other: %s", english.Count(all, noun), shown, which, command)
}

func (r *Report) ask(ctx context.Context, db *schema.DB, o Options) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(o.Jobs)
	for _, it := range r.items() {
		group.Go(func() error {
			if err := it.ask(ctx, db, o); err != nil {
				return fmt.Errorf("%s: %w", it.Name, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (r *Report) items() (all []*item) {
	for _, s := range r.Sections {
		all = append(all, s.Items...)
		for _, e := range s.Examples {
			all = append(all, e.Items...)
		}
	}
	return all
}

func (it *item) isEmpty() bool {
	return len(it.answer.Rows) == 0 || it.isFigure && it.chart == nil && it.Fault == ""
}

func (it *item) ask(ctx context.Context, db *schema.DB, o Options) (err error) {
	name, drawing := it.question, figure.Figure{}
	if it.isFigure {
		drawing, _ = figure.Find(name)
		name = drawing.Question
	}
	q, err := query.Library{}.Find(name)
	if err != nil {
		return err
	}
	args := query.Args{}
	for name, value := range o.args() {
		if _, ok := q.Param(name); ok {
			args[name] = value
		}
	}
	maps.Copy(args, it.args)
	it.args = args
	drawing, args = drawing.With(args)
	if it.answer, err = q.Ask(ctx, db.DB, args); err != nil || !it.isFigure {
		return err
	}
	if it.chart, err = drawing.Chart(it.answer.Call, it.answer.Table()); err != nil && !errors.Is(err, figure.ErrNothing) {
		it.Fault = err.Error() // too many methods for one figure need not cost the report
	}
	if it.chart != nil && !it.chart.HasRanges() {
		it.Caption = strings.Replace(it.Caption, ", "+withIntervals, ".", 1)
	}
	return nil
}

// args are the parameters that go to every question that has them.
func (o Options) args() query.Args {
	args := query.Args{}
	if o.Families != nil {
		args["family"], args["search"] = list(o.Families), list(o.Families)
	}
	if o.Unconverged {
		args["unconverged"] = "true"
	}
	return args
}

// list spells names as a list parameter: with commas, unless that would read back as other names.
func list(names []string) string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, ",[") || strings.TrimSpace(name) != name }) {
		return schema.JSONArray(names)
	}
	return strings.Join(names, ",")
}

// Command returns the command line that gives the item alone.
func (it *item) Command() string {
	words := []string{"credence", "query", it.question}
	for _, name := range slices.Sorted(maps.Keys(it.args)) {
		words = append(words, "-p", english.ShellQuote(name+"="+it.args[name]))
	}
	if it.isFigure {
		words[1] = "plot"
		words = append(words, "-o", it.Name+".pdf")
	}
	return strings.Join(words, " ")
}

// SQL returns what the item asked, with its parameters' values written in.
func (it *item) SQL() string { return strings.TrimSpace(it.answer.Call.SQL()) }
