package schema

import (
	"encoding/binary"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/protein"
)

// structure.atoms holds, per residue: twice its number of atoms, plus 1 after a
// break; then, if it has atoms, its number and insertion code; then per atom
// the length and bytes of its name and its x, y and z in thousandths of an Å,
// each less that of the atom before. Every number is a signed varint.

func milli(v float64) int64 { return int64(math.Round(v * 1000)) }

func packAtoms(chain protein.Chain) []byte {
	var packed []byte
	var last [3]int64
	for _, r := range chain.Residues {
		head := int64(2 * len(r.Atoms))
		if r.Break {
			head++
		}
		packed = binary.AppendVarint(packed, head)
		if !r.Observed() {
			continue
		}
		packed = binary.AppendVarint(packed, int64(r.Number.Seq))
		packed = binary.AppendVarint(packed, int64(r.Number.Insertion))
		for _, a := range r.Atoms {
			packed = append(binary.AppendVarint(packed, int64(len(a.Name))), a.Name...)
			for axis, v := range [3]int64{milli(a.Pos.X), milli(a.Pos.Y), milli(a.Pos.Z)} {
				packed = binary.AppendVarint(packed, v-last[axis])
				last[axis] = v
			}
		}
	}
	return packed
}

type atomReader struct {
	packed  []byte
	last    [3]int64
	damaged bool
}

func (r *atomReader) number() int64 {
	v, n := binary.Varint(r.packed)
	if n <= 0 {
		r.damaged = true
		return 0
	}
	r.packed = r.packed[n:]
	return v
}

func (r *atomReader) atom() (name []byte, pos r3.Vec) {
	n := r.number()
	if n < 0 || n > int64(len(r.packed)) {
		r.damaged = true
		return nil, pos
	}
	name, r.packed = r.packed[:n], r.packed[n:]
	for axis := range r.last {
		r.last[axis] += r.number()
	}
	return name, r3.Vec{X: float64(r.last[0]) / 1000, Y: float64(r.last[1]) / 1000, Z: float64(r.last[2]) / 1000}
}

// unpackAtoms rebuilds a chain's residues, with all atoms or only Cα. Without
// packed atoms, none is observed.
func unpackAtoms(sequence string, packed []byte, onlyCA bool) ([]protein.Residue, error) {
	reader := atomReader{packed: packed}
	residues := make([]protein.Residue, len(sequence))
	for i := range residues {
		r := &residues[i]
		r.AA = sequence[i]
		if packed == nil {
			continue
		}
		head := reader.number()
		r.Break = head&1 == 1
		if head > 1 {
			r.Number = protein.Number{Seq: int(reader.number()), Insertion: byte(reader.number())}
		}
		for atoms := head / 2; atoms > 0 && !reader.damaged; atoms-- {
			if name, pos := reader.atom(); string(name) == "CA" {
				r.Atoms = append(r.Atoms, protein.Atom{Name: "CA", Pos: pos})
			} else if !onlyCA {
				r.Atoms = append(r.Atoms, protein.Atom{Name: string(name), Pos: pos})
			}
		}
	}
	if reader.damaged || len(reader.packed) > 0 {
		return nil, fmt.Errorf("unreadable coordinates: %w", errDamaged)
	}
	return residues, nil
}
