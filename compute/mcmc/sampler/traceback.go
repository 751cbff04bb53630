package sampler

import (
	"math/rand/v2"
	"slices"

	"credence/compute/mcmc/forward"
)

// categorical draws one of a series of candidates in proportion to their weights. If
// rounding leaves some of the total over, the last with any weight is drawn.
type categorical struct {
	remaining float64 // uniform between 0 and the sum of all weights
	winner    int
	step      step
}

// add takes the next candidate, and reports whether the draw is over.
func (l *categorical) add(weight float64, candidate int, s step) bool {
	if weight > 0 {
		l.remaining, l.winner, l.step = l.remaining-weight, candidate, s
	}
	return l.remaining < 0
}

// draw appends to dst the columns of a path through the filled lattice, drawn by
// stochastic traceback.
func (l *lattice) draw(dst []column, w *window, rng *rand.Rand) []column {
	start := len(dst)
	j, i, next := len(w.rows), len(w.messages), w.after[0]
	pick := categorical{remaining: rng.Float64() * l.total(w)}
	for t := l.first[j]; t < l.first[j+1]; t++ {
		if pick.add(l.exit(t, w), t, next) {
			break
		}
	}
	for t := pick.winner; t != rowTrack || i > 0; t, next = pick.winner, pick.step {
		k := t - l.first[j]
		pick.remaining = rng.Float64() * l.at(t, i, next)
		switch {
		case k == rowTrack:
			l.enterRow(&pick, j, i, next)
		case k < l.scanned:
			l.enterAside(&pick, j, i, next)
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
func (l *lattice) enterRow(pick *categorical, j, i int, next step) {
	row := l.first[j]
	if j > 0 {
		if i > 0 {
			weight := float64(l.odds[j*l.width*forward.Lanes+i-1]) * l.x[both][next]
			for t := l.first[j-1]; t < row; t++ {
				if pick.add(weight*l.tracks[t].onward*l.at(t, i-1, both), t, both) {
					return
				}
			}
		}
		for t := l.first[j-1]; t < row; t++ {
			if pick.add(l.x[nearOnly][next]*l.tracks[t].onward*l.at(t, i, nearOnly), t, nearOnly) {
				return
			}
		}
	}
	if i > 0 {
		pick.add(l.x[farOnly][next]*l.at(row, i-1, farOnly), row, farOnly)
	}
}

// enterAside picks the way into cell i of the second track of row j.
func (l *lattice) enterAside(pick *categorical, j, i int, next step) {
	row, end := l.first[j], l.first[j+1]
	if i > 0 {
		for t := row; t < end; t++ {
			if pick.add(l.x[both][next]*l.tracks[t].aside*l.at(t, i-1, both), t, both) {
				return
			}
		}
		if pick.add(l.x[farOnly][next]*l.at(row+asideTrack, i-1, farOnly), row+asideTrack, farOnly) {
			return
		}
	}
	for t := row; t < end; t++ {
		if pick.add(l.x[nearOnly][next]*l.tracks[t].aside*l.at(t, i, nearOnly), t, nearOnly) {
			return
		}
	}
}

// enterBypass picks the way into cell i of another track of row j. The edge to X takes no step.
func (l *lattice) enterBypass(pick *categorical, j, target, i int, next step) {
	for t := l.first[j-1]; t < l.first[j]; t++ {
		if above := &l.tracks[t]; int(above.target) == target && pick.add(above.bypass*l.at(t, i, next), t, next) {
			return
		}
	}
}
