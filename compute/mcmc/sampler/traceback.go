package sampler

import (
	"math/rand/v2"
	"slices"
)

// lottery picks one of a series of offers in proportion to their weights. If
// rounding leaves some of the ticket over, the last possible offer wins.
type lottery struct {
	ticket float64 // uniform between 0 and the sum of all weights
	winner int
	step   step
}

// offer reports whether the draw is over.
func (l *lottery) offer(weight float64, candidate int, s step) bool {
	if weight > 0 {
		l.ticket, l.winner, l.step = l.ticket-weight, candidate, s
	}
	return l.ticket < 0
}

// draw appends to dst the columns of a path through the filled lattice, drawn by
// stochastic traceback.
func (l *lattice) draw(dst []column, w *window, rng *rand.Rand) []column {
	start, m := len(dst), len(w.messages)
	j, i, next := len(w.rows), m, w.after[0]
	pick := lottery{ticket: rng.Float64() * l.total(w)}
	for k := range l.row(j) {
		if pick.offer(l.exit(&l.row(j)[k], w), k, next) {
			break
		}
	}
	for k := pick.winner; j > 0 || i > 0 || k != rowTrack; k, next = pick.winner, pick.step {
		row := l.row(j)
		pick.ticket = rng.Float64() * row[k].cells[i].toward(next)
		switch k {
		case rowTrack:
			l.enterRow(&pick, j, i, m, next)
		case asideTrack:
			l.enterAside(&pick, row, i, next)
		default:
			l.enterBypass(&pick, j, k, i, next)
			j--
			dst = append(dst, w.rows[j])
			continue
		}
		var col column
		if pick.step != farOnly {
			col = nodeV
			if k == rowTrack {
				j--
				col |= w.rows[j]
			}
		}
		if pick.step != nearOnly {
			i--
			col |= nodeX
		}
		dst = append(dst, col)
	}
	slices.Reverse(dst[start:])
	return dst
}

// enterRow picks the way into cell i of the first track of row j.
func (l *lattice) enterRow(pick *lottery, j, i, m int, next step) {
	if j > 0 {
		above := l.row(j - 1)
		if i > 0 {
			weight := float64(l.odds[j*m+i-1]) * l.x[both][next]
			for k := range above {
				if pick.offer(weight*above[k].onward*above[k].cells[i-1].both, k, both) {
					return
				}
			}
		}
		for k := range above {
			if pick.offer(l.x[nearOnly][next]*above[k].onward*above[k].cells[i].near, k, nearOnly) {
				return
			}
		}
	}
	if i > 0 {
		pick.offer(l.x[farOnly][next]*l.row(j)[rowTrack].cells[i-1].far, rowTrack, farOnly)
	}
}

// enterAside picks the way into cell i of the second track of a row.
func (l *lattice) enterAside(pick *lottery, row []track, i int, next step) {
	if i > 0 {
		for k := range row {
			if pick.offer(l.x[both][next]*row[k].aside*row[k].cells[i-1].both, k, both) {
				return
			}
		}
		if pick.offer(l.x[farOnly][next]*row[asideTrack].cells[i-1].far, asideTrack, farOnly) {
			return
		}
	}
	for k := range row {
		if pick.offer(l.x[nearOnly][next]*row[k].aside*row[k].cells[i].near, k, nearOnly) {
			return
		}
	}
}

// enterBypass picks the way into cell i of another track of row j. The edge to X takes no step.
func (l *lattice) enterBypass(pick *lottery, j, target, i int, next step) {
	above := l.row(j - 1)
	for k := range above {
		if above[k].target == target && pick.offer(above[k].bypass*above[k].cells[i].toward(next), k, next) {
			return
		}
	}
}
