package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackRoundsAndSaturates(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		first, second, got := make([]float32, Lanes), make([]float32, Lanes), make([]Pair, Lanes)
		copy(first, []float32{0.26, -0.26, 1e9, 1.25})
		copy(second[Lanes-2:], []float32{-1e9, 3})
		want := make([]Pair, Lanes)
		want[0][0], want[1][0], want[2][0], want[3][0], want[Lanes-2][1], want[Lanes-1][1] = 1, -1, 32767, 2, -32767, 6
		if Pack(got, first, second, 2); !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	})
}

func TestPackAgainstPlain(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(2, 2))
		for n := 0; n < 100; n += Lanes {
			first, second, got := inner(noise(r, n)), inner(noise(r, n)), slices.Repeat([]Pair{{7, 7}}, n+2*guard)
			want := slices.Clone(got)
			plainPack(want[guard:][:n], first, second, 2e4)
			if Pack(got[guard:], first, second, 2e4); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestPairProductAgainstItsDefinition(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(2, 1))
		pairs := func(n int) []Pair {
			x := make([]Pair, n)
			for i := range x {
				x[i] = Pair{int16(r.IntN(4001) - 2000), int16(r.IntN(4001) - 2000)}
			}
			return x
		}
		for range 100 {
			const unit = 1.0 / (1 << 22)
			s := Shape{M: Tile * (1 + r.IntN(4)), N: Lanes * (1 + r.IntN(9)), K: 1 + r.IntN(20), Taps: 1 + r.IntN(3)}
			a := Strided[Pair]{Data: pairs(4000), At: 2000, Row: stride(r), Col: stride(r), Tap: stride(r)}
			b := Strided[Pair]{Data: pairs(9000), At: 100, Row: s.N + 3, Tap: r.IntN(41) - 20}
			c := View{Data: noise(r, s.M*(s.N+5)), At: guard, Row: s.N + 5}
			want := slices.Clone(c.Data)
			for cell := range s.M * s.N {
				i, j := cell/s.N, cell%s.N
				for n := range s.Taps * s.K {
					tap, k := n/s.K, n%s.K
					u, v := a.Data[a.At+tap*a.Tap+i*a.Row+k*a.Col], b.Data[b.At+tap*b.Tap+k*b.Row+j]
					want[c.At+i*c.Row+j] += unit * (float32(u[0])*float32(v[0]) + float32(u[1])*float32(v[1]))
				}
			}
			MulAddPairs(c, a, b, s, unit)
			agree(t, "product", c.Data, want)
		}
	})
}
