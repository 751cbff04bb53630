package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"credence/internal/model/kernel"
)

// NoFloor makes [kernel.Shift] a plain sum.
const NoFloor = -math.MaxFloat32

// Tape runs a network. With Grad set it learns: its tensors carry gradients,
// and [Tape.Backward] adds those of the parameters to Grad.
type Tape struct {
	*Arena
	Params, Grad []float32
	Fixed        *Fixed // if set, it stands in for the convolutions' weights. Not for learning
	// Dropout is the chance that [Tape.ReLU] silences a unit, drawn from Rand.
	Dropout  float32
	Rand     *rand.Rand
	adjoints []func()
}

// New returns a tensor of zeros.
func (t *Tape) New(rows, length int) Tensor {
	x := t.Constant(rows, length)
	if t.Grad != nil {
		x = t.WithGrad(x)
	}
	return x
}

// Record notes how to send gradients back through an operation just done.
func (t *Tape) Record(backward func()) {
	if t.Grad != nil {
		t.adjoints = append(t.adjoints, backward)
	}
}

// Backward sends the tensors' gradients back through every operation.
func (t *Tape) Backward() {
	for _, backward := range slices.Backward(t.adjoints) {
		backward()
	}
	t.adjoints = nil
}

// Apply returns the convolution of x.
func (t *Tape) Apply(c Conv, x Tensor) Tensor {
	y := t.New(c.Out, x.Len)
	t.Add(y, c, x)
	return y
}

// Add adds the convolution of x to y.
func (t *Tape) Add(y Tensor, c Conv, x Tensor) {
	reach := c.Taps / 2 * c.Step
	w, in := c.Weights.View(t.Params), x.Values()
	w.Tap, in.At, in.Tap = c.In, in.At-reach, c.Step
	if t.Fixed != nil {
		t.Fixed.add(t.Arena, y, c, x)
	} else {
		kernel.MulAdd(y.Values(), w, in, kernel.Shape{M: c.Out, N: y.Width, K: c.In, Taps: c.Taps})
	}
	for r, bias := range c.Bias.In(t.Params) {
		kernel.Shift(y.Row(r), y.Row(r), bias, NoFloor)
	}
	y.trim(y.Value)
	t.Record(func() {
		y.trim(y.Grad)
		for r := range c.Out {
			t.Grad[c.Bias.At+r] += kernel.Sum(y.GradRow(r))
		}
		dw, out := c.Weights.View(t.Grad), y.Grads()
		for range c.Taps {
			kernel.DotsAdd(dw, out, in, c.Out, c.In, y.Width)
			dw.At, in.At = dw.At+c.In, in.At+c.Step
		}
		if x.Grad != nil {
			w.Row, w.Col = w.Col, w.Row
			out.At, out.Tap = out.At+reach, -c.Step
			kernel.MulAdd(x.Grads(), w, out, kernel.Shape{M: c.In, N: y.Width, K: c.Out, Taps: c.Taps})
		}
	})
}

// Residual returns x + outer(ReLU(inner(x))). It takes over x's gradients,
// so nothing else may use x.
func (t *Tape) Residual(x Tensor, inner, outer Conv) Tensor {
	hidden := t.Apply(inner, x)
	t.ReLU(hidden)
	if t.Grad != nil {
		x.Value = t.Copy(x).Value
	}
	t.Add(x, outer, hidden)
	return x
}

// dropoutNoise holds uniform numbers. Dropout reads a run of them from a random place,
// since drawing one for each unit would cost more than the layer.
var dropoutNoise = sync.OnceValue(func() []float32 {
	r, x := rand.New(rand.NewPCG(0, 0)), make([]float32, 1<<16)
	for i := range x {
		x[i] = r.Float32()
	}
	return x
})

