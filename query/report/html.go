package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"credence/internal/english"
	"credence/internal/version"
	"credence/query/figure/chart"
	"credence/query/manuscript"
	"credence/query/tabular"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	styleSheet template.CSS
)

// WriteHTML writes a page that needs no other file and runs no script.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":   func() template.CSS { return styleSheet },
		"version": func() string { return version.Number },
		"visible": tabular.Visible,
	}).Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

// Image returns a figure as the address of an SVG, or "" if there is none.
func (it *item) Image() (template.URL, error) {
	if it.chart == nil {
		return "", nil
	}
	var svg bytes.Buffer
	err := it.chart.Write(&svg, chart.SVG, chart.ColumnWidth)
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes())), err
}

// shownRows is how much of a table the page holds.
const shownRows = 2000

// laidOut returns the first rows of an item as a table, and how many are left out.
func (it *item) laidOut(most int) (t *manuscript.Table, omitted int, err error) {
	first := *it.answer
	if first.Call.Question.Name != "compare" && first.Call.Question.Name != "benchmark" { // whose rows are not those of their tables
		first.Rows = first.Rows[:min(len(first.Rows), most)]
	}
	t, err = manuscript.Lay(&first, manuscript.Options{Precision: it.decimals})
	return t, len(it.answer.Rows) - len(first.Rows), err
}

type shownTable struct {
	*manuscript.Table
	Omitted int
}

// Table returns nil for a figure.
func (it *item) Table() (*shownTable, error) {
	if it.isFigure {
		return nil, nil
	}
	t, omitted, err := it.laidOut(shownRows)
	return &shownTable{t, omitted}, err
}

// isLead reports whether an item is the section's first table or its first figure.
func (s *section) isLead(it *item) bool {
	return s.Items[slices.IndexFunc(s.Items, func(other *item) bool { return other.isFigure == it.isFigure })] == it
}

// Shown returns the items that are in view.
func (s *section) Shown() []*item {
	return slices.DeleteFunc(slices.Clone(s.Items), func(it *item) bool { return !s.isLead(it) })
}

// Folded returns the others.
func (s *section) Folded() []*item { return slices.DeleteFunc(slices.Clone(s.Items), s.isLead) }

// FoldedTitle counts them.
func (s *section) FoldedTitle() string {
	folded := s.Folded()
	tables := len(slices.DeleteFunc(slices.Clone(folded), func(it *item) bool { return it.isFigure }))
	var counts []string
	for k, n := range []int{tables, len(folded) - tables} {
		if n > 0 {
			counts = append(counts, english.Count(n, []string{"more table", "more figure"}[k]))
		}
	}
	return and(counts)
}
