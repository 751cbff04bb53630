package geometry

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/protein"
)

func TestSweepAgreesWithDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	const d0 = 3
	for n := 1; n < 70; n++ {
		target := walk(rng, n)
		var o Superimposer
		o.Load(target, shaken(rng, target, 2), diagonal(n))
		motion := o.segment(0, n)
		in := newSweepInput(d0)
		for i, shift := range []float64{motion.Shift.X, motion.Shift.Y, motion.Shift.Z} {
			r := motion.Rotation[i]
			in.rows[i] = [4]float32{float32(r.X), float32(r.Y), float32(r.Z), float32(shift)}
		}
		var want moments
		var score float64
		var within [4]float32
		for k, p := range o.moving {
			d := r3.Norm(r3.Sub(motion.Apply(p), o.fixed[k]))
			s := 1 / (1 + d*d/(d0*d0))
			score += s
			want.add(p, o.fixed[k], s*s)
			for c, cutoff := range gdtCutoffs {
				within[c] += float32(count(d <= cutoff))
			}
		}
		for name, kernel := range map[string]func([]block, *sweepInput, *sweepOutput){"plain": plainSweep, "dispatched": sweep} {
			guard := block{weight: [lanes]float32{1, 2, 3, 4, 5, 6, 7, 8}}
			blocks := slices.Concat([]block{guard}, o.blocks, []block{guard})
			out := [3]sweepOutput{{score: 9}, {score: 9}, {score: 9}}
			kernel(blocks[1:len(blocks)-1], &in, &out[1])
			if blocks[0] != guard || blocks[len(blocks)-1] != guard || out[0] != out[2] || out[0] != (sweepOutput{score: 9}) {
				t.Fatalf("%s, %d pairs: wrote outside its operands", name, n)
			}
			got := out[1].sums()
			miss := math.Abs(got.weight-want.weight) + r3.Norm(r3.Sub(got.moving, want.moving)) + r3.Norm(r3.Sub(got.fixed, want.fixed))
			for i := range got.cross {
				miss += r3.Norm(r3.Sub(got.cross[i], want.cross[i]))
			}
			// Single precision, on sums of up to 1e4.
			if !(miss < 0.02) || math.Abs(float64(out[1].score)-score) > 1e-4 || out[1].within != within {
				t.Fatalf("%s, %d pairs: got %+v, want score %g, counts %v and %+v", name, n, out[1], score, within, want)
			}
		}
	}
}

// BenchmarkKernel takes 256 pairs.
func BenchmarkKernel(b *testing.B) {
	blocks, in := make([]block, 256/lanes), newSweepInput(3)
	b.Run("sweep", func(b *testing.B) {
		for b.Loop() {
			sweep(blocks, &in, new(sweepOutput))
		}
	})
}

func TestContactsAgreeWithAllPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for trial := range 40 {
		points := walk(rng, trial*8)
		for i := range points {
			if rng.IntN(10) == 0 {
				points[i] = protein.Nowhere()
			} else if trial%2 == 0 && i > 100 {
				points[i].Y += 500
			}
		}
		met := map[[2]int]int{}
		for i, partners := range Contacts(points, 7) {
			for _, j := range partners {
				met[[2]int{max(i, int(j)), min(i, int(j))}]++
			}
		}
		for i, p := range points {
			for j, q := range points[:i+1] {
				if got, want := met[[2]int{i, j}], count(i != j && r3.Norm2(r3.Sub(p, q)) < 49); got != want {
					t.Fatalf("trial %d: pair %d, %d came %d times, want %d", trial, i, j, got, want)
				}
			}
		}
	}
}
