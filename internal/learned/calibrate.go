package learned

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"credence/internal/model/neural"
	"credence/internal/model/seqpair"
	"credence/internal/msa"
)

// Benchmark is a family with a reference alignment of its first members.
type Benchmark struct {
	Reference msa.Alignment
	Others    []string // the members that the reference lacks
}

// trial is one alignment of a benchmark, whose last few members may be strangers.
type trial struct {
	sequences []string
	// sites has the reference column of each residue, by member: nil if the reference
	// lacks the member, and below 0 outside the core. A stranger's sites match no others.
	sites [][]int
	core  bool // the reference judges only a core
	parts int  // at the top level, at most
	rival bool // the alignment is a plain aligner's, not the model's own
}

func (b *Benchmark) trial(rival bool) trial {
	t := trial{rival: rival, core: b.Reference.Core != nil, parts: MaxExact}
	for m, row := range b.Reference.Rows {
		sites := msa.Columns(row)
		for i := range sites {
			if b.Reference.Core != nil && !b.Reference.Core[m][i] {
				sites[i] = -1
			}
		}
		t.sequences, t.sites = append(t.sequences, msa.Sequence(row)), append(t.sites, sites)
	}
	t.sequences, t.sites = append(t.sequences, b.Others...), append(t.sites, make([][]int, len(b.Others))...)
	return t
}

func (t *trial) addStranger(sequence string) {
	t.sequences, t.sites = append(t.sequences, sequence), append(t.sites, slices.Repeat([]int{1<<30 + len(t.sites)}, len(sequence)))
}

// judge says whether two residues are aligned in the reference, and whether it
// tells. It does if either is core.
func (t *trial) judge(a, i, b, j int) (right, known bool) {
	if t.sites[a] == nil || t.sites[b] == nil {
		return false, false
	}
	first, second := t.sites[a][i], t.sites[b][j]
	return first == second, max(first, second) >= 0
}

// mostOutcomes is about the number that one trial gives, so that no family outweighs the rest.
const mostOutcomes = 6000

// run aligns the trial and scores the alignment. It returns the family as that left it.
func (t *trial) run(ctx context.Context, o, rival Options, watch func(*level, int, int, []match, neural.Tensor)) (*family, error) {
	var given []string
	sequences := t.sequences
	if t.rival {
		r, err := Align(ctx, sequences, rival)
		if err != nil {
			return nil, err
		}
		given, sequences = r.Rows, nil
	}
	f, err := newFamily(given, sequences, o)
	if err != nil {
		return nil, err
	}
	f.watch, f.topParts = watch, t.parts
	_, err = f.run(ctx)
	return f, err
}

func inputsAt(x neural.Tensor, k int, inputs []float32) []float32 {
	for r := range x.Rows {
		inputs = append(inputs, x.Row(r)[k])
	}
	return inputs
}

// pairOutcomes returns the judged matches between single sequences.
func (t *trial) pairOutcomes(ctx context.Context, o, rival Options) ([]outcome, error) {
	// A small family has one level, whose pairs each have a place here.
	var found [MaxExact][MaxExact][]outcome
	n := len(t.sequences)
	every := 1 + n*(n-1)/2*len(t.sequences[0])/mostOutcomes
	_, err := t.run(ctx, o, rival, func(l *level, a, b int, matches []match, x neural.Tensor) {
		first, second := l.parts[a].leaves, l.parts[b].leaves
		for k := (a + b) % every; k < len(matches) && l.top && len(first)+len(second) == 2; k += every {
			if right, known := t.judge(first[0].members[0], int(matches[k].i), second[0].members[0], int(matches[k].j)); known {
				found[a][b] = append(found[a][b], outcome{inputsAt(x, k, nil), right, t.core})
			}
		}
	})
	var all []outcome
	for _, row := range &found {
		all = append(all, slices.Concat(row[:]...)...)
	}
	return all, err
}

// residueOutcomes returns judged pairs, each with the evidence of both its residues.
func (t *trial) residueOutcomes(ctx context.Context, o, rival Options, r *rand.Rand) (all []outcome, err error) {
	f, err := t.run(ctx, o, rival, nil)
	if err != nil {
		return nil, err
	}
	var arena neural.Arena
	var leaves []*leaf
	var evidence []neural.Tensor
	for _, x := range f.leaves {
		if t.sites[x.members[0]] != nil {
			leaves, evidence = append(leaves, x), append(evidence, x.evidence(&arena, f.whole, f.topParts))
		}
	}
	for range min(mostOutcomes, len(leaves)*len(leaves)*len(t.sequences[0])) {
		a, b := r.IntN(len(leaves)), r.IntN(len(leaves))
		i := r.IntN(len(leaves[a].columns))
		if j, aligned := slices.BinarySearch(leaves[b].columns, leaves[a].columns[i]); aligned && a != b {
			if right, known := t.judge(leaves[a].members[0], i, leaves[b].members[0], j); known {
				all = append(all, outcome{inputsAt(evidence[b], j, inputsAt(evidence[a], i, nil)), right, t.core})
			}
		}
	}
	return all, nil
}

// Calibrate fits a pair model's confidence on families with a reference.
// strangers are sequences unrelated to them and to each other. Each family is
// aligned by the model, by a plain aligner as another program's stand-in, and with
// a stranger added.
func Calibrate(ctx context.Context, pair *seqpair.Model, benchmarks []Benchmark, strangers []string, workers int) (*Model, error) {
	r, m := rand.New(rand.NewPCG(0, 2)), Uncalibrated(pair)
	o, rival := Options{Model: m, Workers: workers}, Options{Model: Uncalibrated(seqpair.Plain()), Workers: workers}
	var small, all []trial
	for k := range benchmarks {
		b := &benchmarks[k]
		trials := []trial{b.trial(false), b.trial(true), b.trial(k%2 == 0), {rival: k%16 == 0, parts: MaxExact}}
		trials[2].addStranger(strangers[r.IntN(len(strangers))])
		for _, s := range r.Perm(len(strangers))[:min(2+r.IntN(8), len(strangers))] {
			trials[3].addStranger(strangers[s])
		}
		if k%8 != 0 {
			trials = trials[:3]
		}
		if len(b.Reference.Rows)+len(b.Others) > MaxExact {
			all = append(all, trials[k%2*2], trials[1-k%2])
			continue
		}
		small = append(small, trials...)
		// With fewer parts, a small family goes through several levels as a large one does.
		for _, t := range trials {
			if t.parts = 2 + r.IntN(max(len(t.sequences)-2, 1)); len(t.sequences) > 3 {
				all = append(all, t)
			}
		}
	}
	fit := func(c *calibrator, trials []trial, outcomes func(*trial) ([]outcome, error)) error {
		var pool []outcome
		for k := range trials {
			found, err := outcomes(&trials[k])
			if err != nil {
				return err
			}
			pool = append(pool, found...)
		}
		if len(pool) == 0 {
			return errors.New("calibration needs families of 4 to 32 members with a reference alignment")
		}
		c.fit(pool)
		return nil
	}
	if err := fit(m.pairs, small, func(t *trial) ([]outcome, error) { return t.pairOutcomes(ctx, o, rival) }); err != nil {
		return nil, err
	}
	return m, fit(m.residues, all, func(t *trial) ([]outcome, error) { return t.residueOutcomes(ctx, o, rival, r) })
}
