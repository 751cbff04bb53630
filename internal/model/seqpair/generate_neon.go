//go:build ignore

package main

import . "credence/internal/simd/neon"

// The kernels take eight columns at a time.
const (
	registers = 2
	span      = registers * Bytes
)

func generateNEON() {
	Kernel("scoreNEON", "func(o *scoreOperands)", scoreNEON)
	Kernel("forwardNEON", "func(o *sweepOperands)", func() { sweepNEON(false) })
	Kernel("backwardNEON", "func(o *sweepOperands)", func() { sweepNEON(true) })
	Generate("seqpair")
}

// scoreNEON keeps the hidden units in half of the registers. A register of weights holds four taps of a unit.
func scoreNEON() {
	o := Param("o")
	field := func(name string) Int { return LoadInt(o.Field("scoreOperands", name)) }
	cells, terms, row, output := field("cells"), field("terms"), field("row"), field("output")
	step, plane, termStride, size := field("step"), field("planeStride"), field("termStride"), field("size")
	toCentre := step.Times(Number(window / 2))
	Loop(size.Copy(), span, func() {
		term := terms.Copy()
		both := func(k int) Vector { // the two residues' terms
			sum := Add(Load32(term.At(0), registers), Broadcast32(o.Field("scoreOperands", "own").Offset(4*k), 1))
			term.Add(termStride)
			return sum
		}
		var sums [units]Vector
		for k := range sums {
			sums[k] = both(k)
		}
		hidden, corner := field("hidden"), cells.Copy()
		Loop(Number(planes), 1, func() {
			var weights [units]Vector
			at := corner.Copy()
			for tap := range window {
				x := Load32(at.At(0), registers)
				at.Add(step)
				for k, sum := range sums {
					if tap%4 == 0 {
						weights[k] = Load32(hidden.At(4*(k*planes*windowSlots+tap)), 1)
					}
					sum.MulAdd(x, weights[k].Lane(tap%4))
				}
			}
			corner.Add(plane)
			Advance(4*windowSlots, hidden)
		})
		zero := Zeros32(1)
		for k := range sums {
			sums[k] = Max(sums[k], zero)
		}
		var x Vector
		for score := range scores {
			sum, weights := both(units+score), Load32(output.At(4*score*units), units/4)
			for k := range sums {
				sum.MulAdd(sums[k], weights.Part(k/4).Lane(k%4))
			}
			x = append(x, sum...)
		}
		centre := cells.Plus(toCentre)
		for range planes {
			x[:registers].Add(Load32(centre.At(0), registers))
			centre.Add(plane)
		}
		// Only now are there registers for the constants.
		c := Floats(expConstants...)
		low, high, log2e, series := c[0], c[1], c[2], c[4:]
		x = Min(Max(Mul(x, Mul(log2e, LoadLane32(o.Field("scoreOperands", "sharpness")))), low), high)
		out := row.Copy()
		for score := range scores {
			Store(out.At(0), Exp2(x[score*registers:][:registers], series))
			out.Add(size)
		}
		Advance(span, cells, terms, row)
	})
}

// sweepNEON is plainRow. Denormals are left alone, since they do not stall Arm's processors or Apple's.
func sweepNEON(backward bool) {
	const levels, tableBytes = 3, 8 * Bytes // as tabulate lays out four lanes
	o := Param("o")
	field := func(name string) Int { return LoadInt(o.Field("sweepOperands", name)) }
	step, size, table, marks := field("step"), field("size"), field("table"), field("marks")
	match, gap, down, across, weight := field("match"), field("gap"), field("down"), field("long"), field("row")
	leave := weight.Plus(size)
	enter := leave.Plus(size)
	work := enter.Plus(size)
	arrays := []Int{match, gap, down, across, weight, leave, enter, work}

	factors, joint, zero := Load32(step.At(0), 1), Float(longJoint), Zeros32(1)
	start, shrink, short, long := factors.Lane(0), factors.Lane(1), factors.Lane(2), factors.Lane(3)
	sum, ends, carries := Zeros32(1), Zeros32(1), Zeros32(2)
	// These follow the direction: the order of the registers, the lane that is handed on, and a move along the row.
	order, lastLane, first, by := []int{0, 1}, 3, 0, span
	moved := func(v Vector, lanes int) Vector { return Extract(zero, v, 4-lanes) }
	var root, least, bits Vector
	if backward {
		order, lastLane, first, by = []int{1, 0}, 0, -span, -span
		moved = func(v Vector, lanes int) Vector { return Extract(v, zero, lanes) }
		enter, leave = leave, enter
		root, least, bits = LoadLane32(step.At(16)), Float(minPosterior), Bits(0x1111, 0x2222, 0x4444, 0x8888)
		for _, array := range arrays {
			array.Add(size)
		}
		marks.Add(size.Doubled(-5))
	}

	// columns takes eight of them, and going backward returns which have a posterior to keep.
	columns := func(half int) (marked Vector) {
		at := func(array Int) Mem { return array.At(first + half*by) }
		load := func(array Int) Vector { return Load32(at(array), registers) }
		tabulated := func(from, n int) []Vector {
			vectors := make([]Vector, n)
			for _, k := range order {
				for i, v := range Load32(table.At((half*registers+k)*tableBytes+from*Bytes), n).Parts() {
					vectors[i] = append(vectors[i], v...)
				}
			}
			return vectors
		}
		terminal := tabulated(0, 2)
		inner := MulAdd(Mul(load(match), shrink), load(enter), MulAdd(Mul(terminal[0], start), load(gap), shrink))
		m := Mul(load(weight), inner)
		Store(at(match), m)
		sum.Add(m)
		if backward {
			posterior := Mul(Mul(load(work), root), Mul(inner, root))
			Store(at(work), posterior)
			marked = AtLeast(posterior, least)
		} else {
			Store(at(work), m)
		}
		opened := Mul(load(leave), m)
		ends.MulAdd(terminal[1], opened)
		var scans [2]Vector
		neighbours := moved(opened, 1)
		for kind := range scans {
			reach, carry := tabulated(2+kind*levels, levels), carries.Part(kind)
			v := MulAdd(opened, reach[0], neighbours)
			v.MulAdd(reach[1], moved(v, 2))
			before := carry
			for _, k := range order {
				v.Part(k).MulAdd(reach[2].Part(k), before.Lane(lastLane))
				before = v.Part(k)
			}
			carry.Set(before)
			scans[kind] = v
		}
		g, x := MulAdd(scans[1], load(across), long), Mul(load(down), short)
		Store(at(across), g)
		Store(at(down), Add(opened, x))
		Store(at(gap), MulAdd(Add(x, scans[0]), g, joint))
		return marked
	}
	Loop(size, 2*span, func() {
		high, low := columns(0), columns(1)
		if backward {
			// Column 4k + l has lane l of register k, which becomes that lane's nibble k.
			marked := append(low, high...)
			for k := 1; k < len(marked); k++ {
				marked.Part(0).Insert(marked.Part(k), 4*k)
			}
			Advance(-2, marks)
			StoreUint16(marks.At(0), FirstBits(TotalInts(And(marked.Part(0), bits))))
		}
		Advance(2*by, arrays...)
		Advance(2*registers*tableBytes, table)
	})
	StoreFirst(step.At(20), Totals(sum))
	StoreFirst(step.At(24), Totals(ends))
}
