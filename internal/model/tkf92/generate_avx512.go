//go:build ignore

package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

// The AVX-512 kernels take two blocks at once and keep the weights in registers. Every cell and count
// goes through the same operations as with AVX2, in the same order, so that no result differs.

func generateAVX512() {
	wideForward("forwardRowAVX512", false)
	wideForward("viterbiRowAVX512", true)
	wideBackward()
}

// wideRow is [row] for two blocks.
type wideRow struct {
	weights        [floorField + 1]reg.VecVirtual
	best, leftward bool
	run, shifted   reg.VecVirtual
	// The row reaches the near block first. If the number of blocks is odd, its last step has no far one.
	near, far       reg.OpmaskVirtual
	nearEnd, farEnd reg.VecVirtual // the lane at which the row leaves each, in every lane
	withoutFar      bool           // the step being written is that last one
}

func newWideRow(best, leftward bool) *wideRow {
	r := &wideRow{best: best, leftward: leftward}
	weights := pointer("w")
	for k := range r.weights {
		r.weights[k] = twice(field(weights, k))
	}
	if leftward {
		r.near, r.far, r.nearEnd, r.farEnd = laneMask(0xF0), laneMask(0x0F), everyLane(4), everyLane(0)
	} else {
		r.near, r.far, r.nearEnd, r.farEnd = laneMask(0x0F), laneMask(0xF0), everyLane(3), everyLane(7)
	}
	r.run, r.shifted = r.nothing(), r.nothing()
	return r
}

// wide returns a new register, filled by an instruction from its operands.
func wide(instruction func(...operand.Op), operands ...operand.Op) reg.VecVirtual {
	v := build.ZMM()
	instruction(append(operands, v)...)
	return v
}

// twice loads one block into both halves.
func twice(block operand.Mem) reg.VecVirtual { return wide(build.VBROADCASTF64X4, block) }

func wideZero() reg.VecVirtual {
	v := build.ZMM()
	build.VXORPD(v, v, v)
	return v
}

func integer(n uint32) reg.GPVirtual {
	r := build.GP64()
	build.MOVL(operand.U32(n), r.As32())
	return r
}

func laneMask(bits uint32) reg.OpmaskVirtual {
	k := build.K()
	build.KMOVB(integer(bits).As32(), k)
	return k
}

func everyLane(n uint32) reg.VecVirtual { return wide(build.VPBROADCASTQ, integer(n)) }

// storeSum makes the sum of v's lanes the first result. The pass only scales by it, so the order of the sum is free.
func storeSum(v reg.VecVirtual) {
	both, high, odd, bits := build.YMM(), build.XMM(), build.XMM(), build.GP64()
	build.VEXTRACTF64X4(operand.U8(1), v, both)
	build.VADDPD(v.AsY(), both, both)
	build.VEXTRACTF64X2(operand.U8(1), both, high)
	build.VADDPD(both.AsX(), high, high)
	build.VUNPCKHPD(high, high, odd)
	build.VADDPD(odd, high, high)
	build.VMOVQ(high, bits) // MOVSD cannot reach the upper sixteen registers
	build.MOVQ(bits, asm.Address(build.ReturnIndex(0)))
}

func (r *wideRow) nothing() reg.VecVirtual {
	if r.best {
		return wide(build.VMOVAPD, r.weights[floorField])
	}
	return wideZero()
}

func (r *wideRow) load(from operand.Mem) reg.VecVirtual {
	v := build.ZMM()
	if r.withoutFar {
		build.VMOVUPD_Z(from, r.near, v)
	} else {
		build.VMOVUPD(from, v)
	}
	return v
}

// within applies an instruction to the blocks that the step has. The last operand keeps its other lanes.
func (r *wideRow) within(instruction func(...operand.Op), operands ...operand.Op) {
	if last := len(operands) - 1; r.withoutFar {
		operands = append(operands[:last:last], r.near, operands[last])
	}
	instruction(operands...)
}

func (r *wideRow) times(weight, v reg.VecVirtual) reg.VecVirtual {
	if r.best {
		return wide(build.VADDPD, weight, v)
	}
	return wide(build.VMULPD, weight, v)
}

