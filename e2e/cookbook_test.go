package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"credence/query"
)

// examples returns the code blocks of the cookbook that are in one language.
func examples(t *testing.T, language string) []string {
	page, err := query.ReadFile("../docs/cookbook.md")
	if err != nil {
		t.Fatal(err)
	}
	var blocks []string
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, m[1])
	}
	if blocks == nil {
		t.Fatalf("the cookbook has no %s", language)
	}
	return blocks
}

func TestCookbook(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("CREDENCE_DB", filepath.Join(dir, "credence.db"))
	run := func(t *testing.T, program string, args ...string) string {
		t.Helper()
		var stderr strings.Builder
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %s: %v\n%s", program, args, err, &stderr)
		}
		return strings.TrimSpace(string(out))
	}
	families, err := filepath.Abs("../testdata/demo/families.tar.gz")
	if err != nil {
		t.Fatal(err)
	}
	run(t, "credence", "ingest", "homstrad", families)
	run(t, "credence", "compute", "pairwise")

	for _, sql := range examples(t, "sql") {
		if out := run(t, "credence", "query", "--format", "json", sql); out == "[]" || strings.Contains(out, ":null") {
			t.Errorf("%s\ngave %s", sql, out)
		}
	}

	// Both programs print the share of confident matches that are correct.
	want, err := strconv.ParseFloat(strings.TrimPrefix(run(t, "credence", "query", "--format", "tsv",
		"SELECT avg(in_reference) AS x FROM aligned_pairs WHERE method = 'viterbi' AND family = 'trypsin' AND posterior >= 0.9"), "x\n"), 64)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ language, program, flag, needs string }{
		{"python", "python3", "-c", "import pandas"},
		{"r", "Rscript", "-e", "library(RSQLite)"},
	} {
		t.Run(c.language, func(t *testing.T) {
			if exec.Command(c.program, c.flag, c.needs).Run() != nil {
				t.Skipf("%s cannot run %s", c.program, c.needs)
			}
			out := run(t, c.program, c.flag, strings.ReplaceAll(examples(t, c.language)[0], "\n\n", "\n"))
			if !slices.ContainsFunc(strings.Fields(out), func(field string) bool {
				x, err := strconv.ParseFloat(field, 64)
				return err == nil && math.Abs(x-want) < 1e-6 // they print six digits
			}) {
				t.Errorf("want %v in\n%s", want, out)
			}
		})
	}
}

func TestCookbookBenchmark(t *testing.T) {
	w := newWorkspace(t)
	w.write("benchmark.sh", examples(t, "sh")[0])
	w.write("paper.tex", examples(t, "latex")[0])
	// Of 4 pairs in a family, mine has all, and mafft has 3 in every other family.
	add := func(from, to int) {
		for k := from; k < to; k++ {
			right := fmt.Sprintf(">x%d\nWHEL-\n>y%[1]d\nWHELP\n", k)
			w.write(fmt.Sprintf("references/f%d.afa", k), right)
			w.write(fmt.Sprintf("mine/f%d.fasta", k), right)
			w.write(fmt.Sprintf("mafft/f%d.fasta", k), []string{right, fmt.Sprintf(">x%d\nWHEL--\n>y%[1]d\nWHE-LP\n", k)}[k%2])
		}
	}
	run := func(program string, args ...string) string {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "CREDENCE_DB=")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, output)
		}
		return string(output)
	}
	expect := func(text string, wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			if !strings.Contains(text, want) {
				t.Errorf("want %q in\n%s", want, text)
			}
		}
	}
	add(0, 6)
	run("sh", "benchmark.sh")
	expect(run("cat", "table1.tex", "table2.tex"), "Means over 6 families", "0.875", "3/3/0 & 0.25")
	add(6, 26)
	expect(run("sh", "benchmark.sh"), "6 families unchanged, 20 families added")
	expect(run("cat", "table1.tex", "table2.tex"), "Means over 26 families", `13/13/0 & 2$\times$10$^{-4}$`) // 2 in 2¹³
	if _, err := exec.LookPath("pdflatex"); err == nil || os.Getenv("CI") == "true" {
		if log := run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex"); strings.Contains(log, "Overfull") {
			t.Error(log)
		}
	}
}
