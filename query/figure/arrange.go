package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/query/figure/chart"
	"credence/query/manuscript"
	"credence/query/sqlfunc"
	"credence/query/tabular"
)

// namer returns what names a mark by some of its values. Those that all marks
// share are left out, except that the first column always counts.
func namer(marks []mark, names []string, of func(mark) []tabular.Value) func(mark) []string {
	shown := make([]bool, len(names))
	for k := range shown {
		shown[k] = k == 0 || slices.ContainsFunc(marks, func(m mark) bool { return of(m)[k] != of(marks[0])[k] })
	}
	return func(m mark) (words []string) {
		for k, v := range of(m) {
			switch {
			case !shown[k]:
			case names[k] == "measure" && v.Text != "":
				words = append(words, tabular.Visible(manuscript.Heading(v.Text)))
			case names[k] == "families" && v.Kind == tabular.Integer:
				words = append(words, english.Count(int(v.Int), "family"))
			case v.Kind == tabular.Text && v.Text != "":
				words = append(words, tabular.Visible(v.Text))
			default:
				words = append(words, tabular.Visible(names[k]+" "+cmp.Or(v.String(), "unknown")))
			}
		}
		return words
	}
}

// arrange deals the marks into panels and series, each in order of first appearance.
func (m Mapping) arrange(marks []mark) (panels []chart.Panel, err error) {
	if m.Spread == ByPanel {
		slices.SortStableFunc(marks, func(a, b mark) int { return a.measure - b.measure })
	}
	colourOf := namer(marks, m.Colour, func(k mark) []tabular.Value { return k.colour })
	panelOf := namer(marks, m.Panel, func(k mark) []tabular.Value { return k.panel })
	var colours []string
	if slices.ContainsFunc(marks, func(k mark) bool { return slices.Contains(m.Order, strings.Join(colourOf(k), ", ")) }) {
		colours = slices.Clone(m.Order)
	}
	if m.Sorted {
		for _, k := range marks {
			label := strings.Join(colourOf(k), ", ")
			place(&colours, label, func(other string) bool { return other == label })
		}
		slices.Sort(colours)
	}
	for _, k := range marks {
		colour, title, dash := colourOf(k), panelOf(k), chart.Key{}
		switch label := m.Y[k.measure].Label; {
		case len(m.Y) == 1 || m.Spread == AlongX:
		case m.Spread == ByColour:
			colour = append(colour, label)
		case m.Spread == ByDash:
			dash = chart.Key{Index: k.measure, Label: label}
		default:
			title = append(title, label)
		}
		key := chart.Key{Label: strings.Join(colour, ", ")}
		key.Index = place(&colours, key.Label, func(label string) bool { return label == key.Label })
		name := strings.Join(title, ", ")
		p := place(&panels, chart.Panel{Title: name}, func(p chart.Panel) bool { return p.Title == name })
		if len(colours) > chart.MaxSeries || len(panels) > MaxPanels {
			return nil, fmt.Errorf("a figure holds at most %d series and %d panels; choose fewer rows", chart.MaxSeries, MaxPanels)
		}
		s := place(&panels[p].Series, chart.Series{Kind: m.Kind, Colour: key, Dash: dash}, func(s chart.Series) bool { return s.Colour == key && s.Dash == dash })
		panels[p].Series[s].Points = append(panels[p].Series[s].Points, k.Point)
	}
	if m.Untitled && len(panels) == 1 {
		panels[0].Title = ""
	}
	if m.Named || m.Spread == AlongX {
		return panels, m.standAbreast(panels, len(colours))
	}
	for _, panel := range panels {
		slices.SortStableFunc(panel.Series, func(a, b chart.Series) int { return a.Colour.Index - b.Colour.Index })
		for s := range panel.Series {
			m.finish(&panel.Series[s], s, len(panel.Series))
		}
	}
	return panels, nil
}

// place returns the index of the first item that matches, having added a fresh one if none does.
func place[T any](items *[]T, fresh T, matches func(T) bool) int {
	if k := slices.IndexFunc(*items, matches); k >= 0 {
		return k
	}
	*items = append(*items, fresh)
	return len(*items) - 1
}

// finish puts a series' points in the order of drawing, and in their part of each bin.
func (m Mapping) finish(s *chart.Series, index, of int) {
	switch m.Kind {
	case chart.Line:
		slices.SortStableFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		if m.Count != "" {
			s.Points = merged(s.Points)
			return
		}
	case chart.Cells:
		if m.Frame.Y.Names == nil { // where cells overlap, the stronger is on top
			slices.SortStableFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.Shade, b.Shade) })
		}
	}
	s.Width = m.BinWidth
	if m.Dodge {
		s.Width *= 0.8 / float64(of)
		for k := range s.Points {
			s.Points[k].X += (float64(index) - float64(of-1)/2) * s.Width
		}
	}
}

// merged joins neighbouring points that stand for too little into their weighted mean.
func merged(points []chart.Point) (joined []chart.Point) {
	counts := make([]float64, len(points))
	for k, p := range points {
		counts[k] = p.Count
	}
	for k, first := range sqlfunc.MergeBins(counts) {
		p := points[k]
		if first == k {
			joined = append(joined, p)
			continue
		}
		into := &joined[len(joined)-1]
		into.Count += p.Count
		into.X, into.Y = into.X+(p.X-into.X)*p.Count/into.Count, into.Y+(p.Y-into.Y)*p.Count/into.Count
	}
	return joined
}

// standAbreast puts the series side by side over each name, always in the same order.
func (m Mapping) standAbreast(panels []chart.Panel, series int) error {
	shared := false
	for _, panel := range panels {
		taken := map[float64]int{} // by which series
		for k, s := range panel.Series {
			for _, p := range s.Points {
				other, found := taken[p.X]
				if found && other == k && m.Kind == chart.Bars {
					return fmt.Errorf("several rows would make the bar of %s; average them in SQL, tell them apart with --colour or --panel, or give --kind box",
						m.Frame.X.Names[int(p.X)])
				}
				taken[p.X], shared = k, shared || found && other != k
			}
		}
	}
	for _, panel := range panels {
		slices.SortStableFunc(panel.Series, func(a, b chart.Series) int { return a.Colour.Index - b.Colour.Index })
		for k := range panel.Series {
			s, shift := &panel.Series[k], 0.0
			if s.Width = 0.7; shared && m.Kind != chart.Line {
				s.Width = 0.84 / float64(series)
				shift = (float64(k) - float64(len(panel.Series)-1)/2) * s.Width
			}
			for n := range s.Points {
				s.Points[n].X += shift
				slices.Sort(s.Points[n].Values)
			}
			if slices.SortStableFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) }); m.Kind == chart.Line {
				s.Width = 0
			}
		}
	}
	return nil
}
