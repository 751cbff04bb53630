package manuscript

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"credence/query/tabular"
)

// Float says how a LaTeX table stands in its document.
type Float struct {
	Caption string // LaTeX
	Label   string
	Width   float64 // in mm; 0 for a column if that is enough, and otherwise the page
}

// part is some columns of some rows: one tabular.
type part struct {
	columns []int
	blocks  []Block
}

// WriteLaTeX writes a table that needs only booktabs. It is a float if it has a
// caption or a label, or needs more than a column of one page.
func (t *Table) WriteLaTeX(w io.Writer, float Float) error {
	rooms := []float64{columnRoom, pageRoom}
	if float.Width > 0 {
		rooms = []float64{float.Width * pointsPerMM}
	}
	f, room, panels := t.fit(rooms...)
	environment := "table"
	if room > widestColumn {
		environment = "table*"
	}
	pages := f.paginate(panels)
	captioned := float.Caption+float.Label != ""
	floats := captioned || len(pages) > 1 || environment != "table"
	var b strings.Builder
	b.WriteString("% Needs \\usepackage{booktabs}. With graphicx, it shrinks to fit a narrower page.\n\\begingroup\n")
	if floats && !captioned {
		fmt.Fprintf(&b, "\\par\\ifinner\\renewenvironment{%s}{}{}\\fi %% inside a float of your own, it is none itself\n", environment)
	}
	head := b.String()
	b.Reset()
	for n, parts := range pages {
		if floats {
			fmt.Fprintf(&b, "\\begin{%s}\n\\centering\n", environment)
		}
		switch {
		case captioned && n > 0:
			b.WriteString("\\addtocounter{table}{-1}\\caption[]{Continued.}\\smallskip\n")
		case captioned:
			fmt.Fprintf(&b, "\\caption{%s}\\smallskip\n", float.Caption)
			if float.Label != "" {
				fmt.Fprintf(&b, "\\label{%s}\n", float.Label)
			}
		}
		fmt.Fprintf(&b, "%s\\setlength{\\tabcolsep}{%gpt}\n", f.size, f.padding)
		for k, p := range parts {
			if k > 0 {
				b.WriteString("\\par\\medskip\n")
			}
			f.writePart(&b, p, room)
		}
		if t.Note != "" && n == len(pages)-1 {
			width := `\wd8`
			if f.width(parts[len(parts)-1].columns) < 0.6*room {
				width = `\linewidth`
			}
			fmt.Fprintf(&b, "\\par\\smallskip\\noindent\\parbox{%s}{\\footnotesize\\raggedright %s}\\par\n", width, tabular.EscapeLaTeX(t.Note))
		}
		if floats {
			fmt.Fprintf(&b, "\\end{%s}\n", environment)
		}
		if n%10 == 9 {
			b.WriteString("\\clearpage % LaTeX holds only so many floats\n")
		}
	}
	if strings.Contains(b.String(), `\stack `) {
		head += `\def\stack#1#2#3{\begin{tabular}[#1]{@{}#2@{}}#3\end{tabular}}` + "\n"
	}
	_, err := io.WriteString(w, head+b.String()+"\\par\\endgroup\n")
	return err
}

// paginate returns the parts that go on each page.
func (f fitted) paginate(panels [][]int) [][]part {
	pages, used := [][]part{nil}, 0.0
	for _, columns := range panels {
		head := f.headHeight(columns)
		start := func() {
			if used += head; used+f.firstRowHeight() > pageHeight && pages[len(pages)-1] != nil {
				pages, used = append(pages, nil), head
			}
			pages[len(pages)-1] = append(pages[len(pages)-1], part{columns: columns})
		}
		if whole := head + f.height(); used > 0 && used+whole > pageHeight && whole <= pageHeight {
			used = pageHeight
		}
		start()
		for _, block := range f.Blocks {
			for n, cells := range block.Rows {
				height := f.rowHeight(cells)
				if n == 0 && block.Title != "" {
					height += 2 * f.leading
				}
				page := pages[len(pages)-1]
				if used+height > pageHeight && page[len(page)-1].blocks != nil {
					used = pageHeight
					start()
					page = pages[len(pages)-1]
				}
				p := &page[len(page)-1]
				if n == 0 || p.blocks == nil {
					p.blocks = append(p.blocks, Block{Title: block.Title})
				}
				last := &p.blocks[len(p.blocks)-1]
				last.Rows, used = append(last.Rows, cells), used+height
			}
		}
	}
	return pages
}

// headHeight returns the height of some columns' titles and headings, with the rules.
func (f fitted) headHeight(columns []int) float64 {
	var titles, headings int
	for _, group := range f.groups(columns) {
		lines, _ := f.title(group)
		titles = max(titles, len(lines))
		for _, k := range group {
			headings = max(headings, len(f.headings[k]))
		}
	}
	return (2.5 + float64(titles+headings)) * f.leading
}

