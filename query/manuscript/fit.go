package manuscript

import (
	"slices"
	"strings"
)

// Lengths are in TeX's points. The room is that of the article class in two columns at 10 pt, on the narrower of A4 and letter.
const (
	columnRoom    = 220
	widestColumn  = 285 // a table for more room than this spans the page
	pageRoom      = 450
	pageHeight    = 370 // for rows, which leaves room for a caption, a note and larger type
	pointsPerMM   = 2.845
	widestText    = 130 // a longer text is broken into lines, if the table does not fit otherwise
	shortHeading  = 42  // is never broken
	boldness      = 1.16
	intervalScale = 0.8 // of \scriptsize
)

// setting is a way to set a table.
type setting struct {
	size           string  // a LaTeX command
	scale, leading float64 // its letters' width over that at 10 pt, and its distance between lines
	padding        float64 // on each side of a column
	stacked        bool    // an interval stands under its value
	textRoom       float64 // for a text, or 0 for any length
}

var (
	roomy    = setting{size: `\small`, scale: 0.93, leading: 11, padding: 6}
	tight    = setting{size: `\footnotesize`, scale: 0.855, leading: 9.5, padding: 3.5}
	stacked  = setting{size: `\footnotesize`, scale: 0.855, leading: 9.5, padding: 4, stacked: true}
	squeezed = setting{size: `\footnotesize`, scale: 0.855, leading: 9.5, padding: 2.5, stacked: true}
)

// letterWidths are those of Computer Modern, in tenths of a point at 10 pt. The fonts of journals are narrower.
var letterWidths = func() map[rune]float64 {
	widths := map[rune]float64{}
	for width, letters := range map[float64]string{
		28: "il.,:;![]|’`'", 31: "fj", 34: " -", 37: "I", 40: "rst()", 41: "⁰¹²³⁴⁵⁶⁷⁸⁹", 45: "cez", 50: "0123456789ago/–*$", 53: "kqvxy_", 56: "bdhnpuJS",
		63: "LZ⁻", 69: "EFP", 73: "wBCT", 79: "ADGHKNOQRUVXYÅ+<>=−×&", 84: "m%#@", 92: "M", 103: "W",
	} {
		for _, letter := range letters {
			widths[letter] = width / 10
		}
	}
	return widths
}()

func textWidth(text string) (width float64) {
	for _, letter := range text {
		w, known := letterWidths[letter]
		switch {
		case known:
			width += w
		case letter < 0x400:
			width += 8
		default:
			width += 45 // pdflatex may print its code point
		}
	}
	return width
}

// wrap breaks a text into lines of at most a width, between words if it can.
func wrap(text string, room float64) (lines []string) {
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+word) <= room {
			lines[last] += " " + word
			continue
		}
		lines = append(lines, "")
		width := 0.0
		for _, letter := range word {
			if width += textWidth(string(letter)); width > room && lines[len(lines)-1] != "" {
				lines, width = append(lines, ""), textWidth(string(letter))
			}
			lines[len(lines)-1] += string(letter)
		}
	}
	return lines
}

// lines returns a cell's text as it is broken.
func (s setting) lines(c Cell) []string {
	if s.textRoom == 0 || s.scale*textWidth(c.Text) <= s.textRoom {
		return []string{c.Text}
	}
	return wrap(c.Text, s.textRoom/s.scale)
}

func (s setting) cellWidth(c Cell) (width float64) {
	for _, line := range s.lines(c) {
		width = max(width, s.scale*textWidth(line))
	}
	if c.Best {
		width *= boldness
	}
	switch {
	case c.Interval == "":
		return width
	case s.stacked:
		return max(width, intervalScale*textWidth(c.Interval))
	}
	return width + s.scale*textWidth(" "+c.Interval)
}

func (s setting) rowHeight(cells []Cell) float64 {
	lines := 1.0
	for _, c := range cells {
		if lines = max(lines, float64(len(s.lines(c)))); s.stacked && c.Interval != "" {
			lines = max(lines, 2.3)
		}
	}
	return lines * s.leading
}

// fitted is a table with the width of each column and the lines of each heading.
type fitted struct {
	*Table
	setting
	widths   []float64
	headings [][]string
}

