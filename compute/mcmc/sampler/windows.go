package sampler

import (
	"math"
	"slices"

	"credence/compute/mcmc/partial"
)

const (
	// A window has at least minWindow rows, unless the sequences end first, and more across a
	// long edge. Each doubling is less than half as likely, so each costs less time than the last.
	minWindow = 24
	doubling  = 0.15
	maxWindow = 256
	// maxCells bounds the memory of a window, at 50 MB or so.
	maxCells = 1 << 18
)

// stretch is the whole or a part of the alignment around V.
type stretch struct {
	old      []column         // as it stands
	rows     []column         // the fixed alignment of Y with Z
	profiles []partial.Vector // of V, one for each row
	messages []partial.Vector // from X, one for each of its characters
}

// cut is a column that holds Y and Z, and stays as it is between two windows.
type cut struct {
	column, row int
	at          int  // the characters of X before it
	x           step // to X: both or nearOnly
}

// cutAnywhere sets c.cuts to columns some way apart. The choice looks only at what a
// realignment keeps, so it is the same before and after and the move is a Gibbs step.
// Across a long edge the alignment is loose, and every cut would hold it in place.
func (c *Chain) cutAnywhere(whole *stretch, length float64) {
	height := int(float64(c.window) * (1 + 2*min(length, 3)))
	for height < maxWindow && c.rng.Float64() < doubling {
		height *= 2
	}
	c.cuts = c.cuts[:0]
	left := 1 + c.rng.IntN(2*height)
	for row, nodes := range whole.rows {
		if nodes == fixedPair && left <= 0 {
			c.cuts, left = append(c.cuts, cut{row: row}), height
		} else {
			left--
		}
	}
	c.locateCuts(whole.old)
}

// locateCuts completes c.cuts, which have their rows.
func (c *Chain) locateCuts(old []column) {
	k, row, at := 0, 0, 0
	for n := range c.cuts {
		cut := &c.cuts[n]
		for ; row < cut.row || old[k]&fixedPair == 0; k++ {
			at += int(old[k] & nodeX)
			if old[k]&fixedPair != 0 {
				row++
			}
		}
		cut.column, cut.at, cut.x = k, at, nearOnly-step(old[k]&nodeX)
	}
}

// windows visits the windows between c.cuts, each with the column that follows it, or 0 at the end.
// It stops and reports false if visit does.
func (c *Chain) windows(whole *stretch, visit func(w *window, next column) bool) bool {
	w := &c.lattice.window
	w.before = [3]step{terminus, terminus, terminus}
	var from cut
	for n := 0; ; n++ {
		to, next := cut{len(whole.old), len(whole.rows), len(whole.messages), terminus}, column(0)
		w.after = [3]step{terminus, terminus, terminus}
		if n < len(c.cuts) {
			to = c.cuts[n]
			w.after, next = [3]step{to.x, both, both}, nodeV|fixedPair|column(nearOnly-to.x)
		}
		w.stretch = stretch{whole.old[from.column:to.column], whole.rows[from.row:to.row], whole.profiles[from.row:to.row], whole.messages[from.at:to.at]}
		if !visit(w, next) {
			return false
		}
		if next == 0 {
			return true
		}
		from, w.before = cut{column: to.column + 1, row: to.row + 1, at: to.at + int(next&nodeX)}, w.after
	}
}

// resample draws each window from its exact conditional distribution, and returns the
// columns. It reuses dst. A window whose paths the lattice leaves out could not be drawn
// again, so it stays as it is.
func (c *Chain) resample(dst []column, move Move, whole *stretch) []column {
	dst = dst[:0]
	c.windows(whole, func(w *window, next column) bool {
		start := len(dst)
		if (c.lattice.aside > 0 || !slices.ContainsFunc(w.old, isAside)) && c.lattice.fill(w) {
			dst = c.lattice.draw(dst, w, c.rng)
			c.count(move, !slices.Equal(dst[start:], w.old))
		} else {
			dst = append(dst, w.old...)
		}
		if next != 0 {
			dst = append(dst, next)
		}
		return true
	})
	return dst
}

func isAside(col column) bool { return col&(nodeV|fixedPair) == nodeV }

// sum is resample for a lattice that leaves nothing out, and needs no old columns. It also returns
// the log weight of all that it could have drawn, up to a factor that depends only on the rates and
// the number of cuts. That is NaN if a window cannot be filled.
func (c *Chain) sum(dst []column, whole *stretch) (_ []column, logWeight float64) {
	dst = dst[:0]
	if !c.windows(whole, func(w *window, next column) bool {
		if !c.lattice.fill(w) {
			return false
		}
		logWeight += math.Log(c.lattice.total(w)) - c.lattice.logScale
		if dst = c.lattice.draw(dst, w, c.rng); next != 0 {
			dst = append(dst, next)
		}
		return true
	}) {
		return dst, math.NaN()
	}
	for _, cut := range c.cuts {
		if cut.x == both {
			var odds [1]float32
			partial.Dots(odds[:], &whole.profiles[cut.row], whole.messages[cut.at:cut.at+1])
			logWeight += math.Log(float64(odds[0]))
		}
	}
	return dst, logWeight
}
