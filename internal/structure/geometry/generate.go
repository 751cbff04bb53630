//go:build ignore

// This program writes the AVX2 twin of plainSweep, and from generate_neon.go that for NEON.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

// The vectors of a block.
const (
	moving  = 0
	fixed   = 3
	weight  = 6
	vectors = 7
)

func main() {
	ConstraintExpr("!noasm")
	asm.Begin("sweepAVX2", "func(blocks *float32, n int, in, out *float32)")
	in, out := Mem{Base: asm.Param("in")}, Mem{Base: asm.Param("out")}
	squaredDistances(in)
	scores(in.Offset(4*12), out)
	moments("first", 0, out.Offset(32))
	moments("second", 2, out.Offset(64))
	asm.End()
	generateCollect()
	Generate()
	generateNEON()
}

// eachBlock loops over the blocks, of which there is at least one.
func eachBlock(label string, body func(vector func(int) Mem)) {
	at, left := asm.Param("blocks"), asm.Param("n")
	Label(label)
	body(func(v int) Mem { return Mem{Base: at, Disp: 32 * v} })
	ADDQ(U32(32*vectors), at)
	DECQ(left)
	JNZ(LabelRef(label))
}

func broadcast(from Mem, n int) []reg.VecVirtual {
	regs := make([]reg.VecVirtual, n)
	for i := range regs {
		regs[i] = asm.Broadcast32(from.Offset(4 * i))
	}
	return regs
}

// squaredDistances leaves d² in the scratch vector.
func squaredDistances(in Mem) {
	motion := broadcast(in, 12)
	eachBlock("distances", func(vector func(int) Mem) {
		square := asm.Zeros32(YMM, 1)[0]
		for axis := range 3 {
			d := YMM()
			VSUBPS(vector(fixed+axis), motion[4*axis+3], d)
			for k := range 3 {
				VFMADD231PS(vector(moving+k), motion[4*axis+k], d)
			}
			VFMADD231PS(d, d, square)
		}
		VMOVUPS(square, vector(weight))
	})
}

// scores sums the score and the counts, and replaces d² by the weight.
func scores(in, out Mem) {
	scale, cutoffs, sums := broadcast(in, 1)[0], broadcast(in.Offset(4), 4), asm.Zeros32(YMM, 5)
	eachBlock("scores", func(vector func(int) Mem) {
		square, score := YMM(), YMM()
		VMOVUPS(vector(weight), square)
		VADDPS(square, scale, score)
		VDIVPS(score, scale, score)
		VADDPS(score, sums[0], sums[0])
		VMULPS(score, score, score)
		VMOVUPS(score, vector(weight))
		for c, cutoff := range cutoffs {
			const lessOrEqual = 2
			within := YMM()
			VCMPPS(U8(lessOrEqual), cutoff, square, within)
			VPSUBD(within, sums[1+c], sums[1+c]) // true is -1
		}
	})
	for _, count := range sums[1:] {
		VCVTDQ2PS(count, count)
	}
	storeTotals(append(sums, asm.Zeros32(YMM, 3)...), out)
}

// moments sums two rows of the 4×4 matrix, from the given one.
func moments(label string, first int, out Mem) {
	sums := asm.Zeros32(YMM, 8)
	eachBlock(label, func(vector func(int) Mem) {
		for r := range 2 {
			w := YMM()
			VMOVUPS(vector(weight), w)
			if row := first + r; row > 0 {
				VMULPS(vector(moving+row-1), w, w)
			}
			VADDPS(w, sums[4*r], sums[4*r])
			for axis := range 3 {
				VFMADD231PS(vector(fixed+axis), w, sums[4*r+1+axis])
			}
		}
	})
	storeTotals(sums, out)
}

// storeTotals writes the sum of the lanes of each of eight vectors.
func storeTotals(v []reg.VecVirtual, out Mem) {
	for i := 0; i < 8; i += 4 {
		VHADDPS(v[i+1], v[i], v[i])
		VHADDPS(v[i+3], v[i+2], v[i+2])
		VHADDPS(v[i+2], v[i], v[i])
		high := XMM()
		VEXTRACTF128(U8(1), v[i], high)
		VADDPS(v[i].AsX(), high, high)
		VMOVUPS(high, out.Offset(4*i))
	}
}
