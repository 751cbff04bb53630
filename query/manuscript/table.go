// Package manuscript lays an answer out as a table for a paper: methods as rows,
// plain headings, each value with its interval, and the best in bold. It writes
// that as LaTeX which fits the page, or as Markdown.
package manuscript

import (
	"cmp"
	"fmt"
	"slices"

	"credence/internal/english"
	"credence/query"
	"credence/query/tabular"
)

// MaxRows is the longest answer that is laid out.
const MaxRows = 20_000

// Table is ready to print. Its texts are plain.
type Table struct {
	Columns []Column
	Labels  int // how many of the first columns name a row, and so are repeated if the table is split
	Blocks  []Block
	Note    string // what the figures are
}

// Column is the head of a column. Neighbours with the same Group stand under it.
type Column struct {
	Group, Heading string
	Meaning        string
	Numeric        bool
}

// Block is rows under a title, which may be empty.
type Block struct {
	Title string
	Rows  [][]Cell
}

// Cell is a value, with its interval in brackets if it has one.
type Cell struct {
	Text, Interval string
	Best           bool
}

// Options are the author's choices.
type Options struct {
	Precision       *int     // decimals; nil to suit each column
	Highest, Lowest []string // further columns whose best value is in bold
}

type row = query.Record

// Lay lays out an answer. That of a named question loses the columns that say nothing; other SQL keeps all.
func Lay(answer *query.Answer, o Options) (*Table, error) {
	columns := tabular.Distinct(answer.Columns)
	for _, name := range slices.Concat(o.Highest, o.Lowest) {
		if !slices.Contains(columns, name) {
			return nil, fmt.Errorf("the answer has no column %q%s", name, english.Suggest(name, columns))
		}
	}
	rows := answer.Records()
	l := layoutOf(answer.Call, columns, rows)
	rows = slices.DeleteFunc(rows, func(r row) bool { return l.keep != nil && !l.keep(r) })
	t := l.arrange(rows, answer.Call, o)
	t.Note = l.describe(rows, t)
	return t, nil
}

// series is one column of the table: a measure in the rows that have one value of the layout's across.
type series struct {
	measure
	across string
}

// line is one row of the table: the answer's rows that have the same labels, by their value of across.
type line map[string]row

func (l line) any() row {
	for _, r := range l {
		return r
	}
	return nil
}

func (l layout) arrange(rows []row, call *query.Call, o Options) *Table {
	t := &Table{Labels: l.labels}
	var all []series
	for _, m := range l.measures[:l.labels] {
		all, t.Columns = append(all, series{measure: m}), append(t.Columns, Column{Heading: m.heading})
	}
	for _, group := range query.GroupBy(rows, func(r row) string { return r[l.across].String() }) {
		for _, m := range l.measures[l.labels:] {
			if !l.named || slices.ContainsFunc(group, m.known) {
				all = append(all, series{m, group[0][l.across].String()})
				t.Columns = append(t.Columns, Column{Group: cmp.Or(m.group, l.groupTitle(group[0])), Heading: m.heading})
			}
		}
	}
	for _, m := range l.measures[l.labels:] {
		if len(rows) == 0 {
			all, t.Columns = append(all, series{measure: m}), append(t.Columns, Column{Heading: m.heading})
		}
	}
	styles := make([]style, len(all))
	for k, s := range all {
		styles[k] = s.style(rows, o.Precision)
		t.Columns[k].Numeric = styles[k].numeric
		if d := slices.IndexFunc(call.Question.Columns, func(c query.Column) bool { return c.Name == s.column }); d >= 0 {
			t.Columns[k].Meaning = call.Question.Columns[d].Description
		}
	}
	for _, block := range query.GroupBy(rows, func(r row) string { return r.Key(l.blocks...) }) {
		lines := l.lines(block, call.Named("method"))
		cells := make([][]Cell, len(lines))
		for n, line := range lines {
			for k, s := range all {
				r := line[s.across]
				if k < l.labels {
					r = line.any()
				}
				cells[n] = append(cells[n], styles[k].cell(s.measure, r))
			}
		}
		for k, s := range all {
			l.markBest(lines, s, s.direction(o), func(n int) *Cell { return &cells[n][k] })
		}
		t.Blocks = append(t.Blocks, Block{l.blockTitle(block[0]), cells})
	}
	return t
}

// lines puts the methods in the order that they were named in, or else a baseline first.
func (l layout) lines(rows []row, methods []string) (lines []line) {
	if l.across == "" {
		for _, r := range rows {
			lines = append(lines, line{"": r})
		}
	} else {
		for _, same := range query.GroupBy(rows, func(r row) string { return r["method"].Text }) {
			lines = append(lines, line{})
			for _, r := range same {
				lines[len(lines)-1][r[l.across].String()] = r
			}
		}
	}
	if l.named && l.labels == 1 && l.measures[0].column == "method" {
		place := func(one line) int {
			r := one.any()
			if methods == nil && r["method"] == r["baseline"] {
				return -2
			}
			return slices.Index(methods, r["method"].Text)
		}
		slices.SortStableFunc(lines, func(a, b line) int { return place(a) - place(b) })
	}
	return lines
}

// markBest marks the best of each set of rivals, and any that is printed the same.
// A method that was judged on less than another is no rival.
func (l layout) markBest(lines []line, s series, better direction, cell func(line int) *Cell) {
	var known []int
	for n, line := range lines {
		if better != neither && line[s.across][s.column].IsNumber() && !l.scoredApart(line[s.across], s.column) {
			known = append(known, n)
		}
	}
	at := func(n int) row { return lines[n][s.across] }
	for _, rivals := range query.GroupBy(known, func(n int) string { return at(n).Key(l.contests...) }) {
		if len(query.GroupBy(rivals, func(n int) string { return at(n)["method"].String() })) < len(rivals) && at(rivals[0])["method"].Kind != tabular.Null {
			continue // a method comes twice, so something else tells these rows apart
		}
		if l.coverage != "" {
			most := at(slices.MaxFunc(rivals, func(a, b int) int { return cmp.Compare(at(a)[l.coverage].Int, at(b)[l.coverage].Int) }))[l.coverage]
			rivals = slices.DeleteFunc(rivals, func(n int) bool { return at(n)[l.coverage] != most })
		}
		best := slices.MaxFunc(rivals, func(a, b int) int { return int(better) * cmp.Compare(at(a)[s.column].Float(), at(b)[s.column].Float()) })
		if slices.ContainsFunc(rivals, func(n int) bool { return cell(n).Text != cell(best).Text }) {
			for _, n := range rivals {
				cell(n).Best = cell(n).Text == cell(best).Text
			}
		}
	}
}

// has reports whether any cell is of a kind.
func (t *Table) has(kind func(Cell) bool) bool {
	return slices.ContainsFunc(t.Blocks, func(b Block) bool {
		return slices.ContainsFunc(b.Rows, func(cells []Cell) bool { return slices.ContainsFunc(cells, kind) })
	})
}

func hasInterval(c Cell) bool { return c.Interval != "" }

// Span is a run of columns under one group's title, which may be empty.
type Span struct {
	Title    string
	From, To int
}

// Spans returns the upper line of the header, or nil if no column has a group.
func (t *Table) Spans() (spans []Span) {
	for k, c := range t.Columns {
		if k == 0 || c.Group != t.Columns[k-1].Group {
			spans = append(spans, Span{Title: c.Group, From: k})
		}
		spans[len(spans)-1].To = k + 1
	}
	if len(spans) == 1 && spans[0].Title == "" {
		return nil
	}
	return spans
}

// Width returns the number of columns.
func (s Span) Width() int { return s.To - s.From }
