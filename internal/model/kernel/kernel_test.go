package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"credence/internal/simd/simdtest"
)

var onEveryInstructionSet = simdtest.OnEveryInstructionSet

// guard is the number of values kept on each side of an operand, which a
// routine must leave alone.
const guard = 32

func noise(r *rand.Rand, n int) []float32 {
	x := make([]float32, n+2*guard)
	for i := range x {
		x[i] = float32(r.NormFloat64())
	}
	return x
}

func inner(x []float32) []float32 { return x[guard : len(x)-guard] }

// stride is often 1, for which some kernels have loops of their own.
func stride(r *rand.Rand) int { return [...]int{1, r.IntN(41) - 20, r.IntN(41) - 20}[r.IntN(3)] }

// agree allows for float32 sums of a few hundred terms taken in another order.
func agree(t *testing.T, name string, got, want []float32) {
	t.Helper()
	for i := range want {
		if d := math.Abs(float64(got[i] - want[i])); !(d <= 5e-5*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %g, want %g", name, i, got[i], want[i])
		}
	}
}

func TestProductsAgainstTheirDefinition(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 1))
		for range 100 {
			s := Shape{M: Tile * (1 + r.IntN(4)), N: Lanes * (1 + r.IntN(9)), K: 1 + r.IntN(20), Taps: 1 + r.IntN(3)}
			a := View{Data: noise(r, 4000), At: 2000, Row: stride(r), Col: stride(r), Tap: stride(r)}
			b := View{Data: noise(r, 9000), At: 100, Row: s.N + 3, Tap: r.IntN(41) - 20}
			c := View{Data: noise(r, s.M*(s.N+5)), At: guard, Row: s.N + 5}
			add, want := r.IntN(2) == 0, slices.Clone(c.Data)
			for i := range s.M {
				for j := range s.N {
					out := &want[c.At+i*c.Row+j]
					if !add {
						*out = 0
					}
					for n := range s.Taps * s.K {
						tap, k := n/s.K, n%s.K
						*out += a.Data[a.At+tap*a.Tap+i*a.Row+k*a.Col] * b.Data[b.At+tap*b.Tap+k*b.Row+j]
					}
				}
			}
			multiply(c, a, b, s, add)
			agree(t, "product", c.Data, want)

			n := Tile * (1 + r.IntN(4))
			want = slices.Clone(c.Data)
			for cell := range s.M * n {
				i, j := cell/n, cell%n
				for k := range s.N {
					want[c.At+i*c.Row+j] += a.Data[a.At+i*a.Row+k] * b.Data[b.At+j*b.Row+k]
				}
			}
			DotsAdd(c, a, b, s.M, n, s.N)
			agree(t, "dots", c.Data, want)
		}
	})
}

func TestVectorRoutinesAgainstPlain(t *testing.T) {
	routines := map[string][2]func(x, y []float32){
		"shift": {func(x, y []float32) { Shift(x, y, 0.3, 0) }, func(x, y []float32) { plainShift(x, y, 0.3, 0) }},
		"gate":  {Gate, plainMask},
		"axpy":  {func(x, y []float32) { Axpy(x, 2, y) }, func(x, y []float32) { plainAxpy(x, y, 2) }},
		"scale": {func(x, _ []float32) { Scale(x, 3) }, func(x, _ []float32) { plainScale(x, 3) }},
		"sum":   {func(x, y []float32) { x[:1][0] = Sum(y) }, func(x, y []float32) { x[:1][0] = plainSum(y) }},
		"exp":   {Exp, plainExp},
	}
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(2, 2))
		for name, pair := range routines {
			for n := 0; n < 100; n += Lanes {
				got, y := noise(r, n), inner(noise(r, n))
				clear(y[:n/4])
				want := slices.Clone(got)
				pair[0](inner(got), y)
				pair[1](inner(want), y)
				agree(t, name, got, want)
			}
		}
	})
}

func TestExp(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		x, y := make([]float32, 1600), make([]float32, 1600)
		for i := range x {
			x[i] = float32(i-800) / 17
		}
		Exp(y, x)
		for i, v := range x {
			if want := math.Exp(float64(min(max(v, ExpMin), ExpMax))); math.Abs(float64(y[i])/want-1) > 1e-5 {
				t.Fatalf("exp(%g) = %g, want %g", v, y[i], want)
			}
		}
	})
}

