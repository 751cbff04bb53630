package chains

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"credence/internal/model/subst"
	"credence/internal/phylo"
	"credence/internal/protein"
	"credence/internal/sampled"
)

func zincFingers(t *testing.T) Family {
	model, err := subst.Builtin("dayhoff")
	if err != nil {
		t.Fatal(err)
	}
	family := Family{Name: "zinc", Model: model}
	for _, s := range []string{"YKCGLCERSFVEKSALSRHQRVHKN", "MKPYVCDECGKAFSQSSHLIRHQRIHTGEK", "RPYACPVESCDRRFSRSDELTRHIRIHT", "CDICGRKFARSDERKRH"} {
		family.Sequences = append(family.Sequences, protein.Encode(s))
	}
	return family
}

// newSmallRun returns a run that thins its samples early.
func newSmallRun(family Family, protocol Protocol, capacity int) *Run {
	r := NewRun(family, protocol)
	r.capacity = capacity
	return r
}

func finish(r *Run) Convergence {
	for {
		for k := range r.chains {
			r.Advance(context.Background(), k)
		}
		if v := r.Diagnose(); v.Final {
			return v
		}
	}
}

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context //nolint:containedctx // it is one
	left            int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

// resume returns a new run that goes on from another, or nil if it cannot.
func resume(t *testing.T, from *Run, protocol Protocol) *Run {
	t.Helper()
	checkpoint, err := from.Checkpoint(nil)
	if err != nil {
		t.Fatal(err)
	}
	r := newSmallRun(from.family, protocol, from.capacity)
	resumed, err := r.Resume(checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	if !resumed {
		return nil
	}
	return r
}

func TestInterruptedAndExtendedRunsEndTheSame(t *testing.T) {
	family, strict := zincFingers(t), Default
	strict.Disagreement, strict.Tree = 0.02, true
	whole := newSmallRun(family, strict, 256)
	want := finish(whole)
	if v := want.Alignment; !v.Converged || !want.Tree.Converged || want.Thin == 1 || v.Difference > strict.Disagreement || v.MinESS < MinESS || v.MaxRhat > MaxRhat {
		t.Fatalf("the run should have been thinned and have converged: %+v", want)
	}
	same := func(name string, r *Run, got Convergence) {
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(r.after(0), whole.after(0)) {
			t.Errorf("%s, the run ends as\n%+v, want\n%+v", name, got, want)
		}
	}

	// The chains are stopped at different steps, and the second before it has started.
	r, got := newSmallRun(family, strict, 256), Convergence{}
	for turn := 0; !got.Final; turn++ {
		r.Advance(&countdown{context.Background(), 97 + 40*(turn%2)}, turn%2)
		if r = resume(t, r, strict); r.Due() {
			got = r.Diagnose()
		}
	}
	same("interrupted", r, got)

	short := Default
	short.Steps = 50
	r = newSmallRun(family, short, 256)
	if v := finish(r); v.Alignment.Converged || v.Steps != short.Steps {
		t.Fatalf("50 steps cannot converge: %+v", v)
	}
	r = resume(t, r, Default)
	finish(r)
	r = resume(t, r, strict)
	same("extended twice", r, finish(r))

	otherSeed := strict
	otherSeed.Seed++
	if resume(t, r, otherSeed) != nil || resume(t, r, Default) != nil {
		t.Error("a run went on from a state that it would never have had")
	}
}

func TestRunStopsWhenMoreStepsCannotHelp(t *testing.T) {
	family, strict := zincFingers(t), Default
	strict.Disagreement = 0.002
	r := newSmallRun(family, strict, 256)
	v := finish(r)
	if v.Alignment.Converged || v.Floor <= strict.Disagreement || v.Steps > 5000 {
		t.Fatalf("256 samples cannot agree so well: %+v", v)
	}
	longer := strict
	longer.Steps *= 2
	if got := finish(resume(t, r, longer)); !reflect.DeepEqual(got, v) {
		t.Errorf("with a higher limit the run ends as\n%+v, want\n%+v", got, v)
	}
	// The floor is that of the samples and not of the family: with room for more, the run gets below it.
	strict.Disagreement = v.Floor / 2
	if v := finish(NewRun(family, strict)); !v.Alignment.Converged {
		t.Errorf("with every sample kept: %+v", v)
	}

	r.passedFloor = 0.001
	if strict.Disagreement = 0.0005; resume(t, r, strict) != nil {
		t.Error("a run went on from beyond where it would have stopped")
	}
}

func TestShortenedRunIsOneThatWasAskedToStopThere(t *testing.T) {
	family, strict := zincFingers(t), Default
	strict.Disagreement = 0.0001
	r := newSmallRun(family, strict, 1024)
	if r.Judge(true) != nil {
		t.Error("a run without samples was judged")
	}
	// One chain gets further than the other, to where it has thinned its samples.
	for r.goal < 1100 {
		r.Advance(t.Context(), 0)
		r.Advance(t.Context(), 1)
		r.Diagnose()
	}
	r.Advance(&countdown{t.Context(), 1100 - r.chains[0].step}, 0)
	if interim := r.Judge(true); interim.Samples < 400 || !(interim.MinESS > 20 && interim.MaxRhat < 1.2 && *interim.Disagreement < 0.1) {
		t.Errorf("the run stands at %+v", interim)
	}
	checkpoint, err := r.Checkpoint(nil)
	if err != nil {
		t.Fatal(err)
	}
	short, err := Shortened(checkpoint.State)
	if err != nil || short.Steps != 1100 {
		t.Fatalf("got %+v, %v", short, err)
	}
	r = resume(t, r, short)
	got, want := finish(r), finish(newSmallRun(family, short, 1024))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("it ends as\n%+v, want\n%+v", got, want)
	}
	if interim := r.Judge(true); interim.MinESS != want.Alignment.MinESS || *interim.Disagreement != want.Alignment.Difference || interim.BurnIn != want.BurnIn {
		t.Errorf("at its end it is judged as %+v, want %+v", interim, want)
	}
}

