package geometry

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/align"
	"credence/internal/protein"
)

// Placement is where a member lies in its family's common frame.
type Placement struct {
	Motion Motion
	// Placed is false for a member that shares fewer than [MinPairs] columns with
	// the placed members. Its distances to the others mean nothing.
	Placed bool
}

// SuperposeFamily brings the members of a multiple alignment into one frame.
// Row m is gapped, and traces[m] has a point for each of its residues, or is
// empty for a member without coordinates.
//
// Each member is fitted to the column means of the others until nothing moves.
// Columns are weighted as in the TM-score, so that a loose tail or a hinged
// domain does not pull the core apart.
func SuperposeFamily(rows []string, traces [][]r3.Vec) []Placement {
	placements := make([]Placement, len(rows))
	columns := make([][]r3.Vec, len(rows))
	for m, row := range rows {
		placements[m].Motion = Identity()
		columns[m] = byColumn(row, traces[m])
	}
	anchor := bestConnected(columns)
	if anchor < 0 {
		return placements
	}
	frame := newConsensus(len(rows[anchor]))
	frame.add(columns[anchor], &placements[anchor].Motion, 1)
	placements[anchor].Placed = true
	var superimposer Superimposer
	for range 20 {
		var moved float64
		for m := range placements {
			moved = max(moved, frame.place(&superimposer, columns[m], &placements[m]))
		}
		if moved < 0.005 { // Å; far below the precision of any structure
			break
		}
	}
	return placements
}

// byColumn spreads a trace over the columns of its row.
func byColumn(row string, trace []r3.Vec) []r3.Vec {
	points := make([]r3.Vec, len(row))
	for c := range points {
		points[c] = protein.Nowhere()
		if row[c] != align.Gap && len(trace) > 0 {
			points[c], trace = trace[0], trace[1:]
		}
	}
	return points
}

// bestConnected returns the member with the most located partners, or -1 if no
// member has coordinates.
func bestConnected(columns [][]r3.Vec) int {
	if len(columns) == 0 {
		return -1
	}
	depth := make([]int, len(columns[0]))
	for _, points := range columns {
		for c, p := range points {
			depth[c] += count(protein.Located(p))
		}
	}
	best, most := -1, -1
	for m, points := range columns {
		partners := 0
		for c, p := range points {
			partners += count(protein.Located(p)) * (depth[c] - 1)
		}
		if partners > most && Observed(points) > 0 {
			best, most = m, partners
		}
	}
	return best
}

// consensus sums the placed members' positions in each column.
type consensus struct {
	sum   []r3.Vec
	depth []int
	// The memory for fitting one member.
	means  []r3.Vec
	shared []align.Pair
}

func newConsensus(columns int) consensus {
	return consensus{make([]r3.Vec, columns), make([]int, columns), make([]r3.Vec, columns), make([]align.Pair, columns)}
}

// add enters a member with sign 1 and withdraws it with sign -1.
func (f consensus) add(points []r3.Vec, motion *Motion, sign int) {
	for c, p := range points {
		if protein.Located(p) {
			f.sum[c] = r3.Add(f.sum[c], r3.Scale(float64(sign), motion.Apply(p)))
			f.depth[c] += sign
		}
	}
}

// place fits a member to the others and returns how far its atoms moved at most.
func (f consensus) place(superimposer *Superimposer, points []r3.Vec, at *Placement) (moved float64) {
	if at.Placed {
		f.add(points, &at.Motion, -1)
	}
	means, shared := f.means, f.shared[:0]
	for c, depth := range f.depth {
		if depth > 0 {
			means[c] = r3.Scale(1/float64(depth), f.sum[c])
			shared = append(shared, align.Pair{I: c, J: c})
		}
	}
	if n := superimposer.Load(means, points, shared); n >= MinPairs {
		// Short chains have a d0 under the usual spread of a family's core.
		d0 := max(3, D0(n))
		if at.Placed {
			motion := superimposer.Refine(at.Motion, d0, 5).Motion
			for _, p := range points {
				if protein.Located(p) {
					moved = max(moved, r3.Norm2(r3.Sub(motion.Apply(p), at.Motion.Apply(p))))
				}
			}
			at.Motion = motion
		} else {
			*at, moved = Placement{superimposer.Search(d0, 4).Motion, true}, math.Inf(1)
		}
	}
	if at.Placed {
		f.add(points, &at.Motion, 1)
	}
	return math.Sqrt(moved)
}
