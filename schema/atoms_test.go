package schema

import (
	"fmt"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	_ "credence/internal/fixedseed"
	"credence/internal/protein"
)

func TestAtomsSurvivePacking(t *testing.T) {
	coordinate := rapid.Map(rapid.IntRange(-9_999_999, 9_999_999), func(v int) float64 { return float64(v) / 1000 })
	atom := rapid.Custom(func(t *rapid.T) protein.Atom {
		return protein.Atom{
			Name: rapid.SampledFrom([]string{"CA", "O5'"}).Draw(t, "name"),
			Pos:  r3.Vec{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y"), Z: coordinate.Draw(t, "z")},
		}
	})
	residue := rapid.Custom(func(t *rapid.T) protein.Residue {
		r := protein.Residue{AA: rapid.SampledFrom([]byte("AGXB")).Draw(t, "letter"), Break: rapid.Bool().Draw(t, "break")}
		if rapid.Bool().Draw(t, "observed") {
			r.Number = protein.Number{Seq: rapid.IntRange(-999, 99999).Draw(t, "number"), Insertion: rapid.Byte().Draw(t, "code")}
			r.Atoms = rapid.SliceOfN(atom, 1, 3).Draw(t, "atoms")
		}
		return r
	})
	rapid.Check(t, func(t *rapid.T) {
		chain := protein.Chain{Residues: rapid.SliceOfN(residue, 1, 20).Draw(t, "residues")}
		want := fmt.Sprint(chain.Trace()) // as text, since NaN equals nothing
		for _, names := range []naming{everyName, newNames} {
			packed := packAtoms(chain, names)
			got, err := unpackAtoms(chain.Sequence(), packed)
			if err != nil || !reflect.DeepEqual(got, chain.Residues) {
				t.Fatalf("got %v, %v", got, err)
			}
			if trace, err := unpackTrace(chain.Sequence(), packed); err != nil || fmt.Sprint(trace) != want {
				t.Fatalf("got the trace %v, %v; want %s", trace, err, want)
			}
		}
		if got := fmt.Sprint(storedTrace(chain)); got != want {
			t.Fatalf("got the trace %s, want %s", got, want)
		}
	})
}

func FuzzUnpackAtoms(f *testing.F) {
	alanine := protein.Residue{AA: 'A', Atoms: []protein.Atom{{Name: "CA"}}}
	f.Add(packAtoms(protein.Chain{Residues: []protein.Residue{alanine, {AA: 'G'}, alanine}}, newNames))
	f.Add([]byte{3, 2, 0, 0, 0, 0, 0, 0}) // names that were never given
	f.Fuzz(func(t *testing.T, packed []byte) {
		residues, err := unpackAtoms("AGA", packed)
		if _, traceErr := unpackTrace("AGA", packed); len(residues) != 3 || (err == nil) != (traceErr == nil) {
			t.Errorf("%d residues, and the errors %v and %v", len(residues), err, traceErr)
		}
	})
}

// Stored families would otherwise stop being identical to their files.
func TestHashSequenceIsHashChain(t *testing.T) {
	chain := protein.Chain{Residues: []protein.Residue{{AA: 'M'}, {AA: 'K'}}}
	if HashSequence("MK") != HashChain(chain, "") {
		t.Error("a sequence and its chain have different hashes")
	}
}
