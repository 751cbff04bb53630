//go:build ignore

// This program writes the package's assembly.
package main

import (
	"fmt"
	"math"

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
}

// operands starts a product and returns the address of each of its fields.
func operands(name string) func(int) Mem {
	asm.Begin(name, "func(o **float32)")
	base := asm.Param("o")
	return func(field int) Mem { return Mem{Base: base, Disp: 8 * field} }
}

func load(from Op) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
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
	top, c, m := load(field(fieldA)), load(field(fieldC)), load(field(fieldM))
	aStride, a := load(field(fieldARow)), GP64()
	aRow := fourRows(a, aStride)
	aCol, bRow := load(field(fieldACol)), load(field(fieldBRow))

	Label("tile")
	sums := asm.Zeros32(w.new, 4*vectors)
	MOVQ(top, a)
	b, taps := load(field(fieldB)), load(field(fieldTaps))
	Label("tap")
	k := load(field(fieldK))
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
	old := load(c)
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
	top, c, n := load(field(fieldB)), load(field(fieldC)), load(field(fieldN))
	a, b, bStride := GP64(), GP64(), load(field(fieldBRow))
	aRow, bRow := fourRows(a, load(field(fieldARow))), fourRows(b, bStride)

	Label("tile")
	sums := asm.Zeros32(w.new, 4*rows)
	MOVQ(field(fieldA), a)
	MOVQ(top, b)
	k := load(field(fieldK))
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

	out := load(c)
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

// exp computes 2^n·2^f, with n whole and 2^f, |f| ≤ ½, from its Taylor series.
func exp() {
	values := []float64{-30, 20, math.Log2E, 1}
	for term, order := 1.0, 1; order <= 5; order++ {
		term *= math.Ln2 / float64(order)
		values = append(values, term)
	}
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

// forwardRow solves the recurrence along the row as a prefix scan: with
// g[i] = m[i] + extend·g[i−1], match plus gap is stay·m[i] + across·g[i].
func forwardRow() {
	table := GLOBL("scanLanes", RODATA|NOPTR)
	for k := range 4 {
		for lane := range 8 {
			from := max(lane-1<<k, 0)
			if k == 3 {
				from = 7
			}
			DATA(32*k+4*lane, U32(from))
		}
	}
	asm.Begin("forwardRowAVX2", "func(match, diagonal, total, down []float32, start float32, gaps *float32) float32")
	gaps := Mem{Base: asm.Param("gaps")}
	start := scalar("start")
	open, extend := asm.Broadcast32(gaps.Offset(128)), asm.Broadcast32(gaps.Offset(132))
	across, stay := asm.Broadcast32(gaps.Offset(136)), asm.Broadcast32(gaps.Offset(140))
	var lanes [4]reg.VecVirtual
	for k := range lanes {
		lanes[k] = asm.Load32(table.Offset(32 * k))
	}
	z := asm.Zeros32(ymm.new, 2)
	sum, carry := z[0], z[1]
	each(func(at ...Mem) {
		m, g, t := YMM(), YMM(), YMM()
		VADDPS(at[1], start, m)
		VMULPS(at[0], m, m)
		VMOVUPS(m, at[0])
		VADDPS(m, sum, sum)
		VMOVAPS(m, g)
		for k := range 3 {
			VPERMPS(g, lanes[k], t)
			VFMADD231PS(gaps.Offset(32*k), t, g)
		}
		VFMADD231PS(gaps.Offset(96), carry, g)
		VPERMPS(g, lanes[3], carry)
		VMULPS(m, stay, m)
		VFMADD231PS(g, across, m)
		VMOVUPS(at[3], t)
		VADDPS(m, t, g)
		VMOVUPS(g, at[2])
		VMULPS(t, extend, t)
		VFMADD231PS(m, open, t)
		VMOVUPS(t, at[3])
	}, "match", "diagonal", "total", "down")
	returnSum(sum)
}

// filterRow takes one vector's worth of lanes, from the given one.
func filterRow(name string, w width) {
	const start, open, extend, unit = 64, 68, 72, 76 // in FilterSweep
	const bias, residueBytes, down, cellBytes = 32, 36, 64, 128
	table := GLOBL(name+"Constants", RODATA|NOPTR)
	DATA(0, U32(0x0f0f0f0f))
	DATA(4, U32(0x00010001))
	asm.Begin(name, "func(sweep *float32, templates *byte, target *int8, cells *float32, n, lane int)")
	sweep, target, n, lane := Mem{Base: asm.Param("sweep")}, Mem{Base: asm.Param("target")}, asm.Param("n"), asm.Param("lane")
	inLane := func(base reg.Register) Mem { return Mem{Base: base, Index: lane, Scale: 4} }
	templates, cell, sums := inLane(asm.Param("templates")), inLane(asm.Param("cells")), inLane(sweep.Base)
	broadcast := func(from Mem) reg.VecVirtual {
		v := w.new()
		VBROADCASTSS(from, v)
		return v
	}
	// AVX2 has too few registers for the constants.
	constant := func(from Mem) Op {
		if w.bytes == 64 {
			return broadcast(from)
		}
		local := AllocLocal(w.bytes)
		VMOVUPS(broadcast(from), local)
		return local
	}
	var vector []reg.VecVirtual
	nibble := broadcast(table)
	for group := range 4 {
		low, high := w.new(), w.new()
		VMOVUPS(templates.Offset(64*group), low)
		VPSRLD(Imm(4), low, high)
		VANDPS(nibble, low, low)
		VANDPS(nibble, high, high)
		vector = append(vector, low, high)
	}
	starts, opens, extends := constant(sweep.Offset(start)), constant(sweep.Offset(open)), constant(sweep.Offset(extend))
	units, ones := constant(sweep.Offset(unit)), constant(table.Offset(4))
	z := asm.Zeros32(w.new, 3)
	diagonal, along, sum := z[0], z[1], z[2]

	Label("next")
	m := broadcast(target.Offset(bias))
	if w.bytes == 64 {
		halves := append(asm.Zeros32(w.new, 1), m) // one chain of sums would wait on itself
		for k, v := range vector {
			VPDPBUSD_BCST(target.Offset(4*k), v, halves[k%2])
		}
		VPADDD(halves[0], m, m)
	} else {
		var words reg.VecVirtual // each sums 16 products of at most 15 × 128, which fits
		for k, v := range vector {
			products := broadcast(target.Offset(4 * k))
			VPMADDUBSW(products, v, products)
			if k > 0 {
				VPADDW(words, products, products)
			}
			words = products
		}
		VPMADDWD(ones, words, words)
		VPADDD(words, m, m)
	}
	VPMULLD(units, m, m)
	VADDPS(starts, diagonal, diagonal)
	VMULPS(diagonal, m, m)
	VADDPS(m, sum, sum)
	opened, gap := w.new(), w.new()
	VMOVAPS(m, opened)
	VFMADD231PS(opens, along, opened)
	VFMADD132PS(extends, m, along)
	VMOVUPS(cell.Offset(down), gap)
	VMOVAPS(gap, m)
	VFMADD132PS(opens, opened, m)
	VFMADD132PS(extends, opened, gap)
	VMOVUPS(cell, diagonal)
	VMOVUPS(m, cell)
	VMOVUPS(gap, cell.Offset(down))
	ADDQ(Imm(residueBytes), target.Base)
	ADDQ(U32(cellBytes), cell.Base)
	DECQ(n)
	JNZ(LabelRef("next"))
	VADDPS(sums, sum, sum)
	VMOVUPS(sum, sums)
	asm.End()
}
