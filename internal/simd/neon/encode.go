package neon

import (
	"fmt"
	"strings"
)

// opcode is a vector instruction that Go's assembler lacks, in the fields of the Arm
// Architecture Reference Manual. It is written as a WORD, with its usual spelling in a
// comment. A test assembles every such comment with GNU as, and compares the two.
type opcode struct {
	class         class
	name          string
	u, size, code uint32 // the size of a float instruction is that for float32
	// The arrangement of the result and of each operand, if they are not floats or integers of one size.
	arrangements string
}

// class is a group of instructions that share a layout.
type class int

const (
	threeSame class = iota
	threeDifferent
	twoRegisters
	byElement
)

var (
	fadd  = opcode{threeSame, "fadd", 0, 0b00, 0b11010, ""}
	fsub  = opcode{threeSame, "fsub", 0, 0b10, 0b11010, ""}
	fmul  = opcode{threeSame, "fmul", 1, 0b00, 0b11011, ""}
	fmla  = opcode{threeSame, "fmla", 0, 0b00, 0b11001, ""}
	fdiv  = opcode{threeSame, "fdiv", 1, 0b00, 0b11111, ""}
	fmax  = opcode{threeSame, "fmax", 0, 0b00, 0b11110, ""}
	fmin  = opcode{threeSame, "fmin", 0, 0b10, 0b11110, ""}
	faddp = opcode{threeSame, "faddp", 1, 0b00, 0b11010, ""}
	fcmge = opcode{threeSame, "fcmge", 1, 0b00, 0b11100, ""}
	fcmgt = opcode{threeSame, "fcmgt", 1, 0b10, 0b11100, ""}

	smull  = opcode{threeDifferent, "smull", 0, 0b00, 0b1100, "8h 8b 8b"}
	smull2 = opcode{threeDifferent, "smull2", 0, 0b00, 0b1100, "8h 16b 16b"}
	smlal  = opcode{threeDifferent, "smlal", 0, 0b00, 0b1000, "8h 8b 8b"}
	smlal2 = opcode{threeDifferent, "smlal2", 0, 0b00, 0b1000, "8h 16b 16b"}

	fcvtns = opcode{twoRegisters, "fcvtns", 0, 0b00, 0b11010, "4s 4s"}
	scvtf  = opcode{twoRegisters, "scvtf", 0, 0b00, 0b11101, "4s 4s"}
	fcvtl  = opcode{twoRegisters, "fcvtl", 0, 0b01, 0b10111, "2d 2s"}
	fcvtl2 = opcode{twoRegisters, "fcvtl2", 0, 0b01, 0b10111, "2d 4s"}
	sadalp = opcode{twoRegisters, "sadalp", 0, 0b01, 0b00110, "4s 8h"}

	fmulLane = opcode{byElement, "fmul", 0, 0b10, 0b1001, ""}
	fmlaLane = opcode{byElement, "fmla", 0, 0b10, 0b0001, ""}
	mulLane  = opcode{byElement, "mul", 0, 0b10, 0b1000, ""}
	sdotLane = opcode{byElement, "sdot", 0, 0b10, 0b1110, "4s 16b 4b"}
)

// emit adds the instruction, with its result in d. One with a single operand ignores m.
func (op opcode) emit(d, n, m part) {
	if d.isLane || n.isLane || m.isLane != (op.class == byElement) {
		panic(op.name + " has a lane where it needs a whole register, or the reverse")
	}
	arrangements := strings.Fields(op.arrangements)
	if len(arrangements) == 0 {
		whole := by(d, "4s", "2d")
		arrangements = []string{whole, whole, whole}
		op.size |= uint32(by(d, 0, 1))
		if m.isLane {
			arrangements[2] = whole[1:]
		}
	}
	add(func() string {
		var operands []string
		for k, arrangement := range arrangements {
			operands = append(operands, fmt.Sprintf("v%d.%s", []part{d, n, m}[k].r.number, arrangement))
		}
		if m.isLane {
			operands[2] += fmt.Sprintf("[%d]", m.lane)
		}
		return fmt.Sprintf("WORD $0x%08x // %s %s", op.word(d, n, m, arrangements[1]), op.name, strings.Join(operands, ", "))
	}, n, m, d)
}

// word encodes the instruction, given the arrangement of its first operand.
func (op opcode) word(d, n, m part, arrangement string) uint32 {
	word := op.u<<29 | 0b0111<<25 | op.size<<22 | uint32(n.r.number<<5|d.r.number)
	if isHalf := arrangement == "8b" || arrangement == "2s"; !isHalf {
		word |= 1 << 30
	}
	rm := uint32(m.r.number) << 16
	switch op.class {
	case threeSame:
		return word | 1<<21 | rm | op.code<<11 | 1<<10
	case threeDifferent:
		return word | 1<<21 | rm | op.code<<12
	case twoRegisters:
		return word | 1<<21 | op.code<<12 | 1<<11
	default:
		lane := uint32(m.lane * by(m, 1, 2)) // in words, for the bits H and L
		return word | 1<<24 | lane&1<<21 | rm | op.code<<12 | lane>>1<<11
	}
}
