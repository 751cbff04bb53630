//go:build ignore

// This program writes the package's assembly: the matrix products from generate_products.go,
// the rows of alignments from generate_sweeps.go, and the elementwise routines from here.
// generate_neon.go has them all for arm64.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

// width is a kind of vector register.
type width struct {
	bytes int
	new   func() reg.VecVirtual
}

var ymm, zmm = width{32, YMM}, width{64, ZMM}

func main() {
	ConstraintExpr("!noasm")
	for pairs, name := range []string{"panel", "pairPanel"} {
		panel(name+"AVX2", ymm, 2, pairs == 1)
		for vectors := 2; vectors <= 4; vectors++ {
			panel(fmt.Sprintf("%s%dAVX512", name, vectors), zmm, vectors, pairs == 1)
		}
	}
	pack()
	dots("dotsAVX2", ymm, 2)
	dots("dotsAVX512", zmm, 4)
	elementwise()
	exp()
	forwardRow()
	filterRow("filterRowAVX2", ymm)
	filterRow("filterRowAVX512", zmm)
	Generate()
	generateNEON()
}

// each runs body on every vector of the named slices, whose length is the first's.
func each(body func(at ...Mem), slices ...string) {
	n, i := asm.Len(slices[0]), GP64()
	at := make([]Mem, len(slices))
	for s, name := range slices {
		at[s] = Mem{Base: asm.Base(name), Index: i, Scale: 4}
	}
	XORQ(i, i)
	JMP(LabelRef("test"))
	Label("next")
	body(at...)
	ADDQ(Imm(8), i)
	Label("test")
	CMPQ(i, n)
	JL(LabelRef("next"))
}

func scalar(name string) reg.VecVirtual { return asm.Broadcast32(asm.Address(Param(name))) }

func returnSum(v reg.VecVirtual) {
	x := XMM()
	VEXTRACTF128(Imm(1), v, x)
	VADDPS(v.AsX(), x, x)
	VHADDPS(x, x, x)
	VHADDPS(x, x, x)
	VZEROUPPER()
	Store(x, ReturnIndex(0))
	RET()
}

func pack() {
	bounds := GLOBL("packBounds", RODATA|NOPTR)
	DATA(0, U32(math.Float32bits(-math.MaxInt16)))
	DATA(4, U32(math.Float32bits(math.MaxInt16)))
	asm.Begin("packAVX2", "func(dst, first, second []float32, scale float32)")
	scale, low, high := scalar("scale"), asm.Broadcast32(bounds), asm.Broadcast32(bounds.Offset(4))
	each(func(at ...Mem) {
		const oddWords = 0xaa
		halves := [2]reg.VecVirtual{YMM(), YMM()}
		for k, v := range halves {
			VMULPS(at[1+k], scale, v)
			VMAXPS(v, low, v)
			VMINPS(v, high, v)
			VCVTPS2DQ(v, v)
		}
		VPSLLD(Imm(16), halves[1], halves[1])
		VPBLENDW(Imm(oddWords), halves[1], halves[0], halves[0])
		VMOVUPS(halves[0], at[0])
	}, "dst", "first", "second")
	asm.End()
}

func elementwise() {
	asm.Begin("shiftAVX2", "func(dst, src []float32, by, floor float32)")
	by, floor := scalar("by"), scalar("floor")
	each(func(at ...Mem) {
		v := YMM()
		VADDPS(at[1], by, v)
		VMAXPS(v, floor, v)
		VMOVUPS(v, at[0])
	}, "dst", "src")
	asm.End()

	asm.Begin("maskAVX2", "func(x, gate []float32)")
	zero := asm.Zeros32(ymm.new, 1)[0]
	each(func(at ...Mem) {
		const lessThan = 1
		v := YMM()
		VCMPPS(Imm(lessThan), at[1], zero, v)
		VANDPS(at[0], v, v)
		VMOVUPS(v, at[0])
	}, "x", "gate")
	asm.End()

	asm.Begin("axpyAVX2", "func(y, x []float32, a float32)")
	a := scalar("a")
	each(func(at ...Mem) {
		v := asm.Load32(at[0])
		VFMADD231PS(at[1], a, v)
		VMOVUPS(v, at[0])
	}, "y", "x")
	asm.End()

	asm.Begin("scaleAVX2", "func(x []float32, a float32)")
	a = scalar("a")
	each(func(at ...Mem) {
		v := YMM()
		VMULPS(at[0], a, v)
		VMOVUPS(v, at[0])
	}, "x")
	asm.End()

	asm.Begin("sumAVX2", "func(x []float32) float32")
	total := asm.Zeros32(ymm.new, 1)[0]
	each(func(at ...Mem) { VADDPS(at[0], total, total) }, "x")
	returnSum(total)
}

// expConstants returns the limits of Exp, log₂e, and the Taylor series of 2^f.
func expConstants() []float64 {
	values := []float64{-30, 20, math.Log2E, 1}
	for term, order := 1.0, 1; order <= 5; order++ {
		term *= math.Ln2 / float64(order)
		values = append(values, term)
	}
	return values
}

// exp computes 2^n·2^f, with n whole and 2^f, |f| ≤ ½, from its Taylor series.
func exp() {
	values := expConstants()
	table := GLOBL("expConstants", RODATA|NOPTR)
	for i, v := range values {
		DATA(4*i, U32(math.Float32bits(float32(v))))
	}
	asm.Begin("expAVX2", "func(dst, src []float32)")
	c := make([]reg.VecVirtual, len(values))
	for i := range c {
		c[i] = asm.Broadcast32(table.Offset(4 * i))
	}
	low, high, log2e, series := c[0], c[1], c[2], c[3:]
	each(func(at ...Mem) {
		f, n, p := YMM(), YMM(), YMM()
		VMAXPS(at[1], low, f)
		VMINPS(f, high, f)
		VMULPS(f, log2e, f)
		VCVTPS2DQ(f, n)
		VCVTDQ2PS(n, p)
		VSUBPS(p, f, f)
		VMOVAPS(series[5], p)
		for order := 4; order >= 0; order-- {
			VFMADD213PS(series[order], f, p)
		}
		VPSLLD(Imm(23), n, n)
		VPADDD(n, p, p)
		VMOVUPS(p, at[0])
	}, "dst", "src")
	asm.End()
}
