package report

import (
	"fmt"
	"io"
	"strings"

	"credence/internal/english"
	"credence/query/figure/chart"
	"credence/query/manuscript"
	"credence/query/tabular"
)

// File is one part of a report, for a manuscript.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// printedRows is how much of a table is set in LaTeX.
const printedRows = 48

// Files lists each item's data and SQL, each table in LaTeX, each figure in
// every format, and all.tex, a document that includes them.
func (r *Report) Files() (files []File) {
	add := func(name string, write func(io.Writer) error) { files = append(files, File{name, write}) }
	addText := func(name, text string) {
		add(name, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	var body strings.Builder
	for _, notice := range r.Notices {
		fmt.Fprintf(&body, "\\textbf{Warning:} %s.\n\n", tabular.EscapeLaTeX(notice))
	}
	for _, s := range r.Sections {
		if s.Findings != nil {
			fmt.Fprintf(&body, "\\paragraph{%s} %s\n\n", tabular.EscapeLaTeX(s.Title), tabular.EscapeLaTeX(strings.Join(s.Findings, " ")))
		}
	}
	const flushEvery = 12 // LaTeX holds only so many floats
	for k, it := range r.items() {
		add(it.Name+".tsv", func(w io.Writer) error {
			return tabular.Write(w, it.answer.Table(), tabular.Options{Format: tabular.TSV})
		})
		addText(it.Name+".sql", it.SQL()+"\n")
		if k%flushEvery == flushEvery-1 {
			body.WriteString("\\clearpage\n")
		}
		switch {
		case !it.isFigure:
			add(it.Name+".tex", it.writeLaTeX)
			fmt.Fprintf(&body, "\\input{%s.tex}\n", it.Name)
		case it.chart != nil:
			for _, format := range chart.Formats {
				add(it.Name+"."+string(format), func(w io.Writer) error { return it.chart.Write(w, format, chart.ColumnWidth) })
			}
			fmt.Fprintf(&body, figureTeX, it.Name, tabular.EscapeLaTeX(it.Caption))
		}
	}
	addText("all.tex", fmt.Sprintf(documentTeX, &body))
	return files
}

func (it *item) writeLaTeX(w io.Writer) error {
	t, omitted, err := it.laidOut(printedRows)
	if err != nil {
		return err
	}
	caption := it.Caption
	if omitted > 0 {
		caption += fmt.Sprintf(" These are the first %d of %s.", printedRows, english.Count(len(it.answer.Rows), "row"))
	}
	return t.WriteLaTeX(w, manuscript.Float{Caption: tabular.EscapeLaTeX(caption), Label: "tab:" + it.Name})
}

const figureTeX = `\begin{figure}
\centering
\includegraphics[width=85mm,height=0.8\textheight,keepaspectratio]{%[1]s.pdf}
\caption{%[2]s}
\label{fig:%[1]s}
\end{figure}
`

const documentTeX = `\documentclass[twocolumn,a4paper]{article}
\usepackage[margin=17mm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
\section*{Tables and figures}
%s\end{document}
`
