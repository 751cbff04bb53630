// Package chart draws panels of points, lines, bars, boxes and shaded cells as SVG,
// PDF or PNG, with type and strokes sized for print.
package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is one or more panels that share their axes and a legend.
type Chart struct {
	X, Y     Axis
	Panels   []Panel
	Diagonal bool   // draw y = x
	Sides    bool   // say how many points are above the diagonal, and how many below
	Wide     bool   // the panels are strips, one under another
	Shade    string // what the colour of Cells means
}

// Panel is one pair of axes.
type Panel struct {
	Title  string
	Series []Series
}

// Kind is a way to draw points.
type Kind int

// The kinds of Series.
const (
	Line    Kind = iota // joined in order, and marked if they are few
	Scatter             // marked
	Bars                // from zero, Series.Width wide
	Cells               // unit squares, coloured by Point.Shade
	Boxes               // the quartiles of Point.Values, with whiskers and outliers as Tukey drew them
)

// Series is points that are drawn alike.
type Series struct {
	Kind         Kind
	Colour, Dash Key
	Width        float64 // of a bin, along x. A line breaks at an empty one.
	Points       []Point
}

// Key is an entry of the legend: the index of a colour or a dash, and its meaning. One without a label is not listed.
type Key struct {
	Index int
	Label string
}

// Point is a place on the axes. If Low < High, that range of y is drawn too.
type Point struct {
	X, Y, Low, High float64
	Shade           float64   // from 0 to 1
	Count           float64   // of what it stands for
	Values          []float64 // of a box, in order
}

// HasRanges reports whether any point has a range of y.
func (c *Chart) HasRanges() bool {
	return slices.ContainsFunc(c.Panels, func(panel Panel) bool {
		return slices.ContainsFunc(panel.Series, func(s Series) bool {
			return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Low < p.High })
		})
	})
}

// The widths of one column of a journal and of two, in mm.
const (
	ColumnWidth = 85
	PageWidth   = 170
)

const (
	margin     = 1.5 * vg.Millimeter
	gutter     = 2.5 * vg.Millimeter
	labelRoom  = 4.5 * vg.Millimeter // for a line of text
	tickRoom   = 4 * vg.Millimeter   // under a panel
	leastPanel = 36 * vg.Millimeter  // across
)

// grid is where the panels go.
type grid struct {
	rows, columns int
	panelWidth    vg.Length
	height        vg.Length // of the whole chart
	legend        legend
}

func (c *Chart) grid(width vg.Length) grid {
	inner := width - 2*margin - labelRoom
	g := grid{columns: max(1, min(len(c.Panels), int(inner/leastPanel))), legend: c.legend(inner)}
	if c.Wide {
		g.columns = 1
	}
	g.rows = (len(c.Panels) + g.columns - 1) / g.columns
	g.columns = (len(c.Panels) + g.rows - 1) / g.rows // four panels as two by two, not three and one
	g.panelWidth = inner / vg.Length(g.columns)
	axes := g.panelWidth - 7*vg.Millimeter
	switch {
	case c.Y.Names != nil:
		axes = max(vg.Length(len(c.Y.Names))*2.6*vg.Millimeter, 12*vg.Millimeter)
	case c.X.Names != nil:
		axes = min(0.6*axes, 55*vg.Millimeter)
		if g.rows > 1 {
			axes = min(axes, 32*vg.Millimeter)
		}
		extra, _ := c.X.nameRoom(g.panelWidth - 7*vg.Millimeter)
		axes = max(axes, 30*vg.Millimeter) + extra
	case c.Wide:
		axes = max(axes/4, 16*vg.Millimeter)
	case !c.Diagonal && c.Shade == "":
		axes *= 0.75
	}
	if c.Panels[0].Title != "" {
		axes += labelRoom
	}
	g.height = 2*margin + g.legend.height() + vg.Length(g.rows)*(axes+tickRoom+gutter) + c.xLabelRoom() - gutter
	return g
}

