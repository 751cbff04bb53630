package tabular

import (
	"bufio"
	"bytes"
	"slices"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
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

// column is the layout of one column.
type column struct {
	width    int  // in terminal cells
	decimals int  // shared by its reals, so that their points line up
	numeric  bool // it has no text, so it is set flush right
}

// layout writes a table in one of the formats for reading.
type layout struct {
	null                 string
	text, number         func(string) string // escape a cell; a nil number leaves it as it is
	left, between, right string              // around and between the cells of a row
	// head writes the header, and may go on with some of the first rows. It returns how many.
	head      func(l *layout, header []Value, rows [][]Value) (int, error)
	precision *int

	w          *bufio.Writer
	columns    []column
	line, cell []byte
}

func (l *layout) write(w *bufio.Writer, t Table) error {
	l.w = w
	var held [][]Value
	size := 0
	for row, err := range t.Rows {
		switch {
		case err != nil:
		case l.columns != nil:
			err = l.writeRow(row)
		default:
			held = append(held, slices.Clone(row))
			for _, v := range row {
				size += len(v.Text)
			}
			if len(held) == measuredRows || size > measuredBytes {
				err = l.start(t.Columns, held)
			}
		}
		if err != nil {
			return err
		}
	}
	if l.columns != nil {
		return nil
	}
	return l.start(t.Columns, held)
}

// start measures the columns on the header and the first rows, and writes them.
func (l *layout) start(names []string, rows [][]Value) error {
	header := textValues(names)
	l.columns = make([]column, len(names))
	for k := range names {
		c := &l.columns[k]
		c.numeric = !slices.ContainsFunc(rows, func(row []Value) bool { return row[k].Kind == Text })
		l.spell(c, header[k])
		for decimals := -1; decimals != c.decimals; { // more decimals widen the reals before them
			decimals = c.decimals
			for _, row := range rows {
				l.spell(c, row[k])
			}
		}
	}
	written, err := l.head(l, header, rows)
	for k := written; k < len(rows) && err == nil; k++ {
		err = l.writeRow(rows[k])
	}
	return err
}

// spell puts v in l.cell, grows c to fit it, and returns the number of spaces
// that fill the rest. That is negative for a text wider than maxPadding.
func (l *layout) spell(c *column, v Value) (padding int) {
	switch l.cell = l.cell[:0]; v.Kind {
	case Null:
		l.cell = append(l.cell, l.null...)
	case Integer:
		l.cell = v.append(l.cell)
	case Real:
		l.cell = l.appendReal(l.cell, c, v.Real)
	default:
		l.cell = append(l.cell, l.text(v.String())...)
	}
	if l.number != nil && v.IsNumber() {
		l.cell = append(l.cell[:0], l.number(string(l.cell))...)
	}
	width := len(l.cell)
	if v.Kind == Text && !isPrintableASCII(v.Text) {
		width = twwidth.Width(string(l.cell))
	}
	c.width = max(c.width, min(width, maxPadding), 1)
	return c.width - width
}

// appendReal drops the trailing zeros that all reals of the column so far
// share, unless a precision was chosen. b must be empty.
func (l *layout) appendReal(b []byte, c *column, x float64) []byte {
	if l.precision != nil {
		return appendRounded(b, x, *l.precision)
	}
	b = appendRounded(b, x, defaultDecimals)
	if c.decimals == defaultDecimals || bytes.ContainsAny(b, "eI") {
		return b
	}
	zeros := len(b) - len(bytes.TrimRight(b, "0"))
	c.decimals = max(c.decimals, defaultDecimals-zeros, 1)
	return b[:len(b)-defaultDecimals+c.decimals]
}

var spaces = bytes.Repeat([]byte{' '}, maxPadding)

// appendCell appends v, padded to the width of its column.
func (l *layout) appendCell(b []byte, c *column, v Value) []byte {
	padding := spaces[:max(l.spell(c, v), 0)]
	if c.numeric {
		return append(append(b, padding...), l.cell...)
	}
	return append(append(b, l.cell...), padding...)
}

func (l *layout) writeRow(row []Value) error {
	l.line = append(l.line[:0], l.left...)
	for k, v := range row {
		if k > 0 {
			l.line = append(l.line, l.between...)
		}
		l.line = l.appendCell(l.line, &l.columns[k], v)
	}
	l.line = append(l.line, l.right...)
	return l.writeLine(l.line)
}

func (l *layout) writeLine(line []byte) error {
	l.w.Write(bytes.TrimRight(line, " \n")) //nolint:errcheck // bufio's errors persist to the next write
	return l.w.WriteByte('\n')
}

func isPrintableASCII(s string) bool {
	for k := range len(s) {
		if s[k] < ' ' || s[k] > '~' {
			return false
		}
	}
	return true
}
