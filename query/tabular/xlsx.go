package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"credence/internal/english"
)

const (
	textFormat = 49 // Excel's built-in "@", under which a cell stays text when it is edited
	// A spreadsheet keeps 15 digits of a number, so a longer whole number is written as text.
	largestExact = 999_999_999_999_999
)

// workbook has a sheet for each table.
type workbook struct {
	*excelize.File
	text, header int // styles
}

func writeWorkbook(w io.Writer, t Table, meanings map[string]string) (err error) {
	book := workbook{File: excelize.NewFile()}
	defer func() { err = errors.Join(err, book.Close()) }()
	if book.text, err = book.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return err
	}
	if book.header, err = book.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}}); err != nil {
		return err
	}
	if err := cmp.Or(book.SetSheetName("Sheet1", "Table"), book.addSheet("Table", t)); err != nil {
		return err
	}
	var described [][]Value
	for _, name := range t.Columns {
		if meanings[name] != "" {
			described = append(described, textValues([]string{name, meanings[name]}))
		}
	}
	if described != nil {
		if err := book.addSheet("Columns", FromRows([]string{"column", "meaning"}, described)); err != nil {
			return err
		}
	}
	return book.Write(w)
}

func (b workbook) addSheet(name string, t Table) error {
	if _, err := b.NewSheet(name); err != nil {
		return err
	}
	sheet, err := b.NewStreamWriter(name)
	if err != nil {
		return err
	}
	// The widths of the columns come first in the file, so the first rows wait.
	held, written := [][]Value{textValues(t.Columns)}, 0
	flush := func() (err error) {
		if written == 0 {
			err = startSheet(sheet, held)
		}
		for _, row := range held {
			written++
			err = cmp.Or(err, b.addRow(sheet, written, row, t.Columns))
		}
		held = held[:0]
		return err
	}
	for row, err := range t.Rows {
		if held = append(held, slices.Clone(row)); err == nil && len(held) > drawnRows {
			err = flush()
		}
		if err != nil {
			return err
		}
	}
	if err := flush(); err != nil {
		return err
	}
	return sheet.Flush()
}

func startSheet(sheet *excelize.StreamWriter, rows [][]Value) error {
	for k := range rows[0] {
		width := 8
		for _, row := range rows {
			width = max(width, utf8.RuneCountInString(row[k].Text))
		}
		if err := sheet.SetColWidth(k+1, k+1, float64(min(width, maxPadding)+3)); err != nil {
			return err
		}
	}
	return sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func notInXML(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

// addRow writes the row of that number, from 1, which is the header.
func (b workbook) addRow(sheet *excelize.StreamWriter, number int, row []Value, columns []string) error {
	if number > excelize.TotalRows {
		return fmt.Errorf("a sheet holds at most %s; write parquet or tsv", english.Count(excelize.TotalRows, "row"))
	}
	style := b.text
	if number == 1 {
		style = b.header
	}
	cells := make([]any, len(row))
	for k, v := range row {
		switch {
		case v.Kind == Null:
		case v.Kind == Integer && math.Abs(v.Float()) <= largestExact:
			cells[k] = v.Int
		case v.Kind == Real && !math.IsInf(v.Real, 0):
			cells[k] = v.Real
		default:
			text := v.String()
			if !utf8.ValidString(text) || strings.ContainsFunc(text, notInXML) {
				text = Visible(text)
			}
			if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("a cell holds at most %s, and %s has more in row %d; write parquet or tsv",
					english.Count(excelize.TotalCellChars, "character"), columns[k], number-1)
			}
			cells[k] = excelize.Cell{StyleID: style, Value: text}
		}
	}
	return sheet.SetRow(fmt.Sprint("A", number), cells)
}
