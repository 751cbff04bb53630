package figure

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"credence/query/figure/chart"
	"credence/query/manuscript"
	"credence/query/tabular"
)

// Style is a kind of Sketch.
type Style string

// The styles.
const (
	Line      Style = "line"
	Scatter   Style = "scatter"
	Histogram Style = "histogram"
	Bar       Style = "bar"
	Box       Style = "box"
)

// Styles lists every Style.
var Styles = []Style{Line, Scatter, Histogram, Bar, Box}

// MaxValues is the most that a histogram or a box plot counts.
const MaxValues = 50_000_000

// Sketch plots any rows. What it leaves empty is chosen from the first rows. A few
// rows that each start with a name make bars. Otherwise the first column without
// text is x and the next is y, and a lone one makes a histogram. Except in a
// histogram, a column `method` that has no other use gives the colours.
type Sketch struct {
	Style         Style
	X             string
	Y             []string
	Low, High     string // the ends of error bars; by default Y_low and Y_high, if there are such columns
	Colour, Panel []string
	LogX, LogY    bool
	Bars          int // of a histogram, roughly
}

// units are those of the views' columns.
var units = map[string]string{
	"t": "substitutions per site", "tree_length": "substitutions per site",
	"length": "residues", "mean_length": "residues", "log_likelihood": "nats",
}

func withUnit(column string) string {
	if unit := units[column]; unit != "" {
		return manuscript.Heading(column) + " (" + unit + ")"
	}
	return manuscript.Heading(column)
}

// Chart is as [Mapping.Chart].
func (s Sketch) Chart(t tabular.Table) (*chart.Chart, int, error) {
	next, stop := iter.Pull2(t.Rows)
	defer stop()
	var head [][]tabular.Value
	row, err, ok := next()
	for ; ok && err == nil && len(head) <= fewBars; row, err, ok = next() {
		head = append(head, slices.Clone(row))
	}
	if head == nil || err != nil {
		return nil, 0, cmp.Or(err, ErrNothing)
	}
	t.Rows = func(yield func([]tabular.Value, error) bool) {
		for _, held := range head {
			if !yield(held, nil) {
				return
			}
		}
		for ok && yield(row, err) {
			row, err, ok = next()
		}
	}
	byMethod := s
	named, err := s.complete(t.Columns, head)
	if err != nil {
		return nil, 0, err
	}
	if s.Colour == nil && slices.Contains(t.Columns, "method") && !slices.Contains(slices.Concat(s.Y, s.Panel, []string{s.X}), "method") {
		byMethod.Colour = []string{"method"}
		if names, err := byMethod.complete(t.Columns, head); err == nil && byMethod.Style != Histogram {
			s, named = byMethod, names
		}
	}
	m := Mapping{X: s.X, Named: named, Colour: s.Colour, Panel: s.Panel}
	m.Kind = map[Style]chart.Kind{"": chart.Scatter, Scatter: chart.Scatter, Line: chart.Line, Bar: chart.Bars, Box: chart.Boxes}[s.Style]
	m.Frame.X = chart.Axis{Label: withUnit(s.X), Log: s.LogX}
	var labels []string
	for _, y := range s.Y {
		low, high := manuscript.IntervalOf(y, t.Columns)
		m.Y, labels = append(m.Y, Measure{y, manuscript.Heading(y), cmp.Or(s.Low, low), cmp.Or(s.High, high)}), append(labels, withUnit(y))
	}
	m.Frame.Y = chart.Axis{Label: cmp.Or(strings.Join(labels, ", "), "Count"), Log: s.LogY, FromZero: s.Style == Bar}
	if s.X == "" {
		m.Spread = AlongX
	}
	if s.Style == Histogram {
		return s.histogram(m, t)
	}
	return m.Chart(t)
}

// fewBars is the most rows that make a bar chart unasked.
const fewBars = 24

// complete fills in what the user left out, and reports whether the values of x are names.
func (s *Sketch) complete(names []string, head [][]tabular.Value) (named bool, err error) {
	taken := slices.Concat(s.Y, s.Colour, s.Panel, []string{s.X, s.Low, s.High})
	for _, name := range names {
		low, high := manuscript.IntervalOf(name, names)
		taken = append(taken, low, high)
	}
	has := func(name string, kind tabular.Kind) bool {
		k := slices.Index(names, name)
		return k >= 0 && slices.ContainsFunc(head, func(row []tabular.Value) bool { return row[k].Kind == kind })
	}
	var numbers, texts []string
	for _, name := range names {
		if slices.Contains(taken, name) {
			continue
		}
		if has(name, tabular.Text) {
			texts = append(texts, name)
		} else {
			numbers = append(numbers, name)
		}
	}
	inColumns := s.Style == Bar || s.Style == Box
	tellsApart := func(name string) bool {
		return len(head) == 1 || s.distinct(names, head, name) > s.distinct(names, head, "")
	}
	if k := slices.IndexFunc(texts, tellsApart); s.X == "" && k >= 0 &&
		(inColumns || s.Style == "" && !s.LogX && len(head) <= fewBars && s.distinct(names, head, texts[k]) == len(head)) {
		s.X = texts[k]
	} else if s.X == "" && inColumns && texts != nil {
		s.X = texts[0]
	}
	if named = inColumns || has(s.X, tabular.Text); named {
		return true, s.completeNamed(numbers, s.distinct(names, head, s.X) < len(head), func(name string) bool { return has(name, tabular.Real) })
	}
	return false, s.completeNumeric(numbers)
}

