package chart

import (
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	sampleWidth = 5 * vg.Millimeter
	rampWidth   = 20 * vg.Millimeter
	legendLine  = 3.6 * vg.Millimeter
	legendGap   = 1.2 * vg.Millimeter
	black       = 3 // of the colours
)

// legend is the lines of entries above the panels.
type legend [][]entry

// entry is a sample of a series, or the ramp of shades, and then a label.
type entry struct {
	sample Series
	label  string
	style  text.Style
	boxed  bool // the sample is of a bar or a box over a name
}

func (e entry) sampleWidth() vg.Length {
	if e.sample.Kind == Cells {
		return rampWidth + 2*gutter
	}
	if e.boxed {
		return sampleWidth / 2
	}
	return sampleWidth
}

func (e entry) width() vg.Length {
	return e.sampleWidth() + legendGap + e.style.Width(e.label) + gutter
}

// legend lists the colours and then, on a new line, the dashes.
func (c *Chart) legend(width vg.Length) (l legend) {
	var groups [2][]entry
	add := func(group int, sample Series, label string) {
		if label != "" && !slices.ContainsFunc(groups[group], func(e entry) bool { return e.label == label }) {
			e := entry{sample: sample, label: label, boxed: c.X.Names != nil && (sample.Kind == Bars || sample.Kind == Boxes)}
			e.style = fitted(lettering(tickSize, text.XLeft, text.YCenter), label, width-e.sampleWidth()-legendGap-gutter)
			groups[group] = append(groups[group], e)
		}
	}
	for _, panel := range c.Panels {
		for _, s := range panel.Series {
			add(0, Series{Kind: s.Kind, Colour: s.Colour, Points: s.Points}, s.Colour.Label)
			add(1, Series{Colour: Key{Index: black}, Dash: s.Dash}, s.Dash.Label)
		}
	}
	add(0, Series{Kind: Cells}, c.Shade)
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b entry) int {
			return a.sample.Colour.Index + a.sample.Dash.Index - b.sample.Colour.Index - b.sample.Dash.Index
		})
		lines := breakInto(group, width)
		for room := width; len(lines) > 1 && len(breakInto(group, room)) == len(lines) && room > 0; room -= vg.Millimeter {
			lines = breakInto(group, room) // of more equal length
		}
		l = append(l, lines...)
	}
	return l
}

func breakInto(entries []entry, width vg.Length) (lines legend) {
	var used vg.Length
	for k, e := range entries {
		if used += e.width(); k == 0 || used > width {
			lines, used = append(lines, nil), e.width()
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], e)
	}
	return lines
}

func (l legend) height() vg.Length {
	if l == nil {
		return 0
	}
	return vg.Length(len(l))*legendLine + legendGap
}

func (l legend) draw(c draw.Canvas) {
	for k, line := range l {
		at := vg.Point{X: c.Center().X + gutter/2, Y: c.Max.Y - (vg.Length(k)+0.5)*legendLine}
		for _, e := range line {
			at.X -= e.width() / 2
		}
		for _, e := range line {
			e.drawSample(c, at)
			c.FillText(e.style, vg.Point{X: at.X + e.sampleWidth() + legendGap, Y: at.Y}, e.label)
			at.X += e.width()
		}
	}
}

func (e entry) drawSample(c draw.Canvas, at vg.Point) {
	s, thick := e.sample, e.sample.line()
	thick.Width, thick.Dashes = 2*vg.Millimeter, nil
	if e.boxed {
		s.drawBox(c, vg.Rectangle{Min: at.Add(vg.Point{Y: -sampleWidth / 4}), Max: at.Add(vg.Point{X: sampleWidth / 2, Y: sampleWidth / 4})})
		return
	}
	switch s.Kind {
	case Line:
		c.StrokeLine2(s.line(), at.X, at.Y, at.X+sampleWidth, at.Y)
	case Bars:
		c.StrokeLine2(thick, at.X+sampleWidth/2, at.Y, at.X+sampleWidth, at.Y)
	case Cells:
		const steps = 20
		for k := range steps {
			thick.Color = shade(float64(k) / (steps - 1))
			c.StrokeLine2(thick, at.X+gutter+rampWidth*vg.Length(k)/steps, at.Y, at.X+gutter+rampWidth, at.Y)
		}
		c.FillText(e.style, at, "0")
		c.FillText(e.style, vg.Point{X: at.X + gutter + rampWidth + legendGap/2, Y: at.Y}, "1")
	}
	if s.marked() && s.Points != nil {
		c.DrawGlyphNoClip(s.glyph(), vg.Point{X: at.X + sampleWidth/2, Y: at.Y})
	}
}
