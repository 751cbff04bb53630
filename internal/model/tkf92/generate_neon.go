//go:build ignore

package main

import . "credence/internal/simd/neon"

// registers is the number that hold a block of columns.
const registers = vectorSize / Bytes

func generateNEON() {
	Kernel("forwardRowNEON", "func(w *weights, emit, x, y, match, del []float64) (sum float64)", func() { forwardNEON(false) })
	Kernel("viterbiRowNEON", "func(w *weights, emit, x, y, match, del []float64)", func() { forwardNEON(true) })
	Kernel("backwardRowNEON",
		"func(w *weights, t *backwardCounts, odds, x, y, match, del, matched []float64) (sum float64, first, last int)", backwardNEON)
	Kernel("classRowNEON", "func(posterior, columns, helix, strand, helix310 []float64) (inHelix, inStrand, in310 float64)", classesNEON)
	Generate("tkf92")
}

// rowNEON is row for NEON, which has registers enough for the steps' weights.
type rowNEON struct {
	weights        Int
	steps          [3][3]Vector
	best, leftward bool
	run, diagonal  Vector // the last registers of the block before: its Insert values, and what it left for x
}

func newRowNEON(best, leftward bool) *rowNEON {
	r := &rowNEON{weights: Param("w"), best: best, leftward: leftward}
	for k := range 9 {
		r.steps[k/3][k%3] = Load64(r.weights.Field("weights", "step").Offset(k*vectorSize), 1)
	}
	r.run, r.diagonal = r.nothing(), r.nothing()
	return r
}

func loadBlock(from Int) Vector { return Load64(from.At(0), registers) }

// weight loads one register of a field of the weights.
func (r *rowNEON) weight(field string, k int) Vector {
	return Load64(r.weights.Field("weights", field).Offset(k*Bytes), 1)
}

func (r *rowNEON) nothing() Vector {
	if r.best {
		return r.weight("floor", 0)
	}
	return Zeros64(1)
}

func (r *rowNEON) times(weight, v Vector) Vector {
	if r.best {
		return Add(weight, v)
	}
	return Mul(weight, v)
}

// plus returns sum + weight × v.
func (r *rowNEON) plus(sum, weight, v Vector) Vector {
	if r.best {
		return Max(sum, Add(weight, v))
	}
	return MulAdd(sum, weight, v)
}

func (r *rowNEON) flow(to int, values ...Vector) (sum Vector) {
	for from, v := range values {
		switch step := r.steps[from][to]; {
		case from > 0:
			sum = r.plus(sum, step, v)
		case to == del && !r.best:
			sum = r.plus(r.weight("floor", 0), step, v)
		default:
			sum = r.times(step, v)
		}
	}
	return sum
}

// later is the one of two lanes, or of a block's two registers, that the row reaches second.
func (r *rowNEON) later() int {
	if r.leftward {
		return 0
	}
	return 1
}

// lastOf returns the value of a register's later lane, as a factor.
func (r *rowNEON) lastOf(v Vector) Vector {
	if r.best {
		return Spread(v.Lane(r.later()))
	}
	return v.Lane(r.later())
}

// moveOn moves a block one column on. It takes the first from before, and leaves the last there.
func (r *rowNEON) moveOn(v, before Vector) (moved Vector) {
	if r.leftward {
		moved = ShiftDown(v, before)
	} else {
		moved = ShiftUp(v, before)
	}
	before.Set(v.Part(r.later()))
	return moved
}

// inserts returns the block's Insert values, by a prefix sum of what opens a run.
func (r *rowNEON) inserts(m, d Vector) Vector {
	sum, k := r.flow(insert, m, d), r.later()
	sum = r.plus(sum, r.weight("pair", 0), Extract(sum, sum, 1))
	sum[k] = r.plus(sum.Part(k), r.weight("half", k), r.lastOf(sum.Part(1-k)))[0]
	return r.moveOn(r.plus(sum, Load64(r.weights.Field("weights", "carry"), registers), r.lastOf(r.run)), r.run)
}

