//go:build ignore

// This program writes the AVX2 row kernels of package tkf92, and from generate_neon.go those for
// NEON. Each has a twin in kernel.go, which documents it.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

const (
	lanes      = 4
	vectorSize = 8 * lanes
)

// The states, as in package tkf92.
const (
	match = iota
	del
	insert
)

// The fields of weights after its nine steps, and of backwardCounts, counted in vectors.
const (
	pairField = 9 + iota
	halfField
	carryField
	blockField
	floorField
)

const (
	matchMatchField = iota
	matchInsertField
	deleteDeleteField
	deleteInsertField
	normField // then least and threshold, one number each
)

func main() {
	build.ConstraintExpr("!noasm")
	forward("forwardRowAVX2", false)
	forward("viterbiRowAVX2", true)
	backward()
	classes()
	generateAVX512()
	build.Generate()
	generateNEON()
}

// row emits the arithmetic that the three recurrences share.
type row struct {
	weights  operand.Mem
	column   reg.Register
	best     bool           // maximum of sums, not sum of products
	leftward bool           // from the last column to the first
	run      reg.VecVirtual // the Insert value that enters the block, in every lane
	shifted  reg.VecVirtual // the last block that went to x
}

func pointer(name string) operand.Mem {
	return operand.Mem{Base: asm.Param(name)}
}

func field(m operand.Mem, k int) operand.Mem { return m.Offset(k * vectorSize) }

// slice returns the block of a slice at the current column.
func slice(name string, column reg.Register) operand.Mem {
	return operand.Mem{Base: asm.Base(name), Index: column, Scale: 8}
}

// sumLanes returns the sum of v's lanes in the lowest lane.
func sumLanes(v reg.VecVirtual) reg.VecVirtual {
	half, odd := build.XMM(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), v, half)
	build.VADDPD(v.AsX(), half, half)
	build.VUNPCKHPD(half, half, odd)
	build.VADDSD(odd, half, half)
	return half
}

func (r *row) times(weight operand.Op, v reg.VecVirtual) reg.VecVirtual {
	out := build.YMM()
	if r.best {
		build.VADDPD(weight, v, out)
	} else {
		build.VMULPD(weight, v, out)
	}
	return out
}

// add adds weight × v to sum.
func (r *row) add(weight operand.Op, v, sum reg.VecVirtual) {
	if r.best {
		build.VMAXPD(r.times(weight, v), sum, sum)
	} else {
		build.VFMADD231PD(weight, v, sum)
	}
}

// flow sums the steps into one state from the values of the states given.
func (r *row) flow(to int, values ...reg.VecVirtual) reg.VecVirtual {
	var sum reg.VecVirtual
	if to == del && !r.best {
		sum = asm.Load64(field(r.weights, floorField))
	}
	for from, v := range values {
		if step := field(r.weights, 3*from+to); sum == nil {
			sum = r.times(step, v)
		} else {
			r.add(step, v, sum)
		}
	}
	return sum
}

// opened returns the prefix sum of the runs of insertions that open within a block.
func (r *row) opened(m, d reg.VecVirtual) reg.VecVirtual {
	sum, neighbour := r.flow(insert, m, d), build.YMM()
	build.VPERMILPD(operand.U8(0b0101), sum, neighbour)
	r.add(field(r.weights, pairField), neighbour, sum)
	middle := uint8(1)
	if r.leftward {
		middle = 2
	}
	r.add(field(r.weights, halfField), spread(sum, middle), sum)
	return sum
}

// inserts returns the block's Insert values, from its prefix sum. Only one multiply-add waits for the block before.
func (r *row) inserts(sum reg.VecVirtual) reg.VecVirtual {
	last := uint8(3)
	if r.leftward {
		last = 0
	}
	leaving := spread(sum, last)
	r.add(field(r.weights, blockField), r.run, leaving)
	r.add(field(r.weights, carryField), r.run, sum)
	out := r.shift(sum, r.run)
	build.VMOVAPD(leaving, r.run)
	return out
}