func (t *Table) set(s setting) fitted {
	f := fitted{Table: t, setting: s, widths: make([]float64, len(t.Columns))}
	for k, c := range t.Columns {
		for _, b := range t.Blocks {
			for _, cells := range b.Rows {
				f.widths[k] = max(f.widths[k], s.cellWidth(cells[k]))
			}
		}
		lines := twoLines(c.Heading, max(f.widths[k]/s.scale, shortHeading))
		for _, line := range lines {
			f.widths[k] = max(f.widths[k], s.scale*textWidth(line))
		}
		f.headings = append(f.headings, lines)
	}
	return f
}

// twoLines breaks a heading that is wider than its room in two, or in more if it is very long.
func twoLines(heading string, room float64) []string {
	for _, word := range strings.Fields(heading) {
		room = max(room, textWidth(word))
	}
	lines := wrap(heading, min(room, widestText))
	for ; len(lines) > 2 && room < widestText; room += 5 {
		lines = wrap(heading, room)
	}
	return lines
}

// title returns the lines of the title over a group's columns, and the width of the group.
func (f fitted) title(group []int) (lines []string, width float64) {
	for _, k := range group {
		width += f.widths[k] + 2*f.padding
	}
	lines = twoLines(f.Columns[group[0]].Group, (width-2*f.padding)/f.scale)
	for _, line := range lines {
		width = max(width, f.scale*textWidth(line)+2*f.padding)
	}
	return lines, width
}

// groups splits some columns into the runs that share a title.
func (f fitted) groups(columns []int) (runs [][]int) {
	for n, k := range columns {
		if n == 0 || f.Columns[k].Group != f.Columns[columns[n-1]].Group {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], k)
	}
	return runs
}

// width returns that of some columns side by side, with their groups' titles.
func (f fitted) width(columns []int) float64 {
	total := -2 * f.padding
	for _, group := range f.groups(columns) {
		_, width := f.title(group)
		total += width
	}
	return total
}

func upTo(n int) (indexes []int) {
	for k := range n {
		indexes = append(indexes, k)
	}
	return indexes
}

// fit returns the most readable setting in which the table fits the first of the
// widths that it can, and that width. Failing all, it is split into panels for the last.
func (t *Table) fit(rooms ...float64) (f fitted, room float64, panels [][]int) {
	all := upTo(len(t.Columns))
	for _, room = range rooms {
		for _, s := range []setting{roomy, tight, stacked, squeezed} {
			if f = t.set(s); f.width(all) <= room && f.titlesFit(room) {
				return f, room, [][]int{all}
			}
		}
	}
	var fewest [][]int
	for _, s := range []setting{tight, stacked} {
		var broken fitted
		for s.textRoom = 0.6 * room; ; s.textRoom *= 0.85 {
			if broken = t.set(s); broken.width(all) <= room || s.textRoom <= min(widestText, room/4) {
				break
			}
		}
		if panels := broken.split(room); fewest == nil || len(panels) < len(fewest) {
			f, fewest = broken, panels
		}
	}
	return f, room, fewest
}

func (f fitted) titlesFit(room float64) bool {
	return !slices.ContainsFunc(f.Blocks, func(b Block) bool { return f.scale*textWidth(b.Title) > room })
}

// split deals the columns into the fewest panels of about equal width, each with the labels. A group stays whole if it can.
func (f fitted) split(room float64) [][]int {
	labels := upTo(f.Labels)
	var pieces [][]int
	for _, group := range f.groups(upTo(len(f.Columns))[f.Labels:]) {
		if f.Columns[group[0]].Group != "" && f.width(slices.Concat(labels, group)) <= room {
			pieces = append(pieces, group)
		} else {
			pieces = slices.AppendSeq(pieces, slices.Chunk(group, 1))
		}
	}
	deal := func(room float64) [][]int {
		panels := [][]int{labels}
		for _, piece := range pieces {
			if last := panels[len(panels)-1]; len(last) > len(labels) && f.width(slices.Concat(last, piece)) > room {
				panels = append(panels, labels)
			}
			panels[len(panels)-1] = slices.Concat(panels[len(panels)-1], piece)
		}
		return panels
	}
	for fewest := len(deal(room)); fewest > 1 && room > 0 && len(deal(room-10)) == fewest; {
		room -= 10
	}
	return deal(room)
}
