package tabular

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

func plainLayout(precision *int) *layout {
	const gap = "  "
	plain := renderer.NewBlueprint(tw.Rendition{
		Borders: tw.BorderNone,
		Symbols: tw.NewSymbolCustom("plain").WithRow("-").WithColumn(gap).WithCenter(gap),
	})
	return &layout{null: "NULL", text: Visible, between: gap, head: drawWith(plain, tw.PaddingNone), precision: precision}
}

// markdownLayout gives a table in GitHub's Markdown.
func markdownLayout(precision *int) *layout {
	head := drawWith(renderer.NewMarkdown(), tw.PaddingDefault)
	return &layout{text: EscapeMarkdown, left: "| ", between: " | ", right: " |", head: head, precision: precision}
}

// drawnRows is the most rows that tablewriter draws. It holds them in memory and
// takes some 25 µs for each, so a longer result goes on in the same columns without it.
const drawnRows = 100

// drawWith has tablewriter draw a table, up to the first text that overflows its column.
func drawWith(style tw.Renderer, padding tw.Padding) func(*layout, []Value, [][]Value) (int, error) {
	return func(l *layout, header []Value, rows [][]Value) (drawn int, err error) {
		alignment, names := make(tw.Alignment, len(header)), make([]string, len(header))
		for k, name := range header {
			if alignment[k] = tw.AlignLeft; l.columns[k].numeric {
				alignment[k] = tw.AlignRight
			}
			names[k] = string(l.appendCell(nil, &l.columns[k], name)) // padded, to leave room for later rows
		}
		var out bytes.Buffer
		table := tablewriter.NewTable(&out, tablewriter.WithRenderer(style), tablewriter.WithPadding(padding),
			tablewriter.WithAlignment(alignment), tablewriter.WithHeaderAutoFormat(tw.Off),
			tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
			tablewriter.WithTrimSpace(tw.Off), tablewriter.WithTrimLine(tw.Off))
		table.Header(names)
		for ; drawn < min(len(rows), drawnRows) && err == nil; drawn++ {
			cells, fits := make([]string, len(header)), true
			for k, v := range rows[drawn] {
				fits = l.spell(&l.columns[k], v) >= 0 && fits
				cells[k] = string(l.cell)
			}
			if !fits {
				break
			}
			err = table.Append(cells)
		}
		err = errors.Join(err, table.Render())
		for line := range bytes.Lines(out.Bytes()) {
			if err == nil {
				err = l.writeLine(line)
			}
		}
		return drawn, err
	}
}

// Visible spells as \t, \x1b or \u202e each character of s that would move a
// terminal's cursor or reorder a line, and each byte that is not UTF-8.
func Visible(s string) string {
	if isPrintableASCII(s) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

var markdownEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\t", "&#9;", "\n", "&#10;", "\r", "&#13;")

// EscapeMarkdown spells any text so that it stays text in a cell of a table.
func EscapeMarkdown(s string) string {
	s = Visible(markdownEntities.Replace(s))
	inWord := func(k int) bool {
		return k >= 0 && k < len(s) && ('0' <= s[k] && s[k] <= '9' || 'a' <= s[k]|0x20 && s[k]|0x20 <= 'z')
	}
	var b strings.Builder
	for k := range len(s) {
		// An underscore inside a word, as in p_value, is not emphasis.
		if strings.IndexByte("\\|*`[]~$", s[k]) >= 0 || s[k] == '_' && (!inWord(k-1) || !inWord(k+1)) {
			b.WriteByte('\\')
		}
		b.WriteByte(s[k])
	}
	return b.String()
}
