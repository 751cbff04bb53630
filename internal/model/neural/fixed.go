package neural

import (
	"math"
	"slices"

	"credence/internal/buffer"
	"credence/internal/model/kernel"
)

// valueScale is the fixed point of a convolution's inputs: steps of 0.002, up to ±64.
const valueScale = 1 << 9

// Fixed holds a network's convolutions in 16-bit fixed point, in which a [Tape] that is
// not learning runs about twice as fast. Channel k of a tap is paired with the one half the inputs later.
type Fixed struct {
	weights []kernel.Pair // at half the place of the parameters
	scale   float32
}

// Fix rounds the weights of a layout's convolutions.
func (l *Layout) Fix(params []float32) *Fixed {
	// This scale leaves a convolution's results room up to ±512.
	f := &Fixed{weights: make([]kernel.Pair, len(params)/2), scale: 1 << 13}
	largest := math.Float32bits(1) // without their signs, floats are in the order of their bits
	for _, c := range l.convs {
		for _, w := range c.Weights.In(params) {
			largest = max(largest, math.Float32bits(w)&^(1<<31))
		}
	}
	f.scale = min(f.scale, math.MaxInt16/math.Float32frombits(largest))
	for _, c := range l.convs {
		half, fixed := c.In/2, f.weights[c.Weights.At/2:]
		for inputs := range slices.Chunk(c.Weights.In(params), c.In) {
			for k, w := range inputs[:half] {
				fixed[k] = kernel.Pair{rounded(w * f.scale), rounded(inputs[half+k] * f.scale)}
			}
			fixed = fixed[half:]
		}
	}
	return f
}

// rounded is [math.Round] without a branch. The sum is exact, as a float64 has twice the digits.
func rounded(x float32) int16 { return int16(float64(x) + math.Copysign(0.5, float64(x))) }

// add adds the product of a convolution's weights and x to y.
func (f *Fixed) add(a *Arena, y Tensor, c Conv, x Tensor) {
	half := c.In / 2
	first := x.Slice(0, half).Value
	a.pairs = buffer.Resize(a.pairs, len(first))
	kernel.Pack(a.pairs, first, x.Slice(half, c.In).Value, valueScale)
	kernel.MulAddPairs(y.Values(),
		kernel.Strided[kernel.Pair]{Data: f.weights, At: c.Weights.At / 2, Row: half * c.Taps, Col: 1, Tap: half},
		kernel.Strided[kernel.Pair]{Data: a.pairs, At: Margin - c.Taps/2*c.Step, Row: x.Stride, Tap: c.Step},
		kernel.Shape{M: c.Out, N: y.Width, K: half, Taps: c.Taps}, 1/(valueScale*f.scale))
}
