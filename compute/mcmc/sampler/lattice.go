package sampler

import (
	"credence/compute/mcmc/partial"
	"credence/compute/tkf92"
)

// window is a stretch of the three paths from V, to be drawn anew.
type window struct {
	rows          []column         // the fixed alignment of Y with Z
	profiles      []partial.Vector // of V, one for each row
	messages      []partial.Vector // from X, one for each of its characters
	before, after [3]step          // the steps to X, Y and Z just outside
}

// lattice is the Forward algorithm for a window. The three-way HMM has 27 states,
// but a row allows few of them: it keeps one track for each pair of last steps
// to Y and Z, and folds the step to X into the cells.
type lattice struct {
	x, y, z   *tkf92.Transitions
	character float64           // the weight of a character of V
	looped    tkf92.Transitions // x, with any number of characters of V alone in between

	tracks []track
	first  []int     // row j has tracks[first[j]:first[j+1]]; row 0 is before the window
	odds   []float32 // of matching each row with each character of X
	cells  []cell    // not yet given to a track
	arena  []cell
	zeros  []cell
	merged [2][]cell
}

// cell is the Forward weight after some characters of X, times the probability
// of each next step to X. Nothing can be matched after the last character, so
// there the first entry serves for the end of the sequences.
type cell struct{ both, near, far float64 }

func (c *cell) toward(next step) float64 {
	switch next {
	case nearOnly:
		return c.near
	case farOnly:
		return c.far
	}
	return c.both
}

// track is one row of cells, given the last steps to Y and Z.
type track struct {
	y, z   step
	cells  []cell
	onward float64 // weight of a character of V in the next row
	aside  float64 // weight of a character of V that neither Y nor Z shares
	bypass float64 // weight of the next row as an insertion, without V
	target int     // the track of the next row that bypass leads to
}

// The first two tracks of every row. The others bypassed V.
const (
	rowTrack   = iota // the last character of V is in this row
	asideTrack        // the last character of V is in no row
	bypassTracks
	maxTracks = 8 // three ways past V for Z, and two from the start of the sequence
)

// rescaleEvery rows, a weight changes by far less than float64's range.
const rescaleEvery = 16

func (l *lattice) setModel(x, y, z *tkf92.Transitions, character float64) {
	l.x, l.y, l.z, l.character = x, y, z, character
	// A run of characters that V alone holds is a geometric series.
	alone := y[nearOnly][nearOnly] * z[nearOnly][nearOnly] * character
	runs := alone / (1 - alone*x[nearOnly][nearOnly])
	for from := range x {
		for to := range x[from] {
			l.looped[from][to] = x[from][to] + x[from][nearOnly]*runs*x[nearOnly][to]
		}
	}
}

func (l *lattice) row(j int) []track { return l.tracks[l.first[j]:l.first[j+1]] }

// open adds a track to the last row. Its cells may hold anything.
func (l *lattice) open(y, z step, width int) {
	if len(l.cells) < width {
		l.arena = make([]cell, 2*len(l.arena)+64*width)
		l.cells = l.arena
	}
	l.tracks = l.tracks[:len(l.tracks)+1]
	t := &l.tracks[len(l.tracks)-1]
	t.y, t.z, t.cells, t.bypass = y, z, l.cells[:width], 0
	t.aside = l.y[y&3][nearOnly] * l.z[z&3][nearOnly] * l.character
	l.cells = l.cells[width:]
}

// fill runs the Forward algorithm. It reports false if the total weight is out of
// range, which depends on the window and not on the paths now in it.
func (l *lattice) fill(w *window) bool {
	m := len(w.messages)
	l.tracks, l.first = resize(l.tracks, maxTracks*(len(w.rows)+1))[:0], append(l.first[:0], 0)
	l.cells, l.zeros = l.arena, resize(l.zeros, m+1)
	l.odds = resize(l.odds, (len(w.rows)+1)*m)
	clear(l.odds[:m])

	l.open(w.before[1], w.before[2], m+1)
	l.open(nearOnly, nearOnly, m+1)
	l.first = append(l.first, len(l.tracks))
	l.scan(l.row(0), l.zeros, l.zeros, 0, 0, l.odds[:m], &l.x[w.before[0]], w.after[0] == terminus)
	for j := range w.rows {
		odds := l.odds[(j+1)*m : (j+2)*m]
		partial.Dots(odds, &w.profiles[j], w.messages)
		l.advance(j, w.rows[j], odds, w.after[0] == terminus)
	}
	total := l.total(w)
	return total > 1e-280 && total < 1e280
}

// advance computes row j+1, which holds the given nodes, from row j.
func (l *lattice) advance(j int, nodes column, odds []float32, ends bool) {
	previous, width := l.row(j), len(odds)+1
	scale := 1.0
	if j%rescaleEvery == rescaleEvery-1 {
		scale = 1 / largest(previous)
	}
	y, z := both, both
	switch nodes {
	case nodeY:
		z = nearOnly
	case nodeZ:
		y = nearOnly
	}
	l.open(y, z, width)
	l.open(nearOnly, nearOnly, width)
	for k := range previous {
		t := &previous[k]
		t.onward = l.y[t.y&3][y] * l.z[t.z&3][z] * l.character * scale
		switch {
		case nodes == nodeZ:
			l.bypass(t, t.y, farOnly, l.z[t.z][farOnly]*scale)
		case nodes == nodeY && t.z != farOnly: // insertions of Y come before those of Z
			l.bypass(t, farOnly, t.z, l.y[t.y][farOnly]*scale)
		}
	}
	l.first = append(l.first, len(l.tracks))
	rest, weight := previous[asideTrack].cells, previous[asideTrack].onward
	if len(previous) > bypassTracks {
		l.merged[0] = append(l.merged[0][:0], l.zeros...)
		for k := asideTrack; k < len(previous); k++ {
			addScaled(l.merged[0], previous[k].cells, previous[k].onward)
		}
		rest, weight = l.merged[0], 1
	}
	l.scan(l.row(j+1), previous[rowTrack].cells, rest, previous[rowTrack].onward, weight, odds, &[4]float64{}, ends)
}

