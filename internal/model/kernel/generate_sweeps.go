//go:build ignore

package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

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

	odds := func(target Mem) reg.VecVirtual {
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
		return m
	}
	step := func(m reg.VecVirtual) {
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
	}

	if w.bytes == 64 {
		Label("next")
		step(odds(target))
		DECQ(n)
		JNZ(LabelRef("next"))
	} else { // the longer chain of sums starts a step early, so that the recursion does not wait for it
		m := odds(target)
		JMP(LabelRef("test"))
		Label("next")
		following := odds(target.Offset(residueBytes))
		step(m)
		VMOVAPS(following, m)
		Label("test")
		DECQ(n)
		JNZ(LabelRef("next"))
		step(m)
	}
	VADDPS(sums, sum, sum)
	VMOVUPS(sum, sums)
	asm.End()
}
