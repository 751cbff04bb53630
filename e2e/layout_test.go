package e2e

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// These tests keep the rules of the layout that are about SQL, which the linter cannot see.

// residueTables hold a row for each residue or pair of residues. Their shape follows
// speed and space, so all code outside schema reads them through views and functions.
var residueTables = []string{
	"residue", "aligned_residue", "msa_cell", "msa_row", "msa_column", "pair_value", "pair_blocks",
	"posterior_row", "pair_posterior", "class_probability", "predicted_residue", "mcmc_chain_column",
}

var (
	// "residue" is also a word of messages, so it counts only where SQL expects a table.
	residueTable = regexp.MustCompile(`\b(?:` + strings.Join(residueTables[1:], "|") + `)\b|` +
		`\b(?:FROM(?:\s+[\w.]+(?:\s+\w+){0,2},)*|JOIN|INTO|UPDATE|TABLE)\s+(?:main\.)?\\?"?residue\b`)
	statement  = regexp.MustCompile(`^.\s*(?:SELECT\s[^"]*\bFROM|WITH\s+\w+.*\bAS|INSERT\s+(?:OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM)\s`)
	sqlComment = regexp.MustCompile(`--.*`)
)

func TestOnlySchemaNamesTheResidueTables(t *testing.T) {
	db := newDatabase(t)
	for _, table := range residueTables {
		if _, err := db.Exec("SELECT count(*) FROM " + table); err != nil {
			t.Errorf("the list of tables is out of date: %v", err)
		}
	}
	for _, text := range []string{"SELECT 1 FROM residue r", "FROM protein p, residue", "JOIN\n residue", "msa_cell.i"} {
		if !residueTable.MatchString(text) {
			t.Errorf("%q would not be found", text)
		}
	}
	forbid(t, residueTable, "names a table that only schema may", "cmd", "ingest", "compute", "query", "internal")
}

func TestNoSQLInCommandsOrInternal(t *testing.T) {
	forbid(t, statement, "holds SQL, which belongs in a layer or in schema", "cmd", "internal")
}

// forbid reports each match in the folders' SQL files and in the strings of their Go files, tests apart.
func forbid(t *testing.T, pattern *regexp.Regexp, fault string, folders ...string) {
	t.Helper()
	root := os.DirFS("..")
	for _, folder := range folders {
		err := fs.WalkDir(root, folder, func(name string, _ fs.DirEntry, err error) error {
			if ext := path.Ext(name); err != nil || ext != ".go" && ext != ".sql" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			texts := []string{sqlComment.ReplaceAllString(string(source), "")}
			if path.Ext(name) == ".go" {
				texts = stringLiterals(source)
			}
			for _, text := range texts {
				if found := pattern.FindString(text); found != "" {
					t.Errorf("%s %s: %s", name, fault, found)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// stringLiterals returns those of a Go file, with their quotes.
func stringLiterals(source []byte) (literals []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for {
		switch _, kind, text := s.Scan(); kind {
		case token.EOF:
			return literals
		case token.STRING:
			literals = append(literals, text)
		}
	}
}
