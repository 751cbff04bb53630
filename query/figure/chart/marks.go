package chart

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes in points.
const (
	labelSize = 8
	tickSize  = 7
	hairline  = 0.5
	stroke    = 0.9
	markSize  = 1.5
)

// colours are those of Okabe and Ito, less the yellow, which is faint on white.
// Each also has a shape, for print in grey.
var (
	colours = []color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0x00, 0x00, 0x00, 0xff},
		{0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff},
	}
	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}}
	dashes = [][]vg.Length{nil, {3, 1.5}, {0.9, 1.3}}
	grey   = color.Gray{Y: 0x90}
)

// MaxSeries is how many colours and dashes together can be told apart.
const MaxSeries = 21

var sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

func lettering(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: color.Black, Font: font.From(sans, size), XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}

// fitted shrinks a style until a text is no wider than the room.
func fitted(style text.Style, s string, room vg.Length) text.Style {
	if width := style.Width(s); width > room {
		style.Font.Size *= room / width
	}
	return style
}

// line is the stroke of a series. Colours that come round again get a dash.
func (s Series) line() draw.LineStyle {
	return draw.LineStyle{
		Color: colours[s.Colour.Index%len(colours)], Width: stroke,
		Dashes: dashes[(s.Dash.Index+s.Colour.Index/len(colours))%len(dashes)],
	}
}

func (s Series) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.line().Color, Radius: markSize, Shape: shapes[s.Colour.Index%len(shapes)]}
}

// marked reports whether the points have glyphs.
func (s Series) marked() bool {
	return s.Kind == Scatter || s.Kind == Line && len(s.Points) <= 25 && s.Dash.Index == 0
}

// marks draws a series.
type marks struct {
	Series
	named bool // x is a name, so that a bar is a value to read and not a bin
}

func (m marks) Plot(c draw.Canvas, p *plot.Plot) {
	s := m.Series
	if s.Kind == Boxes || s.Kind == Bars && m.named {
		drawColumns(c, p, s)
		return
	}
	toX, toY := p.Transforms(&c)
	line, glyph := s.line(), s.glyph()
	if len(s.Points) > 200 { // so that a crowd shows its density
		faint := line.Color.(color.NRGBA)
		faint.A = 0x80
		line.Width, glyph.Color, glyph.Radius = hairline*0.8, faint, markSize*0.7
	}
	box := func(fill color.Color, left, right, bottom, top float64) {
		c.SetColor(fill)
		c.Fill(vg.Rectangle{Min: vg.Point{X: toX(left), Y: toY(bottom)}, Max: vg.Point{X: toX(right), Y: toY(top)}}.Path())
	}
	var reach vg.Length // of the ends of a range; where points are many, they would crowd
	if m.named {
		reach = markSize
	}
	var paths [][]vg.Point
	for k, point := range s.Points {
		at := vg.Point{X: toX(point.X), Y: toY(point.Y)}
		switch s.Kind {
		case Line:
			if k == 0 || s.Width > 0 && point.X-s.Points[k-1].X > 1.5*s.Width {
				paths = append(paths, nil)
			}
			paths[len(paths)-1] = append(paths[len(paths)-1], at)
		case Bars:
			box(line.Color, point.X-s.Width/2, point.X+s.Width/2, max(p.Y.Min, 0), point.Y)
		case Cells:
			half := max(0.53, float64(hairline/2/(toX(1)-toX(0)))) // no seams, and none too small to see
			height := half
			if _, named := p.Y.Scale.(plot.InvertedScale); named {
				height = 0.42
			}
			box(shade(point.Shade), point.X-half, point.X+half, point.Y-height, point.Y+height)
		}
		if point.Low < point.High {
			errorBar(c, line.Color, at.X, toY(point.Low), toY(point.High), reach)
		}
		if s.marked() {
			c.DrawGlyphNoClip(glyph, at)
		}
	}
	for _, path := range paths {
		if len(path) > 1 {
			c.StrokeLines(line, path)
		} else if !s.marked() {
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: line.Color, Radius: stroke, Shape: draw.RingGlyph{}}, path[0])
		}
	}
}

// guides draws the lines that data are read against.
type guides struct{ *Chart }

func (g guides) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	rule := draw.LineStyle{Color: grey, Width: hairline}
	if from, to := max(p.X.Min, p.Y.Min), min(p.X.Max, p.Y.Max); g.Diagonal && from < to {
		c.StrokeLine2(rule, toX(from), toY(from), toX(to), toY(to))
	}
	if g.X.Names != nil && !g.Y.Log {
		for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
			c.StrokeLine2(draw.LineStyle{Color: color.Gray{Y: 0xe4}, Width: hairline}, c.Min.X, toY(tick.Value), c.Max.X, toY(tick.Value))
		}
	}
	rule.Dashes = dashes[1]
	for _, x := range g.X.Guides {
		c.StrokeLines(rule, c.ClipLinesXY([]vg.Point{{X: toX(x), Y: c.Min.Y}, {X: toX(x), Y: c.Max.Y}})...)
	}
	for _, y := range g.Y.Guides {
		c.StrokeLines(rule, c.ClipLinesXY([]vg.Point{{X: c.Min.X, Y: toY(y)}, {X: c.Max.X, Y: toY(y)}})...)
	}
}

// sides writes in the emptier corner how many points are on each side of the diagonal.
type sides []Series

func (all sides) Plot(c draw.Canvas, _ *plot.Plot) {
	var above, below int
	for _, s := range all {
		for _, p := range s.Points {
			if p.Y > p.X {
				above++
			} else if p.Y < p.X {
				below++
			}
		}
	}
	style, at := lettering(tickSize, text.XRight, text.YBottom), vg.Point{X: c.Max.X, Y: c.Min.Y + 2}
	if below > above {
		style, at = lettering(tickSize, text.XLeft, text.YTop), vg.Point{X: c.Min.X + 2, Y: c.Max.Y}
	}
	c.FillText(style, at, fmt.Sprintf("%d better\n%d worse", above, below))
}
