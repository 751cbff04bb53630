package annotate

import (
	"compress/gzip"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"credence/internal/format/pdb"
	"credence/internal/model/neural"
	"credence/internal/protein"
)

// dehydrogenase returns a real chain with mkdssp's states and accessibilities.
func dehydrogenase(t *testing.T) (chain protein.Chain, states string, accessibility []float64) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	f, err := os.Open("testdata/1a5z_A.pdb.gz")
	check(err)
	defer f.Close()
	text, err := gzip.NewReader(f)
	check(err)
	chains, err := pdb.Read(text)
	check(err)
	expected, err := os.ReadFile("testdata/1a5z_A.mkdssp")
	check(err)
	fields := strings.Fields(string(expected))
	for i, field := range fields[1:] {
		area, err := strconv.ParseFloat(field, 64)
		check(err)
		accessibility = append(accessibility, min(1, area/MaxArea(chains[0].Residues[i].AA)))
	}
	return chains[0], fields[0], accessibility
}

// cut keeps only the named atoms of residues [from, to).
func cut(chain protein.Chain, from, to int, names ...string) protein.Chain {
	chain.Residues = slices.Clone(chain.Residues)
	for i := from; i < to; i++ {
		r := &chain.Residues[i]
		r.Atoms = slices.DeleteFunc(slices.Clone(r.Atoms), func(a protein.Atom) bool { return !slices.Contains(names, a.Name) })
	}
	return chain
}

func TestAnnotateAgreesWithMkdssp(t *testing.T) {
	chain, states, accessibility := dehydrogenase(t)
	n := len(chain.Residues)
	for _, c := range []struct {
		name                   string
		chain                  protein.Chain
		stateFrom, surfaceFrom Source
		agreement, correlation float64
	}{
		{"all atoms", chain, DSSP, Surface, 1, 0.995},
		{"backbone and Cβ", cut(chain, 0, n, "N", "CA", "C", "O", "CB"), DSSP, Trace, 1, 0.92},
		{"Cα", cut(chain, 0, n, "CA"), Trace, Trace, 0.88, 0.92},
		{"half Cα", cut(chain, 0, n/2, "CA"), Trace, Trace, 0.88, 0.92},
	} {
		var same float64
		var ours []float64
		for i, a := range Annotate(c.chain) {
			if a.StateSource != c.stateFrom || a.AccessibilitySource != c.surfaceFrom {
				t.Fatalf("%s: residue %d is %+v", c.name, i, a)
			}
			if a.State == states[i] {
				same++
			}
			ours = append(ours, a.Accessibility)
		}
		r, shift := stat.Correlation(ours, accessibility, nil), stat.Mean(ours, nil)-stat.Mean(accessibility, nil)
		if same/float64(n) < c.agreement || !(r >= c.correlation) || math.Abs(shift) > 0.02 {
			t.Errorf("%s: %g of %d states agree, correlation %.3f, mean off by %.3f", c.name, same, n, r, shift)
		}
	}
}

func TestSourceIsChosenByResidue(t *testing.T) {
	chain, _, _ := dehydrogenase(t)
	lysine := 20 + strings.IndexByte(chain.Sequence()[20:], 'K')
	chain = cut(cut(cut(chain, lysine, lysine+1, "N", "CA", "C", "O", "CB"), 200, 201, "CA"), 250, 253)
	got := Annotate(chain)
	for i, want := range map[int][2]Source{5: {DSSP, Surface}, lysine: {DSSP, Trace}, 200: {Trace, Trace}, 251: {}} {
		a := got[i]
		known := want[0] != ""
		if [2]Source{a.StateSource, a.AccessibilitySource} != want || (a.State != protein.NoState) != known || math.IsNaN(a.Accessibility) == known {
			t.Errorf("residue %d is %+v, want sources %q", i, a, want)
		}
	}
}

func TestNoHelixSpansABreak(t *testing.T) {
	chain, states, _ := dehydrogenase(t)
	middle := strings.Index(states, "HHHHHHHHHH") + 5
	got := Annotate(cut(chain, middle, middle+1))
	if got[middle-1].State != protein.Coil || got[middle+1].State != protein.Coil {
		t.Errorf("the residues beside a missing one are %c and %c, want coil", got[middle-1].State, got[middle+1].State)
	}
}

func TestDegenerateChains(t *testing.T) {
	chain, _, _ := dehydrogenase(t)
	for n := range 8 {
		short := protein.Chain{Residues: chain.Residues[:n]}
		collapsed := cut(short, 0, n, "N", "CA", "C", "O")
		for _, r := range collapsed.Residues {
			for k := range r.Atoms {
				r.Atoms[k].Pos = r3.Vec{}
			}
		}
		for _, c := range []protein.Chain{short, cut(short, 0, n, "CA"), collapsed} {
			for i, a := range Annotate(c) {
				if !strings.Contains(States, string(a.State)) || !(a.Accessibility >= 0 && a.Accessibility <= 1) {
					t.Errorf("residue %d of %d is %+v", i, n, a)
				}
			}
		}
	}
}

func TestGradientAgreesWithFiniteDifferences(t *testing.T) {
	chain, _, _ := dehydrogenase(t)
	chain.Residues = chain.Residues[:21]
	e := example{traceFeatures(chain.Sequence(), chain.Trace()), measure(chain, true)}
	n := layout.Random(rand.New(rand.NewPCG(1, 2)))
	for _, layer := range layers {
		for k := range layer.Out {
			layer.Bias.In(n)[k] = 0.05 // off the rectifier's corner, where the margins would sit
		}
	}
	tape := &neural.Tape{Arena: new(neural.Arena), Params: n, Grad: make([]float32, len(n))}
	e.learn(tape)
	gradient := slices.Clone(tape.Grad)
	var miss, size float64
	for k := 0; k < len(n); k += 37 {
		const step = 1e-3
		at := func(x float32) float64 {
			n[k] = x
			return e.learn(tape)
		}
		w := n[k]
		slope := (at(w+step) - at(w-step)) / (2 * step)
		n[k] = w
		miss, size = miss+math.Abs(slope-float64(gradient[k])), size+math.Abs(slope)
	}
	// Single precision, and a few steps cross a rectifier's corner.
	if !(miss < 0.01*size) {
		t.Errorf("the gradient is off by %g in %g", miss, size)
	}
}
