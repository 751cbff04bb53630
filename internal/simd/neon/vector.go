package neon

import (
	"fmt"
	"math"
	"slices"
)

// Bytes is the size of a vector register.
const Bytes = 16

// Vector is a run of registers. An operation is repeated for each of them, and the
// shorter operand is used over again: one register can scale many, or add up many.
// Functions return a new vector, and methods that return nothing change theirs.
type Vector []part

// part is a register of 32-bit or 64-bit numbers, or one of its lanes standing for all.
type part struct {
	r        *register
	isDouble bool
	isLane   bool
	lane     int
}

func newPart(isDouble bool) part { return part{r: &register{isVector: true}, isDouble: isDouble} }

func (p part) uses() *register { return p.r }
func (p part) String() string  { return fmt.Sprint("V", p.r.number) }

// by returns the first of two things for 32-bit numbers, and the second for 64-bit ones.
func by[T string | int](p part, single, double T) T {
	if p.isDouble {
		return double
	}
	return single
}

// as spells a whole register for Go's assembler, with its arrangement, such as S4 or B16.
func (p part) as(arrangement string) operand {
	if p.isLane {
		panic("this instruction cannot read one lane for all")
	}
	return spelt{p, "", "." + arrangement}
}

func (p part) numbers() operand { return p.as(by(p, "S4", "D2")) }

// floatName is a register as loads and stores spell it.
type floatName struct{ part }

func (f floatName) String() string { return fmt.Sprint("F", f.r.number) }

func (v Vector) part(k int) part { return v[k%len(v)] }

// Part returns register k.
func (v Vector) Part(k int) Vector { return v[k : k+1] }

// Parts returns each register.
func (v Vector) Parts() []Vector { return slices.Collect(slices.Chunk(v, 1)) }

// Lane stands for lane k of each register. It can be the last factor of a product, or go to [Spread].
func (v Vector) Lane(k int) (lanes Vector) {
	for _, p := range v {
		lanes = append(lanes, part{p.r, p.isDouble, true, k})
	}
	return lanes
}

// build returns new registers, as many as the longer operand has, each of which set fills.
func build(a, b Vector, set func(d, a, b part)) (v Vector) {
	for k := range max(len(a), len(b)) {
		v = append(v, newPart(a[0].isDouble))
		set(v[k], a.part(k), b.part(k))
	}
	return v
}

// update has change work on each register of v, or more than once if an operand is longer.
func (v Vector) update(a, b Vector, change func(d, a, b part)) {
	for k := range max(len(v), len(a), len(b)) {
		change(v.part(k), a.part(k), b.part(k))
	}
}

func fresh(registers int, isDouble bool) (v Vector) {
	for range registers {
		v = append(v, newPart(isDouble))
	}
	return v
}

// load and Store move two registers at a time where they can.
func (v Vector) load(from Mem) Vector {
	for k := 0; k < len(v); k += 2 {
		if at := from.Offset(k * Bytes); k+1 < len(v) {
			emit("FLDPQ", at, spelt{floatName{v[k]}, "(", ""}, spelt{floatName{v[k+1]}, "", ")"})
		} else {
			emit("FMOVQ", at, floatName{v[k]})
		}
	}
	return v
}

// Store stores a vector.
func Store(to Mem, v Vector) {
	for k := 0; k < len(v); k += 2 {
		if at := to.Offset(k * Bytes); k+1 < len(v) {
			emit("FSTPQ", spelt{floatName{v[k]}, "(", ""}, spelt{floatName{v[k+1]}, "", ")"}, at)
		} else {
			emit("FMOVQ", floatName{v[k]}, at)
		}
	}
}

// Load32 loads so many registers of 32-bit numbers.
func Load32(from Mem, registers int) Vector { return fresh(registers, false).load(from) }

// Load64 loads so many registers of 64-bit numbers.
func Load64(from Mem, registers int) Vector { return fresh(registers, true).load(from) }

func (v Vector) loadLane(from Mem) Vector {
	emit(by(v[0], "FMOVS", "FMOVD"), from, floatName{v[0]})
	return v.Lane(0)
}

// LoadLane32 loads one number, as a [Vector.Lane].
func LoadLane32(from Mem) Vector { return fresh(1, false).loadLane(from) }

// LoadLane64 loads one number, as a [Vector.Lane].
func LoadLane64(from Mem) Vector { return fresh(1, true).loadLane(from) }

