package schema

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/protein"
)

// structure.atoms holds, per residue: twice its number of atoms, plus 1 after a
// break; then, if it has atoms, its number and insertion code; then per atom
// the length and bytes of its name and its x, y and z in thousandths of an Å,
// each less that of the atom before. Every number is a signed varint.
//
// A residue may leave out its atoms' names if they are those last given for its
// amino acid. Its first number is then negative.

func milli(v float64) int64 { return int64(math.Round(v * 1000)) }

// naming says which residues are packed with the names of their atoms.
type naming bool

const (
	everyName naming = true
	newNames  naming = false
)

func packAtoms(chain protein.Chain, names naming) []byte {
	size := 0
	for k := range chain.Residues {
		size += 4 + 10*len(chain.Residues[k].Atoms)
	}
	packed := make([]byte, 0, size)
	var last [3]int64
	var lastNamed [protein.Size + 1][]protein.Atom
	for k := range chain.Residues {
		r := &chain.Residues[k]
		head := int64(2*len(r.Atoms)) + bit(r.Break)
		if !r.Observed() {
			packed = binary.AppendVarint(packed, head)
			continue
		}
		earlier := &lastNamed[protein.Code(r.AA)]
		if names == newNames && slices.EqualFunc(r.Atoms, *earlier, func(a, b protein.Atom) bool { return a.Name == b.Name }) {
			head = -head
		}
		*earlier = r.Atoms
		packed = binary.AppendVarint(packed, head)
		packed = binary.AppendVarint(packed, int64(r.Number.Seq))
		packed = binary.AppendVarint(packed, int64(r.Number.Insertion))
		for _, a := range r.Atoms {
			if head > 0 {
				packed = append(binary.AppendVarint(packed, int64(len(a.Name))), a.Name...)
			}
			x, y, z := milli(a.Pos.X), milli(a.Pos.Y), milli(a.Pos.Z)
			packed = binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(packed, x-last[0]), y-last[1]), z-last[2])
			last = [3]int64{x, y, z}
		}
	}
	return packed
}

// storedTrace is the chain's trace as it will be read back, so that distances are the same before and after.
func storedTrace(chain protein.Chain) []r3.Vec {
	trace := chain.Trace()
	for i, p := range trace {
		if protein.Located(p) {
			trace[i] = fromMilli(milli(p.X), milli(p.Y), milli(p.Z))
		}
	}
	return trace
}

func fromMilli(x, y, z int64) r3.Vec {
	return r3.Vec{X: float64(x) / 1000, Y: float64(y) / 1000, Z: float64(z) / 1000}
}

type atomReader struct {
	packed  []byte
	at      int
	x, y, z int64                      // of the last atom
	names   [protein.Size + 1][]string // the last given for each amino acid
	damaged bool
}

func (r *atomReader) number() int64 {
	if rest := r.packed[r.at:]; len(rest) >= 2 && rest[0] >= 0x80 && rest[1] < 0x80 { // as nearly all coordinates are
		zigzag := int64(rest[0]&0x7F) | int64(rest[1])<<7
		r.at += 2
		return zigzag>>1 ^ -(zigzag & 1)
	}
	v, n := binary.Varint(r.packed[r.at:])
	if n <= 0 {
		r.damaged = true
		return 0
	}
	r.at += n
	return v
}

func (r *atomReader) name() string {
	n := r.number()
	if n < 0 || n > int64(len(r.packed)-r.at) {
		r.damaged = true
		return ""
	}
	r.at += int(n)
	return string(r.packed[r.at-int(n) : r.at])
}

// residue reads the next residue, without its atoms. It calls atom when the position of each is the reader's.
func (r *atomReader) residue(letter byte, atom func(name string)) protein.Residue {
	head, names := r.number(), &r.names[protein.Code(letter)]
	named := head > 0
	if !named {
		head = -head
	}
	residue, atoms := protein.Residue{AA: letter, Break: head&1 == 1}, head/2
	if atoms == 0 {
		return residue
	}
	residue.Number = protein.Number{Seq: int(r.number()), Insertion: byte(r.number())}
	if named {
		*names = (*names)[:0]
	} else if atoms != int64(len(*names)) {
		r.damaged = true
	}
	for k := int64(0); k < atoms && !r.damaged; k++ {
		if named {
			*names = append(*names, r.name())
		}
		r.x, r.y, r.z = r.x+r.number(), r.y+r.number(), r.z+r.number()
		atom((*names)[k])
	}
	return residue
}

func (r *atomReader) end() error {
	if r.damaged || r.at < len(r.packed) {
		return fmt.Errorf("unreadable coordinates: %w", errDamaged)
	}
	return nil
}

// unpackAtoms rebuilds a chain's residues. Without packed atoms, none is observed.
func unpackAtoms(sequence string, packed []byte) ([]protein.Residue, error) {
	reader := atomReader{packed: packed}
	residues := make([]protein.Residue, len(sequence))
	all := make([]protein.Atom, 0, len(packed)/6)
	for i := range residues {
		if packed == nil {
			residues[i].AA = sequence[i]
			continue
		}
		from := len(all)
		residues[i] = reader.residue(sequence[i], func(name string) {
			all = append(all, protein.Atom{Name: name, Pos: fromMilli(reader.x, reader.y, reader.z)})
		})
		if len(all) > from {
			residues[i].Atoms = slices.Clip(all[from:])
		}
	}
	return residues, reader.end()
}

// unpackTrace returns the position of each residue's Cα, or nil without packed atoms.
func unpackTrace(sequence string, packed []byte) ([]r3.Vec, error) {
	if packed == nil {
		return nil, nil
	}
	reader := atomReader{packed: packed}
	trace := slices.Repeat([]r3.Vec{protein.Nowhere()}, len(sequence))
	for i := range trace {
		reader.residue(sequence[i], func(name string) {
			if name == "CA" && !protein.Located(trace[i]) {
				trace[i] = fromMilli(reader.x, reader.y, reader.z)
			}
		})
	}
	return trace, reader.end()
}