// sweep writes the loop over a row's blocks, up to the column last. It finds a block's Insert values a step before the rest
// needs them, since the CPU cannot look far enough ahead to overlap such long chains by itself.
func (r *row) sweep(last operand.Op, open func(offset int) reg.VecVirtual, finish func(inserts reg.VecVirtual)) {
	stride := lanes
	if r.leftward {
		stride = -lanes
	}
	current := r.inserts(open(0))
	build.JMP(operand.LabelRef("test"))
	build.Label("block")
	next := r.inserts(open(8 * stride))
	finish(current)
	build.VMOVAPD(next, current)
	build.ADDQ(operand.I8(stride), r.column)
	build.Label("test")
	build.CMPQ(r.column, last)
	build.JNE(operand.LabelRef("block"))
	finish(current)
}

// spread returns one of v's lanes in every lane. Here and in shift, VPERMPD would be shorter, but is slow on AMD's processors.
func spread(v reg.VecVirtual, lane uint8) reg.VecVirtual {
	out := build.YMM()
	build.VPERMILPD(operand.U8(lane%2*0b1111), v, out)
	if lane < 2 {
		build.VINSERTF128(operand.U8(1), out.AsX(), out, out)
	} else {
		build.VPERM2F128(operand.U8(0x11), out, out, out)
	}
	return out
}

// shift moves every lane of v one column on, and fills the first from the last of before.
func (r *row) shift(v, before reg.VecVirtual) reg.VecVirtual {
	out := build.YMM()
	if r.leftward {
		build.VPERM2F128(operand.U8(0x21), before, v, out)
		build.VSHUFPD(operand.U8(0b0101), out, v, out)
	} else {
		build.VPERM2F128(operand.U8(0x21), v, before, out)
		build.VSHUFPD(operand.U8(0b0101), v, out, out)
	}
	return out
}

// storeDiagonal stores v one column on, where the next row's Match reads it.
func (r *row) storeDiagonal(v reg.VecVirtual, x operand.Mem) {
	build.VMOVUPD(r.shift(v, r.shifted), x)
	build.VMOVAPD(v, r.shifted)
}

// nothing returns the value of no path.
func (r *row) nothing() reg.VecVirtual {
	if r.best {
		return asm.Load64(field(r.weights, floorField))
	}
	return asm.Zero64()
}

func forward(name string, best bool) {
	signature := "func(w *byte, emit, x, y, match, del []float64)"
	if !best {
		signature += " float64"
	}
	build.TEXT(name, build.NOSPLIT, signature)
	r := row{weights: pointer("w"), column: build.GP64(), best: best}
	emit, x, y := slice("emit", r.column), slice("x", r.column), slice("y", r.column)
	matches, deletes := slice("match", r.column), slice("del", r.column)
	n := asm.Len("emit")
	r.run, r.shifted = r.nothing(), r.nothing()
	sum := asm.Zero64()
	build.XORQ(r.column, r.column)

	build.SUBQ(operand.U8(lanes), n)

	r.sweep(n, func(offset int) reg.VecVirtual {
		m, d := r.times(emit.Offset(offset), asm.Load64(x.Offset(offset))), asm.Load64(y.Offset(offset))
		build.VMOVUPD(m, matches.Offset(offset))
		build.VMOVUPD(d, deletes.Offset(offset))
		return r.opened(m, d)
	}, func(i reg.VecVirtual) {
		m, d := asm.Load64(matches), asm.Load64(y)
		down := r.flow(del, m, d, i)
		build.VMOVUPD(down, y)
		if !best {
			build.VADDPD(down, sum, sum)
		}
		r.storeDiagonal(r.flow(match, m, d, i), x)
	})

	build.VMOVUPD(r.shift(r.nothing(), r.shifted), field(x, 1))
	total := sumLanes(sum)
	build.VZEROUPPER()
	if !best {
		build.Store(total, build.ReturnIndex(0))
	}
	build.RET()
}

