package seqpair

import (
	"math"
	"math/bits"
	"slices"

	"credence/internal/align"
	"credence/internal/buffer"
	"credence/internal/model/homology"
	"credence/internal/model/neural"
)

// MinPosterior is the smallest probability in [Posteriors].
const MinPosterior = 0.005

// Entry is a column of a sparse matrix, with its value in one row.
type Entry struct {
	J int32
	P float32
}

// Sparse is a matrix by rows.
type Sparse struct {
	Starts  []int32 // by row, and one more: the index of its first entry
	Entries []Entry
}

// Rows returns the number of rows.
func (s *Sparse) Rows() int { return len(s.Starts) - 1 }

// Row returns the entries of a row.
func (s *Sparse) Row(i int) []Entry { return s.Entries[s.Starts[i]:s.Starts[i+1]] }

// At returns the value of a cell, which is 0 if it has no entry.
func (s *Sparse) At(i int, j int32) float32 {
	for _, e := range s.Row(i) {
		if e.J == j {
			return e.P
		}
	}
	return 0
}

// AtLeast returns the entries that reach a floor.
func (s *Sparse) AtLeast(floor float32) Sparse {
	kept, n := Sparse{make([]int32, len(s.Starts)), make([]Entry, len(s.Entries))}, int32(0)
	for i := range s.Rows() {
		for _, e := range s.Row(i) {
			if kept.Entries[n] = e; e.P >= floor {
				n++
			}
		}
		kept.Starts[i+1] = n
	}
	kept.Entries = kept.Entries[:n]
	return kept
}

// Matches lists the entries in order.
func (s *Sparse) Matches() []align.Match {
	matches := make([]align.Match, 0, len(s.Entries))
	for i := range s.Rows() {
		for _, e := range s.Row(i) {
			matches = append(matches, align.Match{Pair: align.Pair{I: i, J: int(e.J)}, Posterior: float64(e.P)})
		}
	}
	return matches
}

// Transposed returns the transpose of a matrix of so many columns.
func (s *Sparse) Transposed(columns int) Sparse {
	starts, entries := make([]int32, columns+2), make([]Entry, len(s.Entries))
	for _, e := range s.Entries {
		starts[e.J+2]++
	}
	for j := range columns {
		starts[j+2] += starts[j+1]
	}
	for i := range s.Rows() {
		for _, e := range s.Row(i) {
			entries[starts[e.J+1]] = Entry{int32(i), e.P}
			starts[e.J+1]++
		}
	}
	return Sparse{starts[:columns+1], entries}
}

// Posteriors is the result of comparing two encodings. Its rows are the first one's residues.
type Posteriors struct {
	Sparse
	// Homology is log Z, less what that gains from having more places to start. It
	// is trained to be positive for related proteins and negative for others.
	Homology float64
}

// Comparer holds the work space of one worker: 16 bytes for each cell of its largest pair.
type Comparer struct {
	model   *Model
	arena   neural.Arena
	field   field
	single  summer[float32]
	double  summer[float64]
	doubles []float64
}

// NewComparer returns a comparer.
func NewComparer(m *Model) *Comparer { return &Comparer{model: m} }

// Model returns the comparer's model.
func (c *Comparer) Model() *Model { return c.model }

// Encode encodes a profile, which is not empty. The result takes over the memory of old, which may be nil.
func (c *Comparer) Encode(p *homology.Profile, how Reading, old *Encoding) *Encoding {
	c.arena.Reset()
	e, _ := c.model.encode(&neural.Tape{Arena: &c.arena, Params: c.model.Params, Fixed: c.model.fixed}, p, how)
	if old == nil {
		old = new(Encoding)
	}
	e.rows.Value = append(old.rows.Value[:0], e.rows.Value...)
	e.frequencies.Value = append(old.frequencies.Value[:0], e.frequencies.Value...)
	*old = e
	return old
}

// The binary exponents that stored sums are kept under. They leave room for one row's growth.
const (
	singleSpan = 90
	doubleSpan = 950
)

