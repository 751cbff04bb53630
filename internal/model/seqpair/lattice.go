package seqpair

import (
	"math"

	"credence/internal/buffer"
	"credence/internal/model/kernel"
)

// An alignment is a chain of matches, which starts and ends anywhere. Its weight
// is the product of its matches' weights and of its joints'. A joint that skips
// residues has the open weight of the match before it, the close weight of the
// one after it, and a factor for each residue skipped. It is either short, in one
// sequence alone, or long, in either or both. Two neighbouring matches have a
// joint of weight 1, and also a short and a long one that skip nothing. The first
// match has its close weight, and the last its open weight.
//
// With O = M·open, the Forward sums are
//
//	X(i,j) = O(i,j) + short_i·X(i−1,j)      Y(i,j) = O(i,j) + short_j·Y(i,j−1)
//	H(i,j) = O(i,j) + long_j·H(i,j−1)       G(i,j) = H(i,j) + long_i·G(i−1,j)
//	T(i,j) = short_i·X(i−1,j) + Y(i,j) + longJoint·G(i,j)
//	M(i,j) = match·(M(i−1,j−1) + close·(T(i−1,j−1) + start_i·start_j))
//	Z      = Σ O(i,j)·end_i·end_j
//
// Backward is the same from the other corner, with open and close swapped.
const longJoint = 0.03

// A row of a lattice has these runs of its width.
const (
	matchRun = iota
	openRun
	closeRun
	workRun // the Forward sums and then the posteriors, in the fast version
	runs
)

// residue holds the weights that belong to one residue.
type residue struct {
	short, long float32    // of being skipped
	terminal    [2]float32 // of being in the first match, and in the last
}

// lattice holds the weights of one pair. They are positive factors, not logarithms.
type lattice struct {
	rows, columns []residue
	width         int // the columns in whole vectors
	weights       []float32
}

// resize makes room for a pair. The cells' weights are then undefined.
func (l *lattice) resize(rows, columns []residue) {
	l.rows, l.columns, l.width = rows, columns, kernel.Round(len(columns), kernel.Lanes)
	l.weights = buffer.Resize(l.weights, len(rows)*runs*l.width)
}

func (l *lattice) row(i int) []float32 { return l.weights[i*runs*l.width:][:runs*l.width] }

func (l *lattice) run(i, k int) []float32 { return l.weights[(i*runs+k)*l.width:][:l.width] }

// scale multiplies every weight.
func (l *lattice) scale(by float32) {
	kernel.Scale(l.weights, by)
	for _, residues := range [...][]residue{l.rows, l.columns} {
		for k, r := range residues {
			residues[k] = residue{by * r.short, by * r.long, [2]float32{by * r.terminal[0], by * r.terminal[1]}}
		}
	}
}

// cell holds the Forward sums of one cell.
type cell struct{ m, t, x, y, h, g float64 }

// plainSum sums over a lattice in float64 and differentiates the sum. It serves
// training, and is the check on the fast version. It loses an alignment that
// starts after a rival has gained about 900 nats.
type plainSum struct {
	cells   []cell // with a border of zeros before the first row and column
	starts  []float64
	shrinks []float64 // what each row multiplied the one above by
	z       float64   // in the units of the last row
	slopes  []cell
}

