package neon

// Add returns a + b. The functions whose names say no other type work on floats.
func Add(a, b Vector) Vector { return build(a, b, fadd.emit) }

// Add adds x to v.
func (v Vector) Add(x Vector) { v.update(v, x, fadd.emit) }

// Sub returns a − b.
func Sub(a, b Vector) Vector { return build(a, b, fsub.emit) }

// Mul returns a·b.
func Mul(a, b Vector) Vector {
	if b[0].isLane {
		return build(a, b, fmulLane.emit)
	}
	return build(a, b, fmul.emit)
}

// MulAdd adds a·b to v, with one rounding.
func (v Vector) MulAdd(a, b Vector) {
	if b[0].isLane {
		v.update(a, b, fmlaLane.emit)
	} else {
		v.update(a, b, fmla.emit)
	}
}

// MulAdd returns sum + a·b, with one rounding.
func MulAdd(sum, a, b Vector) Vector {
	sum = Copy(sum, max(len(sum), len(a), len(b)))
	sum.MulAdd(a, b)
	return sum
}

// Div returns a/b.
func Div(a, b Vector) Vector { return build(a, b, fdiv.emit) }

// Max returns the greater of a and b.
func Max(a, b Vector) Vector { return build(a, b, fmax.emit) }

// Min returns the lesser of a and b.
func Min(a, b Vector) Vector { return build(a, b, fmin.emit) }

// Greater returns all ones where a > b, and zeros elsewhere.
func Greater(a, b Vector) Vector { return build(a, b, fcmgt.emit) }

// AtLeast returns all ones where a ≥ b, and zeros elsewhere.
func AtLeast(a, b Vector) Vector { return build(a, b, fcmge.emit) }

// Round returns the nearest int32 to each float32, with ties to even.
func Round(v Vector) Vector { return build(v, v, fcvtns.emit) }

// ToFloat returns the float32 of each int32.
func ToFloat(v Vector) Vector { return build(v, v, scvtf.emit) }

// ToDoubles returns the float64 of each float32 in a register.
func ToDoubles(v Vector) Vector {
	doubles := fresh(2, true)
	fcvtl.emit(doubles[0], v[0], v[0])
	fcvtl2.emit(doubles[1], v[0], v[0])
	return doubles
}

// Fold returns the sum of a vector's registers.
func Fold(v Vector) Vector {
	if len(v) == 1 {
		return v
	}
	return Add(Fold(v[:len(v)/2]), Fold(v[len(v)/2:]))
}

// Totals returns a register with the sum of all the lanes of one vector in each lane.
// It takes as many vectors as a register has lanes, or one, whose sum then fills them all.
func Totals(vectors ...Vector) Vector {
	var level Vector
	for _, v := range vectors {
		level = append(level, Fold(v)...)
	}
	for lanes := by(level[0], 4, 2); lanes > 1; lanes /= 2 {
		var next Vector
		for k := 0; k < len(level); k += 2 {
			next = append(next, build(level.Part(k), Vector{level.part(k + 1)}, faddp.emit)...)
		}
		level = next
	}
	return level
}

// Exp2 returns 2^x in float32, as 2^n·2^f with n whole and |f| ≤ ½. The series
// of 2^f starts with its constant term. The result must be a normal number.
func Exp2(x Vector, series []Vector) Vector {
	n := Round(x)
	f := Sub(x, ToFloat(n))
	power := series[len(series)-1]
	for order := len(series) - 2; order >= 0; order-- {
		power = MulAdd(series[order], f, power)
	}
	return AddInts(power, ShiftLeft(n, 23))
}

// known returns the result of an instruction that Go's assembler knows.
func known(mnemonic, arrangement string, a, b Vector) Vector {
	return build(a, b, func(d, a, b part) { emit(mnemonic, b.as(arrangement), a.as(arrangement), d.as(arrangement)) })
}

// And returns the bits that are set in both a and b.
func And(a, b Vector) Vector { return known("VAND", "B16", a, b) }

// Or returns the bits that are set in a or b.
func Or(a, b Vector) Vector { return known("VORR", "B16", a, b) }

// AddInts returns a + b in int32.
func AddInts(a, b Vector) Vector { return known("VADD", "S4", a, b) }

// MulInts returns a times a [Vector.Lane] in int32.
func MulInts(a, lane Vector) Vector { return build(a, lane, mulLane.emit) }

// TotalInts returns a register whose first lane is the sum of the int32 lanes of v's.
func TotalInts(v Vector) Vector {
	return build(v, v, func(d, v, _ part) { emit("VADDV", v.as("S4"), d) })
}

// Count adds 1 to each int32 of v where a comparison holds.
func (v Vector) Count(holds Vector) {
	v.update(holds, holds, func(d, holds, _ part) { emit("VSUB", holds.as("S4"), d.as("S4"), d.as("S4")) })
}

func shift(mnemonic string, bits int) func(d, v, _ part) {
	return func(d, v, _ part) { emit(mnemonic, immediate(bits), v.as("S4"), d.as("S4")) }
}

// ShiftLeft shifts the bits of each 32-bit lane.
func ShiftLeft(v Vector, bits int) Vector { return build(v, v, shift("VSHL", bits)) }

// ShiftRight shifts the bits of each 32-bit lane, and fills with zeros.
func ShiftRight(v Vector, bits int) Vector { return build(v, v, shift("VUSHR", bits)) }

// Insert keeps the lowest bits of each 32-bit lane of v, and puts x above them.
func (v Vector) Insert(x Vector, bits int) { v.update(x, x, shift("VSLI", bits)) }

// DotAdd8 adds to each int32 of v the dot product of the four int8 in that lane of a
// with those in a [Vector.Lane]. It needs the dot product extension.
func (v Vector) DotAdd8(a, lane Vector) { v.update(a, lane, sdotLane.emit) }

// DotsAdd8 does the work of so many calls of [Vector.DotAdd8] without the extension. factors returns
// the operands of each, with whole registers in place of the lane. Half of a lane's sum must fit in an int16.
func (v Vector) DotsAdd8(n int, factors func(k int) (a, b Vector)) {
	low, high := fresh(len(v), false), fresh(len(v), false)
	for k := range n {
		ops := []opcode{smlal, smlal2}
		if k == 0 {
			ops = []opcode{smull, smull2}
		}
		a, b := factors(k)
		low.update(a, b, ops[0].emit)
		high.update(a, b, ops[1].emit)
	}
	pairs := known("VADDP", "H8", low, high)
	v.update(pairs, pairs, sadalp.emit)
}
