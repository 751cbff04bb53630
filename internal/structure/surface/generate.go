//go:build ignore

// This program writes the AVX2 twin of plainHide. It rounds as that does, and so finds the same dots.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

// As in package surface.
const (
	side       = 32
	levels     = 64
	nudge      = 1e-6
	sphereSize = 32
	maskSize   = 16
)

const lanes = 4

var constants = map[uint64]Mem{}

func main() {
	ConstraintExpr("!noasm")
	asm.Begin("hideAVX2", "func(spheres *float64, exposed, caps *uint64, opposite *uint16, i int, partners []int32)")
	spheres, exposed, caps := asm.Param("spheres"), asm.Param("exposed"), asm.Param("caps")
	opposite, i := asm.Param("opposite"), asm.Param("i")
	SHLQ(U8(4), i) // as an index of scale 2 it reaches a sphere, and of scale 1 a mask
	var p [4]reg.VecVirtual
	for k := range p {
		p[k] = asm.Broadcast64(Mem{Base: spheres, Index: i, Scale: sphereSize / maskSize, Disp: 8 * k})
	}
	own := XMM()
	VMOVDQU(Mem{Base: exposed, Index: i, Scale: 1}, own)
	// The last step goes back over some partners, if their number is no multiple of four. That changes nothing.
	at, last := asm.Base("partners"), asm.Len("partners")
	LEAQ(Mem{Base: at, Index: last, Scale: 4, Disp: -4 * lanes}, last)
	offsets := AllocLocal(3 * 4 * lanes)

	Label("partners")
	CMPQ(at, last)
	CMOVQGT(last, at)
	var j [lanes]reg.Register
	for k := range j {
		j[k] = GP64()
		MOVLQSX(Mem{Base: at, Disp: 4 * k}, j[k])
		SHLQ(U8(4), j[k])
	}
	for k, offset := range capOffsets(p, gather(spheres, j)) {
		VMOVDQU(offset, offsets.Offset(4*lanes*k))
	}
	for k := range j {
		near, far, dots := GP64(), GP64(), XMM()
		MOVLQSX(offsets.Offset(4*k), near)
		VMOVDQU(Mem{Base: caps, Index: near, Scale: 1}, dots)
		VPANDN(own, dots, own)
		MOVLQSX(offsets.Offset(4*(2*lanes+k)), far)
		MOVWQZX(Mem{Base: opposite, Index: far, Scale: 2}, far)
		SHLQ(U8(math.Log2(levels*maskSize)), far)
		ADDL(offsets.Offset(4*(lanes+k)), far.As32())
		VMOVDQU(Mem{Base: caps, Index: far, Scale: 1}, dots)
		VPANDN(Mem{Base: exposed, Index: j[k], Scale: 1}, dots, dots)
		VMOVDQU(dots, Mem{Base: exposed, Index: j[k], Scale: 1})
	}
	CMPQ(at, last)
	LEAQ(Mem{Base: at, Disp: 4 * lanes}, at)
	JLT(LabelRef("partners"))

	VMOVDQU(own, Mem{Base: exposed, Index: i, Scale: 1})
	asm.End()
	Generate()
}

// gather returns the x, y, z and radius of four spheres.
func gather(spheres reg.Register, j [lanes]reg.Register) (q [4]reg.VecVirtual) {
	for half := range 2 {
		var pairs [2]reg.VecVirtual
		for k := range pairs {
			pairs[k] = YMM()
			VMOVUPD(Mem{Base: spheres, Index: j[k], Scale: sphereSize / maskSize, Disp: 16 * half}, pairs[k].AsX())
			VINSERTF128(U8(1), Mem{Base: spheres, Index: j[k+2], Scale: sphereSize / maskSize, Disp: 16 * half}, pairs[k], pairs[k])
		}
		q[2*half], q[2*half+1] = op(VUNPCKLPD, pairs[0], pairs[1]), op(VUNPCKHPD, pairs[0], pairs[1])
	}
	return q
}

// capOffsets returns where p's cap is in the table and q's in its row of it, in bytes, and then the cell of q's direction.
func capOffsets(p, q [4]reg.VecVirtual) []reg.VecVirtual {
	sign, magnitude := constant(math.Copysign(0, -1)), constant(math.Float64frombits(math.MaxInt64))
	abs := func(v reg.VecVirtual) reg.VecVirtual { return op(VANDPD, v, magnitude) }
	x, y, z := add(sub(q[0], p[0]), constant(nudge)), sub(q[1], p[1]), sub(q[2], p[2])
	square := add(add(mul(x, x), mul(y, y)), mul(z, z))
	taxicab := add(add(abs(x), abs(y)), abs(z))
	scale := op(VDIVPD, asm.Load64(constant(1)), taxicab)
	fold := mul(sub(abs(z), z), constant(0.5))
	place := func(v reg.VecVirtual) reg.VecVirtual {
		folded := mul(add(v, op(VORPD, fold, op(VANDPD, v, sign))), scale)
		return whole(mul(add(folded, constant(1)), constant(side/2)), side-1)
	}
	cell, row := place(x), XMM()
	VPSLLD(U8(math.Log2(side)), cell, cell)
	VPADDD(place(y), cell, cell)
	VPSLLD(U8(math.Log2(levels)), cell, row)

	inverse := op(VDIVPD, asm.Load64(constant(0.5)), mul(mul(root(square), p[3]), q[3]))
	excess := sub(mul(p[3], p[3]), mul(q[3], q[3]))
	level := func(cos reg.VecVirtual, most float64) reg.VecVirtual {
		return whole(add(mul(add(cos, constant(1)), constant((levels-2)/2)), constant(0.5)), most)
	}
	near, far := level(mul(mul(add(square, excess), q[3]), inverse), levels-1), XMM()
	VPADDD(row, near, near)
	VCVTTPD2DQY(constant(levels-2), far)
	VPSUBD(level(mul(mul(sub(excess, square), p[3]), inverse), levels-2), far, far)
	VPSLLD(U8(math.Log2(maskSize)), near, near)
	VPSLLD(U8(math.Log2(maskSize)), far, far)
	return []reg.VecVirtual{near, far, cell}
}

// whole rounds down to a 32-bit integer from 0 to most, and NaN to 0.
func whole(v reg.VecVirtual, most float64) reg.VecVirtual {
	n := XMM()
	VCVTTPD2DQY(op(VMINPD, op(VMAXPD, v, constant(0)), constant(most)), n)
	return n
}

func op(instruction func(...Op), a reg.VecVirtual, b Op) reg.VecVirtual {
	v := YMM()
	instruction(b, a, v)
	return v
}

func add(a reg.VecVirtual, b Op) reg.VecVirtual { return op(VADDPD, a, b) }
func sub(a reg.VecVirtual, b Op) reg.VecVirtual { return op(VSUBPD, a, b) }
func mul(a reg.VecVirtual, b Op) reg.VecVirtual { return op(VMULPD, a, b) }

func root(a reg.VecVirtual) reg.VecVirtual {
	v := YMM()
	VSQRTPD(a, v)
	return v
}

// constant returns a vector in memory with x in every lane.
func constant(x float64) Mem {
	bits := math.Float64bits(x)
	if _, made := constants[bits]; !made {
		constants[bits] = GLOBL("constant"+string(rune('A'+len(constants))), RODATA|NOPTR)
		for k := range lanes {
			DATA(8*k, U64(bits))
		}
	}
	return constants[bits]
}
