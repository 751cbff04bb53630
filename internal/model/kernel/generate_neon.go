//go:build ignore

package main

import (
	"math"

	. "credence/internal/simd/neon"
)

// run is the number of registers that hold Lanes numbers.
const run = 4

func generateNEON() {
	panelNEON()
	dotsNEON()
	elementwiseNEON()
	forwardRowNEON()
	filterRowNEON("filterRowNEON", false)
	filterRowNEON("filterRowDotProduct", true)
	Generate("kernel")
}

// fourPointers returns the starts of four rows.
func fourPointers(first, stride Int) (rows [4]Int) {
	for r := range rows {
		if rows[r] = first; r > 0 {
			rows[r] = rows[r-1].Plus(stride)
		}
	}
	return rows
}

// panelNEON multiplies all rows of a, four at a time, by Lanes columns of b. Its 16
// sums keep four pipes busy. It adds up in the order of panel, and so gives the same bits.
func panelNEON() {
	Kernel("panelNEON", "func(o *operands)", func() {
		o := Param("o")
		field := func(name string) Int { return LoadInt(o.Field("operands", name)) }
		top, c, add := field("a"), field("c"), LoadBool(o.Field("operands", "add"))
		aRow, aCol, aTap, bRow, bTap, cRow := field("aRow"), field("aCol"), field("aTap"), field("bRow"), field("bTap"), field("cRow")
		Loop(field("m"), 4, func() {
			sums, a, b := [4]Vector{Zeros32(run), Zeros32(run), Zeros32(run), Zeros32(run)}, top.Copy(), field("b")
			// step takes the next row of b.
			step := func(weight func(row int) Vector) {
				row := Load32(b.At(0), run)
				b.Add(bRow)
				for r, sum := range sums {
					sum.MulAdd(row, weight(r))
				}
			}
			column := func(load func(Mem) Vector) (weights [4]Vector) {
				for r, row := range fourPointers(a, aRow) {
					weights[r] = load(row.At(0))
				}
				return weights
			}
			Loop(field("taps"), 1, func() {
				k := field("k")
				// One load brings four weights if a is contiguous along its rows, or else along its columns.
				IfEqual(aCol, 4, func() {
					Loop(k, 4, func() {
						weights := column(func(at Mem) Vector { return Load32(at, 1) })
						Advance(Bytes, a)
						for lane := range 4 {
							step(func(r int) Vector { return weights[r].Lane(lane) })
						}
					})
				})
				IfEqual(aRow, 4, func() {
					Loop(k, 2, func() {
						for range 2 {
							weights := Load32(a.At(0), 1)
							a.Add(aCol)
							step(weights.Lane)
						}
					})
				})
				Loop(k, 1, func() {
					weights := column(LoadLane32)
					a.Add(aCol)
					step(func(r int) Vector { return weights[r] })
				})
				a.Add(aTap)
				b.Add(bTap)
			})
			rows := fourPointers(c, cRow)
			IfEqual(add, 1, func() {
				for r, sum := range sums {
					sum.Add(Load32(rows[r].At(0), run))
				}
			})
			for r, sum := range sums {
				Store(rows[r].At(0), sum)
			}
			c.Add(cRow.Doubled(2))
			top.Add(aRow.Doubled(2))
		})
	})
}

// dotsNEON takes the dot products of four rows of a with all rows of b, four at a time.
func dotsNEON() {
	Kernel("dotsNEON", "func(o *operands)", func() {
		o := Param("o")
		field := func(name string) Int { return LoadInt(o.Field("operands", name)) }
		top, c, aRow, bRow, cRow := field("b"), field("c"), field("aRow"), field("bRow"), field("cRow")
		Loop(field("n"), 4, func() {
			sums := [4]Vector{Zeros32(4), Zeros32(4), Zeros32(4), Zeros32(4)}
			a, b := fourPointers(field("a"), aRow), fourPointers(top.Copy(), bRow)
			Loop(field("k"), 8, func() {
				var right [2]Vector // the two halves of each row of b
				for _, row := range b {
					v := Load32(row.At(0), 2)
					right[0], right[1] = append(right[0], v[0]), append(right[1], v[1])
				}
				for r, sum := range sums {
					left := Load32(a[r].At(0), 2)
					for half := range right {
						sum.MulAdd(right[half], left.Part(half))
					}
				}
				Advance(2*Bytes, append(a[:], b[:]...)...)
			})
			for r, row := range fourPointers(c, cRow) {
				Store(row.At(0), Add(Load32(row.At(0), 1), Totals(sums[r].Parts()...)))
			}
			Advance(Bytes, c)
			top.Add(bRow.Doubled(2))
		})
	})
}

