//go:build ignore

// This program writes the package's assembly: for amd64 from here, and for arm64 from generate_neon.go.
package main

import (
	"math"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

// These repeat the package's own.
const (
	window, windowSlots, planes, units, scores = 11, 12, 2, 8, 3
	longJoint, minPosterior                    = 0.03, 0.005
)

const ln2 = math.Ln2

// expConstants holds the limits of kernel.Exp as powers of 2, log₂e, zero, and the Taylor series of 2^f.
var expConstants = []float64{-30 / ln2, 20 / ln2, 1 / ln2, 0, 1, ln2, ln2 * ln2 / 2, ln2 * ln2 * ln2 / 6, ln2 * ln2 * ln2 * ln2 / 24}

// set is an instruction set.
type set struct {
	name  string
	lanes int
	new   func() reg.VecVirtual
}

func main() {
	ConstraintExpr("!noasm")
	for _, s := range []set{{"AVX2", 8, YMM}, {"AVX512", 16, ZMM}} {
		s.score()
		s.sweep("forward", false)
		s.sweep("backward", true)
	}
	Generate()
	generateNEON()
}

func (s set) load(from Op) reg.VecVirtual {
	v := s.new()
	VMOVUPS(from, v)
	return v
}

func (s set) broadcast(from Mem) reg.VecVirtual {
	v := s.new()
	VBROADCASTSS(from, v)
	return v
}

// hold keeps a number in every lane of a register or, where those are few, of the stack.
func (s set) hold(from Mem) Op {
	v := s.broadcast(from)
	if s.lanes == 16 {
		return v
	}
	slot := AllocLocal(4 * s.lanes)
	VMOVUPS(v, slot)
	return slot
}

func constants(name string, values ...float64) Mem {
	table := GLOBL(name, RODATA|NOPTR)
	for i, v := range values {
		DATA(4*i, U32(math.Float32bits(float32(v))))
	}
	return table
}

// score is plainScoreRow in one pass, with the hidden units in registers.
func (s set) score() {
	const cellsField, termsField, hiddenField, outputField, rowField = 0, 8, 16, 24, 32
	const stepField, planeField, termStrideField, sizeField, ownField = 40, 48, 56, 64, 72
	table := constants("exp"+s.name, expConstants...)
	asm.Begin("score"+s.name, "func(o **float32)")
	o := Mem{Base: asm.Param("o")}
	hidden, output := Mem{Base: asm.Integer(o.Offset(hiddenField))}, Mem{Base: asm.Integer(o.Offset(outputField))}
	step, plane, termStride, size := asm.Integer(o.Offset(stepField)), asm.Integer(o.Offset(planeField)), asm.Integer(o.Offset(termStrideField)), asm.Integer(o.Offset(sizeField))
	factor := s.broadcast(o.Offset(ownField + 4*(units+scores)))
	VMULPS(s.broadcast(table.Offset(8)), factor, factor)
	at := GP64()
	XORQ(at, at)

	body := func(vectors int) {
		from := func(field int) reg.GPVirtual {
			r := asm.Integer(o.Offset(field))
			ADDQ(at, r)
			return r
		}
		terms := from(termsField)
		both := func(k int) (sums []reg.VecVirtual) { // the two residues' terms
			own := s.broadcast(o.Offset(ownField + 4*k))
			for v := range vectors {
				sums = append(sums, s.new())
				VADDPS(Mem{Base: terms, Disp: 4 * s.lanes * v}, own, sums[v])
			}
			ADDQ(termStride, terms)
			return sums
		}
		var sums [units][]reg.VecVirtual
		for k := range sums {
			sums[k] = both(k)
		}
		cells, centre := from(cellsField), GP64()
		similarity := func(base reg.Register, p, v int) Mem {
			return []Mem{{Base: base}, {Base: base, Index: plane, Scale: 1}}[p].Offset(4 * s.lanes * v)
		}
		for tap := range window {
			if tap == window/2 {
				MOVQ(cells, centre)
			}
			for p := range planes {
				var x []reg.VecVirtual
				for v := range vectors {
					x = append(x, s.load(similarity(cells, p, v)))
				}
				for k := range sums {
					weight := s.broadcast(hidden.Offset(4 * ((k*planes+p)*windowSlots + tap)))
					for v := range x {
						VFMADD231PS(x[v], weight, sums[k][v])
					}
				}
			}
			ADDQ(step, cells)
		}
		zero := s.broadcast(table.Offset(12))
		for k := range sums {
			for _, sum := range sums[k] {
				VMAXPS(zero, sum, sum)
			}
		}
		row := from(rowField)
		for score := range scores {
			x := both(units + score)
			for k := range sums {
				weight := s.broadcast(output.Offset(4 * (score*units + k)))
				for v := range x {
					VFMADD231PS(sums[k][v], weight, x[v])
				}
			}
			for v := range x {
				for p := 0; p < planes && score == 0; p++ {
					VADDPS(similarity(centre, p, v), x[v], x[v])
				}
				VMULPS(factor, x[v], x[v])
				VMOVUPS(s.exp2(x[v], table), Mem{Base: row, Disp: 4 * s.lanes * v})
			}
			ADDQ(size, row)
		}
		ADDQ(U32(4*s.lanes*vectors), at)
	}
	if s.lanes == 16 {
		Label("two")
		end := GP64()
		LEAQ(Mem{Base: at, Disp: 8 * s.lanes}, end)
		CMPQ(end, size)
		JG(LabelRef("one"))
		body(2)
		JMP(LabelRef("two"))
	}
	Label("one")
	CMPQ(at, size)
	JGE(LabelRef("done"))
	body(1)
	JMP(LabelRef("one"))
	Label("done")
	asm.End()
}

func (s set) exp2(f reg.VecVirtual, table Mem) reg.VecVirtual {
	n, p := s.new(), s.new()
	VMAXPS(s.broadcast(table), f, f)
	VMINPS(s.broadcast(table.Offset(4)), f, f)
	VCVTPS2DQ(f, n)
	VCVTDQ2PS(n, p)
	VSUBPS(p, f, f)
	VBROADCASTSS(table.Offset(32), p)
	for order := 3; order >= 0; order-- {
		VFMADD213PS(s.broadcast(table.Offset(16+4*order)), f, p)
	}
	VPSLLD(Imm(23), n, n)
	VPADDD(n, p, p)
	return p
}

// scanLanes returns the lane that each lane reads at each level of a prefix scan, and for the carry.
func (s set) scanLanes(name string, backward bool) Mem {
	table, levels, flip := GLOBL(name+"Lanes"+s.name, RODATA|NOPTR), bits.Len(uint(s.lanes)), 0
	if backward {
		flip = s.lanes - 1
	}
	for level := range levels {
		for lane := range s.lanes {
			from := max(lane^flip-1<<level, 0)
			if level == levels-1 {
				from = s.lanes - 1
			}
			DATA(4*(level*s.lanes+lane), U32(from^flip))
		}
	}
	return table
}

// sweep is plainRow. It runs with denormals flushed to zero, since they stall some processors.
func (s set) sweep(name string, backward bool) {
	const rowField, matchField, gapField, downField, longField, tableField, marksField, stepField, sizeField = 0, 8, 16, 24, 32, 40, 48, 56, 64
	levels, bytes := bits.Len(uint(s.lanes)), 4*s.lanes
	laneTable, fixed := s.scanLanes(name, backward), constants(name+"Constants"+s.name, longJoint, minPosterior)
	asm.Begin(name+s.name, "func(o **float32)")
	o, modes, mode := Mem{Base: asm.Param("o")}, AllocLocal(8), GP32()
	VSTMXCSR(modes)
	MOVL(modes, mode)
	ORL(U32(0x8040), mode)
	MOVL(mode, modes.Offset(4))
	VLDMXCSR(modes.Offset(4))

	step := Mem{Base: asm.Integer(o.Offset(stepField))}
	start, shrink, short, long, root := s.hold(step), s.hold(step.Offset(4)), s.hold(step.Offset(8)), s.hold(step.Offset(12)), s.hold(step.Offset(16))
	joint, least := s.hold(fixed), s.hold(fixed.Offset(4))
	var lanes []reg.VecVirtual
	for level := range levels {
		lanes = append(lanes, s.load(laneTable.Offset(level*bytes)))
	}
	zeros := asm.Zeros32(s.new, 4)
	sum, ends, carries := zeros[0], zeros[1], zeros[2:]
	at, size := GP64(), o.Offset(sizeField)
	array := func(field int) Mem { return Mem{Base: asm.Integer(o.Offset(field)), Index: at, Scale: 1} }
	var runs [4]Mem
	for k := range runs {
		runs[k] = array(rowField)
		for range k {
			ADDQ(size, runs[k].Base)
		}
	}
	weight, leave, enter, work := runs[0], runs[1], runs[2], runs[3]
	match, gap, down, across := array(matchField), array(gapField), array(downField), array(longField)
	table := Mem{Base: asm.Integer(o.Offset(tableField))}
	if XORQ(at, at); backward {
		enter, leave = leave, enter
		MOVQ(size, at)
		SUBQ(U32(bytes), at)
	}

	Label("next")
	inner, t, m, opened := s.load(gap), s.load(table), s.new(), s.new()
	VMULPS(start, t, t)
	VFMADD231PS(shrink, inner, t)
	VMOVUPS(match, inner)
	VMULPS(shrink, inner, inner)
	VFMADD231PS(enter, t, inner)
	VMULPS(weight, inner, m)
	VMOVUPS(m, match)
	VADDPS(m, sum, sum)
	if backward {
		VMOVUPS(work, t)
		VMULPS(root, t, t)
		VMULPS(root, inner, inner)
		VMULPS(inner, t, t)
		VMOVUPS(t, work)
		s.mark(t, least, at, o.Offset(marksField))
	} else {
		VMOVUPS(m, work)
	}
	VMULPS(leave, m, opened)
	VFMADD231PS(table.Offset(bytes), opened, ends)
	var scans [2]reg.VecVirtual
	for kind, carry := range carries {
		v, factors := s.new(), table.Offset((2+kind*levels)*bytes)
		VMOVAPS(opened, v)
		for level := range levels - 1 {
			VPERMPS(v, lanes[level], t)
			VFMADD231PS(factors.Offset(level*bytes), t, v)
		}
		VFMADD231PS(factors.Offset((levels-1)*bytes), carry, v)
		VPERMPS(v, lanes[levels-1], carry)
		scans[kind] = v
	}
	y, g := scans[0], scans[1]
	VFMADD231PS(long, s.load(across), g)
	VMOVUPS(g, across)
	VMULPS(short, s.load(down), t)
	VADDPS(t, opened, opened)
	VMOVUPS(opened, down)
	VADDPS(t, y, y)
	VFMADD231PS(joint, g, y)
	VMOVUPS(y, gap)
	ADDQ(U32((2+2*levels)*bytes), table.Base)
	if backward {
		SUBQ(U32(bytes), at)
		JGE(LabelRef("next"))
	} else {
		ADDQ(U32(bytes), at)
		CMPQ(at, size)
		JL(LabelRef("next"))
	}
	step = Mem{Base: asm.Integer(o.Offset(stepField))}
	s.total(sum, step.Offset(20))
	s.total(ends, step.Offset(24))
	VLDMXCSR(modes)
	asm.End()
}

// mark stores a bit for each lane of v: whether it is at least least.
func (s set) mark(v reg.VecVirtual, least Op, at reg.Register, marks Mem) {
	const greaterOrEqual = 13
	place := asm.Integer(at)
	SHRQ(Imm(5), place)
	ADDQ(marks, place)
	if s.lanes == 16 {
		k := K()
		VCMPPS(Imm(greaterOrEqual), least, v, k)
		KMOVW(k, Mem{Base: place})
		return
	}
	mask := GP32()
	VCMPPS(Imm(greaterOrEqual), least, v, v)
	VMOVMSKPS(v, mask)
	MOVB(mask.As8(), Mem{Base: place})
}

// total stores the sum of a vector's lanes.
func (s set) total(v reg.VecVirtual, to Mem) {
	half := YMM()
	if s.lanes == 16 {
		VEXTRACTF64X4(Imm(1), v, half)
		VADDPS(v.AsY(), half, half)
	} else {
		VMOVAPS(v, half)
	}
	x := XMM()
	VEXTRACTF128(Imm(1), half, x)
	VADDPS(half.AsX(), x, x)
	VHADDPS(x, x, x)
	VHADDPS(x, x, x)
	VMOVSS(x, to)
}