func (r *wideRow) add(weight, v, sum reg.VecVirtual) {
	if r.best {
		build.VMAXPD(r.times(weight, v), sum, sum)
	} else {
		build.VFMADD231PD(weight, v, sum)
	}
}

func (r *wideRow) flow(to int, values ...reg.VecVirtual) reg.VecVirtual {
	var sum reg.VecVirtual
	if to == del && !r.best {
		sum = wide(build.VMOVAPD, r.weights[floorField])
	}
	for from, v := range values {
		if step := r.weights[3*from+to]; sum == nil {
			sum = r.times(step, v)
		} else {
			r.add(step, v, sum)
		}
	}
	return sum
}

func (r *wideRow) inserts(m, d reg.VecVirtual) reg.VecVirtual {
	sum := r.flow(insert, m, d)
	r.add(r.weights[pairField], wide(build.VPERMILPD, operand.U8(0b01010101), sum), sum)
	middle := operand.U8(0b01010101) // lane 1 of each block
	if r.leftward {
		middle = 0b10101010
	}
	r.add(r.weights[halfField], wide(build.VPERMPD, middle, sum), sum)
	between, leaving := wide(build.VPERMPD, sum, r.nearEnd), wide(build.VPERMPD, sum, r.farEnd)
	r.add(r.weights[blockField], r.run, between)
	r.add(r.weights[blockField], between, leaving)
	r.add(r.weights[carryField], wide(build.VBLENDMPD, between, r.run, r.far), sum)
	out := r.shift(sum, r.run)
	build.VMOVAPD(leaving, r.run)
	return out
}

// shift moves every lane of v one column on, and fills the first from the last of before.
func (r *wideRow) shift(v, before reg.VecVirtual) reg.VecVirtual {
	if r.leftward {
		return wide(build.VALIGNQ, operand.U8(1), v, before)
	}
	return wide(build.VALIGNQ, operand.U8(2*lanes-1), before, v)
}

// storeDiagonal also fills x's spare block in a step without a far block.
func (r *wideRow) storeDiagonal(v reg.VecVirtual, x operand.Mem) {
	if r.withoutFar {
		v = wide(build.VBLENDMPD, v, r.nothing(), r.near)
	}
	build.VMOVUPD(r.shift(v, r.shifted), x)
	build.VMOVAPD(v, r.shifted)
}

// sweep writes the loop. left holds the number of columns, and step moves on by two blocks.
func (r *wideRow) sweep(left reg.Register, step func(), spare operand.Mem) {
	build.SUBQ(operand.U8(2*lanes), left)
	build.JLT(operand.LabelRef("odd"))
	build.Label("blocks")
	step()
	build.SUBQ(operand.U8(2*lanes), left)
	build.JGE(operand.LabelRef("blocks"))
	build.TESTQ(operand.U32(lanes), left)
	build.JNZ(operand.LabelRef("odd"))
	build.VMOVUPD(r.shift(r.nothing(), r.shifted), r.near, spare)
	build.JMP(operand.LabelRef("end"))
	build.Label("odd")
	r.withoutFar = true
	step()
	build.Label("end")
}

func wideForward(name string, best bool) {
	signature := "func(w *byte, emit, x, y, match, del []float64)"
	if !best {
		signature += " float64"
	}
	build.TEXT(name, build.NOSPLIT, signature)
	r, column, sum := newWideRow(best, false), integer(0), wideZero()
	emit, x, y := slice("emit", column), slice("x", column), slice("y", column)
	matches, deletes := slice("match", column), slice("del", column)
	r.sweep(asm.Len("emit"), func() {
		m, d := r.times(r.load(emit), r.load(x)), r.load(y)
		r.within(build.VMOVUPD, m, matches)
		r.within(build.VMOVUPD, d, deletes)
		i := r.inserts(m, d)
		down := r.flow(del, m, d, i)
		r.within(build.VMOVUPD, down, y)
		if !best {
			r.within(build.VADDPD, down, sum, sum)
		}
		r.storeDiagonal(r.flow(match, m, d, i), x)
		build.ADDQ(operand.U8(2*lanes), column)
	}, x)
	if !best {
		storeSum(sum)
	}
	asm.End()
}

