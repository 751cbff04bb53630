package report

import (
	"fmt"
	"math"
	"strings"

	"credence/internal/align"
	"credence/query/export"
	"credence/query/tabular"
)

// blockWidth is the number of columns to a line.
const blockWidth = 60

// alignment is rows of coloured letters, cut into blocks.
type alignment struct {
	Caption string
	Key     []run // what the colours mean
	Blocks  [][]line
}

// line is part of one protein's row, with its secondary structure.
type line struct {
	Name   string
	From   int // the first residue's position, from 1
	Runs   []run
	States string // "" if the protein has none
}

// run is letters that have one class of the style sheet.
type run struct{ Class, Text string }

// colour lays out an alignment. classOf gives the class of a row's residue.
func colour(al *export.Alignment, classOf func(row, residue int) string) (blocks [][]line) {
	for r, row := range al.Rows {
		states, residue := al.Members[r].States, 0
		for from := 0; from < len(row.Text); from += blockWidth {
			l := line{Name: tabular.Visible(row.Name), From: residue + 1}
			for _, letter := range row.Text[from:min(from+blockWidth, len(row.Text))] {
				class, state := "gap", " "
				if letter != align.Gap {
					class = classOf(r, residue)
					if s := rune(states[residue]); strings.ContainsRune("HEG", s) {
						state = string(s)
					}
					residue++
				}
				if last := len(l.Runs) - 1; last < 0 || l.Runs[last].Class != class {
					l.Runs = append(l.Runs, run{Class: class})
				}
				l.Runs[len(l.Runs)-1].Text += string(letter)
				if al.Members[r].HasClasses() {
					l.States += state
				}
			}
			if r == 0 {
				blocks = append(blocks, nil)
			}
			blocks[from/blockWidth] = append(blocks[from/blockWidth], l)
		}
	}
	return blocks
}

func byPosterior(method string, al *export.Alignment) *alignment {
	if !al.HasPosteriors() {
		return &alignment{Caption: method + ", which has no confidence.", Blocks: colour(al, func(int, int) string { return "plain" })}
	}
	const shades = 5
	class := func(p float64) string { return fmt.Sprintf("p%d", min(int(p*shades), shades-1)) }
	a := &alignment{Caption: method + ", coloured by confidence."}
	for k := range shades {
		low := float64(k) / shades
		a.Key = append(a.Key, run{class(low + 0.01), fmt.Sprintf("%.1f–%.1f", low, low+1.0/shades)})
	}
	a.Blocks = colour(al, func(row, residue int) string {
		if p := al.Rows[row].Posterior[residue]; !math.IsNaN(p) {
			return class(p)
		}
		return "plain"
	})
	return a
}

// partners maps each aligned residue of a pair's two rows to the other's.
func partners(al *export.Alignment) [2]map[int]int {
	of := [2]map[int]int{{}, {}}
	for _, p := range align.Pairs(al.Rows[0].Text, al.Rows[1].Text) {
		of[0][p.I], of[1][p.J] = p.J, p.I
	}
	return of
}

func byAgreement(method string, al, reference *export.Alignment) *alignment {
	got, want := partners(al), partners(reference)
	classes := [2]map[int]string{{}, {}}
	right := 0
	for i, j := range got[0] {
		class := "wrong"
		switch truth, ok := want[0][i]; {
		case ok && truth == j:
			class = "right"
			right++
		case ok && max(truth-j, j-truth) <= 4:
			class = "near"
		}
		classes[0][i], classes[1][j] = class, class
	}
	return &alignment{
		Caption: fmt.Sprintf("%s, coloured by agreement with the reference: it has %d of the reference's %d matches.", method, right, len(want[0])),
		Key:     []run{{"right", "as in the reference"}, {"near", "up to four residues off"}, {"wrong", "otherwise"}},
		Blocks: colour(al, func(row, residue int) string {
			if class, ok := classes[row][residue]; ok {
				return class
			}
			return "plain"
		}),
	}
}
