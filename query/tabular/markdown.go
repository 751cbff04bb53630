package tabular

import (
	"bufio"
	"strings"
)

// writeMarkdown writes a table in GitHub's Markdown.
func writeMarkdown(w *bufio.Writer, t Table, precision *int) error {
	rule := func(columns []column) string {
		line := "|"
		for _, c := range columns {
			end := "-|"
			if c.numeric {
				end = ":|"
			}
			line += strings.Repeat("-", c.width+1) + end
		}
		return line + "\n"
	}
	return style{text: escapeMarkdown, left: "| ", between: " | ", right: " |", below: rule}.write(w, t, precision)
}

var markdownEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\t", "&#9;", "\n", "&#10;", "\r", "&#13;")

func escapeMarkdown(s string) string {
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
