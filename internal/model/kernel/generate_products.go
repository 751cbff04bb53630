//go:build ignore

package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

// The fields of the struct operands, eight bytes each.
const (
	fieldA = iota
	fieldB
	fieldC
	fieldARow
	fieldACol
	fieldATap
	fieldBRow
	fieldBTap
	fieldCRow
	fieldM
	fieldN
	fieldK
	fieldTaps
	fieldAdd // and, four bytes on, the unit
)

// operands starts a product and returns the address of each of its fields.
func operands(name string) func(int) Mem {
	asm.Begin(name, "func(o **float32)")
	base := asm.Param("o")
	return func(field int) Mem { return Mem{Base: base, Disp: 8 * field} }
}

// fourRows returns the address of each of four rows that start at base.
func fourRows(base, stride reg.Register) func(int) Mem {
	triple := GP64()
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, triple)
	return func(row int) Mem {
		return []Mem{{Base: base}, {Base: base, Index: stride, Scale: 1},
			{Base: base, Index: stride, Scale: 2}, {Base: base, Index: triple, Scale: 1}}[row]
	}
}

// panel multiplies all rows of a, four at a time, by a few vectors' width of b.
func panel(name string, w width, vectors int, pairs bool) {
	field := operands(name)
	top, c, m := asm.Integer(field(fieldA)), asm.Integer(field(fieldC)), asm.Integer(field(fieldM))
	aStride, a := asm.Integer(field(fieldARow)), GP64()
	aRow := fourRows(a, aStride)
	aCol, bRow := asm.Integer(field(fieldACol)), asm.Integer(field(fieldBRow))

	Label("tile")
	sums := asm.Zeros32(w.new, 4*vectors)
	MOVQ(top, a)
	b, taps := asm.Integer(field(fieldB)), asm.Integer(field(fieldTaps))
	Label("tap")
	k := asm.Integer(field(fieldK))
	Label("step")
	row := make([]reg.VecVirtual, vectors)
	for v := range row {
		row[v] = w.new()
		VMOVUPS(Mem{Base: b, Disp: v * w.bytes}, row[v])
	}
	for r := range 4 {
		weight := w.new()
		VBROADCASTSS(aRow(r), weight)
		for v := range row {
			switch sum := sums[r*vectors+v]; {
			case !pairs:
				VFMADD231PS(row[v], weight, sum)
			case w.bytes == 64:
				VPDPWSSD(row[v], weight, sum)
			default:
				products := w.new()
				VPMADDWD(row[v], weight, products)
				VPADDD(products, sum, sum)
			}
		}
	}
	ADDQ(aCol, a)
	ADDQ(bRow, b)
	DECQ(k)
	JNZ(LabelRef("step"))
	ADDQ(field(fieldATap), a)
	ADDQ(field(fieldBTap), b)
	DECQ(taps)
	JNZ(LabelRef("tap"))

	if pairs {
		unit := w.new()
		VBROADCASTSS(field(fieldAdd).Offset(4), unit)
		for _, sum := range sums {
			VCVTDQ2PS(sum, sum)
			VMULPS(unit, sum, sum)
		}
	}
	CMPB(field(fieldAdd), Imm(0))
	JE(LabelRef("store"))
	old := asm.Integer(c)
	for r := range 4 {
		for v := range vectors {
			VADDPS(Mem{Base: old, Disp: v * w.bytes}, sums[r*vectors+v], sums[r*vectors+v])
		}
		ADDQ(field(fieldCRow), old)
	}
	Label("store")
	for r := range 4 {
		for v := range vectors {
			VMOVUPS(sums[r*vectors+v], Mem{Base: c, Disp: v * w.bytes})
		}
		ADDQ(field(fieldCRow), c)
	}
	LEAQ(Mem{Base: top, Index: aStride, Scale: 4}, top)
	SUBQ(Imm(4), m)
	JNZ(LabelRef("tile"))
	asm.End()
}

// dots takes the dot products of a few rows of a with all rows of b, four at a time.
func dots(name string, w width, rows int) {
	field := operands(name)
	top, c, n := asm.Integer(field(fieldB)), asm.Integer(field(fieldC)), asm.Integer(field(fieldN))
	a, b, bStride := GP64(), GP64(), asm.Integer(field(fieldBRow))
	aRow, bRow := fourRows(a, asm.Integer(field(fieldARow))), fourRows(b, bStride)

	Label("tile")
	sums := asm.Zeros32(w.new, 4*rows)
	MOVQ(field(fieldA), a)
	MOVQ(top, b)
	k := asm.Integer(field(fieldK))
	Label("step")
	left := make([]reg.VecVirtual, rows)
	for r := range left {
		left[r] = w.new()
		VMOVUPS(aRow(r), left[r])
	}
	for col := range 4 {
		right := w.new()
		VMOVUPS(bRow(col), right)
		for r := range left {
			VFMADD231PS(left[r], right, sums[4*r+col])
		}
	}
	ADDQ(Imm(uint64(w.bytes)), a)
	ADDQ(Imm(uint64(w.bytes)), b)
	SUBQ(Imm(uint64(w.bytes/4)), k)
	JNZ(LabelRef("step"))

	out := asm.Integer(c)
	for r := range rows {
		s, t := sums[4*r:], w.new()
		for _, i := range []int{0, 2} {
			VUNPCKLPS(s[i+1], s[i], t)
			VUNPCKHPS(s[i+1], s[i], s[i])
			VADDPS(t, s[i], s[i])
		}
		VUNPCKLPD(s[2], s[0], t)
		VUNPCKHPD(s[2], s[0], s[0])
		VADDPS(t, s[0], s[0])
		if w.bytes == 64 {
			VEXTRACTF64X4(Imm(1), s[0], t.AsY())
			VADDPS(t.AsY(), s[0].AsY(), s[0].AsY())
			VEXTRACTF32X4(Imm(1), s[0].AsY(), t.AsX())
		} else {
			VEXTRACTF128(Imm(1), s[0], t.AsX())
		}
		VADDPS(t.AsX(), s[0].AsX(), t.AsX())
		VADDPS(Mem{Base: out}, t.AsX(), t.AsX())
		VMOVUPS(t.AsX(), Mem{Base: out})
		ADDQ(field(fieldCRow), out)
	}
	ADDQ(Imm(16), c)
	LEAQ(Mem{Base: top, Index: bStride, Scale: 4}, top)
	SUBQ(Imm(4), n)
	JNZ(LabelRef("tile"))
	asm.End()
}