func TestForwardRowAgainstPlain(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		r, gaps := rand.New(rand.NewPCG(3, 3)), NewGaps(0.05, 0.7)
		for n := 0; n < 100; n += Lanes {
			var got, want [4][]float32
			for k := range got {
				got[k] = noise(r, n)
				plainExp(got[k], got[k])
				want[k] = slices.Clone(got[k])
			}
			g := ForwardRow(inner(got[0]), inner(got[1]), inner(got[2]), inner(got[3]), 0.5, gaps)
			w := plainForwardRow(inner(want[0]), inner(want[1]), inner(want[2]), inner(want[3]), 0.5, gaps)
			agree(t, "sum", []float32{g}, []float32{w})
			for k := range got {
				agree(t, "row", got[k], want[k])
			}
		}
	})
}

func TestOperandOutsideItsSlicePanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a product read past the end of b")
		}
	}()
	x := make([]float32, 64)
	Mul(View{Data: x, Row: 16}, View{Data: x, Row: 1, Col: 4}, View{Data: x, Row: 16}, Shape{M: 4, N: 16, K: 5, Taps: 1})
}

func BenchmarkConvolution(b *testing.B) {
	const channels, length, stride = 96, 192, 208
	r := rand.New(rand.NewPCG(4, 4))
	w := View{Data: noise(r, 3*channels*channels), Row: 3 * channels, Col: 1, Tap: channels}
	x := View{Data: noise(r, channels*stride), At: 14, Row: stride, Tap: 2}
	y := View{Data: noise(r, channels*stride), At: 16, Row: stride}
	b.Run("forward", func(b *testing.B) {
		for b.Loop() {
			Mul(y, w, x, Shape{M: channels, N: length, K: channels, Taps: 3})
		}
		b.ReportMetric(6*channels*channels*length*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
	})
	b.Run("gradient", func(b *testing.B) {
		for b.Loop() {
			DotsAdd(w, y, x, channels, channels, length)
		}
		b.ReportMetric(2*channels*channels*length*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
	})
}

// BenchmarkKernel takes rows of 256 numbers, and products of 16 × 96 and 96 × 64.
func BenchmarkKernel(b *testing.B) {
	const n, k = 256, 96
	r, s, gaps := rand.New(rand.NewPCG(5, 5)), Shape{M: 16, N: 64, K: k, Taps: 1}, NewGaps(0.05, 0.7)
	x, y, pairs, zeros := noise(r, k*s.N), noise(r, k*s.N), make([]Pair, k*s.N), make([]float32, n)
	Pack(pairs, x[:len(pairs)], y, 100)
	c, target, cells := View{Data: noise(r, s.M*s.N), Row: s.N}, make([]FilterResidue, n), make([]FilterCell, n)
	for name, call := range map[string]func(){
		"Mul": func() { Mul(c, View{Data: x, Row: k, Col: 1}, View{Data: y, Row: s.N}, s) },
		"MulAddPairs": func() {
			MulAddPairs(c, Strided[Pair]{Data: pairs, Row: k, Col: 1}, Strided[Pair]{Data: pairs, Row: s.N}, s, 1)
		},
		"DotsAdd":    func() { DotsAdd(c, View{Data: x, Row: k}, View{Data: y, Row: k}, s.M, s.N, k) },
		"Pack":       func() { Pack(pairs[:n], x[:n], y, 100) },
		"Shift":      func() { Shift(c.Data[:n], x, 1, 0) },
		"Gate":       func() { Gate(c.Data[:n], x) },
		"Axpy":       func() { Axpy(c.Data[:n], 2, x) },
		"Scale":      func() { Scale(c.Data[:n], -1) },
		"Sum":        func() { c.Data[0] = Sum(x[:n]) },
		"Exp":        func() { Exp(c.Data[:n], x) },
		"ForwardRow": func() { ForwardRow(zeros, x, zeros, zeros, 1, gaps) },
		"FilterRow":  func() { FilterRow(new(FilterSweep), new(Nibbles), target, cells) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
}
