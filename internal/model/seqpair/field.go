package seqpair

import (
	"credence/internal/model/kernel"
	"credence/internal/model/neural"
)

// field scores the cells of one pair. A cell's three scores are linear in its
// hidden units and in both residues' own terms, and that of a match adds the
// cell's two similarities. Swapping the two sides transposes the result.
type field struct {
	lattice
	arena     neural.Arena
	model     *Model
	sides     [2]*Encoding
	closeness float32
	// The sums of the terms at that closeness: the encodings of the rows and of the columns, and the field's weights.
	a, b         neural.Tensor
	params, grad [fieldSize]float32
	// similarities has the planes of a block of rows, and of border more on each side.
	similarities neural.Tensor
	units        neural.Tensor // of every row when learning, and else of one
}

// border is half a window and its spare slot.
const border = window/2 + 1

// rowsOf returns the rows of x that belong to row i of a block, which has so many for each.
func rowsOf(x neural.Tensor, i, each int) neural.Tensor {
	return x.Slice((border+i)*each, (border+i+1)*each)
}

// diagonal views the window around each cell of row i of a block: a row for each
// step along the diagonal, and a matrix for each plane or unit.
func diagonal(x neural.Tensor, i, each int) kernel.View {
	step := each*x.Stride + 1
	return kernel.View{Data: x.Value, At: neural.Margin + (border+i)*each*x.Stride - window/2*step, Row: step, Tap: x.Stride}
}

// plane views one plane from row i of a block on.
func plane(x neural.Tensor, p, i, each int) kernel.View {
	return kernel.View{Data: x.Value, At: neural.Margin + ((border+i)*each+p)*x.Stride, Row: each * x.Stride}
}

// begin starts a pair whose rows are taken in blocks of the given size, a multiple of the tile.
func (f *field) begin(m *Model, a, b *Encoding, block int) {
	f.arena.Reset()
	f.model, f.sides, f.closeness = m, [2]*Encoding{a, b}, closeness(&f.arena, a.frequencies, b.frequencies)
	f.a, f.b = a.at(&f.arena, f.closeness), b.at(&f.arena, f.closeness)
	copy(f.params[:], m.field.In(m.Params))
	kernel.Axpy(f.params[:], f.closeness, m.field.In(m.Params)[fieldSize:])
	f.resize(residuesOf(f.rows[:0], &f.arena, f.a), residuesOf(f.columns[:0], &f.arena, f.b))
	f.similarities = f.arena.Constant((block+2*border)*planes, b.Len())
	f.compare(0, -border, 2*border)
}

// compare fills n rows of the similarities, from row i of the block that starts at
// first. Past either end of the encoding it reads the zeros of the margin.
func (f *field) compare(first, i, n int) {
	for p := range planes {
		u, v := f.a.Slice(planeRows[p], planeRows[p+1]).Transposed(), f.b.Slice(planeRows[p], planeRows[p+1])
		u.At += first + i
		kernel.Mul(plane(f.similarities, p, i, planes), u, v.Values(), kernel.Shape{M: n, N: f.width, K: v.Rows, Taps: 1})
	}
}

// load fills the lattice, with every cell's scores multiplied by sharpness. It
// calls ready for each row, while that is still in the cache.
func (f *field) load(m *Model, a, b *Encoding, sharpness float32, ready func(i int)) {
	const block = 32
	f.begin(m, a, b, block)
	f.units = f.arena.Constant(units, b.Len())
	for first := 0; first < a.Len(); first += block {
		n := min(block, a.Len()-first)
		if first > 0 {
			copy(f.similarities.Value, f.similarities.Value[block*planes*f.similarities.Stride:])
		}
		f.compare(first, border, kernel.Round(n, kernel.Tile))
		for i := range n {
			f.scoreRow(first, i, sharpness)
			ready(first + i)
		}
	}
}

// loadAll fills the lattice, and keeps what [field.backpropagate] needs.
func (f *field) loadAll(m *Model, a, b *Encoding) {
	block := kernel.Round(a.Len(), kernel.Tile)
	f.begin(m, a, b, block)
	f.compare(0, border, block)
	f.units = f.arena.Constant((block+2*border)*units, b.Len())
	for i := range a.Len() {
		f.plainScoreRow(0, i, 1, rowsOf(f.units, i, units))
	}
}

// plainScoreRow fills in the weights of row i of the block that starts at first.
func (f *field) plainScoreRow(first, i int, sharpness float32, hidden neural.Tensor) {
	row, own := f.row(first+i), f.a.Value[neural.Margin+first+i:]
	for k := range units {
		kernel.Shift(hidden.Row(k), f.b.Row(unitRow+k), own[(unitRow+k)*f.a.Stride], neural.NoFloor)
	}
	for k := range runs {
		kernel.Shift(f.run(first+i, k), f.b.Row(scoreRow+k), own[(scoreRow+k)*f.a.Stride], neural.NoFloor)
	}
	weights := hiddenWeights.View(f.params[:])
	weights.Tap = windowSlots
	kernel.MulAdd(hidden.Values(), weights, diagonal(f.similarities, i, planes), kernel.Shape{M: units, N: f.width, K: window, Taps: planes})
	kernel.Shift(hidden.Value, hidden.Value, 0, 0)
	kernel.MulAdd(kernel.View{Data: row, Row: f.width}, outputWeights.View(f.params[:]), hidden.Values(), kernel.Shape{M: runs, N: f.width, K: units, Taps: 1})
	for p := range planes {
		kernel.Axpy(row[:f.width], 1, rowsOf(f.similarities, i, planes).Row(p))
	}
	row = row[:workRun*f.width]
	if sharpness != 1 {
		kernel.Scale(row, sharpness)
	}
	kernel.Exp(row, row)
}

