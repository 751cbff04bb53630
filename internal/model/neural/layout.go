package neural

import (
	"math"
	"math/rand/v2"

	"credence/internal/model/kernel"
)

// Block is a matrix within a network's one vector of parameters, by rows.
type Block struct {
	At, Rows, Cols int
	InitSD         float64 // standard deviation of its starting values
	// Hidden marks a map from one hidden layer to another.
	Hidden bool
}

// In returns the block's part of the parameters or of their gradient.
func (b Block) In(vector []float32) []float32 { return vector[b.At:][:b.Rows*b.Cols] }

// View returns the block as a matrix.
func (b Block) View(vector []float32) kernel.View {
	return kernel.View{Data: b.In(vector), Row: b.Cols, Col: 1}
}

// Layout gives each block its place. The zero value is empty.
type Layout struct {
	Blocks []Block
	Size   int // a whole number of vectors
	convs  []Conv
}

// Add appends a block and returns it with its place.
func (l *Layout) Add(b Block) Block {
	b.At = l.Size
	l.Size += kernel.Round(b.Rows*b.Cols, kernel.Lanes)
	l.Blocks = append(l.Blocks, b)
	return b
}

// Random returns starting values for all blocks.
func (l *Layout) Random(r *rand.Rand) []float32 {
	params := make([]float32, l.Size)
	for _, b := range l.Blocks {
		for i := range b.In(params) {
			params[b.At+i] = float32(b.InitSD * r.NormFloat64())
		}
	}
	return params
}

// Shape describes a convolution over Taps residues, Step apart and centred.
// In and Out are multiples of [kernel.Tile].
type Shape struct {
	In, Out, Taps, Step int
	Gain                float64 // how much it scales its input at the start
	Hidden              bool    // see [Block.Hidden]
}

// Conv is a convolution with a bias. A row of its weights runs through the
// input channels once for each tap.
type Conv struct {
	Shape
	Weights, Bias Block
}

// Conv appends a convolution.
func (l *Layout) Conv(s Shape) Conv {
	s.Taps = max(s.Taps, 1)
	inputs := s.In * s.Taps
	c := Conv{
		Shape:   s,
		Weights: l.Add(Block{Rows: s.Out, Cols: inputs, InitSD: s.Gain / math.Sqrt(float64(inputs)), Hidden: s.Hidden}),
		Bias:    l.Add(Block{Rows: s.Out, Cols: 1}),
	}
	l.convs = append(l.convs, c)
	return c
}