// distinct counts the rows that a column tells apart, together with the colours and panels.
func (s *Sketch) distinct(names []string, rows [][]tabular.Value, column string) int {
	seen, cols := map[string]bool{}, &columns{names: names}
	for _, row := range rows {
		seen[fmt.Sprint(cols.pick(row, slices.Concat([]string{column}, s.Colour, s.Panel)))] = true
	}
	return len(seen)
}

// completeNamed takes for y the first column of reals, since a count beside it is rarely what is meant.
func (s *Sketch) completeNamed(numbers []string, repeats bool, isReal func(string) bool) error {
	if s.X == "" && s.Y == nil && len(numbers) > 1 || s.X == "" && len(s.Y) == 1 && numbers != nil && s.Style == Bar {
		s.X, numbers = numbers[0], numbers[1:]
	}
	if s.Y == nil && numbers != nil {
		s.Y = []string{numbers[max(slices.IndexFunc(numbers, isReal), 0)]}
	}
	if s.Style == "" {
		s.Style = map[bool]Style{false: Bar, true: Box}[repeats]
	}
	switch {
	case s.Style == Histogram || s.LogX:
		return fmt.Errorf("the column %s has names, which have no histogram and no logarithm; try --kind bar or box", s.X)
	case s.Y == nil:
		return fmt.Errorf("a %s plot needs a column of numbers, for y", s.Style)
	}
	return nil
}

func (s *Sketch) completeNumeric(free []string) error {
	if s.X == "" {
		if free == nil {
			return errors.New("the answer has no column of numbers for x")
		}
		s.X, free = free[0], free[1:]
	}
	if s.Y == nil && len(free) > 0 && s.Style != Histogram {
		s.Y = free[:1]
	}
	switch {
	case s.Y == nil && s.Style != "" && s.Style != Histogram:
		return fmt.Errorf("a %s plot needs a second column of numbers, for y", s.Style)
	case s.Y == nil:
		s.Style = Histogram
	}
	if s.Style == Histogram && s.LogX {
		return errors.New("a histogram has equal bars; for a logarithmic x, select log10(x)")
	}
	return nil
}

// group is the values of one series of one panel.
type group struct {
	key    []tabular.Value
	values []float64
}

func (s Sketch) readGroups(t tabular.Table) (groups []group, skipped int, err error) {
	cols, keyNames, count := &columns{names: t.Columns}, slices.Concat(s.Colour, s.Panel), 0
	x := cols.find(s.X)
	for row, err := range t.Rows {
		if err != nil {
			return nil, 0, err
		}
		value, key := cols.number(row, x), cols.pick(row, keyNames)
		switch count++; {
		case cols.err != nil:
			return nil, 0, cols.err
		case count > MaxValues || len(groups) > chart.MaxSeries*MaxPanels:
			return nil, 0, fmt.Errorf("a histogram holds at most %d values, %d series and %d panels", MaxValues, chart.MaxSeries, MaxPanels)
		case math.IsNaN(value):
			skipped++
		default:
			g := place(&groups, group{key: key}, func(g group) bool { return slices.Equal(g.key, key) })
			groups[g].values = append(groups[g].values, value)
		}
	}
	if groups == nil {
		return nil, skipped, ErrNothing
	}
	return groups, skipped, nil
}

// histogram counts in bars of a round width, which for whole numbers is whole. Several series are drawn as lines.
func (s Sketch) histogram(m Mapping, t tabular.Table) (*chart.Chart, int, error) {
	groups, skipped, err := s.readGroups(t)
	if err != nil {
		return nil, skipped, err
	}
	low, high, whole := math.Inf(1), math.Inf(-1), true
	for _, g := range groups {
		low, high = min(low, slices.Min(g.values)), max(high, slices.Max(g.values))
		whole = whole && !slices.ContainsFunc(g.values, func(x float64) bool { return x != math.Floor(x) })
	}
	bars := float64(cmp.Or(s.Bars, 40))
	width, _ := chart.RoundStep(cmp.Or(max(high/bars-low/bars, math.Abs(high)*1e-9), 1))
	shift := 0.0
	if whole {
		width, shift = max(width, 1), 0.5
	}
	index := func(x float64) float64 { return math.Floor(x/width + 1e-9) } // 0.3 lies just below itself
	first, last := index(low), index(high)
	if !whole && last > first && high/width-last < 1e-9 {
		last-- // a posterior of 1 belongs to the bar that ends there
	}
	var rows [][]tabular.Value
	for _, g := range groups {
		counts := make([]int64, int(last-first)+1)
		for _, x := range g.values {
			counts[int(min(index(x), last)-first)]++
		}
		for k, n := range counts {
			rows = append(rows, slices.Concat(g.key, []tabular.Value{tabular.RealValue((first+float64(k))*width - shift), tabular.IntValue(n)}))
		}
	}
	m.Kind, m.X, m.Y, m.BinWidth, m.Frame.Y.FromZero = chart.Bars, "\x00bar", []Measure{{Column: "\x00count"}}, width, true
	if s.Colour != nil {
		m.Kind = chart.Line
	}
	c, _, err := m.Chart(tabular.FromRows(slices.Concat(s.Colour, s.Panel, []string{m.X, m.Y[0].Column}), rows))
	return c, skipped, err
}
