package tabular

import (
	"bufio"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// The formats for reading measure their columns on the first rows. A later
// value that needs more room widens its column from there on.
const (
	measuredRows  = 1000
	measuredBytes = 4 << 20
)

const (
	defaultDecimals = 4
	// maxPadding keeps one long text, such as a sequence, from padding every other row to its width.
	maxPadding = 80
)

// style is what sets one format for reading apart from the others.
type style struct {
	null                 string
	text, number         func(string) string // escape a cell; a nil number leaves it as it is
	left, between, right string              // around and between the cells of a row
	above, below         func(columns []column) string
}

// column is the layout of one column.
type column struct {
	width    int  // in terminal cells
	decimals int  // shared by its reals, so that their points line up
	numeric  bool // it has no text, so it is set flush right
}

type layout struct {
	style
	precision *int
	columns   []column
	line      []byte
}

// write writes the header, with the style's rules above and below it, and the rows.
func (s style) write(w *bufio.Writer, t Table, precision *int) error {
	l := layout{style: s, precision: precision, columns: make([]column, len(t.Columns))}
	var held [][]Value
	size, started := 0, false
	start := func() error {
		started = true
		return l.start(w, t.Columns, held)
	}
	for row, err := range t.Rows {
		if err != nil {
			return err
		}
		if started {
			if err := l.writeRow(w, row); err != nil {
				return err
			}
			continue
		}
		held = append(held, slices.Clone(row))
		for _, v := range row {
			size += len(v.Text)
		}
		if len(held) == measuredRows || size > measuredBytes {
			if err := start(); err != nil {
				return err
			}
		}
	}
	if started {
		return nil
	}
	return start()
}

// Cells spells rows as the formats for reading do, for a caller that lays them
// out itself. NULL is empty. It also says which columns hold no text.
func Cells(width int, rows [][]Value, precision int) (cells [][]string, numeric []bool) {
	l := layout{style: style{text: Visible}, precision: &precision}
	numeric = slices.Repeat([]bool{true}, width)
	for _, row := range rows {
		line := make([]string, width)
		for k, v := range row {
			line[k], _ = l.cell(&column{}, v)
			numeric[k] = numeric[k] && v.Kind != Text
		}
		cells = append(cells, line)
	}
	return cells, numeric
}

// start measures the columns on the header and the first rows, and writes them.
func (l *layout) start(w *bufio.Writer, names []string, rows [][]Value) error {
	header := make([]Value, len(names))
	for k, name := range names {
		header[k] = TextValue(name)
		c := &l.columns[k]
		c.numeric = !slices.ContainsFunc(rows, func(row []Value) bool { return row[k].Kind == Text })
		l.cell(c, header[k])
		for range 2 { // the first pass settles the decimals, on which the width depends
			for _, row := range rows {
				l.cell(c, row[k])
			}
		}
	}
	if l.above != nil {
		w.WriteString(l.above(l.columns)) //nolint:errcheck // bufio's errors persist to the next write
	}
	if err := l.writeRow(w, header); err != nil {
		return err
	}
	if _, err := w.WriteString(l.below(l.columns)); err != nil {
		return err
	}
	for _, row := range rows {
		if err := l.writeRow(w, row); err != nil {
			return err
		}
	}
	return nil
}

// cell spells v, grows c to fit it, and returns the number of spaces that fill the rest.
func (l *layout) cell(c *column, v Value) (text string, padding int) {
	switch v.Kind {
	case Null:
		text = l.null
	case Integer:
		text = v.String()
	case Real:
		text = l.real(c, v.Real)
	default:
		text = l.text(v.String())
	}
	if v.IsNumber() && l.number != nil {
		text = l.number(text)
	}
	width := len(text)
	if !isPrintableASCII(text) {
		width = runewidth.StringWidth(text)
	}
	c.width = max(c.width, min(width, maxPadding))
	return text, max(c.width-width, 0)
}

// real drops the trailing zeros that all reals of the column so far share,
// unless a precision was chosen.
func (l *layout) real(c *column, x float64) string {
	if l.precision != nil {
		return rounded(x, *l.precision)
	}
	text := rounded(x, defaultDecimals)
	if strings.ContainsAny(text, "eI") {
		return text
	}
	zeros := len(text) - len(strings.TrimRight(text, "0"))
	c.decimals = max(c.decimals, defaultDecimals-zeros, 1)
	return text[:len(text)-defaultDecimals+c.decimals]
}

var spaces = strings.Repeat(" ", maxPadding)

func (l *layout) writeRow(w *bufio.Writer, row []Value) error {
	line := l.line[:0]
	line = append(line, l.left...)
	for k, v := range row {
		if k > 0 {
			line = append(line, l.between...)
		}
		text, padding := l.cell(&l.columns[k], v)
		switch {
		case l.columns[k].numeric:
			line = append(append(line, spaces[:padding]...), text...)
		case k == len(row)-1 && l.right == "":
			line = append(line, text...)
		default:
			line = append(append(line, text...), spaces[:padding]...)
		}
	}
	l.line = append(append(line, l.right...), '\n')
	_, err := w.Write(l.line)
	return err
}

func isPrintableASCII(s string) bool {
	for k := range len(s) {
		if s[k] < ' ' || s[k] > '~' {
			return false
		}
	}
	return true
}