func wideBackward() {
	build.TEXT("backwardRowAVX512", build.NOSPLIT,
		"func(w *byte, t *byte, odds, x, y, match, del, matched []float64) (sum float64, first, last int)")
	// column is the first of the two blocks, and so also tells how many are left.
	r, column, backwardCounts := newWideRow(false, true), asm.Len("odds"), pointer("t")
	odds, x, y := slice("odds", column), field(slice("x", column), 1), slice("y", column)
	matches, deletes, matched := slice("match", column), slice("del", column), slice("matched", column)
	scalar := func(k int) reg.VecVirtual {
		return wide(build.VBROADCASTSD, field(backwardCounts, normField).Offset(8*k))
	}
	norm, least, threshold := scalar(0), scalar(1), scalar(2)
	// Each of these holds two counts: of the steps that stay in the state, and of those to Insert.
	sum, fromMatches, fromDeletes := wideZero(), wideZero(), wideZero()
	// Each of these holds 256 × column, plus a bit for each lane that passes the threshold.
	first, last := build.GP64(), build.GP64()
	build.MOVQ(operand.I32(-1<<16), first)
	build.MOVQ(first, last)

	r.sweep(column, func() {
		p, q := r.load(x), r.load(y)
		i := r.inserts(p, q)
		count := func(block int, halves operand.U8) {
			r.add(wide(build.VSHUFF64X2, halves, i, p), twice(field(matches, block)), fromMatches)
			r.add(wide(build.VSHUFF64X2, halves, i, q), twice(field(deletes, block)), fromDeletes)
		}
		count(1, 0b11101110)
		if !r.withoutFar {
			count(0, 0b01000100)
		}
		fromMatch, fromDelete := r.flow(match, p, q, i), r.flow(del, p, q, i)
		r.within(build.VMOVUPD, fromDelete, y)
		r.within(build.VADDPD, fromDelete, sum, sum)
		r.storeDiagonal(r.times(r.load(odds), fromMatch), x)

		through := wide(build.VMOVAPD, least)
		r.add(r.load(matches), fromMatch, through)
		posterior := r.times(norm, through)
		r.within(build.VMOVUPD, posterior, matches)
		r.within(build.VMOVUPD, wide(build.VADDPD, r.load(matched), posterior), matched)
		r.add(r.load(deletes), fromDelete, through)
		const greater = 0x1e
		passed, bits, place := build.K(), build.GP64(), asm.Integer(column)
		r.within(build.VCMPPD, operand.U8(greater), threshold, through, passed)
		build.KMOVB(passed, bits.As32())
		build.SHLQ(operand.U8(8), place)
		build.ORQ(bits, place)
		build.TESTQ(bits, bits)
		build.CMOVQNE(place, first)
		build.CMPQ(last, first)
		build.CMOVQLT(first, last)
	}, x)

	for k, counts := range []reg.VecVirtual{fromMatches, fromDeletes} {
		build.VFMADD213PD(field(backwardCounts, 2*k), norm, counts)
		build.VMOVUPD(counts, field(backwardCounts, 2*k))
	}
	storeSum(sum)
	storeBlock(first, 0x0F, build.CMOVQEQ, "first")
	storeBlock(last, 0xF0, build.CMOVQNE, "last")
	asm.End()
}

// storeBlock turns a place into the column of its lower block or, on a condition of some lanes, of its upper one.
func storeBlock(place reg.GPVirtual, someLanes operand.U8, ifUpper func(from, to operand.Op), result string) {
	column, upper, none := asm.Integer(place), build.GP64(), asm.Integer(operand.I32(-1))
	build.SARQ(operand.U8(8), column)
	build.LEAQ(operand.Mem{Base: column, Disp: lanes}, upper)
	build.TESTB(someLanes, place.As8())
	ifUpper(upper, column)
	build.TESTB(place.As8(), place.As8())
	build.CMOVQEQ(none, column)
	build.Store(column, build.Return(result))
}
