package partial

import (
	"math"
	"math/rand/v2"
	"testing"

	"credence/internal/protein"
)

const guard = -7

func randomVectors(rng *rand.Rand, n int) []Vector {
	vectors := make([]Vector, n)
	for k := range vectors {
		for a := range protein.Size {
			vectors[k][a] = float32(math.Exp(3 * rng.NormFloat64()))
		}
	}
	return vectors
}

// guarded returns n elements between two guards, and a check that the guards survive.
func guarded[T comparable](t *testing.T, n int, value T) []T {
	all := make([]T, n+2)
	for i := range all {
		all[i] = value
	}
	t.Cleanup(func() {
		if all[0] != value || all[n+1] != value {
			t.Errorf("a kernel wrote outside its %d elements", n)
		}
	})
	return all[1 : n+1]
}

// near allows for twenty float32 roundings in a sum of positive terms.
func near(t *testing.T, got float32, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 3e-6*want) {
		t.Fatalf("got %g, want %g", got, want)
	}
}

func TestTransform(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, kernel := range []func([]Vector, []Vector, *Matrix){Transform, transformPlain} {
		for n := range 9 {
			m, src, dst := Matrix(randomVectors(rng, protein.Size)), randomVectors(rng, n), guarded(t, n, Vector{guard, 23: guard})
			kernel(dst, src, &m)
			for k := range dst {
				for b, got := range dst[k] {
					var want float64
					for a := range m {
						want += float64(src[k][a]) * float64(m[a][b])
					}
					near(t, got, want)
				}
			}
		}
	}
}

func TestJoin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, kernel := range []func([]Vector, []float32, []Vector, []Vector, []Link, *Vector){Join, joinPlain} {
		for n := range 9 {
			a, b, weights := randomVectors(rng, 5), randomVectors(rng, 3), randomVectors(rng, 1)[0]
			links := make([]Link, n)
			for k := range links {
				links[k] = Link{rng.Int32N(5), rng.Int32N(3)}
			}
			dst, sums := guarded(t, n, Vector{guard, 23: guard}), guarded[float32](t, n, guard)
			kernel(dst, sums, a, b, links, &weights)
			for k, l := range links {
				var product [len(weights)]float64
				var sum float64
				for i := range product {
					product[i] = float64(weights[i]) * float64(a[l.A][i]) * float64(b[l.B][i])
					sum += product[i]
				}
				near(t, sums[k], sum)
				for i := range product {
					near(t, dst[k][i], product[i]/sum)
				}
			}
		}
	}
}

func TestDots(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for _, kernel := range []func([]float32, *Vector, []Vector){Dots, dotsPlain} {
		for n := range 11 {
			v, others, dst := randomVectors(rng, 1)[0], randomVectors(rng, n), guarded[float32](t, n, guard)
			kernel(dst, &v, others)
			for k, got := range dst {
				var want float64
				for i := range v {
					want += float64(v[i]) * float64(others[k][i])
				}
				near(t, got, want)
			}
		}
	}
}

// BenchmarkKernel takes 64 vectors.
func BenchmarkKernel(b *testing.B) {
	const n = 64
	src, dst, sums, links := randomVectors(rand.New(rand.NewPCG(1, 4)), n), make([]Vector, n), make([]float32, n), make([]Link, n)
	for name, call := range map[string]func(){
		"Transform": func() { Transform(dst, src, (*Matrix)(src)) },
		"Join":      func() { Join(dst, sums, src, src, links, &Ones) },
		"Dots":      func() { Dots(sums, &Ones, src) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
}