func TestTreeIsJudgedApartFromTheAlignment(t *testing.T) {
	// The second chain's samples are those of the first, but for what each case changes.
	judged := func(p Protocol, change func(*sampled.State)) Convergence {
		r := NewRun(zincFingers(t), p)
		r.goal = p.nextCheck(2000)
		r.Advance(t.Context(), 0)
		r.chains[1].step, r.chains[1].samples = r.goal, slices.Clone(r.chains[0].samples)
		for k := range r.chains[1].samples {
			change(&r.chains[1].samples[k])
		}
		return r.Diagnose()
	}
	withTree := Default
	withTree.Tree = true
	oneTopology := phylo.Tree{Parent: []uint16{0, 4, 5, 5, 0, 4}, Length: make([]float32, 6)}
	for name, test := range map[string]struct {
		change          func(*sampled.State)
		alignment, tree bool
	}{
		"nothing":      {func(*sampled.State) {}, true, true},
		"the rates":    {func(s *sampled.State) { s.Mu *= 10 }, true, false},
		"the topology": {func(s *sampled.State) { s.Tree = oneTopology }, true, false},
		"the columns":  {func(s *sampled.State) { s.Columns += 10 }, false, false},
	} {
		v := judged(Default, test.change)
		if v.Alignment.Converged != test.alignment || v.Tree.Converged != test.tree || v.Final != test.alignment {
			t.Errorf("chains that differ in %s are judged as %+v", name, v)
		}
		if v := judged(withTree, test.change); v.Final != test.tree {
			t.Errorf("waiting for the tree, chains that differ in %s are judged as %+v", name, v)
		}
	}
}

func TestRunWaitsForTheTreeThoughTheAlignmentCannotConverge(t *testing.T) {
	family, strict := zincFingers(t), Default
	strict.Disagreement = 0.002
	r := newSmallRun(family, strict, 256)
	early := finish(r)
	if early.Floor <= strict.Disagreement || early.Tree.Converged {
		t.Fatalf("the run should have stopped before its tree converged: %+v", early)
	}
	strict.Tree = true
	want := finish(newSmallRun(family, strict, 256))
	if want.Alignment.Converged || !want.Tree.Converged {
		t.Errorf("waiting for the tree, the run ends as %+v", want)
	}
	if got := finish(resume(t, r, strict)); !reflect.DeepEqual(got, want) {
		t.Errorf("extended, the run ends as\n%+v, want\n%+v", got, want)
	}
}

func TestFixedProtocol(t *testing.T) {
	r := NewRun(zincFingers(t), Protocol{Chains: 3, Seed: 7, Disagreement: 0.03, Steps: 200, Fixed: true, BurnIn: 25, Thin: 10})
	v := finish(r)
	samples := r.after(v.BurnIn)[2]
	if v.Steps != 225 || v.BurnIn != 25 || v.Samples != 60 || samples[0].Step != 35 || samples[19].Step != 225 {
		t.Errorf("%+v, with samples from step %d to %d", v, samples[0].Step, samples[len(samples)-1].Step)
	}
}
