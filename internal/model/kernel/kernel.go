// Package kernel holds the single-precision vector routines that threading
// spends its time in. Each has a plain Go version, and one generated for AVX2 and for
// NEON; the matrix products and [FilterRow] also have one for AVX-512. The versions
// agree to rounding, not bit for bit.
package kernel

import "math"

//go:generate go run generate.go generate_products.go generate_sweeps.go generate_neon.go -out kernel_amd64.s -stubs stubs_amd64.go -pkg kernel

// Callers pad their matrices, so that no routine has a ragged edge to handle.
const (
	Tile  = 4  // row counts are multiples of this
	Lanes = 16 // the lengths of contiguous runs are multiples of this
)

// Round returns the smallest multiple of unit that is at least n.
func Round(n, unit int) int { return (n + unit - 1) / unit * unit }

// View is a [Strided] of floats.
type View = Strided[float32]

// Strided is a stack of matrices inside a slice: element (r, c) of matrix t is
// Data[At + t·Tap + r·Row + c·Col]. Strides may be negative and may overlap,
// which is how a convolution becomes a product. Operands that must be
// contiguous along a row ignore Col.
type Strided[E float32 | Pair] struct {
	Data              []E
	At, Row, Col, Tap int
}

// check panics unless the view's corners lie inside its slice. It is all that
// stands between a wrong shape and the assembly.
func (v Strided[E]) check(taps, rows, cols, col int) {
	first, last := v.corners(taps, rows, cols, col)
	_, _ = v.Data[first], v.Data[last]
}

// corners returns the least and the greatest index of the view's elements.
func (v Strided[E]) corners(taps, rows, cols, col int) (first, last int) {
	t, r, c := (taps-1)*v.Tap, (rows-1)*v.Row, (cols-1)*col
	return v.At + min(t, 0) + min(r, 0) + min(c, 0), v.At + max(t, 0) + max(r, 0) + max(c, 0)
}

// Shape gives the sizes of a product: M×K matrices times K×N, summed over Taps.
type Shape struct{ M, N, K, Taps int }

// Mul sets c to Σ_t a_t·b_t. The rows of b and c are contiguous, M is a
// multiple of [Tile] and N of [Lanes].
func Mul(c, a, b View, s Shape) { multiply(c, a, b, s, false) }

// MulAdd adds to c what [Mul] would store in it.
func MulAdd(c, a, b View, s Shape) { multiply(c, a, b, s, true) }

func multiply(c, a, b View, s Shape, add bool) {
	checkProduct(c, a, b, s)
	product(c, a, b, s, add)
}

func checkProduct[E float32 | Pair](c View, a, b Strided[E], s Shape) {
	if s.M%Tile != 0 || s.N%Lanes != 0 || min(s.M, s.N, s.K, s.Taps) < 1 {
		panic("kernel: ragged product")
	}
	a.check(s.Taps, s.M, s.K, a.Col)
	b.check(s.Taps, s.K, s.N, 1)
	c.check(1, s.M, s.N, 1)
}

// DotsAdd adds a·bᵀ to the m×n matrix c. All rows are contiguous, m and n are
// multiples of [Tile], and k, the length of a row of a or b, of [Lanes].
func DotsAdd(c, a, b View, m, n, k int) {
	if m%Tile != 0 || n%Tile != 0 || k%Lanes != 0 || min(m, n, k) < 1 {
		panic("kernel: ragged product")
	}
	a.check(1, m, k, 1)
	b.check(1, n, k, 1)
	c.check(1, m, n, 1)
	dots(c, a, b, m, n, k)
}

// whole returns x after checking that it is a whole number of vectors.
func whole(x []float32) []float32 {
	if len(x)%Lanes != 0 {
		panic("kernel: ragged vector")
	}
	return x
}

// Shift sets dst to max(src + by, floor).
func Shift(dst, src []float32, by, floor float32) { shift(whole(dst), src[:len(dst)], by, floor) }

// Gate zeroes x wherever gate is not positive.
func Gate(x, gate []float32) { mask(whole(x), gate[:len(x)]) }

// Axpy adds a·x to y.
func Axpy(y []float32, a float32, x []float32) { axpy(whole(y), x[:len(y)], a) }

// Scale multiplies x by a.
func Scale(x []float32, a float32) { scale(whole(x), a) }

// Sum adds up x.
func Sum(x []float32) float32 { return sum(whole(x)) }

// Exp clamps its argument to this range, so that a product of two results
// neither overflows nor becomes denormal.
const (
	ExpMin = -30
	ExpMax = 20
)

// Exp sets dst to e^src, with src clamped and a relative error under 1e-5.
func Exp(dst, src []float32) { exp(whole(dst), src[:len(dst)]) }

// Log is the natural logarithm of a positive, normal number, to within 2e-6.
// Profiles and distance tables take millions, and math.Log is four times slower.
func Log(x float32) float32 {
	const sqrtHalf = 0x3f3504f3
	exponent := int32(math.Float32bits(x)-sqrtHalf) >> 23
	mantissa := math.Float32frombits(math.Float32bits(x) - uint32(exponent<<23)) // √½ to √2
	s := (mantissa - 1) / (mantissa + 1)
	return float32(exponent)*math.Ln2 + s*(2+s*s*(2.0/3+s*s*0.41))
}

// Gaps holds the weights of an affine gap, in the form that [ForwardRow] reads.
type Gaps struct {
	// scan[k] multiplies the vector moved up 2^k lanes, and scan[3] the carry.
	scan         [4][8]float32
	open, extend float32
	across, stay float32 // open/extend and its complement
}

// NewGaps returns the weights of gaps that cost open·extend^(length−1).
func NewGaps(open, extend float32) *Gaps {
	g := &Gaps{open: open, extend: extend, across: open / extend, stay: 1 - open/extend}
	power := float32(1)
	for lane := range 8 {
		power *= extend
		g.scan[3][lane] = power
	}
	for k := range 3 {
		for lane := 1 << k; lane < 8; lane++ {
			g.scan[k][lane] = g.scan[3][1<<k-1]
		}
	}
	return g
}

// ForwardRow advances the Forward recursion of a local alignment by one row
// and returns the sum of its match state.
//
// On entry match holds the odds of each cell and on return its match state,
// odds·(start + diagonal). The row's total over the three states goes to total;
// moved along by one, that is the next row's diagonal. down is the state of
// gaps that run down the columns, for this row on entry and the next on return.
// A gap along the row may be followed by one down a column, but not the reverse.
func ForwardRow(match, diagonal, total, down []float32, start float32, g *Gaps) float32 {
	n := len(whole(match))
	return forwardRow(match, diagonal[:n], total[:n], down[:n], start, g)
}
