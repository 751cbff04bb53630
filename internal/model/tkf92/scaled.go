package tkf92

import (
	"math"

	"credence/internal/buffer"
	"credence/internal/model/subst"
)

// The scaled pass has one exponent per row, and keeps each row's sum near
// 2^centre. Nothing is let fall to zero: floor is added to every Delete cell.
// So no denormal arises, even in Forward × Backward, and both are upper bounds
// whose excess the pass can measure.
const (
	centre          = 350
	lowest, highest = 0x1p280, 0x1p420 // a row is rescaled when its sum leaves these
	floor           = 0x1p-420

	// negligible is the smallest posterior that is told apart from 0, and the
	// largest share of the likelihood that one row's floor may account for.
	negligible = 0x1p-150
)

// lattice is the memory and state of the scaled pass and of Viterbi.
type lattice struct {
	kernels rowKernels
	// Allocated alone, these are aligned so that no vector straddles two cache lines.
	forward, backward *weights

	width      int       // paddedWidth of the second sequence
	profile    []float64 // per residue code, its odds against each column
	matched    []float64 // per residue code, its posteriors summed in each column
	x, y       []float64 // see forwardRow; x has a spare block at each end
	match, del []float64 // the band's cells, row after row
	rows       []rowScale

	end      [3]float64 // odds of the paths that end in each state, scaled like the last row
	total    float64    // the odds of all paths are total·2^totalExp
	totalExp int
}

func newLattice(kernels rowKernels) lattice {
	return lattice{kernels: kernels, forward: new(weights), backward: new(weights)}
}

type rowScale struct {
	exp     int     // a cell's value is what is stored times 2^exp
	deleted float64 // the sum of the row's Delete cells, as stored
}

// prepare sizes the lattice and lays out the table's rows by column.
func (l *lattice) prepare(p *problem, cells int, table *subst.Table) {
	l.width = paddedWidth(len(p.b))
	l.x, l.y = buffer.Resize(l.x, l.width+2*lanes), buffer.Resize(l.y, l.width)
	// Room for the whole matrix at once, since a band that grew would leave garbage behind.
	whole := (len(p.a) + 1) * l.width
	l.match, l.del = buffer.Resize(l.match, whole)[:cells], buffer.Resize(l.del, whole)[:cells]
	l.profile = buffer.Resize(l.profile, len(table)*l.width)
	for code := range table {
		row := l.profile[code*l.width:][:l.width]
		row[0] = 0
		clear(row[1+len(p.b):])
	}
	for code := 0; code < len(table); code += 3 {
		first, second, third := l.threeRows(l.profile, code, len(p.b))
		values := (*[3][len(table)]float64)(table[code:])
		for j, residue := range p.b {
			first[j], second[j], third[j] = values[0][residue], values[1][residue], values[2][residue]
		}
	}
}

// threeRows returns columns 1 to m for a residue code and the next two. Loops that take the 21 codes three at a time are twice as fast.
func (l *lattice) threeRows(byCode []float64, code, m int) (first, second, third []float64) {
	return byCode[code*l.width+1:][:m], byCode[(code+1)*l.width+1:][:m], byCode[(code+2)*l.width+1:][:m]
}

