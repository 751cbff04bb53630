package kernel

// FilterSize is the length of the vectors whose dot product scores a match in [FilterRow].
const FilterSize = 32

// Nibbles holds one residue of each of [Lanes] templates: a vector of numbers from 0 to 15.
// Byte k of lane l in group g has number 8g+k in its low half, and 8g+4+k in its high half.
type Nibbles [FilterSize / 8][Lanes][4]byte

// Set stores number k of a lane's vector, which must still be 0.
func (n *Nibbles) Set(lane, k int, value byte) { n[k/8][lane][k%4] |= value << (k & 4) }

// At returns number k of a lane's vector.
func (n *Nibbles) At(lane, k int) byte { return n[k/8][lane][k%4] >> (k & 4) & 15 }

// FilterResidue is a target's residue. A match with a template's vector v has the odds whose
// float32 bits are (Bias + Vector·v) × [FilterSweep.Unit], which is a rough exponential.
type FilterResidue struct {
	Vector [FilterSize]int8
	Bias   int32
}

// FilterCell is what one row of the recursion leaves for the next at a target's residue.
// Down is the state of gaps that skip template residues, over the weight of opening one.
type FilterCell struct{ Total, Down [Lanes]float32 }

// FilterSweep holds the constants of the recursion, and each lane's sum of all matches so far.
// generate.go holds the offsets.
type FilterSweep struct {
	Sum                 [Lanes]float32
	Start, Open, Extend float32
	Unit                int32
}

// FilterRow is [ForwardRow] for one residue of each of [Lanes] templates, with the
// odds worked out on the way. cells has an element for each residue of the target.
func FilterRow(s *FilterSweep, templates *Nibbles, target []FilterResidue, cells []FilterCell) {
	if len(target) > 0 {
		filterRow(s, templates, target, cells[:len(target)])
	}
}
