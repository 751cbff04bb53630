package tabular

import (
	"bufio"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func writePlain(w *bufio.Writer, t Table, precision *int) error {
	rule := func(columns []column) string {
		dashes := make([]string, len(columns))
		for k, c := range columns {
			dashes[k] = strings.Repeat("-", c.width)
		}
		return strings.Join(dashes, "  ") + "\n"
	}
	return style{null: "NULL", text: Visible, between: "  ", below: rule}.write(w, t, precision)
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
