package learned

import (
	"context"
	"math"

	"credence/internal/model/neural"
	"credence/internal/model/seqpair"
)

// match is a column of a level that two of its parts have.
type match struct {
	i, j, column    int32
	raw, consistent float32
	// Of the consistent posteriors in its row and its column: their sum, and how far the best exceeds its own.
	partnered, shortfall float32
}

// support is what the levels so far say of one residue.
type support struct {
	share   float32 // the expected share of the others in its column that it is rightly aligned with
	weakest float32 // the lowest such share among the parts of one level
}

type mean struct{ sum, n float32 }

func (m *mean) add(x, weight float32) { m.sum, m.n = m.sum+weight*x, m.n+weight }

// or returns the mean, or the given value if nothing was added.
func (m mean) or(none float32) float32 {
	if m.n == 0 {
		return none
	}
	return m.sum / m.n
}

// survey holds the means of a level's consistent posteriors.
type survey struct {
	columns  []mean
	residues [][]mean // by part and column
	parts    []mean
	homology []float32 // by part: its best with another
	// shortfall is small for an alignment that follows the posteriors. Another program's does not,
	// so where it agrees with them it is a second opinion.
	shortfall mean
}

func (l *level) matches(a, b int) []match {
	p, back, others, j := &l.pairs[a][b], &l.pairs[b][a], l.places[b], 0
	matches := make([]match, 0, min(len(l.places[a]), len(others)))
	for i, c := range l.places[a] {
		for j < len(others) && others[j] < c {
			j++
		}
		if j < len(others) && others[j] == c {
			m := match{i: int32(i), j: int32(j), column: c, raw: p.raw.At(i, int32(j)), consistent: p.consistent.At(i, int32(j))}
			for _, rivals := range [...][]seqpair.Entry{p.consistent.Row(i), back.consistent.Row(j)} {
				for _, e := range rivals {
					m.partnered, m.shortfall = m.partnered+e.P, max(m.shortfall, e.P-m.consistent)
				}
			}
			matches = append(matches, m)
		}
	}
	return matches
}

// compared reports whether both profiles have a match's columns.
func (l *level) compared(a, b int, m match) bool {
	return l.letters[a][m.i] != 0 && l.letters[b][m.j] != 0
}

func (l *level) survey(matches [][][]match) *survey {
	s := &survey{columns: make([]mean, l.width), parts: make([]mean, len(l.parts))}
	for b, p := range l.parts {
		s.residues, s.homology = append(s.residues, make([]mean, len(p.columns))), append(s.homology, float32(math.Inf(-1)))
		for a, all := range matches[b] {
			homology := l.pairs[a][b].homology
			s.homology[a], s.homology[b] = max(s.homology[a], homology), max(s.homology[b], homology)
			for _, m := range all {
				if l.compared(a, b, m) {
					for _, to := range [...]*mean{&s.columns[m.column], &s.residues[a][m.i], &s.residues[b][m.j], &s.parts[a], &s.parts[b]} {
						to.add(m.consistent, 1)
					}
					s.shortfall.add(m.shortfall, 1-m.consistent)
				}
			}
		}
	}
	return s
}

// pairInputs is the number of rows that [level.evidence] fills.
const pairInputs = 28

// evidence returns the inputs of the pair calibration: a column for each match of two parts.
func (l *level) evidence(arena *neural.Arena, s *survey, a, b int, matches []match) neural.Tensor {
	p, n := &l.pairs[a][b], len(matches)
	x, running := arena.Constant(pairInputs, n), arena.Constant(4, n+1)
	sure, same, ungapped, short := running.Row(0), running.Row(1), running.Row(2), running.Row(3)
	for k, m := range matches {
		short[k+1] = short[k] + m.shortfall
		if sure[k+1], same[k+1] = sure[k]+m.consistent, same[k]; l.letters[a][m.i] == l.letters[b][m.j] && l.compared(a, b, m) {
			same[k+1]++
		}
		if k > 0 && m.i == matches[k-1].i+1 && m.j == matches[k-1].j+1 {
			ungapped[k] = ungapped[k-1] + 1
		}
	}
	around := func(sums []float32, k, reach int) float32 {
		from, to := max(k-reach, 0), min(k+reach+1, n)
		return 4*(sums[to]-sums[from])/float32(to-from) - 2
	}
	squash := func(homology float32) float32 { return float32(math.Asinh(float64(min(homology, 100))/4)) - 1 }
	parts := float32(len(l.parts))
	whole := [...]float32{
		around(sure, 0, n), around(same, 0, n) + 1, squash(p.homology), squash(min(s.homology[a], s.homology[b])),
		4*min(s.parts[a].or(0), s.parts[b].or(0)) - 2, 4/parts - 1, 4*p.certainty - 2,
		1 - 1/float32(len(l.parts[a].leaves)*len(l.parts[b].leaves)),
		10*s.shortfall.or(0) - 1, 3*around(short, 0, n) + 6, 2*float32(n)/float32(max(len(l.letters[a]), len(l.letters[b]))) - 1,
	}
	after := float32(0)
	for k := n - 1; k >= 0; k-- {
		m := matches[k]
		first, second := s.residues[a][m.i].or(0), s.residues[b][m.j].or(0)
		own := [pairInputs - len(whole)]float32{
			logit(m.raw), logit(m.consistent), 4*m.raw - 2, 4*m.consistent - 2,
			around(sure, k, 2), around(sure, k, 8), around(same, k, 0) / 2, around(same, k, 5) + 1,
			logit(s.columns[m.column].or(0)), 4*min(first, second) - 2, 4*max(first, second) - 2,
			2 / (1 + min(ungapped[k], after)), 4 / (2 + ungapped[k] + after), 2*m.partnered - 3, 4 * m.shortfall,
			(s.residues[a][m.i].n + 1) / parts, 2 / (1 + float32(min(k, n-1-k))/3),
		}
		for r, v := range own {
			x.Value[neural.Margin+r*x.Stride+k] = v
		}
		if after++; ungapped[k] == 0 {
			after = 0
		}
	}
	for r, v := range whole {
		row := x.Row(pairInputs - len(whole) + r)[:n]
		for k := range row {
			row[k] = v
		}
	}
	return x
}

