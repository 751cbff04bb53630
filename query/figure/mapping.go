// Package figure turns rows into charts: the papers' figures by name, and a
// line, scatter, bar or box plot or a histogram of any query.
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/query/figure/chart"
	"credence/query/manuscript"
	"credence/query/tabular"
)

// Mapping says which columns go where in a chart.
type Mapping struct {
	Frame    chart.Chart // without its panels. In a label, {column} stands for that column's value, if it has only one.
	Kind     chart.Kind
	X        string
	Y        []Measure
	Spread   Spread            // how several measures are told apart
	Named    bool              // the values of X are names, each with a place of its own
	Where    map[string]string // only rows that have these values are drawn
	Count    string            // how much a point stands for. A line's sparse points are merged, and a scatter's left out
	Shade    string            // of cells
	Colour   []string          // rows that agree in these columns make a series
	Panel    []string          // and in these, a panel
	Untitled bool              // a lone panel needs no title
	Order    []string          // labels of series that keep their colour from figure to figure
	Sorted   bool              // series are in the order of their labels, and not of their first rows
	BinWidth float64           // if x is the lower edge of a bin
	Dodge    bool              // series stand side by side within a bin
}

// Measure is a column of y values, with its name in a legend or title.
type Measure struct {
	Column, Label string
	Low, High     string // the ends of a range of y, if it has one
}

// Spread is how the measures of one row are told apart.
type Spread int

// The kinds of Spread.
const (
	ByColour Spread = iota
	ByDash
	ByPanel
	AlongX // each has a place, in that of X
)

// Limits, above which a figure cannot be read.
const (
	MaxPoints = 200_000
	MaxPanels = 24
	MaxNames  = 60
)

// ErrNothing says that no row has the numbers to plot.
var ErrNothing = errors.New("there is nothing to plot")

// mark is one measure of one row.
type mark struct {
	chart.Point
	measure       int
	colour, panel []tabular.Value
}

// columns finds columns by name, and keeps the first failure.
type columns struct {
	names []string
	err   error
}

// find returns -1 for the name "".
func (c *columns) find(name string) int {
	k := slices.Index(c.names, name)
	if k < 0 && name != "" && c.err == nil {
		c.err = fmt.Errorf("the answer has no column %q%s", name, cmp.Or(english.Suggest(name, c.names), "; it has "+strings.Join(c.names, ", ")))
	}
	return k
}

// number returns NaN for NULL, the index -1, or a number so large that an axis would overflow.
func (c *columns) number(row []tabular.Value, k int) float64 {
	if k < 0 || math.Abs(row[k].Float()) > 1e300 {
		return math.NaN()
	}
	if row[k].Kind != tabular.Null && !row[k].IsNumber() && c.err == nil {
		c.err = fmt.Errorf("the column %s has %.40q, which is not a number", c.names[k], row[k].String())
	}
	return row[k].Float()
}

func (c *columns) pick(row []tabular.Value, names []string) (values []tabular.Value) {
	for _, name := range names {
		if k := c.find(name); k >= 0 {
			values = append(values, row[k])
		}
	}
	return values
}

// Chart draws the rows that have both an x and a y, above 0 on a logarithmic
// axis. It also returns how many points lacked them.
func (m Mapping) Chart(t tabular.Table) (c *chart.Chart, skipped int, err error) {
	c = &m.Frame
	all := &gathered{boxes: m.Kind == chart.Boxes}
	var first []tabular.Value
	varies := make([]bool, len(t.Columns))
	cols := &columns{names: t.Columns}
	for row, err := range t.Rows {
		if err != nil {
			return nil, 0, err
		}
		if !m.wants(cols, row) {
			continue
		}
		if first == nil {
			first = slices.Clone(row)
		}
		for k, v := range row {
			varies[k] = varies[k] || v != first[k]
		}
		for measure := range m.Y {
			if p, ok := m.point(c, cols, row, measure); ok {
				all.add(mark{p, measure, cols.pick(row, m.Colour), cols.pick(row, m.Panel)})
			} else {
				skipped++
			}
		}
		if err := cmp.Or(cols.err, all.check(c)); err != nil {
			return nil, 0, err
		}
	}
	if all.marks == nil {
		return nil, skipped, ErrNothing
	}
	m.Y = slices.Clone(m.Y)
	labels := []*string{&c.X.Label, &c.Y.Label}
	for k := range m.Y {
		labels = append(labels, &m.Y[k].Label)
	}
	for _, label := range labels {
		for k, name := range t.Columns {
			value := first[k].String()
			if varies[k] {
				value = "the " + name
			} else if name == "measure" {
				value = manuscript.Heading(value)
			}
			*label = strings.ReplaceAll(*label, "{"+name+"}", value)
		}
		*label = tabular.Visible(*label)
	}
	if c.Panels, err = m.arrange(all.marks); err != nil {
		return nil, skipped, err
	}
	return c, skipped, nil
}

