package seqpair

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/model/neural"
	"credence/internal/protein"
	"credence/internal/simd/simdtest"
)

func randomLattice(r *rand.Rand, n, m int) *lattice {
	residues := func(n int) (all []residue) {
		for range n {
			all = append(all, residue{r.Float32(), r.Float32(), [2]float32{0.1 + r.Float32(), 0.1 + r.Float32()}})
		}
		return all
	}
	l := new(lattice)
	l.resize(residues(n), residues(m))
	for k := range l.weights {
		l.weights[k] = float32(math.Exp(r.NormFloat64()))
	}
	return l
}

func usesOf(l *lattice) (logZ float64, uses *lattice) {
	var s plainSum
	uses = new(lattice)
	uses.resize(make([]residue, len(l.rows)), make([]residue, len(l.columns)))
	logZ = s.forward(l)
	s.backward(l, uses, 1)
	return logZ, uses
}

// enumerate returns the weight of all the ways to go on from a match, that match included.
func enumerate(l *lattice, i, j int) float64 {
	opens := float64(l.run(i, openRun)[j])
	sum := opens * float64(l.rows[i].terminal[1]*l.columns[j].terminal[1])
	for p := i + 1; p < len(l.rows); p++ {
		for q := j + 1; q < len(l.columns); q++ {
			short, long := 1.0, longJoint
			for _, r := range slices.Concat(l.rows[i+1:p], l.columns[j+1:q]) {
				short, long = short*float64(r.short), long*float64(r.long)
			}
			if p > i+1 && q > j+1 {
				short = 0
			}
			joint := opens * (short + long) * float64(l.run(p, closeRun)[q])
			if p == i+1 && q == j+1 {
				joint++
			}
			sum += joint * enumerate(l, p, q)
		}
	}
	return sum * float64(l.run(i, matchRun)[j])
}

func enumerateAll(l *lattice) (z float64) {
	for i, r := range l.rows {
		for j, c := range l.columns {
			z += float64(r.terminal[0]*c.terminal[0]*l.run(i, closeRun)[j]) * enumerate(l, i, j)
		}
	}
	return z
}

func TestPlainSumAgreesWithEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		l := randomLattice(r, 1+r.IntN(5), 1+r.IntN(5))
		z := enumerateAll(l)
		logZ, uses := usesOf(l)
		if math.Abs(logZ-math.Log(z)) > 1e-5 {
			t.Fatalf("log Z is %g, want %g", logZ, math.Log(z))
		}
		// Z is linear in each weight, so doubling one adds the share that uses it.
		check := func(weight *float32, use float32) {
			*weight *= 2
			if want := enumerateAll(l)/z - 1; math.Abs(float64(use)-want) > 1e-5 {
				t.Fatalf("a weight is used %g times, want %g", use, want)
			}
			*weight /= 2
		}
		for i := range l.rows {
			for k := range workRun * len(l.columns) {
				check(&l.run(i, k%workRun)[k/workRun], uses.run(i, k%workRun)[k/workRun])
			}
		}
		for _, side := range [][2][]residue{{l.rows, uses.rows}, {l.columns, uses.columns}} {
			for i, use := range side[1] {
				w := &side[0][i]
				check(&w.short, use.short)
				check(&w.long, use.long)
				check(&w.terminal[0], use.terminal[0])
				check(&w.terminal[1], use.terminal[1])
			}
		}
	}
}

func smallModel(r *rand.Rand) *Model {
	a := crf.Architecture{Channels: 16, SequenceBlocks: 2, StructureBlocks: 1}
	m := New(crf.NewModel(a, new(crf.Tables), r), r)
	for k := m.context.Weights.At; k < len(m.Params); k++ {
		m.Params[k] += float32(0.003 * r.NormFloat64()) // so that closeness counts
	}
	return m
}

func randomSequence(r *rand.Rand, n int) string {
	letters := make([]byte, n)
	for i := range letters {
		letters[i] = protein.Letters[r.IntN(protein.Size)]
	}
	return string(letters)
}

func TestCompareAgreesWithPlainSum(t *testing.T) {
	simdtest.OnEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(2, 2))
		m := smallModel(r)
		c, repeat := NewComparer(m), randomSequence(r, 150)
		pairs := [][2]string{{"A", "C"}, {"X", repeat}, {repeat, "W"}, {repeat, repeat}, {repeat + repeat, repeat}, {repeat[:140] + repeat, repeat}}
		for range 10 {
			a := randomSequence(r, 10+r.IntN(90))
			pairs = append(pairs, [2]string{a, a[:5] + randomSequence(r, r.IntN(40)) + a[8:]})
		}
		for _, pair := range pairs {
			a, b := c.Encode(homology.FromSequence(pair[0]), Reading{}, nil), c.Encode(homology.FromSequence(pair[1]), Reading{}, nil)
			var f field
			f.loadAll(m, a, b)
			logZ, want := usesOf(&f.lattice)
			got, swapped := c.compare(a, b, 1), c.compare(b, a, 1)
			back := swapped.Transposed(a.Len())
			if score := logZ - math.Log(float64(a.Len()*b.Len())); math.Abs(got.Homology-score) > 0.02 {
				t.Errorf("%d × %d: the score is %g, want %g", a.Len(), b.Len(), got.Homology, score)
			}
			for i := range a.Len() {
				for j, p := range want.run(i, matchRun)[:b.Len()] {
					if fast, other := got.At(i, int32(j)), back.At(i, int32(j)); max(fast-p, p-fast, other-p, p-other) > 1.2*MinPosterior {
						t.Fatalf("%d × %d: cell %d, %d has %g, and %g when swapped, want %g", a.Len(), b.Len(), i, j, fast, other, p)
					}
				}
			}
		}
		if len(c.doubles) == 0 {
			t.Error("no pair was past the range of float32")
		}
	})
}

