//go:build !noasm

package tkf92

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"credence/internal/protein"
	"credence/internal/simd"
)

// A cluster whose machines have both kinds of vector must give the same rows on each.
func TestAVX512ChangesNoBit(t *testing.T) {
	if !simd.AVX512 {
		t.Skip("this CPU has no AVX-512")
	}
	wide, narrow := NewAligner(dayhoff), NewAligner(dayhoff)
	narrow.lattice.kernels = rowKernels{forwardRowAVX2, backwardRowAVX2, viterbiRowAVX2, classRowAVX2}
	rng := rand.New(rand.NewPCG(9, 9))
	for trial := range 100 {
		a, b := randomSequence(rng, 1+rng.IntN(150)), randomSequence(rng, 1+trial)
		if trial%2 == 0 {
			a, b, _ = simulate(rng, typical, 10+2*trial)
		}
		outcome := func(al *Aligner) []any {
			fit, err := al.Fit(a, b)
			if err != nil {
				t.Fatal(err)
			}
			r, err := al.Align(a, b, fit.Moderated)
			if err != nil {
				t.Fatal(err)
			}
			forA, forB := r.Classes(make([]protein.Class, len(a)), make([]protein.Class, len(b)))
			return []any{fit, r.LogLikelihood, r.Viterbi, r.Matches(1e-9), forA, forB}
		}
		if got, want := outcome(wide), outcome(narrow); !reflect.DeepEqual(got, want) {
			t.Fatalf("%d × %d residues: got %v, want %v", len(a), len(b), got[0], want[0])
		}
	}
}