func (f fitted) firstRowHeight() float64 {
	if len(f.Blocks) == 0 {
		return 0
	}
	return f.rowHeight(f.Blocks[0].Rows[0])
}

// height returns that of all the rows.
func (f fitted) height() (total float64) {
	for _, block := range f.Blocks {
		if block.Title != "" {
			total += 2 * f.leading
		}
		for _, cells := range block.Rows {
			total += f.rowHeight(cells)
		}
	}
	return total
}

// alignment returns a column's letter for tabular.
func (f fitted) alignment(k int) string {
	switch {
	case !f.Columns[k].Numeric:
		return "l"
	case slices.ContainsFunc(f.Blocks, func(b Block) bool {
		return slices.ContainsFunc(b.Rows, func(cells []Cell) bool { return hasInterval(cells[k]) || strings.ContainsAny(cells[k].Text, "/×") })
	}):
		return "c"
	}
	return "r"
}

func (f fitted) writePart(b *strings.Builder, p part, room float64) {
	alignments := make([]string, len(p.columns))
	for n, k := range p.columns {
		alignments[n] = f.alignment(k)
	}
	fmt.Fprintf(b, "\\sbox8{\\begin{tabular}{@{}%s@{}}\n\\toprule\n", strings.Join(alignments, ""))
	writeRow := func(cells []string) { b.WriteString(strings.Join(cells, " & ") + " \\\\\n") }
	var titles, rules []string
	to := 0
	for _, group := range f.groups(p.columns) {
		lines, _ := f.title(group)
		if to += len(group); lines == nil {
			titles = append(titles, make([]string, len(group))...)
			continue
		}
		edge, trim := "c", "lr"
		if to == len(p.columns) {
			edge, trim = "c@{}", "l"
		}
		titles = append(titles, fmt.Sprintf(`\multicolumn{%d}{%s}{%s}`, len(group), edge, stack("b", "c", lines)))
		rules = append(rules, fmt.Sprintf(`\cmidrule(%s){%d-%d}`, trim, to-len(group)+1, to))
	}
	if rules != nil {
		writeRow(titles)
		b.WriteString(strings.Join(rules, "") + "\n")
	}
	line := make([]string, len(p.columns))
	for n, k := range p.columns {
		line[n] = stack("b", alignments[n], f.headings[k])
	}
	writeRow(line)
	b.WriteString("\\midrule\n")
	for k, block := range p.blocks {
		if k > 0 {
			b.WriteString("\\addlinespace\n")
		}
		if block.Title != "" {
			writeRow([]string{fmt.Sprintf(`\multicolumn{%d}{@{}l@{}}{\itshape %s}`, len(p.columns), shortened(block.Title, 0.95*room/f.scale))})
		}
		for r, cells := range block.Rows {
			if r > 0 && f.stacked && slices.ContainsFunc(cells, hasInterval) {
				b.WriteString("\\addlinespace[2pt]\n")
			}
			for n, k := range p.columns {
				line[n] = f.cell(cells[k], alignments[n])
			}
			writeRow(line)
		}
	}
	b.WriteString(`\bottomrule
\end{tabular}}%
\ifdim\wd8>\linewidth\ifdefined\resizebox\sbox8{\resizebox{\linewidth}{!}{\usebox8}}\fi\fi
\noindent\usebox8
`)
}

// shortened escapes as much of a title as fits.
func shortened(title string, room float64) string {
	if lines := wrap(title, room-10); textWidth(title) > room {
		title = lines[0] + "…"
	}
	return tabular.EscapeLaTeX(title)
}

// stack escapes lines of text, and sets them one over another on the baseline of the top or bottom one.
func stack(baseline, alignment string, lines []string) string {
	escaped := make([]string, len(lines))
	for k, line := range lines {
		escaped[k] = tabular.EscapeLaTeX(line)
	}
	if len(lines) <= 1 {
		return strings.Join(escaped, "")
	}
	return fmt.Sprintf(`\stack %s%s{%s}`, baseline, alignment, strings.Join(escaped, `\\`))
}

func (f fitted) cell(c Cell, alignment string) string {
	text, interval := stack("t", alignment, f.lines(c)), tabular.EscapeLaTeX(c.Interval)
	if c.Best {
		text = `\textbf{` + text + `}`
	}
	switch {
	case interval == "":
		return text
	case f.stacked:
		return fmt.Sprintf(`\stack tc{%s\\[-1.5pt]\scriptsize %s}`, text, interval)
	}
	return text + " " + interval
}
