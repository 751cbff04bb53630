package report

import (
	"bytes"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"credence/query/figure/chart"
)

// IsPage reports whether r starts as a report's page does.
func IsPage(r io.Reader) bool {
	head, _ := io.ReadAll(io.LimitReader(r, 8<<10)) // what cannot be read is not a report
	return bytes.HasPrefix(head, []byte("<!DOCTYPE html>")) && bytes.Contains(head, []byte(": credence report</title>"))
}

// included matches the lines by which all.tex includes one table or figure, gives one notice or finding, or sets the page.
var included = regexp.MustCompile(`\\input\{([\w-]+)\.tex\}\n|` +
	`\\begin\{figure\}\n\\centering\n\\includegraphics(?:\[.*\])?\{([\w-]+)\.pdf\}\n\\caption\{.*\}\n\\label\{.*\}\n\\end\{figure\}\n|` +
	`(?:\\textbf\{Warning:\}|\\paragraph\{.*\?\}) .*\n\n|\\clearpage\n|\\documentclass.*\n.*\{geometry\}\n`)

// RecogniseFiles returns the names of a report's files in a folder that has no
// list of them: all.tex, if it is as a report writes it, and the files of all that it includes.
func RecogniseFiles(folder fs.FS) (names []string) {
	document, _ := fs.ReadFile(folder, "all.tex") // without one there are none
	if included.ReplaceAllString(string(document), "") == included.ReplaceAllString(strings.Replace(documentTeX, "%s", "", 1), "") {
		names = append(names, "all.tex")
	}
	for _, m := range included.FindAllStringSubmatch(string(document), -1) {
		table, figure := m[1], m[2]
		sql, _ := fs.ReadFile(folder, table+figure+".sql")
		if !bytes.Contains(sql, []byte("\n-- @")) {
			continue // a user's own document may include a user's own table
		}
		names = append(names, table+figure+".tsv", table+figure+".sql")
		if table != "" {
			if text, _ := fs.ReadFile(folder, table+".tex"); bytes.Contains(text, []byte(`\label{tab:`+table+`}`)) {
				names = append(names, table+".tex")
			}
			continue
		}
		for _, format := range chart.Formats {
			names = append(names, figure+"."+string(format))
		}
	}
	return names
}
