//go:build ignore

// This program writes the AVX2 kernels of package forward, and from generate_neon.go those for NEON.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

const (
	match, lose, insert = 0, 1, 2
	vectorBytes         = 32
	blockBytes          = 3 * vectorBytes
)

func main() {
	Package("credence/compute/mcmc/forward")
	ConstraintExpr("!noasm")
	scanMain()
	scanSide()
	combine()
	Generate()
	generateNEON()
}

func product(a Op, b VecVirtual) VecVirtual {
	out := YMM()
	VMULPD(a, b, out)
	return out
}

// plus adds a·b to sum, in place.
func plus(sum VecVirtual, a Op, b VecVirtual) VecVirtual {
	VFMADD231PD(a, b, sum)
	return sum
}

// lastLane makes VPERMPD copy the last lane to all.
const lastLane = 0b11_11_11_11

// lanesBack returns v moved up by 1 or 2 lanes, with lane 0 repeated below it.
func lanesBack(v VecVirtual, by uint8) VecVirtual { return asm.Permute64(v, 0, 0, 2-by, 3-by) }

// shift returns v moved up one lane, with lane 0 of carry below it.
func shift(v, carry VecVirtual) VecVirtual {
	out := lanesBack(v, 1)
	VBLENDPD(U8(1), carry, out, out)
	return out
}

// scan is a loop over the blocks of a row.
type scan struct {
	row, steps gotypes.Component
	offset, n  Register
}

func beginScan(name string) scan {
	asm.Begin(name, "func(r *Row, s *Steps)")
	s := scan{row: Dereference(Param("r")), steps: Dereference(Param("s")), offset: GP64()}
	s.n = Load(s.row.Field("Main").Len(), GP64())
	XORQ(s.offset, s.offset)
	return s
}

func (s scan) end() {
	ADDQ(U8(blockBytes), s.offset)
	DECQ(s.n)
	JNZ(LabelRef("block"))
	asm.End()
}

// track returns the address of each step's weights in the current block of a track.
func (s scan) track(c gotypes.Component) func(step int) Mem {
	base := Load(c.Base(), GP64())
	return func(step int) Mem { return Mem{Base: base, Index: s.offset, Scale: 1, Disp: step * vectorBytes} }
}

func (s scan) factor(field string, indexes ...int) Mem {
	return asm.Address(s.steps.Field(field), append(indexes, 0)...)
}

func (s scan) leave(field string, next int, m, d, x VecVirtual) VecVirtual {
	return plus(plus(product(s.factor(field, lose, next), d), s.factor(field, match, next), m), s.factor(field, insert, next), x)
}

func scanMain() {
	s := beginScan("scanMainAVX2")
	main, up, up2 := s.track(s.row.Field("Main")), s.track(s.row.Field("Above").Index(0)), s.track(s.row.Field("Above").Index(1))
	odds := Load(s.row.Field("Odds").Base(), GP64())
	a, b := asm.Broadcast64(asm.Address(s.row.Field("AboveWeights"), 0)), asm.Broadcast64(asm.Address(s.row.Field("AboveWeights"), 1))
	// What the last cell of the block before hands on.
	carryM, carryX := asm.Zero64(), asm.Zero64()

	Label("block")
	matched := YMM()
	VCVTPS2PD(Mem{Base: odds}, matched)
	VMULPD(plus(product(up(match), a), up2(match), b), matched, matched)
	rotated, m := asm.Permute64(matched, 3, 0, 1, 2), YMM()
	VBLENDPD(U8(1), carryM, rotated, m)
	VMOVAPD(rotated, carryM)
	d := plus(product(up(lose), a), up2(lose), b)

	px := plus(product(s.factor("main", lose, insert), d), s.factor("main", match, insert), m)
	plus(px, s.factor("inserts", 0), lanesBack(px, 1))
	plus(px, s.factor("inserts", 1), lanesBack(px, 2))
	plus(px, s.factor("inserts", 2), carryX)
	x := shift(px, carryX)
	VPERMPD(U8(lastLane), px, carryX)
	VMOVUPD(px, main(insert))
	VMOVUPD(s.leave("main", match, m, d, x), main(match))
	VMOVUPD(s.leave("main", lose, m, d, x), main(lose))
	ADDQ(U8(16), odds)
	s.end()
}

func scanSide() {
	s := beginScan("scanSideAVX2")
	main, side, bypassed := s.track(s.row.Field("Main")), s.track(s.row.Field("Side")), s.track(s.row.Field("Bypassed"))
	aside := asm.Broadcast64(asm.Address(s.row.Field("Aside")))
	carry := [2]VecVirtual{asm.Zero64(), asm.Zero64()}
	arrival := func(step int) VecVirtual {
		v := YMM()
		VMOVUPD(bypassed(step), v)
		return plus(v, main(step), aside)
	}

	Label("block")
	d := arrival(lose)
	next := [2]VecVirtual{
		plus(arrival(match), s.factor("aside"), product(s.factor("side", lose, match), d)),
		product(s.factor("side", lose, insert), d),
	}
	for stage := range 3 {
		earlier := carry
		if stage < 2 {
			earlier = [2]VecVirtual{lanesBack(next[0], 1<<stage), lanesBack(next[1], 1<<stage)}
		}
		for i := range next {
			plus(plus(next[i], s.factor("sides", stage, i, 0), earlier[0]), s.factor("sides", stage, i, 1), earlier[1])
		}
	}
	m, x := shift(next[0], carry[0]), shift(next[1], carry[1])
	for i := range next {
		VPERMPD(U8(lastLane), next[i], carry[i])
	}
	VMOVUPD(next[1], side(insert))
	VMOVUPD(s.leave("side", match, m, d, x), side(match))
	VMOVUPD(s.leave("side", lose, m, d, x), side(lose))
	s.end()
}

func combine() {
	asm.Begin("combineAVX2", "func(dst, src []Block, weights []float64)")
	dst, n := asm.Base("dst"), asm.Len("dst")
	src := asm.Base("src")
	weights, tracks := asm.Base("weights"), asm.Len("weights")
	stride := GP64()
	IMUL3Q(U8(blockBytes), n, stride)

	Label("block")
	DECQ(n)
	JL(LabelRef("done"))
	sums, t, p := [2]VecVirtual{asm.Zero64(), asm.Zero64()}, GP64(), GP64()
	XORQ(t, t)
	MOVQ(src, p)
	Label("track")
	CMPQ(t, tracks)
	JGE(LabelRef("store"))
	weight := asm.Broadcast64(Mem{Base: weights, Index: t, Scale: 8})
	for step, sum := range sums {
		plus(sum, Mem{Base: p, Disp: step * vectorBytes}, weight)
	}
	ADDQ(stride, p)
	INCQ(t)
	JMP(LabelRef("track"))
	Label("store")
	for step, sum := range sums {
		VMOVUPD(sum, Mem{Base: dst, Disp: step * vectorBytes})
	}
	ADDQ(U8(blockBytes), dst)
	ADDQ(U8(blockBytes), src)
	JMP(LabelRef("block"))
	Label("done")
	asm.End()
}
