package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// This file draws what stands over a name on the x axis: a bar or a box.

const (
	widestColumn = 12 * vg.Millimeter
	valueSize    = 6
	mostOutliers = 200 // drawn on each side of a box; more would only darken the same line
)

var outline = draw.LineStyle{Color: color.Black, Width: hairline}

// fills are the colours of lines, and then more, since a bar has no shape or dash to tell it apart.
var fills = slices.Concat(colours, []color.NRGBA{
	{0xf0, 0xe4, 0x42, 0xff}, {0x6a, 0x3d, 0x9a, 0xff}, {0xff, 0xff, 0xff, 0xff}, {0x88, 0x22, 0x33, 0xff}, {0x77, 0x88, 0x22, 0xff},
})

// fill is a series' colour, paled so that black lines and figures show on it, and more so when the colours come round.
func (s Series) fill() color.NRGBA {
	c, white := fills[s.Colour.Index%len(fills)], 0.4
	if s.Colour.Index == black {
		white = 0.6
	} else if s.Colour.Index >= len(fills) {
		white = 0.8
	}
	pale := func(x uint8) uint8 { return uint8(float64(x) + white*float64(0xff-x)) }
	return color.NRGBA{pale(c.R), pale(c.G), pale(c.B), 0xff}
}

func (s Series) drawBox(c draw.Canvas, box vg.Rectangle) {
	c.SetColor(s.fill())
	c.Fill(box.Path())
	c.SetLineStyle(outline)
	c.Stroke(box.Path())
}

// errorBar draws a range of y, with ends that reach so far to each side.
func errorBar(c draw.Canvas, colour color.Color, x, low, high, reach vg.Length) {
	style := draw.LineStyle{Color: colour, Width: hairline}
	c.StrokeLine2(style, x, low, x, high)
	if reach > 0 {
		c.StrokeLine2(style, x-reach, low, x+reach, low)
		c.StrokeLine2(style, x-reach, high, x+reach, high)
	}
}

func drawColumns(c draw.Canvas, p *plot.Plot, s Series) {
	toX, toY := p.Transforms(&c)
	half := min(toX(s.Width)-toX(0), widestColumn) / 2
	if s.Kind == Boxes {
		half *= 0.8
	}
	for _, point := range s.Points {
		x := toX(point.X)
		between := func(bottom, top float64) vg.Rectangle {
			return vg.Rectangle{Min: vg.Point{X: x - half, Y: toY(bottom)}, Max: vg.Point{X: x + half, Y: toY(top)}}
		}
		if s.Kind == Boxes {
			b := Summarise(point.Values)
			errorBar(c, color.Black, x, toY(b.Low), toY(b.High), half/2)
			s.drawBox(c, between(b.Q1, b.Q3))
			c.StrokeLine2(draw.LineStyle{Color: color.Black, Width: 2.4 * hairline}, x-half, toY(b.Median), x+half, toY(b.Median))
			for _, y := range b.Outliers {
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.NRGBA{A: 0x70}, Radius: 0.7, Shape: draw.CircleGlyph{}}, vg.Point{X: x, Y: toY(y)})
			}
			continue
		}
		bar := between(max(p.Y.Min, 0), point.Y)
		s.drawBox(c, bar)
		top := bar.Max.Y
		if point.Low < point.High {
			errorBar(c, color.Black, x, toY(point.Low), toY(point.High), min(half/2, 3))
			top = toY(point.Low)
		}
		writeValue(c, point.Y, p.Y.Max, vg.Rectangle{Min: bar.Min, Max: vg.Point{X: bar.Max.X, Y: top}})
	}
}

// writeValue prints a bar's value at its foot, level or upright, if there is room.
func writeValue(c draw.Canvas, value, largest float64, room vg.Rectangle) {
	decimals := min(max(2-int(math.Floor(math.Log10(math.Abs(largest)*0.999))), 0), 6)
	if value == math.Floor(value) && largest > 2 {
		decimals = 0
	}
	label, style := strconv.FormatFloat(value, 'f', decimals, 64), lettering(valueSize, text.XCenter, text.YBottom)
	at, size := vg.Point{X: (room.Min.X + room.Max.X) / 2, Y: room.Min.Y + 2}, room.Size()
	switch {
	case style.Width(label)+2 <= size.X && size.Y >= valueSize+4:
	case size.X >= valueSize && style.Width(label)+3 <= size.Y:
		style.Rotation, style.XAlign, style.YAlign = math.Pi/2, text.XLeft, text.YCenter
	default:
		return
	}
	c.FillText(style, at, label)
}

// Box is what a box plot shows of some values.
type Box struct {
	Q1, Median, Q3 float64   // as R's type 7
	Low, High      float64   // the furthest values within 1.5 times the box's length of it
	Outliers       []float64 // those beyond, thinned if they are many
}

// Summarise returns the box of at least one value. They must be in order.
func Summarise(values []float64) (b Box) {
	quantile := func(q float64) float64 {
		whole, fraction := math.Modf(q * float64(len(values)-1))
		low, high := values[int(whole)], values[min(int(whole)+1, len(values)-1)]
		return low + fraction*(high-low)
	}
	b.Q1, b.Median, b.Q3 = quantile(0.25), quantile(0.5), quantile(0.75)
	reach := 1.5 * (b.Q3 - b.Q1)
	from, _ := slices.BinarySearch(values, b.Q1-reach)
	to, _ := slices.BinarySearch(values, math.Nextafter(b.Q3+reach, math.Inf(1)))
	b.Low, b.High = values[from], values[to-1]
	for _, side := range [][]float64{values[:from], values[to:]} {
		n := min(len(side), mostOutliers)
		for k := range n {
			b.Outliers = append(b.Outliers, side[k*(len(side)-1)/max(n-1, 1)])
		}
	}
	return b
}