func (m Mapping) wants(cols *columns, row []tabular.Value) bool {
	for name, value := range m.Where {
		if k := cols.find(name); k >= 0 && row[k].Text != value {
			return false
		}
	}
	return true
}

// gathered holds the marks so far. Those of one box are one mark.
type gathered struct {
	marks  []mark
	boxes  bool
	values int
	last   int // the box that the last value went to
}

func (g *gathered) add(k mark) {
	if !g.boxes {
		g.marks = append(g.marks, k)
		return
	}
	same := func(other mark) bool {
		return other.X == k.X && other.measure == k.measure && slices.Equal(other.colour, k.colour) && slices.Equal(other.panel, k.panel)
	}
	if g.values++; g.marks == nil || !same(g.marks[g.last]) {
		g.last = place(&g.marks, k, same)
	}
	g.marks[g.last].Values = append(g.marks[g.last].Values, k.Y)
}

func (g *gathered) check(c *chart.Chart) error {
	const mostBoxes = 500
	switch {
	case len(c.X.Names) > MaxNames:
		return fmt.Errorf("a figure holds at most %d names along x; choose fewer rows, or group them", MaxNames)
	case g.values > MaxValues || g.boxes && len(g.marks) > mostBoxes:
		return fmt.Errorf("a box plot holds at most %d values in %d boxes", MaxValues, mostBoxes)
	case len(g.marks) > MaxPoints:
		return fmt.Errorf("a figure holds at most %d points; group the rows in SQL, or draw a histogram or a box plot", MaxPoints)
	}
	return nil
}

// placeOf returns where a name stands on an axis, to which it is added if it is new.
func placeOf(axis *chart.Axis, name string) float64 {
	return float64(place(&axis.Names, name, func(other string) bool { return other == name }))
}

// point reads one measure of a row. The y of a cell may be a name, which is added to the chart's.
func (m Mapping) point(c *chart.Chart, cols *columns, row []tabular.Value, measure int) (p chart.Point, ok bool) {
	number := func(name string) float64 { return cols.number(row, cols.find(name)) }
	own := m.Y[measure]
	p = chart.Point{Low: number(own.Low), High: number(own.High), Shade: number(m.Shade), Count: number(m.Count)}
	if y := cols.find(own.Column); m.Kind == chart.Cells && y >= 0 && row[y].Kind == tabular.Text {
		p.Y = placeOf(&c.Y, tabular.Visible(row[y].Text))
	} else {
		p.Y = cols.number(row, y)
	}
	if c.Y.Log && p.Low <= 0 {
		p.Low = p.Y
	}
	const fewest = 20 // for a mean and quartiles
	switch x := cols.find(m.X); {
	case math.IsNaN(p.Y) || c.Y.Log && p.Y <= 0 || m.Kind == chart.Scatter && p.Count < fewest:
		return p, false
	case m.Spread == AlongX:
		p.X = placeOf(&c.X, own.Label)
	case m.Named && x >= 0:
		p.X = placeOf(&c.X, tabular.Visible(cmp.Or(row[x].String(), "unknown")))
	default:
		p.X = number(m.X) + m.BinWidth/2
	}
	return p, !math.IsNaN(p.X) && !(c.X.Log && p.X <= 0)
}
