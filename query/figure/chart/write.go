package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of image file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

// Formats lists every Format.
var Formats = []Format{SVG, PDF, PNG}

const dotsPerInch = 400

// svgFonts names fonts that have the widths of the one measured with, for a viewer that lacks it.
const svgFonts = `<style>text{font-family:"Liberation Sans",Arial,Helvetica,sans-serif!important}</style>` + "\n"

// Write draws the chart, which must have a point in every panel, so many mm wide. The same chart gives the same bytes.
func (c *Chart) Write(w io.Writer, format Format, millimetres float64) error {
	if format != SVG { // whose viewer brings its own fonts
		c = c.respelt()
	}
	width := vg.Length(millimetres) * vg.Millimeter
	g := c.grid(width)
	return render(w, format, width, g.height, func(page draw.Canvas) { c.draw(page, g) })
}

func render(w io.Writer, format Format, width, height vg.Length, paint func(draw.Canvas)) error {
	switch format {
	case PDF:
		page := newPDF(width, height)
		paint(draw.NewCanvas(page, width, height))
		return page.doc.Output(w)
	case PNG:
		page := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))
		paint(draw.New(page))
		_, err := vgimg.PngCanvas{Canvas: page}.WriteTo(w)
		return err
	}
	page := vgsvg.New(width, height)
	canvas := draw.New(page)
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	paint(canvas)
	var svg bytes.Buffer
	if _, err := page.WriteTo(&svg); err != nil {
		return err
	}
	_, err := w.Write(bytes.Replace(svg.Bytes(), []byte("</svg>"), []byte(svgFonts+"</svg>"), 1))
	return err
}

// respell puts its code point for each letter that the font lacks, which would be a blank.
func respell(s *string) {
	face := font.DefaultCache.Lookup(sans, labelSize).Face
	var b strings.Builder
	for _, r := range *s {
		if glyph, _ := face.GlyphIndex(nil, r); glyph == 0 && r != '\n' {
			fmt.Fprintf(&b, "[%U]", r)
		} else {
			b.WriteRune(r)
		}
	}
	*s = b.String()
}

// respelt returns a copy with every text respelt.
func (c *Chart) respelt() *Chart {
	copied := *c
	copied.Panels, copied.Y.Names = slices.Clone(c.Panels), slices.Clone(c.Y.Names)
	for _, s := range []*string{&copied.X.Label, &copied.Y.Label, &copied.Shade} {
		respell(s)
	}
	copied.X.Names = slices.Clone(c.X.Names)
	for _, names := range [][]string{copied.X.Names, copied.Y.Names} {
		for k := range names {
			respell(&names[k])
		}
	}
	for k := range copied.Panels {
		panel := &copied.Panels[k]
		respell(&panel.Title)
		panel.Series = slices.Clone(panel.Series)
		for s := range panel.Series {
			respell(&panel.Series[s].Colour.Label)
			respell(&panel.Series[s].Dash.Label)
		}
	}
	return &copied
}