// StoreFirst stores the first number of a vector.
func StoreFirst(to Mem, v Vector) { emit(by(v[0], "FMOVS", "FMOVD"), floatName{v[0]}, to) }

// FirstBits returns the bits of the first number of a vector.
func FirstBits(v Vector) Int { return newInt("VMOV", v[0].as(by(v[0], "S[0]", "D[0]"))) }

func (v Vector) broadcast(from Mem) Vector {
	at := Int{from.base}
	if from != at.At(0) {
		at = Pointer(from)
	}
	for _, p := range v {
		emit("VLD1R", spelt{at, "(", ")"}, spelt{p.numbers(), "[", "]"})
	}
	return v
}

// Broadcast32 loads a number into every lane of so many registers.
func Broadcast32(from Mem, registers int) Vector { return fresh(registers, false).broadcast(from) }

// Broadcast64 loads a number into every lane of so many registers.
func Broadcast64(from Mem, registers int) Vector { return fresh(registers, true).broadcast(from) }

func (v Vector) clear() Vector {
	for _, p := range v {
		emit("VMOVI", immediate(0), p.as("B16"))
	}
	return v
}

// Zeros32 returns so many registers of zeros.
func Zeros32(registers int) Vector { return fresh(registers, false).clear() }

// Zeros64 returns so many registers of zeros.
func Zeros64(registers int) Vector { return fresh(registers, true).clear() }

// table adds a constant to the file, and returns its address.
func table(words []uint32, comments []string) Int {
	tables++
	name := fmt.Sprintf("constants%d<>", tables)
	assembly.WriteString("\n")
	for k := 0; k < len(words); k += 2 {
		fmt.Fprintf(&assembly, "DATA %s+%d(SB)/8, $0x%08x%08x%s\n", name, 4*k, words[k+1], words[k], comments[k/4])
	}
	fmt.Fprintf(&assembly, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", name, 4*len(words))
	return newInt("MOVD", literal("$"+name+"(SB)"))
}

// Bits returns a register with the given bits in each lane, or with one value in all four.
func Bits(lanes ...uint32) Vector {
	return Load32(table(slices.Repeat(lanes, 4/len(lanes)), []string{""}).At(0), 1)
}

// Floats returns a register for each value, with its float32 in every lane.
func Floats(values ...float64) []Vector {
	var words []uint32
	var comments []string
	for _, x := range values {
		words = append(words, slices.Repeat([]uint32{math.Float32bits(float32(x))}, 4)...)
		comments = append(comments, fmt.Sprint(" // ", float32(x)))
	}
	return Load32(table(words, comments).At(0), len(values)).Parts()
}

// Float is [Floats] for one value.
func Float(x float64) Vector { return Floats(x)[0] }

func move(d, from, _ part) {
	emit("VMOV", from.as("B16"), d.as("B16"))
	lastInstruction().to, lastInstruction().from = d.r, from.r
}

// Copy returns v in so many other registers. That takes no instruction if v is not used again.
func Copy(v Vector, registers int) Vector {
	return build(fresh(registers, v[0].isDouble), v, func(d, _, from part) { move(d, from, from) })
}

// Set copies x to v. That takes no instruction if x could be made in its place.
func (v Vector) Set(x Vector) { v.update(x, x, move) }

// Spread returns registers that are filled with a [Vector.Lane].
func Spread(lanes Vector) Vector {
	return build(lanes, lanes, func(d, p, _ part) {
		emit("VDUP", spelt{p, "", fmt.Sprintf(".%s[%d]", by(p, "S", "D"), p.lane)}, d.numbers())
	})
}

// Extract returns a register's worth of the lanes of low followed by high, from the given lane.
func Extract(low, high Vector, lane int) Vector {
	return build(low, high, func(d, low, high part) {
		emit("VEXT", immediate(lane*by(d, 4, 8)), high.as("B16"), low.as("B16"), d.as("B16"))
	})
}

// ShiftUp moves all the lanes of v up by one. The first comes from the end of the register before.
func ShiftUp(v, before Vector) Vector {
	return Extract(append(Vector{before[len(before)-1]}, v[:len(v)-1]...), v, by(v[0], 3, 1))
}

// ShiftDown moves all the lanes of v down by one. The last comes from the start of the register after.
func ShiftDown(v, after Vector) Vector { return Extract(v, append(v[1:len(v):len(v)], after[0]), 1) }