// runForward returns the log-odds of the band's paths. The floor makes it an
// upper bound; it is exact if runBackward then succeeds, which needs keep.
// Without keep, each row overwrites the last, which stays in the cache.
func (l *lattice) runForward(p *problem, b band, keep bool) float64 {
	cells := paddedWidth(len(p.b))
	if keep {
		cells = b.cells()
	}
	l.prepare(p, cells, &p.odds)
	l.forward.setForward(&p.step)
	l.rows = buffer.Resize(l.rows, len(b))
	x, y := l.x[lanes:], l.y
	exp, sum := -centre, l.forwardStart(&p.step, b[0].to)
	at := b[0].to
	for i, residue := range p.a {
		if sum < lowest || sum > highest {
			exp += rescale(&sum, x[b[i].from:b[i].to+lanes], y[b[i].from:b[i].to])
		}
		s := b[i+1]
		l.rows[i+1] = rowScale{exp, sum}
		if !keep {
			at = 0
		}
		next := at + s.to - s.from
		odds := l.profile[int(residue)*l.width:][s.from:s.to]
		sum = l.kernels.forward(l.forward, odds, x[s.from:s.to+lanes], y[s.from:s.to], l.match[at:next], l.del[at:next])
		at = next
	}
	last := b[len(p.a)]
	at -= last.to - last.from
	l.forwardEnd(&p.step, l.match[at:][:len(p.b)+1-last.from], l.del[at:])
	l.total, l.totalExp = math.Frexp(l.end[Match] + l.end[Delete] + l.end[Insert])
	l.totalExp += exp
	return math.Log(l.total) + float64(l.totalExp)*math.Ln2
}

// forwardStart sets x and y from row 0, which has only Start and insertions.
func (l *lattice) forwardStart(step *Transitions, columns int) (sum float64) {
	clear(l.x)
	clear(l.y)
	from, value := Start, pow2(centre)
	for j := range columns {
		l.x[lanes+j+1], l.y[j] = value*step[from][Match], floor+value*step[from][Delete]
		sum += l.y[j]
		from, value = Insert, floor+value*step[from][Insert]
	}
	return sum
}

// forwardEnd steps from the last cell of the last row to End.
func (l *lattice) forwardEnd(step *Transitions, match, del []float64) {
	last := len(match) - 1
	var insert float64
	for j := range last {
		insert = match[j]*step[Match][Insert] + del[j]*step[Delete][Insert] + insert*step[Insert][Insert]
	}
	l.end = [3]float64{match[last] * step[Match][End], del[last] * step[Delete][End], insert * step[Insert][End]}
}

// rescale divides x, y and their sum by the power of 2 that brings the sum to
// 2^centre, and returns its exponent.
func rescale(sum *float64, x, y []float64) int {
	_, exp := math.Frexp(*sum)
	scale := pow2(centre - exp)
	for j := range x {
		x[j] *= scale
	}
	for j := range y {
		y[j] *= scale
	}
	*sum *= scale
	return exp - centre
}

// runBackward follows runForward. It fills out, except for the log-odds, and leaves
// the posteriors in l.match. It reports false if one exponent per row was too few.
func (l *lattice) runBackward(p *problem, b band, out *expectation) bool {
	n := len(p.a)
	l.backward.setBackward(l.forward)
	l.matched = buffer.Resize(l.matched, len(l.profile))
	clear(l.matched)
	out.entered = buffer.Resize(out.entered, n+1)
	var t backwardCounts
	var sum float64
	exp, at, inverseTotal := -centre, len(l.match), 1/l.total
	for i := n; i > 0; i-- {
		s := b[i]
		if i < n && (sum < lowest || sum > highest) {
			exp += rescale(&sum, l.x[b[i+1].from:b[i+1].to+lanes], l.y[b[i+1].from:b[i+1].to])
		}
		shift := l.rows[i].exp + exp - l.totalExp
		if shift < -1000 || shift > 0 {
			return false
		}
		whole := pow2(-shift) * l.total
		t.norm, t.least, t.threshold = pow2(shift)*inverseTotal, negligible*whole, bandThreshold*whole
		next := at - (s.to - s.from)
		code := int(p.a[i-1]) * l.width
		odds, matched := l.profile[code:][s.from:s.to], l.matched[code:][s.from:s.to]
		var first, last int
		if i == n {
			sum, first, last = l.backwardEnd(p, s, &t, odds, l.match[next:at], l.del[next:at], matched)
		} else {
			sum, first, last = l.kernels.backward(l.backward, &t, odds, l.x[s.from:s.to+lanes], l.y[s.from:s.to], l.match[next:at], l.del[next:at], matched)
		}
		// Each direction's floor adds paths that the other direction weighs.
		if excess := floor * (sum + l.rows[i].deleted); !(excess < t.least) || last < 0 {
			return false
		}
		out.entered[i] = span{s.from + first, s.from + last + lanes}
		at = next
	}
	norm := math.Ldexp(inverseTotal, exp-l.totalExp)
	out.steps[Start][Match] = p.step[Start][Match] * l.x[lanes] * norm
	out.steps[Start][Delete] = p.step[Start][Delete] * l.y[0] * norm
	l.count(p, &t, out)
	return true
}