// finish stores the block of x that lies beyond the row.
func (r *rowNEON) finish(x Int) { Store(x.At(0), r.moveOn(Copy(r.nothing(), registers), r.diagonal)) }

func forwardNEON(best bool) {
	r, sum := newRowNEON(best, false), Zeros64(1)
	emit, x, y, matches, deletes := Base("emit"), Base("x"), Base("y"), Base("match"), Base("del")
	Loop(Len("emit"), lanes, func() {
		m, d := r.times(loadBlock(emit), loadBlock(x)), loadBlock(y)
		Store(matches.At(0), m)
		Store(deletes.At(0), d)
		i := r.inserts(m, d)
		down := r.flow(del, m, d, i)
		Store(y.At(0), down)
		if !best {
			sum.Add(down)
		}
		Store(x.At(0), r.moveOn(r.flow(match, m, d, i), r.diagonal))
		Advance(vectorSize, emit, x, y, matches, deletes)
	})
	r.finish(x)
	if !best {
		StoreFirst(Argument("sum"), Totals(sum))
	}
}

func backwardNEON() {
	r, t, column := newRowNEON(false, true), Param("t"), Len("odds")
	odds, x, y, matches, deletes, matched := Base("odds"), Base("x"), Base("y"), Base("match"), Base("del"), Base("matched")
	arrays, size := []Int{odds, x, y, matches, deletes, matched}, column.Doubled(3)
	for _, array := range arrays {
		array.Add(size)
	}
	Advance(vectorSize, x)
	scalar := func(field string) Vector { return Broadcast64(t.Field("backwardCounts", field), 1) }
	norm, least, threshold := scalar("norm"), scalar("least"), scalar("threshold")
	sum, counts, first, last := Zeros64(1), Zeros64(4), Number(-1), Number(-1)
	Loop(column, lanes, func() {
		Advance(-vectorSize, arrays...)
		p, q := loadBlock(x), loadBlock(y)
		i := r.inserts(p, q)
		m, d := loadBlock(matches), loadBlock(deletes)
		counts.Part(matchMatchField).MulAdd(p, m)
		counts.Part(matchInsertField).MulAdd(i, m)
		counts.Part(deleteDeleteField).MulAdd(q, d)
		counts.Part(deleteInsertField).MulAdd(i, d)
		fromMatch, fromDelete := r.flow(match, p, q, i), r.flow(del, p, q, i)
		Store(y.At(0), fromDelete)
		sum.Add(fromDelete)

		through := MulAdd(least, m, fromMatch)
		posterior := Mul(through, norm)
		Store(matches.At(0), posterior)
		Store(matched.At(0), Add(loadBlock(matched), posterior))
		Store(x.At(0), r.moveOn(Mul(loadBlock(odds), fromMatch), r.diagonal))
		passes := Greater(MulAdd(through, d, fromDelete), threshold)
		first.SetIf(FirstBits(TotalInts(Or(passes.Part(0), passes.Part(1)))), column)
		last.RaiseTo(first)
	})
	Advance(-vectorSize, x)
	r.finish(x)
	for k, count := range counts.Parts() {
		Store(t.At(k*vectorSize), MulAdd(Load64(t.At(k*vectorSize), 1), count, norm))
	}
	StoreFirst(Argument("sum"), Totals(sum))
	StoreInt(Argument("first"), first)
	StoreInt(Argument("last"), last)
}

func classesNEON() {
	posterior, columns, indicators := Base("posterior"), Base("columns"), []Int{Base("helix"), Base("strand"), Base("helix310")}
	sums := []Vector{Zeros64(registers), Zeros64(registers), Zeros64(registers)}
	Loop(Len("posterior"), lanes, func() {
		p := loadBlock(posterior)
		for k, sum := range sums {
			sum.MulAdd(loadBlock(indicators[k]), p)
		}
		Store(columns.At(0), Add(loadBlock(columns), p))
		Advance(vectorSize, append(indicators, posterior, columns)...)
	})
	for k, name := range []string{"inHelix", "inStrand", "in310"} {
		StoreFirst(Argument(name), Totals(sums[k]))
	}
}