func (c *Chart) xLabelRoom() vg.Length {
	if c.X.Label == "" {
		return 0
	}
	return labelRoom
}

func (c *Chart) draw(page draw.Canvas, g grid) {
	page = draw.Crop(page, margin, -margin, margin, -margin)
	g.legend.draw(draw.Crop(page, labelRoom, 0, 0, 0))
	body := draw.Crop(page, labelRoom, 0, c.xLabelRoom(), -g.legend.height())

	plots := make([][]*plot.Plot, g.rows)
	for r := range plots {
		plots[r] = make([]*plot.Plot, g.columns)
	}
	x, y := c.spans(c.Panels)
	for k, panel := range c.Panels {
		if c.Y.Free {
			_, y = c.spans(c.Panels[k : k+1])
		}
		plots[k/g.columns][k%g.columns] = c.plot(panel, x, y, g.panelWidth, body.Size().Y/vg.Length(g.rows))
	}
	tiles := plot.Align(plots, draw.Tiles{Rows: g.rows, Cols: g.columns, PadX: gutter, PadY: gutter}, body)
	for k := range c.Panels {
		plots[k/g.columns][k%g.columns].Draw(tiles[k/g.columns][k%g.columns])
	}

	centre := body.Center().Add(vg.Point{X: 3 * vg.Millimeter, Y: tickRoom / 2})
	if extra, _ := c.X.nameRoom(g.panelWidth - 7*vg.Millimeter); g.rows == 1 {
		centre.Y += extra / 2
	}
	label := lettering(labelSize, text.XCenter, text.YBottom)
	page.FillText(fitted(label, c.X.Label, 2*(page.Max.X-centre.X)), vg.Point{X: centre.X, Y: page.Min.Y}, c.X.Label)
	label.Rotation, label.YAlign = math.Pi/2, text.YTop
	page.FillText(fitted(label, c.Y.Label, 2*(page.Max.Y-centre.Y)), vg.Point{X: page.Min.X, Y: centre.Y}, c.Y.Label)
}

// spans returns the ranges of the axes that show the panels.
func (c *Chart) spans(panels []Panel) (x, y span) {
	x, y = emptySpan, emptySpan
	for _, panel := range panels {
		for _, s := range panel.Series {
			for _, p := range s.Points {
				x, y = x.with(p.X), y.with(p.Y)
				if p.Low < p.High {
					y = y.with(p.Low).with(p.High)
				}
				if n := len(p.Values); n > 0 {
					y = y.with(p.Values[0]).with(p.Values[n-1])
				}
				if s.Kind == Bars {
					x = x.with(p.X - s.Width/2).with(p.X + s.Width/2)
				}
			}
		}
	}
	if c.Diagonal {
		x = x.with(y.low).with(y.high)
		y = x
	}
	if c.Shade != "" {
		return x.padded(0.5), y.padded(0.5)
	}
	return c.X.span(x), c.Y.span(y)
}

func (c *Chart) plot(panel Panel, x, y span, width, height vg.Length) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text, p.Title.Padding = panel.Title, vg.Points(2)
	p.Title.TextStyle = fitted(lettering(labelSize, text.XCenter, text.YTop), panel.Title, width-gutter)
	if c.Diagonal {
		height = width * 0.8 // for the same ticks
	}
	c.X.apply(&p.X, x, width/(10*vg.Millimeter))
	c.Y.apply(&p.Y, y, height/(8*vg.Millimeter))
	if c.Y.Names != nil {
		p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
	if _, slanted := c.X.nameRoom(width - 7*vg.Millimeter); slanted {
		p.X.Tick.Length *= 1.5
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = slant, text.XRight, text.YTop/2+text.YCenter/2
	}
	if c.X.Names != nil {
		p.X.Padding = 0 // bars stand on the axis
	}
	p.Add(guides{c})
	for _, s := range slices.Backward(panel.Series) { // the first ends on top
		p.Add(marks{s, c.X.Names != nil})
	}
	if c.Sides {
		p.Add(sides(panel.Series))
	}
	return p
}