// ReLU replaces x by max(x, 0), with dropout.
func (t *Tape) ReLU(x Tensor) {
	kernel.Shift(x.Value, x.Value, 0, 0)
	rescale := 1 / (1 - t.Dropout)
	if t.Dropout > 0 {
		var dropoutMask [2048]float32
		for run := range slices.Chunk(x.Value, len(dropoutMask)) {
			kernel.Shift(dropoutMask[:], dropoutNoise()[t.Rand.IntN(len(dropoutNoise())-len(dropoutMask)):], -t.Dropout, 0)
			kernel.Gate(run, dropoutMask[:])
			kernel.Scale(run, rescale)
		}
	}
	t.Record(func() {
		kernel.Gate(x.Grad, x.Value)
		kernel.Scale(x.Grad, rescale)
	})
}

// MatMul returns table·x for a fixed square table, given by rows.
func (t *Tape) MatMul(table []float32, x Tensor) Tensor {
	y, shape := t.New(x.Rows, x.Len), kernel.Shape{M: x.Rows, N: x.Width, K: x.Rows, Taps: 1}
	kernel.Mul(y.Values(), kernel.View{Data: table, Row: x.Rows, Col: 1}, x.Values(), shape)
	if x.Grad != nil {
		t.Record(func() {
			kernel.MulAdd(x.Grads(), kernel.View{Data: table, Row: 1, Col: x.Rows}, y.Grads(), shape)
		})
	}
	return y
}

// AddScaled adds x to y, times the parameter at the given index.
func (t *Tape) AddScaled(y, x Tensor, index int) {
	kernel.Axpy(y.Value, t.Params[index], x.Value)
	t.Record(func() {
		var sum float32
		for i, v := range x.Value {
			sum += v * y.Grad[i]
		}
		t.Grad[index] += sum
		if x.Grad != nil {
			kernel.Axpy(x.Grad, t.Params[index], y.Grad)
		}
	})
}

// PairSums returns a column for each pair of residues i and i + separation: the sum of
// column i of first, column i + separation of second, and a row of the block bias.
func (t *Tape) PairSums(first, second Tensor, separation int, bias Block, row int) Tensor {
	y, at := t.New(first.Rows, first.Len-separation), bias.At+row*bias.Cols
	shifted := func(data []float32, r int) []float32 { return data[Margin+r*second.Stride+separation:][:y.Width] }
	for r := range y.Rows {
		kernel.Shift(y.Row(r), first.Row(r), t.Params[at+r], NoFloor)
		kernel.Axpy(y.Row(r), 1, shifted(second.Value, r))
	}
	y.trim(y.Value)
	t.Record(func() {
		y.trim(y.Grad)
		for r := range y.Rows {
			t.Grad[at+r] += kernel.Sum(y.GradRow(r))
			kernel.Axpy(first.GradRow(r)[:y.Width], 1, y.GradRow(r))
			kernel.Axpy(shifted(second.Grad, r), 1, y.GradRow(r))
		}
	})
	return y
}

// Softmax sets each column of p to the distribution whose logits are in x. If p
// is a constant, no gradient passes.
func (t *Tape) Softmax(p, x Tensor) {
	kernel.Exp(p.Value, x.Value)
	sums := t.take(p.Width)
	for r := range p.Rows {
		kernel.Axpy(sums, 1, p.Row(r))
	}
	for r := range p.Rows {
		row := p.Value[r*p.Stride : (r+1)*p.Stride+Margin]
		clear(row[:Margin])
		clear(row[Margin+p.Len:])
		for i, sum := range sums[:p.Len] {
			row[Margin+i] /= sum
		}
	}
	if p.Grad == nil {
		return
	}
	t.Record(func() {
		clear(sums)
		for r := range p.Rows {
			grad := p.GradRow(r)
			for i, v := range p.Row(r) {
				sums[i] += v * grad[i]
			}
		}
		for r := range p.Rows {
			grad, out := p.GradRow(r), x.GradRow(r)
			for i, v := range p.Row(r) {
				out[i] += v * (grad[i] - sums[i])
			}
		}
	})
}