// eachRun runs body on every Lanes numbers of the named slices, whose length is the first's.
func eachRun(body func(at ...Mem), slices ...string) {
	var pointers []Int
	var at []Mem
	for s, name := range slices {
		pointers = append(pointers, Base(name))
		at = append(at, pointers[s].At(0))
	}
	Loop(Len(slices[0]), 4*run, func() {
		body(at...)
		Advance(run*Bytes, pointers...)
	})
}

func loadRun(from Mem) Vector { return Load32(from, run) }

func scalarNEON(name string) Vector { return Broadcast32(Argument(name), 1) }

func elementwiseNEON() {
	Kernel("packNEON", "func(dst []Pair, first, second []float32, scale float32)", func() {
		scale, low, high := scalarNEON("scale"), Float(-math.MaxInt16), Float(math.MaxInt16)
		eachRun(func(at ...Mem) {
			round := func(from Mem) Vector { return Round(Min(Max(Mul(loadRun(from), scale), low), high)) }
			pairs := round(at[1])
			pairs.Insert(round(at[2]), 16)
			Store(at[0], pairs)
		}, "dst", "first", "second")
	})
	Kernel("unpackNEON", "func(first, second []float32, pairs []Pair, scale float32)", func() {
		scale, upper := Mul(scalarNEON("scale"), Float(1.0/(1<<16))), Bits(0xffff0000)
		eachRun(func(at ...Mem) {
			pairs := loadRun(at[0])
			Store(at[1], Mul(ToFloat(ShiftLeft(pairs, 16)), scale))
			Store(at[2], Mul(ToFloat(And(pairs, upper)), scale))
		}, "pairs", "first", "second")
	})
	Kernel("shiftNEON", "func(dst, src []float32, by, floor float32)", func() {
		by, floor := scalarNEON("by"), scalarNEON("floor")
		eachRun(func(at ...Mem) { Store(at[0], Max(Add(loadRun(at[1]), by), floor)) }, "dst", "src")
	})
	Kernel("maskNEON", "func(x, gate []float32)", func() {
		zero := Zeros32(1)
		eachRun(func(at ...Mem) { Store(at[0], And(loadRun(at[0]), Greater(loadRun(at[1]), zero))) }, "x", "gate")
	})
	Kernel("axpyNEON", "func(y, x []float32, a float32)", func() {
		a := scalarNEON("a")
		eachRun(func(at ...Mem) { Store(at[0], MulAdd(loadRun(at[0]), loadRun(at[1]), a)) }, "y", "x")
	})
	Kernel("scaleNEON", "func(x []float32, a float32)", func() {
		a := scalarNEON("a")
		eachRun(func(at ...Mem) { Store(at[0], Mul(loadRun(at[0]), a)) }, "x")
	})
	Kernel("sumNEON", "func(x []float32) (total float32)", func() {
		total := Zeros32(run)
		eachRun(func(at ...Mem) { total.Add(loadRun(at[0])) }, "x")
		StoreFirst(Argument("total"), Totals(total))
	})
	Kernel("expNEON", "func(dst, src []float32)", func() {
		c := Floats(expConstants()...)
		low, high, log2e, series := c[0], c[1], c[2], c[3:]
		eachRun(func(at ...Mem) { Store(at[0], Exp2(Mul(Min(Max(loadRun(at[1]), low), high), log2e), series)) }, "dst", "src")
	})
}

