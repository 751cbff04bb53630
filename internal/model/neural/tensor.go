// Package neural evaluates and differentiates convolutional networks along a
// sequence. A [Tape] runs each operation at once and, if it is learning,
// remembers how to send gradients back through it.
package neural

import "credence/internal/model/kernel"

// Margin is the number of zeros on each side of a row, and so the farthest
// that a convolution can reach.
const Margin = kernel.Lanes

// Tensor holds one row for each channel and one column for each residue.
// Everything outside the first Len columns of Value is 0.
type Tensor struct {
	Value, Grad      []float32 // Grad is nil for a constant
	Rows, Len, Width int       // Width is Len in whole vectors
	Stride           int
}

// Slice returns rows [from, to), which share t's memory.
func (t Tensor) Slice(from, to int) Tensor {
	t.Rows = to - from
	t.Value = t.Value[from*t.Stride : to*t.Stride+Margin]
	if t.Grad != nil {
		t.Grad = t.Grad[from*t.Stride : to*t.Stride+Margin]
	}
	return t
}

// Row returns the Width values of a channel.
func (t Tensor) Row(r int) []float32 { return t.Value[Margin+r*t.Stride:][:t.Width] }

// GradRow returns the Width gradients of a channel.
func (t Tensor) GradRow(r int) []float32 { return t.Grad[Margin+r*t.Stride:][:t.Width] }

// Values returns the values as a channel × residue matrix.
func (t Tensor) Values() kernel.View {
	return kernel.View{Data: t.Value, At: Margin, Row: t.Stride, Col: 1}
}

// Transposed returns the values as a residue × channel matrix.
func (t Tensor) Transposed() kernel.View {
	return kernel.View{Data: t.Value, At: Margin, Row: 1, Col: t.Stride}
}

// Grads returns the gradients as a channel × residue matrix.
func (t Tensor) Grads() kernel.View {
	return kernel.View{Data: t.Grad, At: Margin, Row: t.Stride, Col: 1}
}

// trim zeroes the columns from Len to Width of the values or the gradients.
func (t Tensor) trim(data []float32) {
	for r := range t.Rows {
		clear(data[Margin+r*t.Stride:][t.Len:t.Width])
	}
}

// Arena hands out zeroed memory that [Arena.Reset] takes back all at once.
// The zero value is ready for use.
type Arena struct {
	block []float32
	used  int           // of the block
	pairs []kernel.Pair // work space of [Fixed]
	taken int           // since the last reset, from this block and earlier ones
}

// arenaBlock is the least size of a block, in values. Go starts allocations
// this large on a page, so every tensor starts on a cache line.
const arenaBlock = 1 << 14

func (a *Arena) take(n int) []float32 {
	x := a.takeUsed(n)
	clear(x)
	return x
}

// takeUsed returns memory that may hold anything.
func (a *Arena) takeUsed(n int) []float32 {
	if a.taken += n; a.used+n > len(a.block) {
		a.block, a.used = make([]float32, max(n, arenaBlock)), n
		return a.block[:n]
	}
	a.used += n
	return a.block[a.used-n : a.used]
}

// Reset lets the arena reuse everything it has handed out.
func (a *Arena) Reset() {
	if a.taken > len(a.block) {
		a.block = make([]float32, max(a.taken+a.taken/4, arenaBlock))
	}
	a.used, a.taken = 0, 0
}

// Constant returns a tensor of zeros without gradients.
func (a *Arena) Constant(rows, length int) Tensor {
	t := Tensor{Rows: rows, Len: length, Width: kernel.Round(length, kernel.Lanes)}
	// An odd number of cache lines spreads the rows over the cache's sets.
	t.Stride = ((t.Width+Margin)/kernel.Lanes | 1) * kernel.Lanes
	t.Value = a.take(rows*t.Stride + Margin)
	return t
}

// Copy returns a constant with t's values.
func (a *Arena) Copy(t Tensor) Tensor {
	values := a.takeUsed(len(t.Value))
	copy(values, t.Value)
	t.Value, t.Grad = values, nil
	return t
}

// WithGrad returns t's values with new, zeroed gradients.
func (a *Arena) WithGrad(t Tensor) Tensor {
	t.Grad = a.take(len(t.Value))
	return t
}