// forward returns log Z.
func (s *plainSum) forward(l *lattice) float64 {
	const ceiling = 1e100
	m := len(l.columns)
	s.cells = buffer.Resize(s.cells, (len(l.rows)+1)*(m+1))
	clear(s.cells[:m+1])
	s.starts, s.shrinks, s.z = s.starts[:0], s.shrinks[:0], 0
	unit, shrink, logScale := 1.0, 1.0, 0.0
	for i, r := range l.rows {
		unit *= shrink
		start, short, long := unit*float64(r.terminal[0]), shrink*float64(r.short), shrink*float64(r.long)
		s.starts, s.shrinks = append(s.starts, start), append(s.shrinks, shrink)
		above, here := s.cells[i*(m+1):][:m+1], s.cells[(i+1)*(m+1):][:m+1]
		match, opens, closes := l.run(i, matchRun)[:m], l.run(i, openRun)[:m], l.run(i, closeRun)[:m]
		here[0] = cell{}
		var y, h, ends, sum float64
		for j := range l.columns {
			c, diagonal, up := &l.columns[j], &above[j], &above[j+1]
			v := float64(match[j]) * (shrink*diagonal.m + float64(closes[j])*(shrink*diagonal.t+start*float64(c.terminal[0])))
			o, x := v*float64(opens[j]), short*up.x
			y, h = o+float64(c.short)*y, o+float64(c.long)*h
			g := h + long*up.g
			here[j+1] = cell{v, x + y + longJoint*g, o + x, y, h, g}
			ends, sum = ends+o*float64(c.terminal[1]), sum+v
		}
		s.z, logScale = s.z*shrink+ends*float64(r.terminal[1]), logScale-math.Log(shrink)
		if shrink = 1; sum > ceiling {
			shrink = 1 / sum
		}
	}
	return math.Log(s.z) + logScale
}

// backward adds to each weight of uses by times the expected number of its uses,
// which is the derivative of log Z by its logarithm. It follows forward.
func (s *plainSum) backward(l, uses *lattice, by float64) {
	const tiny = 1e-25 // keeps the results clear of float32's denormals
	m := len(l.columns)
	// slopes[j+1] holds the derivatives by cell j's m, t, x and g that come from the row below.
	s.slopes = buffer.Resize(s.slopes, m+1)
	clear(s.slopes)
	unit := by / s.z
	for i := len(l.rows) - 1; i >= 0; i-- {
		r, shrink, start := l.rows[i], s.shrinks[i], s.starts[i]
		end, short, long := unit*float64(r.terminal[1]), shrink*float64(r.short), shrink*float64(r.long)
		above, here := s.cells[i*(m+1):][:m+1], s.cells[(i+1)*(m+1):][:m+1]
		match, opens, closes := l.run(i, matchRun)[:m], l.run(i, openRun)[:m], l.run(i, closeRun)[:m]
		matched, opened, closed := uses.run(i, matchRun)[:m], uses.run(i, openRun)[:m], uses.run(i, closeRun)[:m]
		var y, h, toMatch, toGap, shorts, longs, starts, ends float64
		for j := m - 1; j >= 0; j-- {
			c, use, slope, v := &l.columns[j], &uses.columns[j], &s.slopes[j+1], here[j+1].m
			g, x := slope.g+longJoint*slope.t, slope.x+slope.t
			y, h = y+slope.t, h+g
			stop := float64(opens[j]) * end * float64(c.terminal[1])
			leave := float64(opens[j])*(slope.x+y+h) + stop
			total := slope.m + leave
			inner := float64(match[j]) * total
			enter := inner * float64(closes[j])
			begun := enter * start * float64(c.terminal[0])
			matched[j] += float32(v*total + tiny)
			opened[j] += float32(v*leave + tiny)
			closed[j] += float32(enter*shrink*above[j].t + begun + tiny)
			y, h, x, g = y*float64(c.short), h*float64(c.long), x*short, g*long
			use.short += float32(y*here[j].y + tiny)
			use.long += float32(h*here[j].h + tiny)
			use.terminal[0] += float32(begun + tiny)
			use.terminal[1] += float32(v*stop + tiny)
			shorts, longs, starts, ends = shorts+x*above[j+1].x, longs+g*above[j+1].g, starts+begun, ends+v*stop
			slope.m, slope.t, slope.x, slope.g = toMatch, toGap, x, g
			toMatch, toGap = shrink*inner, shrink*enter
		}
		use := &uses.rows[i]
		use.short, use.long = use.short+float32(shorts), use.long+float32(longs)
		use.terminal[0], use.terminal[1] = use.terminal[0]+float32(starts), use.terminal[1]+float32(ends)
		unit *= shrink
	}
}
