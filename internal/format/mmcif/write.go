package mmcif

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"credence/internal/format/polymer"
	"credence/internal/protein"
)

// Write writes chains as one model, each an entity with its full sequence, and
// each residue under its Number. A chain id may be any word, such as a protein's
// name; a blank one becomes the chain's position, from 1. bFactors[c][i] goes to
// every atom of residue i of chain c; nil and NaN give 0. If a chain cannot be
// written, nothing is.
func Write(w io.Writer, chains []protein.Chain, bFactors [][]float64) error {
	chains = withIDs(chains)
	if err := polymer.CheckWritable(chains, bFactors); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "data_credence\n_entry.id credence\n")
	writeEntities(out, chains)
	writeScheme(out, chains)
	beginLoop(out, "atom_site", `group_PDB id type_symbol label_atom_id label_alt_id label_comp_id
		label_asym_id label_entity_id label_seq_id pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z
		occupancy B_iso_or_equiv auth_seq_id auth_asym_id pdbx_PDB_model_num`)
	serial, line := 0, []byte(nil)
	for i, c := range chains {
		id := quote(c.ID)
		for j, r := range c.Residues {
			insertion := r.Number.Insertion
			if insertion == 0 {
				insertion = '?'
			}
			// What a residue's atoms share comes before and after their coordinates.
			before := fmt.Sprintf(" . %s %s %d %d %c", polymer.Name(r.AA), id, i+1, j+1, insertion)
			after := fmt.Sprintf(" 1.00 %s %d %s 1\n", polymer.AppendDecimal(nil, polymer.BFactor(bFactors, i, j), 2), r.Number.Seq, id)
			for _, a := range r.Atoms {
				serial++
				line = strconv.AppendInt(append(line[:0], "ATOM "...), int64(serial), 10)
				line = append(line, " "+polymer.Element(a.Name)+" "+quote(a.Name)...)
				line = append(line, before...)
				for _, x := range [...]float64{a.Pos.X, a.Pos.Y, a.Pos.Z} {
					line = polymer.AppendDecimal(append(line, ' '), x, 3)
				}
				line = append(line, after...)
				out.Write(line) //nolint:errcheck // bufio's errors persist to Flush
			}
		}
	}
	fmt.Fprintln(out, "#")
	return out.Flush()
}

// withIDs names the chains whose id is blank, which mmCIF does not allow.
func withIDs(chains []protein.Chain) []protein.Chain {
	named := make([]protein.Chain, len(chains))
	for i, c := range chains {
		if named[i] = c; c.ID == "" {
			named[i].ID = fmt.Sprint(i + 1)
		}
	}
	return named
}

func writeEntities(out io.Writer, chains []protein.Chain) {
	beginLoop(out, "entity", "id type")
	for i := range chains {
		fmt.Fprintf(out, "%d polymer\n", i+1)
	}
	beginLoop(out, "entity_poly", "entity_id type pdbx_strand_id")
	for i, c := range chains {
		fmt.Fprintf(out, "%d polypeptide(L) %s\n", i+1, quote(c.ID))
	}
	beginLoop(out, "entity_poly_seq", "entity_id num mon_id hetero")
	for i, c := range chains {
		for j, r := range c.Residues {
			fmt.Fprintf(out, "%d %d %s n\n", i+1, j+1, polymer.Name(r.AA))
		}
	}
	beginLoop(out, "struct_asym", "id entity_id")
	for i, c := range chains {
		fmt.Fprintf(out, "%s %d\n", quote(c.ID), i+1)
	}
}

// writeScheme maps each position of a sequence to the author's number, which mkdssp needs to find residues.
func writeScheme(out io.Writer, chains []protein.Chain) {
	beginLoop(out, "pdbx_poly_seq_scheme", `asym_id entity_id seq_id mon_id ndb_seq_num pdb_seq_num auth_seq_num
		pdb_mon_id auth_mon_id pdb_strand_id pdb_ins_code hetero`)
	for i, c := range chains {
		for j, r := range c.Residues {
			name, observed, insertion := polymer.Name(r.AA), "? ? ? ?", byte('.')
			if r.Observed() {
				observed, insertion = fmt.Sprintf("%d %[1]d %s %[2]s", r.Number.Seq, name), cmp.Or(r.Number.Insertion, '.')
			}
			fmt.Fprintf(out, "%s %d %d %s %[3]d %[5]s %[1]s %[6]c n\n", quote(c.ID), i+1, j+1, name, observed, insertion)
		}
	}
}

func beginLoop(out io.Writer, category, items string) {
	fmt.Fprint(out, "#\nloop_\n")
	for item := range strings.FieldsSeq(items) {
		fmt.Fprintf(out, "_%s.%s\n", category, item)
	}
}

// quote protects a word that might be read as syntax. A word has no blanks, so
// no quote inside it can end the quotation.
func quote(word string) string {
	if strings.ContainsAny(word, `_#$'"[];.?`) {
		return `"` + word + `"`
	}
	return word
}
