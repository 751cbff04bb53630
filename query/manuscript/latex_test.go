package manuscript

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"credence/query"
	"credence/query/tabular"
)

var names = []string{"mafft", "WWW-MMM", "my_tool:v2", "a|b & 50% [x]", "Жук", "蛋白质", "Miklós Ångström", strings.Repeat("MKWLAAG", 30), strings.Repeat("a long title ", 12)}

// randomTable has up to so many rows and columns of names, counts, measures with intervals and P-values.
func randomTable(t *testing.T, random *rand.Rand, mostRows, mostColumns int) *Table {
	answer := &query.Answer{Call: &query.Call{Question: &query.Question{}}, Rows: make([][]tabular.Value, random.IntN(mostRows+1))}
	add := func(name string, value func() tabular.Value) {
		answer.Columns = append(answer.Columns, name)
		for r := range answer.Rows {
			answer.Rows[r] = append(answer.Rows[r], value())
		}
	}
	longest := 1 + random.IntN(len(names))
	text := func() tabular.Value { return tabular.TextValue(names[random.IntN(longest)]) }
	number := func() tabular.Value { return tabular.RealValue(random.NormFloat64()) }
	add("method", text)
	var best []string
	for c := range random.IntN(mostColumns) {
		switch name := fmt.Sprint(names[random.IntN(longest)], c); random.IntN(5) {
		case 0:
			add(name, text)
		case 1:
			add(name, func() tabular.Value { return tabular.IntValue(random.Int64N(1 << 30)) })
		case 2:
			add(name, func() tabular.Value { return tabular.RealValue(random.Float64() * 1e-20) })
		default:
			for _, suffix := range []string{"", "_low", "_high"} {
				add(name+suffix, number)
			}
			best = append(best, name)
		}
	}
	table, err := Lay(answer, Options{Highest: best})
	if err != nil {
		t.Fatal(err)
	}
	table.Note = "A note under the table."
	return table
}

func TestTablesFitThePage(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("pdflatex is not installed")
	}
	var body strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for k := range 40 {
		float := []Float{{}, {Caption: `On \emph{all} sets`, Label: fmt.Sprint("tab:", k)}}[k%2]
		if err := randomTable(t, random, []int{4, 8, 70}[k%3], 2+k/3).WriteLaTeX(&body, float); err != nil {
			t.Fatal(err)
		}
		body.WriteString("\\clearpage\n")
	}
	// A table without a caption also goes into a float of the author's.
	body.WriteString(`\begin{table*}\centering\caption{Mine}` + "\n")
	wide := &Table{Columns: []Column{{Heading: "Name"}}, Blocks: []Block{{Rows: [][]Cell{{{Text: strings.Repeat("wide ", 14)}}}}}}
	if err := wide.WriteLaTeX(&body, Float{}); err != nil || !strings.Contains(body.String()[body.Len()-500:], "begin{table*}") {
		t.Fatal("the table is no float", err)
	}
	body.WriteString(`\end{table*}`)
	// Without graphicx nothing shrinks, so this tests the widths that we reckon with.
	for _, preamble := range []string{`[twocolumn,a4paper]{article}`, `[12pt]{article}\usepackage{graphicx}`} {
		dir := t.TempDir()
		document := `\documentclass` + preamble + `\usepackage{booktabs}\begin{document}` + "\n" + body.String() + `\end{document}`
		if err := os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(document), 0o666); err != nil {
			t.Fatal(err)
		}
		run := exec.Command("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper.tex")
		run.Dir = dir
		log, err := run.CombinedOutput()
		if faults := regexp.MustCompile(`Overfull.*|Float too large.*|!.*\n.*`).FindAll(log, -1); err != nil || faults != nil {
			t.Errorf("%s: %v\n%q", preamble, err, faults)
		}
	}
}

func TestNumbers(t *testing.T) {
	for p, want := range map[float64]string{1: "1.0", 0.0456: "0.046", 0.00096: "1×10⁻³", 3.2e-71: "3×10⁻⁷¹", 0: "<10⁻³⁰⁰"} {
		if got := Significance(p); got != want {
			t.Errorf("%v is %s, want %s", p, got, want)
		}
	}
	if got := tabular.EscapeLaTeX("3×10⁻⁷¹, 1–-2"); got != `3$\times$10$^{-71}$, 1--{}-2` {
		t.Error(got)
	}
}
