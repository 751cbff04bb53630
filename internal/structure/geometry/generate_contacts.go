//go:build ignore

package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

// generateCollect writes the AVX2 twin of plainCollect. It takes eight points at a time, and so reads and writes up to seven too many.
func generateCollect() {
	asm.Begin("collectAVX2", "func(x, y, z *float32, index *int32, k int, runs *[5][2]int32, limit float32, into *int32, lanesOf *[256][8]uint8) int")
	axes, index, k := []reg.Register{asm.Param("x"), asm.Param("y"), asm.Param("z")}, asm.Param("index"), asm.Param("k")
	var centre []reg.VecVirtual
	for _, axis := range axes {
		centre = append(centre, asm.Broadcast32(Mem{Base: axis, Index: k, Scale: 4}))
	}
	runs, into, lanesOf := asm.Param("runs"), asm.Param("into"), asm.Param("lanesOf")
	limit, lanes := asm.Broadcast32(asm.Address(Param("limit"))), YMM()
	VPMOVZXBD(Mem{Base: lanesOf, Disp: 8 * 255}, lanes)
	found, runsLeft := asm.Integer(U32(0)), asm.Integer(U32(5))

	Label("run")
	at, left := GP64(), GP64()
	MOVLQSX(Mem{Base: runs}, at)
	MOVLQSX(Mem{Base: runs, Disp: 4}, left)
	SUBQ(at, left)
	Label("points")
	var square reg.VecVirtual
	for a, axis := range axes {
		d := YMM()
		VSUBPS(Mem{Base: axis, Index: at, Scale: 4}, centre[a], d)
		VMULPS(d, d, d)
		if a > 0 {
			VADDPS(square, d, d)
		}
		square = d
	}
	const less = 0x11
	near, inRun, bits, order := YMM(), YMM(), GP64(), YMM()
	VCMPPS(U8(less), limit, square, near)
	VMOVD(left.As32(), inRun.AsX())
	VPBROADCASTD(inRun.AsX(), inRun)
	VPCMPGTD(lanes, inRun, inRun)
	VPAND(inRun, near, near)
	VMOVMSKPS(near, bits.As32())
	VPMOVZXBD(Mem{Base: lanesOf, Index: bits, Scale: 8}, order)
	VPERMD(Mem{Base: index, Index: at, Scale: 4}, order, order)
	VMOVDQU(order, Mem{Base: into, Index: found, Scale: 4})
	POPCNTQ(bits, bits)
	ADDQ(bits, found)
	ADDQ(U8(8), at)
	SUBQ(U8(8), left)
	JGT(LabelRef("points"))
	ADDQ(U8(8), runs)
	DECQ(runsLeft)
	JNZ(LabelRef("run"))

	Store(found, ReturnIndex(0))
	asm.End()
}
