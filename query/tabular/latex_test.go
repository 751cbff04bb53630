package tabular

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLaTeX(t *testing.T) {
	table := FromRows([]string{"a_b", "x"}, [][]Value{{TextValue("50% & <é>"), RealValue(-0.25)}, {TextValue("α蛋"), RealValue(2e-9)}})
	want := `\begin{table}
\centering
\caption{Top 5\%}
\label{tab:a_b}
\begin{tabular}{lr}
\toprule
a\_b                                                   &                  x \\
\midrule
50\% \& \textless{}\'{e}\textgreater{}                 &            $-0.25$ \\
$\alpha${\ifdefined\Umathcode 蛋\else{[}U+86CB{]}\fi}  & $2.0\times10^{-9}$ \\
\bottomrule
\end{tabular}
\end{table}
`
	got := written(t, table, Options{Format: LaTeX, Precision: new(2), Caption: `Top 5\%`, Label: "tab:a_b"})
	if spaced := regexp.MustCompile(` +`); spaced.ReplaceAllString(got, " ") != spaced.ReplaceAllString(want, " ") {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if (Options{Format: LaTeX, Label: `a}\input{x`}).Check() == nil {
		t.Error("a label with TeX in it was accepted")
	}
}

func TestLaTeXCompiles(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not installed")
	}
	var letters [][]Value
	for r := rune(0); r < 0x500; r += 0x40 {
		var line []rune
		for k := range rune(0x40) {
			line = append(line, r+k)
		}
		letters = append(letters, []Value{TextValue(string(line))})
	}
	for r := range latexSpellings {
		letters = append(letters, []Value{TextValue(string(r))})
	}
	caption := EscapeLaTeX(strings.Join(awkwardNames, " "))
	document := `\documentclass{article}\usepackage{booktabs}\begin{document}\listoftables` + "\n" +
		written(t, namesTable(), Options{Format: LaTeX, Caption: caption, Label: "tab:a_b"}) +
		written(t, FromRows([]string{"[letters]"}, letters), Options{Format: LaTeX}) + `\ref{tab:a_b}\end{document}`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(document), 0o666); err != nil {
		t.Fatal(err)
	}
	for range 2 { // the second run reads the caption back from the list of tables
		run := exec.Command("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper.tex")
		run.Dir = dir
		if log, err := run.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
	}
}