// Compare returns the posteriors of a pair.
//
// Sums are scaled by rows, in float32. That loses an alignment which starts after a
// rival has gained 140 nats, as happens between close repeats. The pair is then
// redone in float64, and past 1,300 nats with flatter scores.
func (c *Comparer) Compare(a, b *Encoding) Posteriors { return c.compare(a, b, usualSharpness) }

// usualSharpness flattens the scores a little, which leaves consistency more alternatives to choose from.
const usualSharpness = 0.85

// compare first multiplies the scores by sharpness.
func (c *Comparer) compare(a, b *Encoding, sharpness float32) Posteriors {
	f := &c.field
	work := func(i int) []float32 { return f.run(i, workRun) }
	row := func(i int, r *step[float32]) { fastRow(&c.single.sweep, &f.lattice, i, r) }
	f.load(c.model, a, b, sharpness, func(i int) {
		if i == 0 {
			c.single.begin(&f.lattice, forwards, singleSpan)
		}
		c.single.forward(&f.lattice, i, row)
	})
	p, ok := c.single.backward(&f.lattice, work, row)
	for tries := 0; !ok && tries < 12; tries++ {
		if tries > 0 {
			sharpness /= 2
			f.load(c.model, a, b, sharpness, func(int) {})
		}
		p, ok = c.sumInDoubles(&f.lattice)
	}
	return p
}

func (c *Comparer) sumInDoubles(l *lattice) (Posteriors, bool) {
	c.doubles = buffer.Resize(c.doubles, len(l.rows)*l.width)
	work := func(i int) []float64 { return c.doubles[i*l.width:][:l.width] }
	row := func(i int, r *step[float64]) { c.double.plainRow(l, i, work(i), r) }
	c.double.begin(l, forwards, doubleSpan)
	for i := range l.rows {
		c.double.forward(l, i, row)
	}
	return c.double.backward(l, work, row)
}

// summer runs Forward and then Backward.
type summer[F float32 | float64] struct {
	sweep[F]
	step      step[F]
	exponents []int // of each row of Forward
	entries   []Entry
}

func (s *summer[F]) forward(l *lattice, i int, row func(int, *step[F])) {
	s.step = s.next(l.rows[i])
	row(i, &s.step)
	s.finish(l.rows[i], &s.step)
	s.exponents = append(s.exponents[:i], s.exponent)
}

// backward returns the posteriors, and whether both directions saw the same alignments.
func (s *summer[F]) backward(l *lattice, work func(int) []F, row func(int, *step[F])) (Posteriors, bool) {
	n, z, exponent := len(l.rows), s.z, s.exponent
	p := Posteriors{Sparse: Sparse{Starts: make([]int32, n+1)}, Homology: math.Log(z/float64(n*len(l.columns))) + float64(exponent)*math.Ln2}
	s.begin(l, backwards, s.span)
	s.entries = s.entries[:0]
	var started float64 // the probability of the starts that Forward could see too
	for i := n - 1; i >= 0; i-- {
		s.step = s.next(l.rows[i])
		excess := s.exponents[i] + s.exponent - exponent
		s.step.root = F(powerOfTwo(excess>>1) * math.Sqrt(float64(1+excess&1)/z))
		row(i, &s.step)
		if starts := s.finish(l.rows[i], &s.step); s.exponents[i] < s.span+20 {
			started += starts / z * powerOfTwo(s.exponent-exponent)
		}
		posteriors := work(i)
		for word := len(s.marks) - 1; word >= 0; word-- {
			for marks := s.marks[word]; marks != 0; {
				bit := bits.Len64(marks) - 1
				marks &^= 1 << bit
				s.entries = append(s.entries, Entry{int32(64*word + bit), float32(min(posteriors[64*word+bit], 1))})
			}
		}
		p.Starts[i] = int32(len(s.entries))
	}
	for i, after := range p.Starts {
		p.Starts[i] = int32(len(s.entries)) - after
	}
	p.Entries = slices.Clone(s.entries)
	slices.Reverse(p.Entries)
	return p, math.Abs(started-1) < 0.01
}
