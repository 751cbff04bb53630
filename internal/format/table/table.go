// Package table reads delimited text as people and spreadsheets save it: with
// tabs, commas, semicolons or spaces between fields, titles and comments above
// the header, and either decimal mark. A file may hold [MaxBytes] and [MaxColumns].
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"credence/internal/format/lines"
)

// Limits on one file.
const (
	MaxBytes   = 256 << 20
	MaxColumns = 1000
)

// Row is a record that is neither empty nor a rule of dashes. Its cells are trimmed.
type Row struct {
	Line  int
	Cells []string // without the empty ones at the end
}

// Cell returns the text in a column, which is empty for column -1.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Read returns the rows of a file, its header and any titles among them.
// Comment lines, which start with '#', are left out.
func Read(r io.Reader) ([]Row, error) {
	text, ok := r.(Text)
	if !ok {
		data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
		if err != nil {
			return nil, err
		}
		text = bytes.NewReader(data)
	}
	layout, err := findLayout(text)
	if err != nil {
		return nil, err
	}
	return layout.first(math.MaxInt)
}

var errEmpty = lines.At(1, errors.New("no rows: the file is empty"))

// layout is a text, and how its lines divide into fields.
type layout struct {
	text      Text
	delimiter rune
	quoted    bool // quotation marks enclose fields
}

func findLayout(text Text) (layout, error) {
	if text.Size() > MaxBytes {
		return layout{}, fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)
	}
	delimiter, err := sniff(text)
	l := layout{text: text, delimiter: delimiter, quoted: true}
	if err == nil && delimiter != ' ' {
		l.quoted, err = hasQuotes(text)
	}
	if err != nil || !l.quoted || delimiter != '\t' && delimiter != ' ' {
		return l, err
	}
	// Programs that write tabs seldom quote, so there a stray quotation mark makes them all just text.
	err = l.quotedRecords(func(int, []string) error { return nil })
	if _, stray := errors.AsType[*csv.ParseError](err); stray {
		l.quoted, err = false, nil
	}
	return l, err
}

func hasQuotes(text Text) (bool, error) {
	block := make([]byte, min(text.Size(), 64<<10))
	for at := int64(0); at < text.Size(); at += int64(len(block)) {
		n, err := text.ReadAt(block, at)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		if bytes.IndexByte(block[:n], '"') >= 0 {
			return true, nil
		}
	}
	return false, nil
}

// each reads the rows, and stops at the first error.
func (l layout) each(use func(Row) error) error {
	records := l.plainRecords
	if l.quoted {
		records = l.quotedRecords
	}
	return records(func(line int, cells []string) error {
		switch cells = tidy(cells); {
		case len(cells) > MaxColumns:
			return lines.At(line, errColumns)
		case cells == nil:
			return nil
		}
		return use(Row{line, cells})
	})
}

func (l layout) quotedRecords(use func(line int, cells []string) error) error {
	input := &csvInput{source: newDataLines(l.text), delimiter: l.delimiter}
	reader := csv.NewReader(input)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = l.delimiter, -1, l.delimiter != '\t'
	for {
		input.inRecord = 0
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return lines.At(fault.StartLine, quoteError{fault})
		} else if err != nil {
			return err
		}
		line, _ := reader.FieldPos(0)
		if err := use(line, cells); err != nil {
			return err
		}
	}
}

// quoteError words a [csv.ParseError] without its position.
type quoteError struct{ *csv.ParseError }

func (e quoteError) Error() string {
	return "a quotation mark is unmatched, or stands inside a field that is not quoted"
}
func (e quoteError) Unwrap() error { return e.ParseError }

func (l layout) plainRecords(use func(line int, cells []string) error) error {
	for source := newDataLines(l.text); ; {
		line, err := source.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var cells []string
		if l.delimiter == ' ' {
			cells = strings.Fields(line)
		} else {
			cells = strings.Split(line, string(l.delimiter))
		}
		if err := use(source.Line(), cells); err != nil {
			return err
		}
	}
}

// tidy trims the cells and drops the empty ones at the end. It returns nil for an empty record or a rule of dashes.
func tidy(cells []string) []string {
	width, rule, long := 0, true, false // single dashes are missing values
	for k, cell := range cells {
		if !isPlainASCII(cell) {
			cell = strings.Trim(strings.ReplaceAll(norm.NFC.String(cell), "\u00a0", " "), "\x00\u200b\ufeff")
		}
		if cells[k] = strings.TrimSpace(cell); cells[k] != "" {
			width, rule, long = k+1, rule && strings.Trim(cells[k], "-=") == "", long || len(cells[k]) > 1
		}
	}
	if width == 0 || rule && long {
		return nil
	}
	return cells[:width]
}

func isPlainASCII(cell string) bool {
	for k := range len(cell) {
		if cell[k] == 0 || cell[k] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