// forwardRowNEON is forwardRow's prefix scan. Only one multiply-add in eight columns waits for those before.
func forwardRowNEON() {
	Kernel("forwardRowNEON", "func(match, diagonal, total, down []float32, start float32, gaps *Gaps) (sum float32)", func() {
		gaps, start, zero := Param("gaps"), scalarNEON("start"), Zeros32(1)
		weights := Load32(gaps.Field("Gaps", "open"), 1)
		open, extend, across, stay := weights.Lane(0), weights.Lane(1), weights.Lane(2), weights.Lane(3)
		powers := Load32(gaps.Field("Gaps", "scan").Offset(3*32), 2)
		var reach [3]Vector // what each lane adds to those after it
		for lane := range reach {
			reach[lane] = Extract(zero, powers.Part(0), 3-lane)
		}
		sum, carry := Zeros32(2), Zeros32(1)
		eachRun(func(at ...Mem) {
			m := Mul(loadRun(at[0]), Add(loadRun(at[1]), start))
			Store(at[0], m)
			sum.Add(m)
			g := Copy(m, run)
			for lane, factors := range reach {
				g.MulAdd(factors, m.Lane(lane))
			}
			for k := 0; k < run; k += 2 {
				g.Part(k+1).MulAdd(powers.Part(0), g.Part(k).Lane(3))
			}
			g[:2].MulAdd(powers, carry.Lane(3))
			g[2:].MulAdd(powers, g.Part(1).Lane(3))
			opened, down := MulAdd(Mul(m, stay), g, across), loadRun(at[3])
			carry.Set(g.Part(3))
			Store(at[2], Add(opened, down))
			Store(at[3], MulAdd(Mul(down, extend), opened, open))
		}, "match", "diagonal", "total", "down")
		StoreFirst(Argument("sum"), Totals(sum))
	})
}

// filterRowNEON takes eight lanes, from the given one. Their vectors fill half of the registers.
func filterRowNEON(name string, hasDotProduct bool) {
	const registers, lanesBytes, residueBytes = 2, 64, 36
	Kernel(name, "func(s *FilterSweep, templates *Nibbles, target []FilterResidue, cells []FilterCell, lane int)", func() {
		sweep, target, offset := Param("s"), Base("target"), Param("lane").Doubled(2)
		templates, cell := Param("templates").Plus(offset), Base("cells").Plus(offset)
		var vector []Vector
		nibble := Bits(0x0f0f0f0f)
		for group := range 4 {
			both := Load32(templates.At(lanesBytes*group), registers)
			vector = append(vector, And(both, nibble), And(ShiftRight(both, 4), nibble))
		}
		constants := Load32(sweep.Field("FilterSweep", "Start"), 1)
		start, open, extend, unit := Spread(constants.Lane(0)), constants.Lane(1), constants.Lane(2), constants.Lane(3)
		diagonal, along, sum := Zeros32(registers), Zeros32(registers), Zeros32(registers)
		Loop(Len("target"), 1, func() {
			dot := Broadcast32(target.Field("FilterResidue", "Bias"), registers)
			if hasDotProduct {
				residue := Load32(target.At(0), 2)
				for k, v := range vector {
					dot.DotAdd8(v, residue.Part(k/4).Lane(k%4))
				}
			} else {
				// Half of a sum is 16 products of at most 15 × 128, which fits.
				dot.DotsAdd8(len(vector), func(k int) (a, b Vector) { return vector[k], Broadcast32(target.At(4*k), 1) })
			}
			m := Mul(MulInts(dot, unit), Add(diagonal, start))
			sum.Add(m)
			opened := MulAdd(m, along, open)
			along.Set(MulAdd(m, along, extend))
			total, down := cell.Field("FilterCell", "Total"), cell.Field("FilterCell", "Down")
			diagonal.Set(Load32(total, registers))
			gap := Load32(down, registers)
			Store(total, MulAdd(opened, gap, open))
			Store(down, MulAdd(opened, gap, extend))
			Advance(residueBytes, target)
			Advance(2*lanesBytes, cell)
		})
		sums := sweep.Plus(offset).Field("FilterSweep", "Sum")
		Store(sums, Add(Load32(sums, registers), sum))
	})
}
