//go:build ignore

package main

import . "credence/internal/simd/neon"

const (
	registers  = vectorBytes / Bytes // that hold one step's weights in a block
	sliceBytes = 24
)

func generateNEON() {
	Kernel("scanMainNEON", "func(r *Row, s *Steps)", scanMainNEON)
	Kernel("scanSideNEON", "func(r *Row, s *Steps)", scanSideNEON)
	Kernel("combineNEON", "func(dst, src []Block, weights []float64)", combineNEON)
	Generate("forward")
}

func loadStep(block Int, step int) Vector { return Load64(block.At(step*vectorBytes), registers) }

// transitions holds those of a track, by step and next step.
type transitions [3][3]Vector

func loadTransitions(from Mem) (t transitions) {
	for k := range 9 {
		t[k/3][k%3] = Load64(from.Offset(k*vectorBytes), 1)
	}
	return t
}

// store stores a block's weights for each next step. That for an insertion is known already.
func (t *transitions) store(block Int, m, d, x, inserted Vector) {
	Store(block.At(insert*vectorBytes), inserted)
	for _, next := range []int{match, lose} {
		Store(block.At(next*vectorBytes), MulAdd(MulAdd(Mul(d, t[lose][next]), m, t[match][next]), x, t[insert][next]))
	}
}

// solve runs a linear recurrence of one or two weights along a block, in place. It adds what comes
// from the other lane of a register, from the first register to the second, and from the block before.
// factors holds a square matrix for each of the three stages of Steps, and the last serves for two here.
func solve(factors Mem, next, carries []Vector) {
	n := len(next)
	add := func(stage, from int, earlier []Vector) {
		for k := range n * n {
			width := registers - from
			if stage == 0 {
				width = 1
			}
			next[k/n][from:].MulAdd(Load64(factors.Offset((stage*n*n+k)*vectorBytes), width), earlier[k%n])
		}
	}
	var neighbours, halves, before []Vector
	for i, v := range next {
		neighbours, halves, before = append(neighbours, Extract(v, v, 1)), append(halves, v.Part(0).Lane(1)), append(before, carries[i].Lane(1))
	}
	add(0, 0, neighbours)
	add(2, 1, halves)
	add(2, 0, before)
}

// moveOn returns a block moved up one cell. It takes the first from carry, and leaves the last there.
func moveOn(v, carry Vector) Vector {
	moved := ShiftUp(v, carry)
	carry.Set(v.Part(registers - 1))
	return moved
}

func scanMainNEON() {
	r, s := Param("r"), Param("s")
	main, odds, t := LoadInt(r.Field("Row", "Main")), LoadInt(r.Field("Row", "Odds")), loadTransitions(s.Field("Steps", "main"))
	up, up2 := LoadInt(r.Field("Row", "Above")), LoadInt(r.Field("Row", "Above").Offset(sliceBytes))
	weights, carryM, carryX := Load64(r.Field("Row", "AboveWeights"), 1), Zeros64(1), Zeros64(1)
	above := func(step int) Vector {
		return MulAdd(Mul(loadStep(up, step), weights.Lane(0)), loadStep(up2, step), weights.Lane(1))
	}
	Loop(LoadInt(r.Field("Row", "Main").Offset(8)), 1, func() {
		m, d := moveOn(Mul(above(match), ToDoubles(Load32(odds.At(0), 1))), carryM), above(lose)
		inserted := MulAdd(Mul(d, t[lose][insert]), m, t[match][insert])
		solve(s.Field("Steps", "inserts"), []Vector{inserted}, []Vector{carryX})
		t.store(main, m, d, moveOn(inserted, carryX), inserted)
		Advance(blockBytes, main, up, up2)
		Advance(Bytes, odds)
	})
}

func scanSideNEON() {
	r, s := Param("r"), Param("s")
	main, side, bypassed := LoadInt(r.Field("Row", "Main")), LoadInt(r.Field("Row", "Side")), LoadInt(r.Field("Row", "Bypassed"))
	t, aside, carries := loadTransitions(s.Field("Steps", "side")), LoadLane64(r.Field("Row", "Aside")), Zeros64(2).Parts()
	lostThenMatched := Mul(t[lose][match], Load64(s.Field("Steps", "aside"), 1))
	arrival := func(step int) Vector { return MulAdd(loadStep(bypassed, step), loadStep(main, step), aside) }
	Loop(LoadInt(r.Field("Row", "Main").Offset(8)), 1, func() {
		d := arrival(lose)
		next := []Vector{MulAdd(arrival(match), d, lostThenMatched), Mul(d, t[lose][insert])}
		solve(s.Field("Steps", "sides"), next, carries)
		t.store(side, moveOn(next[0], carries[0]), d, moveOn(next[1], carries[1]), next[1])
		Advance(blockBytes, main, side, bypassed)
	})
}

func combineNEON() {
	dst, src, n := Base("dst"), Base("src"), Len("dst")
	stride := n.Times(Number(blockBytes))
	Loop(n, 1, func() {
		sums, track, weight := Zeros64(2*registers), src.Copy(), Base("weights")
		Loop(Len("weights"), 1, func() {
			sums.MulAdd(Load64(track.At(0), len(sums)), LoadLane64(weight.At(0)))
			track.Add(stride)
			Advance(8, weight)
		})
		Store(dst.At(0), sums)
		Advance(blockBytes, dst, src)
	})
}