func TestRepeatsPastTheRangeOfFloat64(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	c, repeat := NewComparer(smallModel(r)), randomSequence(r, 300)
	p := c.compare(c.Encode(homology.FromSequence(repeat[:250]+repeat), Reading{}, nil), c.Encode(homology.FromSequence(repeat), Reading{}, nil), 6)
	if got := p.At(250+280, 280); got < 0.9 {
		t.Errorf("the whole copy is matched with probability %g", got)
	}
}

func TestGradientAgreesWithDifferences(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	side := func(n int, observed bool) Side {
		sequence, trace, sites := randomSequence(r, n), make([]r3.Vec, n), make([]int, n)
		for i := range trace {
			trace[i] = r3.Vec{X: 2.3 * math.Cos(1.7*float64(i)), Y: 2.3 * math.Sin(1.7*float64(i)), Z: 1.5 * float64(i)}
			if sites[i] = i + i/(3+n%4); r.IntN(5) == 0 {
				sites[i] = Unlabelled
			}
		}
		family, columns := homology.FromAlignment(sequence, []string{randomSequence(r, 3) + "-k" + randomSequence(r, n-4)}), make([]*homology.Column, n)
		for i := range n - 1 {
			columns[i] = &family.Columns[i]
		}
		return Side{homology.FromSequence(sequence), crf.NewStructure(sequence, trace), columns, observed, sites}
	}
	var batch []Example
	for k := range 8 {
		batch = append(batch, Example{[2]Side{side(10+k, k%2 == 0), side(21-k, false)}, k%3 == 0, k >= 6, k})
	}
	l := &Learner{Model: smallModel(r), Weights: Loss{1, 0.3, 0.2, 0.4}, Nudge: 2e-4, Clip: math.MaxFloat32, Workers: 1}
	params := l.Model.Params
	grad, other := make([]float32, len(params)), make([]float32, len(params))
	l.Gradient(batch, 0, grad)
	l.Workers = 3
	if l.Gradient(batch, 0, other); !slices.Equal(grad, other) {
		t.Error("the gradient depends on the number of workers")
	}
	for _, block := range l.Model.Layout.Blocks {
		var length float64
		for _, g := range block.In(grad) {
			length += float64(g * g)
		}
		if length = math.Sqrt(length); length == 0 {
			continue
		}
		const h = 2e-3
		lossAt := func(step float64) (sum float64) {
			old := slices.Clone(block.In(params))
			for k, g := range block.In(grad) {
				params[block.At+k] += float32(step/length) * g
			}
			for part, v := range l.Gradient(batch, 0, other) {
				sum += l.Weights[part] * v
			}
			copy(block.In(params), old)
			return sum
		}
		if slope := (lossAt(h) - lossAt(-h)) / (2 * h); math.Abs(slope-length) > 0.02*length+5e-4 {
			t.Errorf("the block at %d has slope %g, but its gradient has length %g", block.At, slope, length)
		}
	}
}

func TestPlainLogZAgreesWithThePlainRecursion(t *testing.T) {
	const open, extend = 0.02, 0.6
	r := rand.New(rand.NewPCG(6, 6))
	long := randomSequence(r, 300)
	for _, pair := range [][2]string{{"W", "W"}, {"ACD", long}, {long[:50], long[20:33] + long[36:90]}, {long, long[:100] + long[130:]}} {
		a, b := protein.Encode(pair[0]), protein.Encode(pair[1])
		var z float64
		totals, downs := make([]float64, len(b)+1), make([]float64, len(b))
		for _, x := range a {
			above, along := slices.Clone(totals), 0.0
			for j, y := range b {
				match := float64(plainOdds[int(x)*protein.Size+int(y)]) * (1 + above[j])
				z, totals[j+1] = z+match, match+along+downs[j]
				along, downs[j] = extend*along+open*match, extend*downs[j]+open*(match+along)
			}
		}
		var arena neural.Arena
		got := plainLogZ(&arena, frequencies(&arena, homology.FromSequence(pair[0])), frequencies(&arena, homology.FromSequence(pair[1])))
		if math.Abs(got-math.Log(z)) > 1e-3 {
			t.Errorf("%d × %d: got %g, want %g", len(a), len(b), got, math.Log(z))
		}
	}
}

func TestProfileOfLeavesOutInsertionsButNotOverhangs(t *testing.T) {
	p, columns := ProfileOf([]string{"MKAC-D-", "--ACWD-", "--AC-E-", "--GC-D-", "--AC-D-"})
	if p.Sequence != "MKACD" || !slices.Equal(columns, []int{0, 1, 2, 3, 5}) || p.Columns[3].Insertion == 0 {
		t.Errorf("got %s on columns %v, with insertions %g", p.Sequence, columns, p.Columns[3].Insertion)
	}
}

func BenchmarkCompare(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 5))
	c, sequence := NewComparer(New(crf.Builtin(), r)), randomSequence(r, 250)
	x := c.Encode(homology.FromSequence(sequence), Reading{}, nil)
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			c.Encode(homology.FromSequence(sequence), Reading{}, x)
		}
	})
	b.Run("compare", func(b *testing.B) {
		for b.Loop() {
			c.Compare(x, x)
		}
	})
}
