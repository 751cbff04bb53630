package surface

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
)

// Two spheres hide a cap of each other, whose area is known exactly.
func TestTwoSpheres(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var bias float64
	const trials = 2000
	for range trials {
		radii := []float64{1 + 2*rng.Float64(), 1 + 2*rng.Float64()}
		d := 0.01 + 9*rng.Float64()
		axis := r3.Unit(r3.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64(), Z: rng.NormFloat64()})
		for k, area := range Areas([]r3.Vec{{}, r3.Scale(d, axis)}, radii) {
			own, other := radii[k]+Probe, radii[1-k]+Probe
			cos := max(-1, min(1, (d*d+own*own-other*other)/(2*d*own)))
			miss := area/(4*math.Pi*own*own) - (1+cos)/2
			if math.Abs(miss) > 6.0/dots { // the dots along the cap's rim
				t.Fatalf("radii %v, %g apart: sphere %d is off by %g of its surface", radii, d, k, miss)
			}
			bias += miss / (2 * trials)
		}
	}
	if math.Abs(bias) > 0.001 {
		t.Errorf("areas are biased by %g of the surface", bias)
	}
}

// A sphere on the far side must not be hidden by the cap of one on the near side.
func TestCapsFaceTheirNeighbours(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		axis := r3.Unit(r3.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64(), Z: rng.NormFloat64()})
		radii := []float64{1.6, 1.6, 1.6}
		// At 3 Å each neighbour hides a quarter; one behind the other hides nothing more.
		between := Areas([]r3.Vec{{}, r3.Scale(3, axis), r3.Scale(-3, axis)}, radii)[0] / (36 * math.Pi)
		beside := Areas([]r3.Vec{{}, r3.Scale(3, axis), r3.Scale(4, axis)}, radii)[0] / (36 * math.Pi)
		if math.Abs(between-0.5) > 0.06 || math.Abs(beside-0.75) > 0.06 {
			t.Fatalf("along %v: exposed shares are %g and %g, want 0.5 and 0.75", axis, between, beside)
		}
	}
}

func TestKernelHidesTheSameDots(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for n := range 300 {
		fast, partners := molecule{caps: caps()}, []int32{}
		for j := range int32(1 + n%40) {
			// Whole coordinates give coincident centres, and directions on the edges of the map.
			coordinate := func() float64 { return []float64{8 * rng.Float64(), float64(3 * rng.IntN(3))}[n%2] }
			fast.spheres = append(fast.spheres, sphere{coordinate(), coordinate(), coordinate(), 2.8 + rng.Float64()})
			fast.exposed = append(fast.exposed, mask{math.MaxUint64, math.MaxUint64})
			partners = append(partners, j)
		}
		rng.Shuffle(len(partners), func(a, b int) { partners[a], partners[b] = partners[b], partners[a] })
		plain := molecule{fast.spheres, slices.Clone(fast.exposed), fast.caps}
		fast.hide(int(partners[0]), partners[1:])
		plain.plainHide(int(partners[0]), partners[1:])
		if !slices.Equal(fast.exposed, plain.exposed) {
			t.Fatalf("%v: got %x, want %x", fast.spheres, fast.exposed, plain.exposed)
		}
	}
}

// A cap is what the cap about the opposite direction leaves out, dot for dot.
func TestOppositeCapsMakeASphere(t *testing.T) {
	table := caps()
	for cell, reverse := range opposite {
		for l := range levels {
			one, other := table[cell*levels+l], table[int(reverse)*levels+max(levels-2-l, 0)]
			if one != (mask{^other.low, ^other.high}) {
				t.Fatalf("cell %d, level %d: %x and %x", cell, l, one, other)
			}
		}
	}
}
