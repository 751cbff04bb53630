package pdb

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"credence/internal/format/polymer"
	"credence/internal/protein"
)

// Write writes chains as one model, with their full sequences in SEQRES and
// each residue under its Number. bFactors[c][i] goes to every atom of residue i
// of chain c; nil and NaN give 0. If anything does not fit the format's
// columns, Write returns an error and writes nothing.
func Write(w io.Writer, chains []protein.Chain, bFactors [][]float64) error {
	if err := polymer.CheckWritable(chains, bFactors); err != nil {
		return err
	}
	records := 3
	for _, c := range chains {
		for _, r := range c.Residues {
			records += len(r.Atoms)
		}
		records += 2 + len(c.Residues)/perSEQRES
	}
	out := writer{text: make([]byte, 0, records*(recordWidth+1))}
	out.end("HEADER")
	for _, c := range chains {
		out.seqres(c)
	}
	// The unit cube says that there is no crystal. mkdssp needs the record.
	out.end("CRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1           1")
	for i, c := range chains {
		var last protein.Residue
		for j, r := range c.Residues {
			for _, a := range r.Atoms {
				out.atom(c.ID, r, a, polymer.BFactor(bFactors, i, j))
				last = r
			}
		}
		out.begin("TER   ")
		out.blanks(6)
		out.residue(c.ID, last)
		out.end("")
	}
	out.end("END")
	if out.err != nil {
		return out.err
	}
	_, err := w.Write(out.text)
	return err
}

const (
	recordWidth = 80
	perSEQRES   = 13 // residues
)

type writer struct {
	text    []byte
	start   int // of the record that is being written
	serials int
	err     error // the first value that did not fit
}

func (w *writer) put(texts ...string) {
	for _, text := range texts {
		w.text = append(w.text, text...)
	}
}

// blanks adds n of them, if n is positive.
func (w *writer) blanks(n int) {
	for range n {
		w.text = append(w.text, ' ')
	}
}

// end ends a record with some text.
func (w *writer) end(text string) {
	w.put(text)
	w.blanks(w.start + recordWidth - len(w.text))
	w.put("\n")
	w.start = len(w.text)
}

// field adds the value of what, flush right, and notes an error if it is wider than its columns.
func (w *writer) field(what string, width int, value []byte) {
	if len(value) > width && w.err == nil {
		w.err = fmt.Errorf("the %s %s does not fit the PDB format's %d-character field: write mmCIF instead", what, string(value), width)
	}
	w.blanks(width - len(value))
	w.text = append(w.text, value...)
}

func (w *writer) integer(what string, width, n int) {
	w.field(what, width, strconv.AppendInt(make([]byte, 0, 16), int64(n), 10))
}

func (w *writer) decimal(what string, width int, x float64, decimals int) {
	w.field(what, width, polymer.AppendDecimal(make([]byte, 0, 16), x, decimals))
}

func (w *writer) seqres(c protein.Chain) {
	n := 0
	for residues := range slices.Chunk(c.Residues, perSEQRES) {
		n++
		w.text = fmt.Appendf(w.text, "SEQRES%4d %1s ", n, c.ID)
		w.integer("chain length", 4, len(c.Residues))
		w.put(" ")
		for _, r := range residues {
			w.put(" ", polymer.Name(r.AA))
		}
		w.end("")
	}
}

// begin adds columns 1-11: the record's name and the next serial number.
func (w *writer) begin(name string) {
	w.serials++
	w.put(name)
	w.integer("atom number", 5, w.serials)
}

// residue adds columns 18-27.
func (w *writer) residue(chain string, r protein.Residue) {
	w.put(polymer.Name(r.AA), " ")
	w.field("chain id", 1, []byte(chain))
	w.integer("residue number", 4, r.Number.Seq)
	w.text = utf8.AppendRune(w.text, rune(cmp.Or(r.Number.Insertion, ' ')))
}

func (w *writer) atom(chain string, r protein.Residue, a protein.Atom, bFactor float64) {
	name, element := append(make([]byte, 0, 8), a.Name...), polymer.Element(a.Name)
	if len(name) < 4 && len(element) == 1 {
		name = slices.Insert(name, 0, ' ') // the element's symbol ends in column 14
	}
	w.begin("ATOM  ")
	w.put(" ")
	w.field("atom name", 4, append(name, "    "[min(len(name), 4):]...))
	w.put(" ")
	w.residue(chain, r)
	w.put("   ")
	for _, x := range [...]float64{a.Pos.X, a.Pos.Y, a.Pos.Z} {
		w.decimal("coordinate", 8, x, 3)
	}
	w.put("  1.00")
	w.decimal("B-factor", 6, bFactor, 2)
	w.blanks(12 - len(element))
	w.end(element)
}
