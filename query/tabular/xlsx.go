package tabular

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"credence/internal/english"
)

// A workbook is a ZIP archive of XML files (ECMA-376, part 1). The libraries that write
// one also read it and work out its formulas, and take longer to start than most commands to run.

// What a spreadsheet holds.
const (
	sheetRows      = 1 << 20
	cellCharacters = 1<<15 - 1
	// It keeps 15 digits of a number, so a longer whole number is written as text.
	largestExact = 999_999_999_999_999
)

const (
	openXML       = "http://schemas.openxmlformats.org/"
	spreadsheetML = openXML + "spreadsheetml/2006/main"
	relationships = openXML + "officeDocument/2006/relationships"
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	// Styles 1 and 2, of text and of the header, have number format 49, under which a cell stays text when it is edited.
	workbookStyles = `<styleSheet xmlns="` + spreadsheetML + `">` +
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` +
		`<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
		`<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

func writeWorkbook(w io.Writer, t Table, meanings map[string]string) error {
	names, tables := []string{"Table"}, []Table{t}
	var described [][]Value
	for _, name := range t.Columns {
		if meanings[name] != "" {
			described = append(described, textValues([]string{name, meanings[name]}))
		}
	}
	if described != nil {
		names, tables = append(names, "Columns"), append(tables, FromRows([]string{"column", "meaning"}, described))
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.DefaultCompression) })
	add := func(name string, write func(*bufio.Writer) error) error {
		part, err := archive.Create(name)
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(part, 64<<10)
		fmt.Fprint(out, xml.Header)
		return cmp.Or(write(out), out.Flush())
	}
	for _, part := range fixedParts(names) {
		if err := add(part.name, func(w *bufio.Writer) error { _, err := w.WriteString(part.content); return err }); err != nil {
			return err
		}
	}
	for k, table := range tables {
		if err := add(fmt.Sprintf("xl/worksheets/sheet%d.xml", k+1), func(w *bufio.Writer) error { return writeSheet(w, table) }); err != nil {
			return err
		}
	}
	return archive.Close()
}

type workbookPart struct{ name, content string }

// fixedParts returns all of a workbook but its sheets.
func fixedParts(sheets []string) []workbookPart {
	each := func(format string) string {
		var all strings.Builder
		for k, name := range sheets {
			all.WriteString(strings.NewReplacer("{n}", strconv.Itoa(k+1), "{name}", name).Replace(format))
		}
		return all.String()
	}
	const links = `<Relationships xmlns="` + openXML + `package/2006/relationships">`
	return []workbookPart{
		{"[Content_Types].xml", `<Types xmlns="` + openXML + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` +
			each(`<Override PartName="/xl/worksheets/sheet{n}.xml" ContentType="`+partType+`worksheet+xml"/>`) + `</Types>`},
		{"_rels/.rels", links + `<Relationship Id="rId1" Type="` + relationships + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + spreadsheetML + `" xmlns:r="` + relationships + `"><bookViews><workbookView/></bookViews><sheets>` +
			each(`<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>`) + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", links + each(`<Relationship Id="rId{n}" Type="`+relationships+`/worksheet" Target="worksheets/sheet{n}.xml"/>`) +
			`<Relationship Id="rId9" Type="` + relationships + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", workbookStyles},
	}
}

// sheet writes a table's rows. Its errors of writing show when w is flushed.
type sheet struct {
	w       *bufio.Writer
	columns []string
	letters []string // of each column
	rows    int      // written so far, with the header
	line    bytes.Buffer
}

func writeSheet(w *bufio.Writer, t Table) error {
	s := sheet{w: w, columns: t.Columns}
	// The widths of the columns come first in the file, so the first rows wait.
	held := [][]Value{textValues(t.Columns)}
	for row, err := range t.Rows {
		switch {
		case err != nil:
		case held == nil:
			err = s.addRow(row)
		case len(held) < drawnRows:
			held = append(held, slices.Clone(row))
		default:
			held, err = nil, s.start(append(held, row))
		}
		if err != nil {
			return err
		}
	}
	if held != nil {
		if err := s.start(held); err != nil {
			return err
		}
	}
	_, err := w.WriteString(`</sheetData></worksheet>`)
	return err
}

// start freezes the header, and fits the columns to the first rows, which it adds.
func (s *sheet) start(rows [][]Value) error {
	fmt.Fprint(s.w, `<worksheet xmlns="`+spreadsheetML+`"><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	for k := range s.columns {
		width := 8
		for _, row := range rows {
			width = max(width, utf8.RuneCountInString(row[k].Text))
		}
		fmt.Fprintf(s.w, `<col min="%[1]d" max="%[1]d" width="%d" customWidth="1"/>`, k+1, min(width, maxPadding)+3)
		s.letters = append(s.letters, columnLetters(k))
	}
	fmt.Fprint(s.w, `</cols><sheetData>`)
	for _, row := range rows {
		if err := s.addRow(row); err != nil {
			return err
		}
	}
	return nil
}

// columnLetters returns A for 0, Z for 25 and AA for 26.
func columnLetters(k int) string {
	if k < 0 {
		return ""
	}
	return columnLetters(k/26-1) + string(rune('A'+k%26))
}

func (s *sheet) addRow(row []Value) error {
	if s.rows++; s.rows > sheetRows {
		return fmt.Errorf("a sheet holds at most %s; write parquet or tsv", english.Count(sheetRows, "row"))
	}
	number, asText := strconv.Itoa(s.rows), `" s="1" t="inlineStr"><is><t xml:space="preserve">`
	if s.rows == 1 {
		asText = strings.Replace(asText, "1", "2", 1)
	}
	put := func(parts ...string) {
		for _, part := range parts {
			s.line.WriteString(part)
		}
	}
	s.line.Reset()
	put(`<row r="`, number, `">`)
	for k, v := range row {
		switch {
		case v.Kind == Null:
		case v.Kind == Integer && math.Abs(v.Float()) <= largestExact, v.Kind == Real && !math.IsInf(v.Real, 0):
			put(`<c r="`, s.letters[k], number, `"><v>`)
			s.line.Write(bytes.TrimSuffix(v.append(s.line.AvailableBuffer()), []byte(".0")))
			put(`</v></c>`)
		default:
			put(`<c r="`, s.letters[k], number, asText)
			if !s.addText(v.String()) {
				return fmt.Errorf("a cell holds at most %s, and %s has more in row %d; write parquet or tsv",
					english.Count(cellCharacters, "character"), s.columns[k], s.rows-1)
			}
			put(`</t></is></c>`)
		}
	}
	put(`</row>`)
	_, err := s.w.Write(s.line.Bytes())
	return err
}

func notInXML(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

// characterCode matches the start of what a spreadsheet reads as the number of a character, as in _x0041_.
var characterCode = regexp.MustCompile(`_x[[:xdigit:]]{4}`)

// addText escapes a cell's text, and reports whether it fits.
func (s *sheet) addText(text string) bool {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '<' || r == '>' || r == '&' }) && !strings.Contains(text, "_x") {
		s.line.WriteString(text)
		return len(text) <= cellCharacters
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, notInXML) {
		text = Visible(text)
	}
	_ = xml.EscapeText(&s.line, []byte(characterCode.ReplaceAllString(text, "_x005F$0"))) // a buffer takes anything
	return len(utf16.Encode([]rune(text))) <= cellCharacters
}
