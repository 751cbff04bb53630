package figure

import (
	"slices"
	"testing"

	"credence/query"
	"credence/query/figure/chart"
	"credence/query/tabular"
)

func TestFiguresReadColumnsThatTheirQuestionsHave(t *testing.T) {
	for _, f := range All {
		q, err := query.Library{}.Find(f.Question)
		if err != nil {
			t.Fatal(err)
		}
		m := f.mapping
		used := slices.Concat([]string{m.X, m.Count, m.Shade}, m.Colour, m.Panel)
		for _, y := range m.Y {
			used = append(used, y.Column, y.Low, y.High)
		}
		for _, name := range used {
			if name != "" && !slices.ContainsFunc(q.Columns, func(c query.Column) bool { return c.Name == name }) {
				t.Errorf("%s reads %s, which %s lacks", f.Name, name, f.Question)
			}
		}
		if m.Frame.X.Label == "" && !m.Named && m.Spread != AlongX || m.Frame.Y.Label == "" {
			t.Errorf("%s has an axis without a label", f.Name)
		}
	}
}

func TestRowsAreDealtIntoPanelsAndSeries(t *testing.T) {
	text, number := tabular.TextValue, tabular.RealValue
	table := tabular.FromRows([]string{"method", "reference", "class", "mean_probability", "share_correct"}, [][]tabular.Value{
		{text("viterbi"), text("curated"), text("strand"), number(0.9), number(0.8)},
		{text("viterbi"), text("curated"), text("strand"), number(0.1), number(0.3)},
		{text("viterbi"), text("computed"), text("3-10"), number(0.5), number(0.2)},
		{text("mafft"), text("curated"), text("helix"), {}, number(0.7)},
	})
	m := reliability("p", byMethod...)
	m.Count = ""
	c, skipped, err := m.Chart(table)
	if err != nil || skipped != 1 || len(c.Panels) != 2 {
		t.Fatalf("got %+v, %d skipped, %v", c, skipped, err)
	}
	s := c.Panels[0].Series[0]
	if c.Panels[1].Title != "viterbi, computed" || s.Colour != (chart.Key{Index: 1, Label: "strand"}) ||
		s.Points[0].Y != 0.3 || s.Points[1].X != 0.9 {
		t.Errorf("got %+v", c.Panels)
	}
}

func TestHistogramCounts(t *testing.T) {
	for _, c := range []struct{ values, centres, counts []float64 }{
		{[]float64{0, 0.1, 0.6, 0.7, 1}, []float64{0.1, 0.3, 0.5, 0.7, 0.9}, []float64{2, 0, 0, 2, 1}}, // 0.6 is not in the bar below
		{[]float64{-1, 1, 1}, []float64{-1, 0, 1}, []float64{1, 0, 2}},
	} {
		var rows [][]tabular.Value
		for _, x := range c.values {
			rows = append(rows, []tabular.Value{tabular.RealValue(x)})
		}
		drawn, _, err := Sketch{Bars: 5}.Chart(tabular.FromRows([]string{"x"}, rows))
		if err != nil {
			t.Fatal(err)
		}
		var centres, counts []float64
		for _, p := range drawn.Panels[0].Series[0].Points {
			centres, counts = append(centres, float64(float32(p.X))), append(counts, p.Y)
		}
		if !slices.Equal(counts, c.counts) || !slices.EqualFunc(centres, c.centres, func(a, b float64) bool { return float32(a) == float32(b) }) {
			t.Errorf("%v has the counts %v at %v", c.values, counts, centres)
		}
	}
}

func TestSparsePointsAreMerged(t *testing.T) {
	got := merged([]chart.Point{{X: 0.1, Y: 0, Count: 30}, {X: 0.2, Y: 1, Count: 90}, {X: 0.9, Y: 0.9, Count: 200}})
	if len(got) != 2 || float32(got[0].X) != 0.175 || got[0].Y != 0.75 || got[1].Y != 0.9 {
		t.Errorf("got %+v", got)
	}
}

func TestSketchColoursMethods(t *testing.T) {
	for _, x := range [][2]tabular.Value{{tabular.IntValue(1), tabular.IntValue(2)}, {tabular.TextValue("H"), tabular.TextValue("E")}} {
		var rows [][]tabular.Value
		for k, method := range []string{"a", "a", "b", "b"} {
			rows = append(rows, []tabular.Value{x[k%2], tabular.TextValue(method), tabular.RealValue(0.5)})
		}
		c, _, err := Sketch{}.Chart(tabular.FromRows([]string{"x", "method", "recall"}, rows))
		if err != nil {
			t.Fatal(err)
		}
		if s := c.Panels[0].Series; len(s) != 2 || s[1].Colour.Label != "b" || len(s[1].Points) != 2 {
			t.Errorf("with x of %v, got %+v", x, s)
		}
	}
}

func TestSketchOfNames(t *testing.T) {
	text, number, count := tabular.TextValue, tabular.RealValue, tabular.IntValue
	columns := []string{"set", "method", "n", "sp", "sp_low", "sp_high"}
	rows := [][]tabular.Value{
		{text("all"), text("b"), count(9), number(0.5), number(0.4), number(0.6)},
		{text("all"), text("a"), count(9), number(0.7), {}, {}},
	}
	c, _, err := Sketch{}.Chart(tabular.FromRows(columns, rows))
	if err != nil {
		t.Fatal(err)
	}
	s := c.Panels[0].Series[0]
	if first := s.Points[0]; s.Kind != chart.Bars || !slices.Equal(c.X.Names, []string{"b", "a"}) || first.Y != 0.5 || first.Low != 0.4 || first.High != 0.6 {
		t.Errorf("got %v and %+v", c.X.Names, s)
	}

	rows = append(rows, []tabular.Value{text("all"), text("b"), count(9), number(0.1), {}, {}})
	if c, _, err = (Sketch{X: "method"}).Chart(tabular.FromRows(columns, rows)); err != nil {
		t.Fatal(err)
	}
	if s := c.Panels[0].Series[0]; s.Kind != chart.Boxes || !slices.Equal(s.Points[0].Values, []float64{0.1, 0.5}) {
		t.Errorf("a name that comes twice gave %+v", s)
	}
	if _, _, err = (Sketch{Style: Bar}).Chart(tabular.FromRows(columns, rows)); err == nil {
		t.Error("one bar hid another")
	}
}

func TestBoxReachesOneAndAHalfLengths(t *testing.T) {
	b := chart.Summarise([]float64{-9, 1, 2, 3, 4, 5, 6, 11, 12})
	if b.Q1 != 2 || b.Median != 4 || b.Q3 != 6 || b.Low != 1 || b.High != 12 || !slices.Equal(b.Outliers, []float64{-9}) {
		t.Errorf("got %+v", b)
	}
}