// backwardEnd is backwardRow for the last row, from which only insertions and End follow.
func (l *lattice) backwardEnd(p *problem, s span, t *backwardCounts, odds, match, del, matched []float64) (sum float64, first, last int) {
	clear(l.x)
	clear(l.y)
	corner := len(p.b) - s.from
	clear(match[corner+1:])
	first, last = -1, -1
	to, value := End, pow2(centre)
	for j := corner; j >= 0; j-- {
		if to == Insert {
			t.matchInsert[0] += match[j] * value * t.norm
			t.deleteInsert[0] += del[j] * value * t.norm
		}
		fromMatch, fromDelete := value*p.step[Match][to], floor+value*p.step[Delete][to]
		to, value = Insert, floor+value*p.step[Insert][to]
		l.x[lanes+s.from+j-1], l.y[s.from+j] = odds[j]*fromMatch, fromDelete
		sum += fromDelete
		through := t.least + match[j]*fromMatch
		match[j] = through * t.norm
		matched[j] += match[j]
		if through+del[j]*fromDelete > t.threshold {
			first = j &^ (lanes - 1)
			last = max(last, first)
		}
	}
	return sum, first, last
}

// count completes the expected counts. The kernel tallies four transitions; the
// rest follow, since a state is left as often as it is entered and every residue
// is emitted once.
func (l *lattice) count(p *problem, t *backwardCounts, out *expectation) {
	var matches float64
	out.substitutions = subst.Table{}
	for code := 0; code < len(out.substitutions); code += 3 {
		first, second, third := l.threeRows(l.matched, code, len(p.b))
		sums := (*[3][len(out.substitutions)]float64)(out.substitutions[code:])
		for j, residue := range p.b {
			sums[0][residue] += first[j]
			sums[1][residue] += second[j]
			sums[2][residue] += third[j]
		}
		for k := range sums {
			for _, x := range &sums[k] {
				matches += x
			}
		}
	}
	deletes, inserts := float64(len(p.a))-matches, float64(len(p.b))-matches
	total := func(v vector) float64 { return v[0] + v[1] + v[2] + v[3] }
	c := &out.steps
	for from, odds := range l.end {
		c[from][End] = odds / (l.end[Match] + l.end[Delete] + l.end[Insert])
	}
	c[Start][Insert], c[Start][End] = 1-c[Start][Match]-c[Start][Delete], 0
	c[Match][Match] = total(t.matchMatch) * p.step[Match][Match]
	c[Match][Insert] = total(t.matchInsert) * p.step[Match][Insert]
	c[Delete][Delete] = total(t.deleteDelete) * p.step[Delete][Delete]
	c[Delete][Insert] = total(t.deleteInsert) * p.step[Delete][Insert]
	c[Match][Delete] = matches - c[Match][Match] - c[Match][Insert] - c[Match][End]
	c[Delete][Match] = deletes - c[Delete][Delete] - c[Delete][Insert] - c[Delete][End]
	c[Insert][Match] = matches - c[Start][Match] - c[Match][Match] - c[Delete][Match]
	c[Insert][Delete] = deletes - c[Start][Delete] - c[Match][Delete] - c[Delete][Delete]
	c[Insert][Insert] = inserts - c[Start][Insert] - c[Match][Insert] - c[Delete][Insert]
}
