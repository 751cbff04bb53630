package sampler

import (
	"math"

	"credence/compute/mcmc/forward"
	"credence/compute/mcmc/partial"
	"credence/internal/buffer"
	"credence/internal/model/tkf92"
)

// window is a stretch of the three paths from V, to be drawn anew.
type window struct {
	stretch
	before, after [3]step // the steps to X, Y and Z just outside
}

// lattice is the Forward algorithm for a window. The three-way HMM has 27 states,
// but a row allows few of them: it keeps one track for each pair of last steps
// to Y and Z, and folds the step to X into the cells.
type lattice struct {
	x, y, z   *tkf92.Transitions
	character float64 // the weight of a character of V
	aside     float64 // that of one that neither Y nor Z shares: the same, or 0 to leave such paths out
	scanned   int     // the tracks of a row that do not bypass V
	steps     forward.Steps

	tracks   []track
	first    []int           // row j has the tracks from first[j] up to first[j+1]; row 0 is before the window
	width    int             // blocks in a track
	cells    []forward.Block // of all tracks, end to end
	odds     []float32       // of matching each row with each character of X, padded to whole blocks
	spare    []forward.Block // a track of zeros, and two for sums
	scan     forward.Row
	window   window
	logScale float64 // of the product of what the rows were scaled by
}

// track is one row of cells, given the last steps to Y and Z.
type track struct {
	y, z   step
	target uint8   // the track of the next row that bypass leads to, counted within that row
	onward float64 // weight of a character of V in the next row
	aside  float64 // weight of a character of V that neither Y nor Z shares
	bypass float64 // weight of the next row as an insertion, without V
}

// The first tracks of every row. The others bypassed V.
const (
	rowTrack   = iota // the last character of V is in this row
	asideTrack        // the last character of V is in no row; only if the lattice has such paths
	maxTracks  = 8    // three ways past V for Z, and two from the start of the sequence
)

// rescaleEvery rows, a weight changes by far less than float64's range.
const rescaleEvery = 16

func (l *lattice) setModel(x, y, z *tkf92.Transitions, character, aside float64) {
	l.x, l.y, l.z, l.character, l.aside = x, y, z, character, aside
	if l.scanned = 1; aside > 0 {
		l.scanned = 2
	}
	l.steps.Set(x, y[nearOnly][nearOnly]*z[nearOnly][nearOnly]*aside)
}

// blocks returns the cells of the tracks from one up to another.
func (l *lattice) blocks(from, to int) []forward.Block { return l.cells[from*l.width : to*l.width] }

// at returns the Forward weight on track t after i characters of X, times the
// probability of a next step to X. Nothing can be matched after the last character,
// so there the entry for a match serves for the end of the sequences.
func (l *lattice) at(t, i int, next step) float64 {
	if next == terminus {
		next = both
	}
	return l.cells[t*l.width+int(uint(i)/forward.Lanes)][next][uint(i)%forward.Lanes]
}

// open adds a track to the last row. Its cells may hold anything.
func (l *lattice) open(y, z step) {
	l.tracks = l.tracks[:len(l.tracks)+1]
	t := &l.tracks[len(l.tracks)-1]
	t.y, t.z, t.bypass = y, z, 0
	t.aside = l.y[y&3][nearOnly] * l.z[z&3][nearOnly] * l.aside
}

// openRow adds the tracks of a new row that do not bypass V.
func (l *lattice) openRow(y, z step) {
	if l.open(y, z); l.aside > 0 {
		l.open(nearOnly, nearOnly)
	}
}

// fill runs the Forward algorithm. It reports false if the window is too large or its total
// weight is out of range, which depends on the window and not on the paths now in it.
func (l *lattice) fill(w *window) bool {
	m, rows := len(w.messages), len(w.rows)+1
	if rows*(m+1) > maxCells {
		return false
	}
	l.logScale = 0
	l.width = m/forward.Lanes + 1
	l.tracks, l.first = buffer.Resize(l.tracks, maxTracks*rows)[:0], append(l.first[:0], 0)
	l.cells, l.spare = buffer.Resize(l.cells, maxTracks*rows*l.width), buffer.Resize(l.spare, 3*l.width)
	stride := l.width * forward.Lanes
	l.odds = buffer.Resize(l.odds, rows*stride)
	clear(l.odds[:stride])
	clear(l.spare)

	// The paths enter row 0 as if by a loss from above, which goes on as the step before the window does.
	l.openRow(w.before[1], w.before[2])
	l.first = append(l.first, len(l.tracks))
	entry := l.spare[l.width : 2*l.width]
	entry[0][nearOnly][0] = 1
	l.scan.Above, l.scan.AboveWeights, l.scan.Odds = [2][]forward.Block{entry, entry}, [2]float64{1, 0}, l.odds[:stride]
	l.steps.SetLoss(&l.x[w.before[0]])
	l.scanRow(0, w)
	l.steps.SetLoss(&l.x[nearOnly])

	for j, nodes := range w.rows {
		l.scan.Odds = l.odds[(j+1)*stride : (j+2)*stride]
		*(*[forward.Lanes]float32)(l.scan.Odds[stride-forward.Lanes:]) = [forward.Lanes]float32{}
		partial.Dots(l.scan.Odds, &w.profiles[j], w.messages)
		l.advance(j, nodes, m)
		l.scanRow(j+1, w)
	}
	total := l.total(w)
	return total > 1e-280 && total < 1e280
}

