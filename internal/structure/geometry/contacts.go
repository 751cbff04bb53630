package geometry

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/protein"
)

// Contacts yields points by index with their partners closer than radius, so
// that each such pair comes once, under either of its points. Missing atoms are
// left out. The slice of partners is valid only until the next step.
func Contacts(points []r3.Vec, radius float64) iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		g := newGrid(points, radius)
		partners := make([]int32, len(g.index)+overrun)
		limit := float32(radius * radius)
		for k, i := range g.index {
			cell := g.cells[i]
			candidates := runs{{int32(k + 1), g.start[cell+2]}}
			for r, c := range [...]int{g.row, g.layer - g.row, g.layer, g.layer + g.row} {
				candidates[1+r] = [2]int32{g.start[cell+c-1], g.start[cell+c+2]}
			}
			if n := g.collect(k, &candidates, limit, partners); !yield(int(i), partners[:n]) {
				return
			}
		}
	}
}

// runs are stretches of the sorted points. Of the 27 cells around a point, those from its own on make five.
type runs = [5][2]int32

// overrun is the room that the vector kernel needs past the end of its slices.
const overrun = 8

// grid holds points sorted into cubic cells, with an empty border.
type grid struct {
	row, layer int       // the steps between cells along y and z
	cells      []int     // by point
	start      []int32   // by cell, into the sorted points
	x, y, z    []float32 // of the sorted points, from the grid's corner
	index      []int32   // of the sorted points
}

func newGrid(points []r3.Vec, edge float64) grid {
	box, located := bounds(points)
	if located == 0 {
		return grid{}
	}
	size := r3.Sub(box.Max, box.Min)
	// Scattered points get larger cells, which keeps memory linear in their number.
	for (size.X/edge+3)*(size.Y/edge+3)*(size.Z/edge+3) > float64(64*located+64) {
		edge *= 1.25
	}
	g := grid{row: int(size.X/edge) + 3, cells: make([]int, len(points)), index: make([]int32, located, located+overrun)}
	coordinates := make([]float32, 3*located+overrun)
	g.x, g.y, g.z = coordinates[:located], coordinates[located:2*located], coordinates[2*located:3*located]
	g.layer = g.row * (int(size.Y/edge) + 3)
	g.start = make([]int32, g.layer*(int(size.Z/edge)+3)+2)
	for i, p := range points {
		if protein.Located(p) {
			p = r3.Sub(p, box.Min)
			g.cells[i] = int(p.X/edge) + 1 + g.row*(int(p.Y/edge)+1) + g.layer*(int(p.Z/edge)+1)
			g.start[g.cells[i]+2]++
		}
	}
	for c := 1; c < len(g.start); c++ {
		g.start[c] += g.start[c-1]
	}
	// Filling a cell moves its entry of start up to where the next cell begins.
	for i, p := range points {
		if protein.Located(p) {
			p = r3.Sub(p, box.Min)
			next := &g.start[g.cells[i]+1]
			g.x[*next], g.y[*next], g.z[*next], g.index[*next] = float32(p.X), float32(p.Y), float32(p.Z), int32(i)
			*next++
		}
	}
	return g
}

func bounds(points []r3.Vec) (box r3.Box, located int) {
	far := math.Inf(1)
	box = r3.Box{Min: r3.Vec{X: far, Y: far, Z: far}, Max: r3.Vec{X: -far, Y: -far, Z: -far}}
	for _, p := range points {
		if protein.Located(p) {
			box.Min = r3.Vec{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y), Z: min(box.Min.Z, p.Z)}
			box.Max = r3.Vec{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y), Z: max(box.Max.Z, p.Z)}
			located++
		}
	}
	return box, located
}

// plainCollect writes the indices of the candidates within a squared distance of the sorted point k, and returns their number.
func (g *grid) plainCollect(k int, candidates *runs, limit float32, into []int32) (n int) {
	px, py, pz := g.x[k], g.y[k], g.z[k]
	for _, run := range candidates {
		index := g.index[run[0]:run[1]]
		xs, ys, zs := g.x[run[0]:][:len(index)], g.y[run[0]:][:len(index)], g.z[run[0]:][:len(index)]
		for c, i := range index {
			x, y, z := px-xs[c], py-ys[c], pz-zs[c]
			into[n] = i
			n += count(x*x+y*y+z*z < limit)
		}
	}
	return n
}
