package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/compute/search/significance"
	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/schema"
)

// The kinds of query.
const (
	withProfile = "profile"
	bare        = "bare"
	joined      = "joined"
	fragment    = "fragment"
	madeUp      = "made-up"
)

// record is what is kept of one query. A file has the library's traces, and then its records.
type record struct {
	Kind      string
	Query     significance.Query
	Native    []r3.Vec      // nil for a made-up query
	Relatives int           // templates of the query's superfamilies
	Unrelated int           // those of other fold groups
	Pairs     map[int]*pair // by template
	// Samples has one of the whole library's hits and, if it has relatives, one of the rest's.
	Samples [][]drawn
}

type pair struct {
	significance.Pair // without its trace
	SameFold          bool
}

type drawn struct {
	Template int
	Share    float64 // of the templates near its rank that are in the sample
}

const (
	// A larger fold group is thinned to about this. Else the few largest would teach that whatever resembles them a little is one of them.
	largestGroup = 60
	longestQuery = 420
)

// collector searches the training domains with those of one split, which join the library.
type collector struct {
	library []*domain // by length
	queries []*domain
	filter  *crf.Filter
	batches []crf.FilterBatch
	aligner *crf.Aligner
	random  *rand.Rand
}

func newCollector(ctx context.Context, db *schema.DB, labels []label, split string) (c *collector, err error) {
	c = &collector{aligner: crf.NewAligner(crf.Builtin()), random: rand.New(rand.NewPCG(1, 1))}
	size := map[string]int{}
	for _, l := range labels {
		size[l.group]++
	}
	var sketches []crf.Sketch
	for _, l := range slices.SortedStableFunc(slices.Values(labels), func(a, b label) int { return a.length - b.length }) {
		if l.split != split && l.split != "train" || lot(l.name, size[l.group]) >= largestGroup {
			continue
		}
		d, err := loadDomain(ctx, db, l)
		if err != nil {
			return nil, err
		}
		if c.library, sketches = append(c.library, d), append(sketches, d.encoded.Sketch()); l.split == split && l.length <= longestQuery {
			c.queries = append(c.queries, d)
		}
	}
	c.random.Shuffle(len(c.queries), func(i, j int) { c.queries[i], c.queries[j] = c.queries[j], c.queries[i] })
	if c.filter, err = crf.Builtin().NewFilter(sketches); err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(sketches, crf.BatchSize) {
		c.batches = append(c.batches, c.filter.Batch(batch))
	}
	return c, nil
}

func collect(ctx context.Context, db *schema.DB, labels []label, split string, count int, path string) error {
	c, err := newCollector(ctx, db, labels, split)
	if err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(f)
	out := gob.NewEncoder(buffered)
	traces := make([][]r3.Vec, len(c.library))
	for k, d := range c.library {
		traces[k] = d.encoded.Trace()
	}
	err = out.Encode(traces)
	for k := 0; k < count && err == nil; k++ {
		var r *record
		if r, err = c.search(c.query(k)); err == nil {
			err = out.Encode(r)
		}
	}
	return errors.Join(err, buffered.Flush(), f.Close())
}

// query is what is searched, with the domain that each residue comes from.
type query struct {
	kind    string
	profile *homology.Profile
	native  []r3.Vec
	source  []*domain
}

// query returns the kth query. Of every twenty, eight have profiles, seven are bare, two
// are made up, two are joined from several domains and one is a fragment.
func (c *collector) query(k int) (q query) {
	r, d := c.random, c.queries[k%len(c.queries)]
	parts, sources := []*homology.Profile{d.profile}, []*domain{d}
	switch turn := k % 20; {
	case turn < 8:
		q.kind = withProfile
	case turn < 15:
		q.kind = bare
	case turn < 17:
		return query{kind: madeUp, profile: fittingDecoy(r, d.profile)}
	case turn < 19:
		q.kind = joined
		for range 1 + r.IntN(3) {
			next := c.queries[r.IntN(len(c.queries))]
			parts, sources = append(parts, next.profile), append(sources, next)
		}
	default:
		n := min(35+r.IntN(50), len(d.trace))
		from := r.IntN(2) * (len(d.trace) - n)
		return query{fragment, d.profile.Slice(from, from+n), d.trace[from : from+n], slices.Repeat(sources, n)}
	}
	whole := &homology.Profile{Indels: d.profile.Indels}
	for n, part := range parts {
		whole.Sequence, whole.Columns = whole.Sequence+part.Sequence, append(whole.Columns, part.Columns...)
		q.native = append(q.native, apart(sources[n].trace, n)...)
		q.source = append(q.source, slices.Repeat(sources[n:n+1], len(part.Columns))...)
	}
	if q.profile = whole.Slice(0, len(whole.Columns)); q.kind == bare || q.kind == joined && r.IntN(3) == 0 {
		q.profile = homology.FromSequence(whole.Sequence)
	}
	return q
}

func (c *collector) search(q query) (*record, error) {
	target, errA := crf.Builtin().Target(q.profile, nil)
	reversed, errB := crf.Builtin().Target(q.profile.Reversed(), nil)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	var scores []float32
	filtered := c.filter.Query(target)
	for _, batch := range c.batches {
		scores = c.aligner.FilterScores(scores, filtered, batch)
	}
	s, sources := &record{Kind: q.kind, Native: q.native, Pairs: map[int]*pair{}}, slices.Compact(slices.Clone(q.source))
	related := func(k int) bool {
		return slices.ContainsFunc(sources, func(d *domain) bool { return d.superfamily() == c.library[k].superfamily() })
	}
	all, lots, order := make([]float64, len(scores)), make([]float64, len(scores)), []int{}
	for k, t := range c.library {
		if all[k], lots[k] = float64(scores[k]), c.random.Float64(); slices.Contains(sources, t) {
			continue
		}
		if order = append(order, k); related(k) {
			s.Relatives++
		} else if !slices.ContainsFunc(sources, func(d *domain) bool { return d.group == t.group }) {
			s.Unrelated++
		}
	}
	s.Query = significance.Query{Sequence: q.profile.Sequence, Depth: target.Depth, Predictions: target.Predictions, Library: significance.Measure(all)}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(all[b], all[a]) })
	rankings := [][]int{order}
	if s.Relatives > 0 {
		rankings = append(rankings, slices.DeleteFunc(slices.Clone(order), related))
	}
	for _, ranking := range rankings {
		var sample []drawn
		for rank, k := range ranking {
			// The best 20 are all taken, and ever fewer of the rest: 56 in all.
			t, share := c.library[k], min(1, math.Pow(20/float64(rank+1), 1.5))
			if lots[k] >= share {
				continue
			}
			if sample = append(sample, drawn{k, share}); s.Pairs[k] != nil {
				continue
			}
			p, _, err := significance.Thread(c.aligner, target, reversed, t.encoded, crf.MaxExpectedAccuracy)
			if err != nil {
				return nil, err
			}
			d := q.mostlyAligned(p)
			p.Sequence, p.Trace = t.profile.Sequence, nil
			s.Pairs[k] = &pair{*p, d != nil && d.group == t.group}
		}
		s.Samples = append(s.Samples, sample)
	}
	return s, nil
}

// mostlyAligned returns the domain that holds most of an alignment's confidence, or nil for a made-up query.
func (q query) mostlyAligned(p *significance.Pair) (most *domain) {
	if q.source == nil {
		return nil
	}
	weight := map[*domain]float64{}
	for _, m := range p.Matches {
		d := q.source[m.I]
		if weight[d] += m.Posterior; weight[d] > weight[most] {
			most = d
		}
	}
	return most
}