// advance opens row j+1, which holds the given nodes, and fills the tracks that bypass V.
func (l *lattice) advance(j int, nodes column, last int) {
	above, row := l.first[j], l.first[j+1]
	previous := l.tracks[above:row]
	scale := 1.0
	if j%rescaleEvery == rescaleEvery-1 {
		scale = 1 / l.largest(j, last)
		l.logScale += math.Log(scale)
	}
	y, z := both, both
	switch nodes {
	case nodeY:
		z = nearOnly
	case nodeZ:
		y = nearOnly
	}
	l.openRow(y, z)
	var weights [maxTracks]float64
	for k := range previous {
		t := &previous[k]
		t.onward = l.y[t.y&3][y] * l.z[t.z&3][z] * l.character * scale
		weights[k] = t.onward
		switch {
		case nodes == nodeZ:
			l.bypass(t, row, t.y, farOnly, l.z[t.z][farOnly]*scale)
		case nodes == nodeY && t.z != farOnly: // insertions of Y come before those of Z
			l.bypass(t, row, farOnly, t.z, l.y[t.y][farOnly]*scale)
		}
	}
	l.first = append(l.first, len(l.tracks))

	l.scan.Above[0], l.scan.AboveWeights[0] = l.blocks(above, above+1), weights[rowTrack]
	switch len(previous) {
	case 1:
		l.scan.Above[1], l.scan.AboveWeights[1] = l.spare[:l.width], 0
	case 2:
		l.scan.Above[1], l.scan.AboveWeights[1] = l.blocks(above+1, row), weights[1]
	default:
		l.scan.Above[1], l.scan.AboveWeights[1] = l.spare[l.width:2*l.width], 1
		forward.Combine(l.scan.Above[1], l.blocks(above+1, row), weights[1:len(previous)])
	}
	for t := row + l.scanned; t < len(l.tracks); t++ {
		from, to := len(previous), 0
		for k := range previous {
			if weights[k] = 0; int(previous[k].target) == t-row && previous[k].bypass > 0 {
				weights[k], from, to = previous[k].bypass, min(from, k), k+1
			}
		}
		from = min(from, to)
		forward.Combine(l.blocks(t, t+1), l.blocks(above+from, row), weights[from:to])
	}
}

// bypass leads a track into the row being opened, as an insertion in Y or Z.
func (l *lattice) bypass(from *track, row int, y, z step, weight float64) {
	t := row + l.scanned
	for t < len(l.tracks) && (l.tracks[t].y != y || l.tracks[t].z != z) {
		t++
	}
	if t == len(l.tracks) {
		l.open(y, z)
	}
	from.bypass, from.target = weight, uint8(t-row)
}

// largest returns the largest weight of row j, among its last cell and one in each block. That is near enough to scale by.
func (l *lattice) largest(j, last int) float64 {
	top := 0.0
	for t := l.first[j]; t < l.first[j+1]; t++ {
		top = max(top, l.at(t, last, both))
		for k := range l.width {
			if weight := l.cells[t*l.width+k][both][0]; weight > top {
				top = weight
			}
		}
	}
	return top
}

// scanRow fills the first tracks of row j, given its others and what l.scan has of the row above.
func (l *lattice) scanRow(j int, w *window) {
	row, end, s := l.first[j], l.first[j+1], &l.scan
	s.Main, s.Side, s.Bypassed, s.Aside = l.blocks(row, row+1), l.spare[:l.width], l.spare[:l.width], l.tracks[row].aside
	forward.ScanMain(s, &l.steps)
	if l.aside > 0 {
		if s.Side = l.blocks(row+1, row+2); end > row+l.scanned {
			var weights [maxTracks]float64
			for k := range end - row {
				weights[k] = l.tracks[row+k].aside
			}
			s.Bypassed = l.spare[2*l.width:]
			forward.Combine(s.Bypassed, l.blocks(row+l.scanned, end), weights[l.scanned:end-row])
		}
		forward.ScanSide(s, &l.steps)
	}
	if w.after[0] == terminus {
		forward.End(s, &l.steps, len(w.messages))
	}
}

// exit is the weight of leaving the window from track t of its last row.
func (l *lattice) exit(t int, w *window) float64 {
	return l.at(t, len(w.messages), w.after[0]) * l.y[l.tracks[t].y][w.after[1]] * l.z[l.tracks[t].z][w.after[2]]
}

func (l *lattice) total(w *window) float64 {
	var sum float64
	for t := l.first[len(w.rows)]; t < len(l.tracks); t++ {
		sum += l.exit(t, w)
	}
	return sum
}
