package query

import (
	"errors"
	"fmt"
	"strings"

	"credence/query/tabular"
)

// Contents returns the name and summary of each question that can be read,
// and the faults of those that cannot.
func (l Library) Contents() (tabular.Table, error) {
	var rows [][]tabular.Value
	var faults error
	for _, name := range l.Names() {
		q, err := l.Find(name)
		if err != nil {
			faults = errors.Join(faults, err)
			continue
		}
		rows = append(rows, []tabular.Value{tabular.TextValue(name), tabular.TextValue(q.Summary)})
	}
	return tabular.FromRows([]string{"question", "summary"}, rows), faults
}

// Help describes the question, its parameters and its columns.
func (q *Question) Help() string {
	var b strings.Builder
	for _, paragraph := range []string{q.Summary, q.Description} {
		if paragraph != "" {
			b.WriteString(paragraph + "\n\n")
		}
	}
	var params, columns [][2]string
	for _, p := range q.Params {
		params = append(params, [2]string{p.Name, strings.TrimSpace(p.Description + " " + p.terms())})
	}
	for _, c := range q.Columns {
		columns = append(columns, [2]string{c.Name, c.Description})
	}
	writeDefinitions(&b, "Parameters", params)
	writeDefinitions(&b, "Columns", columns)
	return b.String()
}

func (p Param) terms() string {
	var terms []string
	if p.Type != Undeclared {
		terms = append(terms, strings.TrimSpace(string(p.Type)+" "+p.Range+strings.Join(p.Choices, "|")))
	}
	if p.Required {
		terms = append(terms, "required")
	} else if p.Default != "" {
		terms = append(terms, "default "+p.Default)
	}
	return "(" + strings.Join(terms, ", ") + ")"
}

// writeDefinitions lists terms, each with its text wrapped beside it.
func writeDefinitions(b *strings.Builder, title string, definitions [][2]string) {
	const lineWidth = 100
	if len(definitions) == 0 {
		return
	}
	width := 0
	for _, d := range definitions {
		width = max(width, len(d[0]))
	}
	b.WriteString(title + ":\n")
	for _, d := range definitions {
		line := fmt.Sprintf("  %-*s ", width, d[0])
		for k, word := range strings.Fields(d[1]) {
			if k > 0 && len(line)+len(word) >= lineWidth {
				b.WriteString(line + "\n")
				line = strings.Repeat(" ", width+3)
			}
			line += " " + word
		}
		b.WriteString(line + "\n")
	}
	b.WriteString("\n")
}
