package neural_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"credence/internal/model/neural"
)

func random(t *neural.Tape, r *rand.Rand, rows, length int) neural.Tensor {
	x := t.Constant(rows, length)
	for row := range rows {
		for i := range length {
			x.Row(row)[i] = float32(r.NormFloat64())
		}
	}
	return x
}

// A convolution learns to give each residue the value of the one before it.
func Example() {
	var layout neural.Layout
	conv := layout.Conv(neural.Shape{In: 4, Out: 4, Taps: 3, Step: 1, Gain: 1})
	r := rand.New(rand.NewPCG(1, 1))
	tape := &neural.Tape{Arena: new(neural.Arena), Params: layout.Random(r), Grad: make([]float32, layout.Size)}
	adam := neural.NewAdam(&layout)
	for step := range 500 {
		tape.Reset()
		clear(tape.Grad)
		x := random(tape, r, 4, 30)
		y := tape.Apply(conv, x)
		for i := 1; i < y.Len; i++ {
			y.GradRow(0)[i] = (y.Row(0)[i] - x.Row(0)[i-1]) / float32(y.Len) // of half the mean squared error
		}
		tape.Backward()
		adam.Step(tape.Params, tape.Grad, step+1, 0.02)
	}
	fmt.Printf("%.2f\n", conv.Weights.In(tape.Params)[0])
	// Output: 1.00
}

func TestConvolutionAgreesWithPlainSums(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{1, 15, 16, 17, 70} {
		var layout neural.Layout
		c := layout.Conv(neural.Shape{In: 8, Out: 4, Taps: 5, Step: 8, Gain: 1})
		tape := &neural.Tape{Arena: new(neural.Arena), Params: layout.Random(r)}
		copy(c.Bias.In(tape.Params), []float32{1, 2, 3, 4})
		x := random(tape, r, c.In, length)
		y := tape.Apply(c, x)
		for out := range c.Out {
			for i, got := range y.Row(out) {
				want := float32(out + 1)
				for k, w := range c.Weights.In(tape.Params)[out*c.Weights.Cols:][:c.Weights.Cols] {
					if j := i + (k/c.In-c.Taps/2)*c.Step; j >= 0 && j < length {
						want += w * x.Row(k % c.In)[j]
					}
				}
				if i >= length {
					want = 0
				}
				if math.Abs(float64(got-want)) > 1e-5 {
					t.Fatalf("length %d, channel %d, residue %d: got %g, want %g", length, out, i, got, want)
				}
			}
		}
	}
}

func TestFixedPointAgreesWithFloats(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 6))
	for _, gain := range []float64{1, 20} {
		var layout neural.Layout
		layout.Add(neural.Block{Rows: 3, Cols: 3, InitSD: 1000})
		c := layout.Conv(neural.Shape{In: 12, Out: 8, Taps: 3, Step: 8, Gain: gain})
		tape := &neural.Tape{Arena: new(neural.Arena), Params: layout.Random(r)}
		x := random(tape, r, c.In, 70)
		want := tape.Apply(c, x)
		tape.Fixed = layout.Fix(tape.Params)
		for k, got := range tape.Apply(c, x).Value {
			if math.Abs(float64(got-want.Value[k])) > 0.003*gain {
				t.Fatalf("gain %g: value %d is %g, want %g", gain, k, got, want.Value[k])
			}
		}
	}
}

func TestGradientOfEveryOperation(t *testing.T) {
	const channels, length = 8, 21
	var layout neural.Layout
	var convs [4]neural.Conv
	for k := range convs {
		convs[k] = layout.Conv(neural.Shape{In: channels, Out: channels, Taps: 3, Step: k + 1, Gain: 0.7})
	}
	bias, scalar := layout.Add(neural.Block{Rows: 2, Cols: channels, InitSD: 1}), layout.Add(neural.Block{Rows: 1, Cols: 1, InitSD: 1})
	params, table := layout.Random(rand.New(rand.NewPCG(1, 3))), make([]float32, channels*channels)
	for k := range table {
		table[k] = float32(k%5-2) / 4
	}
	loss := func(grad []float32) (sum float64) {
		r := rand.New(rand.NewPCG(1, 4))
		tape := &neural.Tape{Arena: new(neural.Arena), Params: params, Grad: grad, Dropout: 0.25, Rand: r}
		x := tape.Residual(tape.Apply(convs[0], random(tape, r, channels, length)), convs[1], convs[2])
		y := tape.Apply(convs[3], x)
		tape.AddScaled(y, tape.MatMul(table, x), scalar.At)
		logits := tape.PairSums(x, y, 3, bias, 1)
		p := tape.New(channels, logits.Len)
		tape.Softmax(p, logits)
		for i := range p.Len {
			sum += float64(p.Row(i % channels)[i])
			p.GradRow(i % channels)[i] = 1
		}
		tape.Backward()
		return sum
	}
	grad, unused := make([]float32, layout.Size), make([]float32, layout.Size)
	loss(grad)
	for _, block := range layout.Blocks {
		var miss, size float64
		for k := block.At; k < block.At+block.Rows*block.Cols; k++ {
			const step = 2e-3
			w := params[k]
			params[k] = w + step
			above := loss(unused)
			params[k] = w - step
			slope := (above - loss(unused)) / (2 * step)
			params[k] = w
			miss, size = miss+math.Abs(slope-float64(grad[k])), size+math.Abs(slope)
		}
		// Single precision, and a few steps cross the corner of a ReLU.
		if !(miss < 0.02*size) {
			t.Errorf("%+v: the gradient is off by %g in %g", block, miss, size)
		}
	}
}

func TestDropoutKeepsTheMean(t *testing.T) {
	tape := &neural.Tape{Arena: new(neural.Arena), Dropout: 0.2, Rand: rand.New(rand.NewPCG(1, 5))}
	x := tape.New(1, 20_000)
	for i := range x.Len {
		x.Row(0)[i] = 1
	}
	tape.ReLU(x)
	var mean, dropped float64
	for _, v := range x.Row(0) {
		if mean += float64(v) / float64(x.Len); v == 0 {
			dropped += 1 / float64(x.Len)
		}
	}
	if math.Abs(mean-1) > 0.02 || math.Abs(dropped-0.2) > 0.02 {
		t.Errorf("mean %g with %g dropped", mean, dropped)
	}
}

func TestMuonEvensOutTheStep(t *testing.T) {
	const n = 16
	var layout neural.Layout
	layout.Add(neural.Block{Rows: n, Cols: n, Hidden: true})
	params, grad := make([]float32, layout.Size), make([]float32, layout.Size)
	for k := range n {
		grad[k*n+k] = float32(k + 1) // its singular values
	}
	adam := neural.NewAdam(&layout)
	adam.Muon = true
	adam.Step(params, grad, 1, 1)
	for k := range n {
		if size := -params[k*n+k] / (0.3 * 4); size < 0.6 || size > 1.25 {
			t.Errorf("singular value %d of the step is %g, want about 1", k, size)
		}
	}
}