// backpropagate takes the gradients by the logarithms of the lattice's weights. It
// adds those of the field's parameters to grad, and the rest to the encodings'.
func (f *field) backpropagate(slopes *lattice, grad []float32) {
	m, n := f.model, kernel.Round(f.a.Len, kernel.Tile)
	work := f.arena.Constant(units, f.b.Len)
	f.a, f.b = f.arena.WithGrad(f.a), f.arena.WithGrad(f.b)
	clear(f.grad[:])
	for i := range f.a.Len {
		f.backpropagateRow(i, slopes, work)
	}
	// A product has at least a tile of rows, so the planes are padded with zeros.
	var mirrored [kernel.Tile][units][window]float32
	flat := make([]float32, 0, kernel.Tile*units*window)
	for k, w := range hiddenWeights.In(f.params[:]) {
		if slot := k % windowSlots; slot < window {
			mirrored[k/windowSlots%planes][k/(planes*windowSlots)][window-1-slot] = w
		} else {
			f.grad[k] = 0
		}
	}
	for k := range cap(flat) {
		flat = append(flat, mirrored[k/(units*window)][k/window%units][k%window])
	}
	// f.units now holds gradients, and the similarities' replace them in turn.
	for i := range f.a.Len {
		kernel.Mul(work.Values(), kernel.View{Data: flat, Row: units * window, Col: 1, Tap: window}, diagonal(f.units, i, units),
			kernel.Shape{M: kernel.Tile, N: f.width, K: window, Taps: units})
		for p := range planes {
			out := rowsOf(f.similarities, i, planes).Row(p)
			copy(out, work.Row(p))
			kernel.Axpy(out, 1, slopes.run(i, matchRun))
		}
	}
	for p := range planes {
		u, v, cells := f.a.Slice(planeRows[p], planeRows[p+1]), f.b.Slice(planeRows[p], planeRows[p+1]), plane(f.similarities, p, 0, planes)
		kernel.DotsAdd(u.Grads(), v.Values(), cells, u.Rows, n, f.width)
		kernel.MulAdd(v.Grads(), u.Values(), cells, kernel.Shape{M: u.Rows, N: f.width, K: f.a.Len, Taps: 1})
	}
	backpropagateResidues(f.a, f.rows, slopes.rows)
	backpropagateResidues(f.b, f.columns, slopes.columns)
	for k, by := range [terms]float32{1, f.closeness} {
		kernel.Axpy(m.field.In(grad)[k*fieldSize:][:fieldSize], by, f.grad[:])
		kernel.Axpy(f.sides[0].term(k).Grad, by, f.a.Grad)
		kernel.Axpy(f.sides[1].term(k).Grad, by, f.b.Grad)
	}
}

func (f *field) backpropagateRow(i int, slopes *lattice, work neural.Tensor) {
	hidden, scores := rowsOf(f.units, i, units), kernel.View{Data: slopes.row(i), Row: f.width}
	kernel.DotsAdd(outputWeights.View(f.grad[:]), scores, hidden.Values(), runs, units, f.width)
	kernel.Mul(work.Values(), kernel.View{Data: outputWeights.In(f.params[:]), Row: 1, Col: units}, scores, kernel.Shape{M: units, N: f.width, K: workRun, Taps: 1})
	kernel.Gate(work.Value, hidden.Value)
	copy(hidden.Value, work.Value)

	weights, cells := hiddenWeights.View(f.grad[:]), diagonal(f.similarities, i, planes)
	for range planes {
		kernel.DotsAdd(weights, work.Values(), cells, units, windowSlots, f.width)
		weights.At, cells.At = weights.At+windowSlots, cells.At+cells.Tap
	}
	share := func(row int, slope []float32) {
		f.a.GradRow(row)[i] += kernel.Sum(slope)
		kernel.Axpy(f.b.GradRow(row), 1, slope)
	}
	for k := range units {
		share(unitRow+k, work.Row(k))
	}
	for k := range workRun {
		share(scoreRow+k, slopes.run(i, k))
	}
}

func backpropagateResidues(x neural.Tensor, weights, slopes []residue) {
	for i, r := range weights {
		s := slopes[i]
		for k, slope := range [...]float32{s.short * (1 - r.short), s.long * (1 - r.long), s.terminal[0], s.terminal[1]} {
			x.GradRow(residueRow + k)[i] += slope
		}
	}
}