func backward() {
	build.TEXT("backwardRowAVX2", build.NOSPLIT,
		"func(w *byte, t *byte, odds, x, y, match, del, matched []float64) (sum float64, first, last int)")
	r := row{weights: pointer("w"), column: asm.Len("odds"), leftward: true}
	backwardCounts := pointer("t")
	odds, x, y := slice("odds", r.column), field(slice("x", r.column), 1), slice("y", r.column)
	matches, deletes, matched := slice("match", r.column), slice("del", r.column), slice("matched", r.column)
	scalar := func(k int) reg.VecVirtual {
		v := build.YMM()
		build.VBROADCASTSD(field(backwardCounts, normField).Offset(8*k), v)
		return v
	}
	r.run, r.shifted = asm.Zero64(), asm.Zero64()
	sum, counts := asm.Zero64(), []reg.VecVirtual{asm.Zero64(), asm.Zero64(), asm.Zero64(), asm.Zero64()}
	first, last := build.GP64(), build.GP64()
	build.MOVQ(operand.I32(-1), first)
	build.MOVQ(first, last)
	build.SUBQ(operand.U8(lanes), r.column)

	r.sweep(operand.U8(0), func(offset int) reg.VecVirtual {
		return r.opened(asm.Load64(x.Offset(offset)), asm.Load64(y.Offset(offset)))
	}, func(i reg.VecVirtual) {
		p, q := asm.Load64(x), asm.Load64(y)
		m, d := asm.Load64(matches), asm.Load64(deletes)
		r.add(p, m, counts[matchMatchField])
		r.add(i, m, counts[matchInsertField])
		r.add(q, d, counts[deleteDeleteField])
		r.add(i, d, counts[deleteInsertField])
		fromMatch, fromDelete := r.flow(match, p, q, i), r.flow(del, p, q, i)
		build.VMOVUPD(fromDelete, y)
		build.VADDPD(fromDelete, sum, sum)
		r.storeDiagonal(r.times(odds, fromMatch), x)

		through := scalar(1)
		r.add(m, fromMatch, through)
		posterior := r.times(scalar(0), through)
		build.VMOVUPD(posterior, matches)
		build.VADDPD(matched, posterior, posterior)
		build.VMOVUPD(posterior, matched)
		r.add(d, fromDelete, through)
		const greater = 0x1e
		build.VCMPPD(operand.U8(greater), scalar(2), through, through)
		build.VTESTPD(through, through)
		build.CMOVQNE(r.column, first)
		build.CMPQ(last, first)
		build.CMOVQLT(first, last)
	})

	build.VMOVUPD(r.shift(asm.Zero64(), r.shifted), field(x, -1))
	norm := scalar(0)
	for k, count := range counts {
		build.VFMADD213PD(field(backwardCounts, k), norm, count)
		build.VMOVUPD(count, field(backwardCounts, k))
	}
	total := sumLanes(sum)
	build.VZEROUPPER()
	build.Store(total, build.Return("sum"))
	build.Store(first, build.Return("first"))
	build.Store(last, build.Return("last"))
	build.RET()
}

func classes() {
	build.TEXT("classRowAVX2", build.NOSPLIT, "func(posterior, columns, helix, strand, helix310 []float64) (inHelix, inStrand, in310 float64)")
	column := build.GP64()
	posterior, columns := slice("posterior", column), slice("columns", column)
	indicators := []operand.Mem{slice("helix", column), slice("strand", column), slice("helix310", column)}
	n := asm.Len("posterior")
	sums := []reg.VecVirtual{asm.Zero64(), asm.Zero64(), asm.Zero64()}
	build.XORQ(column, column)

	build.Label("block")
	p := asm.Load64(posterior)
	for k, sum := range sums {
		build.VFMADD231PD(indicators[k], p, sum)
	}
	build.VADDPD(columns, p, p)
	build.VMOVUPD(p, columns)
	build.ADDQ(operand.U8(lanes), column)
	build.CMPQ(column, n)
	build.JLT(operand.LabelRef("block"))

	for k, sum := range sums {
		sums[k] = sumLanes(sum)
	}
	build.VZEROUPPER()
	for k, sum := range sums {
		build.Store(sum, build.ReturnIndex(k))
	}
	build.RET()
}
