package manuscript

import (
	"io"
	"strings"

	"credence/query/tabular"
)

// WriteMarkdown writes the table in GitHub's Markdown, which pandoc turns into Word's. A heading starts with its group.
func (t *Table) WriteMarkdown(w io.Writer) error {
	var b strings.Builder
	writeRow := func(cell func(k int) string) {
		for k := range t.Columns {
			b.WriteString("| " + cell(k) + " ")
		}
		b.WriteString("|\n")
	}
	writeRow(func(k int) string {
		return tabular.EscapeMarkdown(strings.TrimPrefix(t.Columns[k].Group+": "+t.Columns[k].Heading, ": "))
	})
	writeRow(func(k int) string { return map[bool]string{false: ":--", true: "--:"}[t.Columns[k].Numeric] })
	for _, block := range t.Blocks {
		if block.Title != "" {
			b.WriteString("| *" + tabular.EscapeMarkdown(block.Title) + "* |" + strings.Repeat(" |", len(t.Columns)-1) + "\n")
		}
		for _, cells := range block.Rows {
			writeRow(func(k int) string {
				text := tabular.EscapeMarkdown(cells[k].Text)
				if cells[k].Best {
					text = "**" + text + "**"
				}
				return strings.TrimSpace(text + " " + cells[k].Interval)
			})
		}
	}
	if t.Note != "" {
		b.WriteString("\n" + tabular.EscapeMarkdown(t.Note) + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}
