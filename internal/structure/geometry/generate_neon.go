//go:build ignore

package main

import . "credence/internal/simd/neon"

// registers is the number that hold a vector of a block.
const registers = 2

func generateNEON() {
	Kernel("sweepNEON", "func(blocks []block, in *sweepInput, out *sweepOutput)", func() {
		out := Param("out")
		scoresNEON(Param("in"), out)
		momentsNEON(out)
	})
	Generate("geometry")
}

func eachBlockNEON(body func(vector func(int) Mem)) {
	at := Base("blocks")
	Loop(Len("blocks"), 1, func() {
		body(func(v int) Mem { return at.At(registers * Bytes * v) })
		Advance(registers*Bytes*vectors, at)
	})
}

func coordinates(vector func(int) Mem, first int) (point [3]Vector) {
	for axis := range point {
		point[axis] = Load32(vector(first+axis), registers)
	}
	return point
}

// scoresNEON sums the score and the counts, and leaves each pair's weight in the scratch vector.
func scoresNEON(in, out Int) {
	rows, scale := Load32(in.Field("sweepInput", "rows"), 3), Broadcast32(in.Field("sweepInput", "scale"), 1)
	shifts, sum, counts := Spread(rows.Lane(3)), Zeros32(1), Zeros32(4)
	var cutoffs []Vector
	for c := range counts {
		cutoffs = append(cutoffs, Broadcast32(in.Field("sweepInput", "cutoffs").Offset(4*c), 1))
	}
	eachBlockNEON(func(vector func(int) Mem) {
		point, square := coordinates(vector, moving), Zeros32(registers)
		for axis, row := range rows.Parts() {
			d := Sub(shifts.Part(axis), Load32(vector(fixed+axis), registers))
			for k, x := range point {
				d.MulAdd(x, row.Lane(k))
			}
			square.MulAdd(d, d)
		}
		score := Div(scale, Add(square, scale))
		sum.Add(score)
		Store(vector(weight), Mul(score, score))
		for c, count := range counts.Parts() {
			count.Count(AtLeast(cutoffs[c], square))
		}
	})
	StoreFirst(out.Field("sweepOutput", "score"), Totals(sum))
	Store(out.Field("sweepOutput", "within"), Totals(ToFloat(counts).Parts()...))
}

// momentsNEON sums the 4×4 matrix, with a register for each element.
func momentsNEON(out Int) {
	sums := [4]Vector{Zeros32(4), Zeros32(4), Zeros32(4), Zeros32(4)}
	eachBlockNEON(func(vector func(int) Mem) {
		weights, point := Load32(vector(weight), registers), coordinates(vector, fixed)
		for r, row := range sums {
			w := weights
			if r > 0 {
				w = Mul(Load32(vector(moving+r-1), registers), w)
			}
			row.Part(0).Add(w)
			for axis, x := range point {
				row.Part(1+axis).MulAdd(x, w)
			}
		}
	})
	for r, row := range sums {
		Store(out.Field("sweepOutput", "moments").Offset(r*Bytes), Totals(row.Parts()...))
	}
}