// bypass carries a track into the row being opened, as an insertion in Y or Z.
func (l *lattice) bypass(from *track, y, z step, weight float64) {
	first := l.first[len(l.first)-1]
	k := first + bypassTracks
	for k < len(l.tracks) && (l.tracks[k].y != y || l.tracks[k].z != z) {
		k++
	}
	if k == len(l.tracks) {
		l.open(y, z, len(from.cells))
		clear(l.tracks[k].cells)
	}
	from.bypass, from.target = weight, k-first
	addScaled(l.tracks[k].cells, from.cells, weight)
}

// addScaled leaves out insertions of X, which never follow those of Y or Z.
func addScaled(dst, src []cell, weight float64) {
	src = src[:len(dst)]
	for i := range dst {
		dst[i].both += weight * src[i].both
		dst[i].near += weight * src[i].near
	}
}

func largest(row []track) float64 {
	top := 0.0
	for k := range row {
		for _, c := range row[k].cells {
			if c.both > top {
				top = c.both
			}
		}
	}
	return top
}

// scan fills the first two tracks of a row, given the others and the row above,
// which is wa·a + wb·b. The paths enter the first cell of row 0 with the given steps.
func (l *lattice) scan(row []track, a, b []cell, wa, wb float64, odds []float32, entry *[4]float64, ends bool) {
	n := len(odds) + 1
	bypassed := l.zeros
	if len(row) > bypassTracks {
		l.merged[1] = append(l.merged[1][:0], l.zeros...)
		for k := bypassTracks; k < len(row); k++ {
			addScaled(l.merged[1], row[k].cells, row[k].aside)
		}
		bypassed = l.merged[1]
	}
	main, side := row[rowTrack].cells[:n], row[asideTrack].cells[:n]
	a, b, bypassed = a[:n], b[:n], bypassed[:n]
	x, y, wm, ws := *l.x, l.looped, row[rowTrack].aside, row[asideTrack].aside

	// The weights of arriving by each step to X, on the main track and on the side track.
	var match, insert, sideMatch, sideInsert float64
	lose := wa*a[0].near + wb*b[0].near
	p := cell{entry[both] + lose*x[nearOnly][both], entry[nearOnly] + lose*x[nearOnly][nearOnly], entry[farOnly] + lose*x[nearOnly][farOnly]}
	sideLose := wm*p.near + bypassed[0].near
	q := cell{sideLose * y[nearOnly][both], sideLose * y[nearOnly][nearOnly], sideLose * y[nearOnly][farOnly]}
	main[0], side[0] = p, q
	for i := 1; i < n; i++ {
		match = float64(odds[i-1]) * (wa*a[i-1].both + wb*b[i-1].both)
		lose = wa*a[i].near + wb*b[i].near
		insert, sideInsert = p.far, q.far
		sideMatch = wm*p.both + bypassed[i-1].both + ws*q.both
		p.both = match*x[both][both] + lose*x[nearOnly][both] + insert*x[farOnly][both]
		p.near = match*x[both][nearOnly] + lose*x[nearOnly][nearOnly] + insert*x[farOnly][nearOnly]
		p.far = match*x[both][farOnly] + lose*x[nearOnly][farOnly] + insert*x[farOnly][farOnly]
		sideLose = wm*p.near + bypassed[i].near
		q.both = sideLose*y[nearOnly][both] + sideInsert*y[farOnly][both] + sideMatch*y[both][both]
		q.near = sideLose*y[nearOnly][nearOnly] + sideInsert*y[farOnly][nearOnly] + sideMatch*y[both][nearOnly]
		q.far = sideLose*y[nearOnly][farOnly] + sideInsert*y[farOnly][farOnly] + sideMatch*y[both][farOnly]
		main[i], side[i] = p, q
	}
	if ends {
		main[n-1].both = match*x[both][terminus] + lose*x[nearOnly][terminus] + insert*x[farOnly][terminus]
		side[n-1].both = sideMatch*y[both][terminus] + sideLose*y[nearOnly][terminus] + sideInsert*y[farOnly][terminus]
		if n == 1 {
			main[0].both += entry[terminus]
		}
	}
}

// exit is the weight of leaving the window from a track of its last row.
func (l *lattice) exit(t *track, w *window) float64 {
	return t.cells[len(w.messages)].toward(w.after[0]) * l.y[t.y][w.after[1]] * l.z[t.z][w.after[2]]
}

func (l *lattice) total(w *window) float64 {
	var sum float64
	last := l.row(len(w.rows))
	for k := range last {
		sum += l.exit(&last[k], w)
	}
	return sum
}
