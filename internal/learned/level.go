package learned

import (
	"cmp"
	"context"
	"slices"

	"credence/internal/model/crf"
	"credence/internal/model/seqpair"
	"credence/internal/parallel"
)

// level joins a few parts into one.
type level struct {
	node     *node
	subtrees []*node
	top      bool

	*family
	workers []*worker
	parts   []*part
	// By part: the consensus letter of each column, or 0 for one that its profile leaves out.
	letters [][]byte
	pairs   [][]pair // both ways
	layout
	confidence [][][]float32 // [b][a], a < b: of each match. Only the top level keeps it
}

// pair is what is known of two parts. Its matrices have a row for each column of the first.
type pair struct {
	raw, consistent seqpair.Sparse
	mixed           seqpair.Sparse // what merging reads: see [level.addProfiles]
	strong          seqpair.Sparse // the raw posteriors that consistency passes on
	homology        float32
	certainty       float32 // the sum of the squared posteriors, over the shorter length
	identity        float32 // the expected number of identical matches, likewise
}

// cost is in proportion to the level's time.
func (l *level) cost() float64 { return float64(len(l.subtrees)*(len(l.subtrees)+8) + 1) }

// run sets the part of the level's node, unless ctx ends first.
func (l *level) run(ctx context.Context, f *family, workers []*worker) {
	l.family, l.workers = f, workers
	for _, n := range l.subtrees {
		l.parts, n.part = append(l.parts, n.part), nil
	}
	if l.compare(ctx); ctx.Err() != nil {
		return
	}
	l.eachPair(ctx, l.makeConsistent)
	if ctx.Err() != nil {
		return
	}
	l.arrange(ctx)
	l.node.part = l.assess(ctx)
	if l.pairs, l.letters = nil, nil; !l.top {
		l.parts, l.layout = nil, layout{}
	}
	f.advance(l.cost())
}

// reading says how to encode a part, whose structure may be nil. Close relatives low
// in the tree, which are most of a large family's work, are aligned as well by a quick one.
func (l *level) reading(structure *crf.Structure) seqpair.Reading {
	const farthest = 0.65 // in the guide tree
	return seqpair.Reading{Structure: structure, Quick: !l.top && l.node.height < farthest && l.Traces == nil}
}

// eachPair calls f for each two parts, a < b.
func (l *level) eachPair(ctx context.Context, f func(w *worker, a, b int)) {
	n := len(l.parts)
	parallel.For(n*n, len(l.workers), func(w, k int) {
		if a, b := k%n, k/n; a < b && ctx.Err() == nil {
			f(l.workers[w], a, b)
		}
	})
}

// compare encodes each part and runs the pair model on each two.
func (l *level) compare(ctx context.Context) {
	n, first := len(l.parts), l.workers[0]
	first.encodings = append(first.encodings, make([]*seqpair.Encoding, max(n-len(first.encodings), 0))...)
	encodings, columns := first.encodings, make([][]int, n)
	l.letters, l.pairs = make([][]byte, n), make([][]pair, n)
	parallel.For(n, len(l.workers), func(w, a int) {
		if ctx.Err() != nil {
			return
		}
		p := l.parts[a]
		profile, kept := seqpair.ProfileOf(p.sampleRows(nil, profileRows, nil, len(p.columns)))
		encodings[a], columns[a] = l.workers[w].Encode(profile, l.reading(l.structure(p)), encodings[a]), kept
		l.letters[a], l.pairs[a] = make([]byte, len(p.columns)), make([]pair, n)
		for k, c := range columns[a] {
			l.letters[a][c] = profile.Sequence[k]
		}
	})
	l.eachPair(ctx, func(w *worker, a, b int) {
		posteriors := l.posteriors(w, encodings[a], encodings[b])
		p := pair{raw: spread(posteriors.Sparse, columns[a], columns[b], len(l.letters[a])), homology: float32(posteriors.Homology)}
		for i, letter := range l.letters[a] {
			for _, e := range p.raw.Row(i) {
				if p.certainty += e.P * e.P; l.letters[b][e.J] == letter {
					p.identity += e.P
				}
			}
		}
		shorter := float32(min(len(columns[a]), len(columns[b])) + 10)
		p.certainty, p.identity = p.certainty/shorter, p.identity/shorter
		p.strong = p.raw.AtLeast(leastStrong)
		l.pairs[a][b] = p
		p.raw, p.strong = p.raw.Transposed(len(l.letters[b])), p.strong.Transposed(len(l.letters[b]))
		l.pairs[b][a] = p
	})
}

const (
	leastStrong = 0.03
	leastKept   = 0.004 // of the consistent and the mixed posteriors
)

// makeConsistent averages a pair's posteriors with those that lead through the
// third parts that are surest of both (Do et al. 2005).
func (l *level) makeConsistent(w *worker, a, b int) {
	const mostThirds, ownWeight = 10, 0.5
	type third struct {
		from, to seqpair.Sparse
		weight   float32
	}
	var thirds []third
	for c := range l.parts {
		if from, to := &l.pairs[a][c], &l.pairs[c][b]; c != a && c != b {
			thirds = append(thirds, third{from.strong, to.strong, from.certainty*to.certainty + 1e-6})
		}
	}
	slices.SortStableFunc(thirds, func(x, y third) int { return cmp.Compare(y.weight, x.weight) })
	thirds = thirds[:min(len(thirds), mostThirds)]
	p := &l.pairs[a][b]
	own := ownWeight*p.certainty + 1e-6
	total := own
	for _, t := range thirds {
		total += t.weight
	}
	out, row := seqpair.Sparse{Starts: make([]int32, len(p.raw.Starts))}, w.accumulator(len(l.letters[b]))
	w.entries = w.entries[:0]
	for i := range p.raw.Rows() {
		for _, e := range p.raw.Row(i) {
			row.add(e.J, own/total*e.P)
		}
		for _, t := range thirds {
			for _, e := range t.from.Row(i) {
				by := t.weight / total * e.P
				for _, next := range t.to.Row(int(e.J)) {
					row.add(next.J, by*next.P)
				}
			}
		}
		w.entries = row.drain(w.entries, leastKept)
		out.Starts[i+1] = int32(len(w.entries))
	}
	out.Entries = slices.Clone(w.entries)
	back := &l.pairs[b][a]
	p.consistent, back.consistent = out, out.Transposed(len(l.letters[b]))
	p.mixed, back.mixed = p.consistent, back.consistent
}