// assess gives each match its confidence, and returns the part that the level makes.
func (l *level) assess(ctx context.Context) *part {
	// Two columns of which a profile left one out are rarely aligned.
	const uncompared = 0.15
	matches, confidence := make([][][]match, len(l.parts)), make([][][]float32, len(l.parts))
	for b := range matches {
		matches[b], confidence[b] = make([][]match, b), make([][]float32, b)
	}
	l.eachPair(ctx, func(_ *worker, a, b int) { matches[b][a] = l.matches(a, b) })
	s := l.survey(matches)
	l.eachPair(ctx, func(w *worker, a, b int) {
		if len(matches[b][a]) == 0 {
			return
		}
		w.arena.Reset()
		x := l.evidence(&w.arena, s, a, b, matches[b][a])
		if l.watch != nil {
			l.watch(l, a, b, matches[b][a], x)
		}
		confidence[b][a] = l.Model.pairs.apply(&w.arena, x)
		for k, m := range matches[b][a] {
			if !l.compared(a, b, m) {
				confidence[b][a][k] = uncompared
			}
		}
	})
	if ctx.Err() != nil {
		return nil
	}
	if l.top {
		l.confidence = confidence
	}
	joined := &part{columns: make([]column, l.width)}
	for c := range joined.columns {
		joined.columns[c].pin = unpinned
	}
	for k, c := range l.places[len(l.parts)] {
		joined.columns[c].pin = l.skeleton[k]
	}
	for a := range l.parts {
		l.absorb(joined, a, matches, confidence)
	}
	for c := range joined.columns {
		c := &joined.columns[c]
		c.support, c.alone = c.support/float32(c.residues), c.alone/float32(c.residues)
	}
	return joined
}

// absorb moves a part's leaves to the joined part, whose columns it leaves as sums
// over their residues. Two residues of different parts are rightly aligned if their
// columns are, and if each belongs in its own column.
func (l *level) absorb(joined *part, a int, matches [][][]match, confidence [][][]float32) {
	p := l.parts[a]
	across, alone := make([]mean, len(p.columns)), make([]mean, len(p.columns))
	for b, other := range l.parts {
		if b == a {
			continue
		}
		for k, m := range matches[max(a, b)][min(a, b)] {
			if a > b {
				m.i, m.j = m.j, m.i
			}
			across[m.i].add(confidence[max(a, b)][min(a, b)][k]*other.columns[m.j].support, float32(other.columns[m.j].residues))
		}
		for i, letter := range l.letters[a] {
			if letter != 0 {
				left := float32(1)
				for _, e := range l.pairs[a][b].raw.Row(i) {
					left -= e.P
				}
				alone[i].add(max(left, 0), float32(other.members))
			}
		}
	}
	for i, c := range p.columns {
		to := &joined.columns[l.places[a][i]]
		alone[i].add(c.alone, float32(p.members-1))
		to.residues, to.alone = to.residues+c.residues, to.alone+float32(c.residues)*alone[i].or(0)
	}
	for _, x := range p.leaves {
		for i, c := range x.columns {
			s, others := &x.support[i], across[c]
			if others.n > 0 {
				below := float32(p.columns[c].residues - 1)
				s.share, s.weakest = s.share*(below+others.sum)/(below+others.n), min(s.weakest, others.sum/others.n)
			}
			x.columns[i] = l.places[a][c]
			joined.columns[x.columns[i]].support += float32(len(x.members)) * s.share
		}
	}
	joined.leaves, joined.members = append(joined.leaves, p.leaves...), joined.members+p.members
}
