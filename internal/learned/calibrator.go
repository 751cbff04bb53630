package learned

import (
	"math"
	"math/rand/v2"

	"credence/internal/model/kernel"
	"credence/internal/model/neural"
)

// calibrator turns evidence into a probability: a logistic regression with a small hidden layer beside it.
type calibrator struct {
	layout                 neural.Layout
	direct, hidden, output neural.Conv
	params                 []float32
}

// newCalibrator returns one that passes on the probability whose [logit] is its first input.
func newCalibrator(inputs int) *calibrator {
	const units = 16
	c := new(calibrator)
	c.direct = c.layout.Conv(neural.Shape{In: inputs, Out: kernel.Tile})
	c.hidden = c.layout.Conv(neural.Shape{In: inputs, Out: units, Gain: 0.7, Hidden: true})
	c.output = c.layout.Conv(neural.Shape{In: units, Out: kernel.Tile, Hidden: true})
	c.params = c.layout.Random(rand.New(rand.NewPCG(0, 0)))
	c.direct.Weights.In(c.params)[0] = logitUnit
	return c
}

// logitUnit brings log-odds to the size of the other inputs.
const logitUnit = 3

// logit returns the log-odds of p, in units of logitUnit and bounded near 0 and 1.
func logit(p float32) float32 {
	const margin = 0.003
	return kernel.Log((p+margin)/(1+margin-min(p, 1))) / logitUnit
}

// logOdds returns a tensor whose first row has the log-odds of each column of x.
func (c *calibrator) logOdds(t *neural.Tape, x neural.Tensor) neural.Tensor {
	y, hidden := t.Apply(c.direct, x), t.Apply(c.hidden, x)
	t.ReLU(hidden)
	t.Add(y, c.output, hidden)
	return y
}

// apply returns the probability of each column of x.
func (c *calibrator) apply(arena *neural.Arena, x neural.Tensor) []float32 {
	odds := c.logOdds(&neural.Tape{Arena: arena, Params: c.params}, x).Row(0)
	kernel.Exp(odds, odds)
	p := make([]float32, x.Len)
	for k := range p {
		p[k] = odds[k] / (1 + odds[k])
	}
	return p
}

// outcome is an aligned pair whose truth is known. Its probability is the lowest
// that its sets of inputs get: it has one of its own, or one for each residue.
type outcome struct {
	inputs []float32
	right  bool
	core   bool // its reference judges only a core
}

// fit minimises the cross-entropy of outcomes by Adam. The pairs of a core are easier
// and more clear-cut than the evidence shows, so their log-odds get an offset and a steepness, which are not kept.
func (c *calibrator) fit(outcomes []outcome) {
	const batch, mostSteps, decay, offsetRate = 512, 3000, 0.1, 0.3
	steps := min(len(outcomes)/16+1, mostSteps)
	r, adam, grad := rand.New(rand.NewPCG(0, 1)), neural.NewAdam(&c.layout), make([]float32, len(c.params))
	adam.Decay = decay
	rows, sets := c.direct.In, len(outcomes[0].inputs)/c.direct.In
	var arena neural.Arena
	var drawn [batch]outcome
	offset, steepness := 0.0, 1.0
	for step := range steps {
		arena.Reset()
		x := arena.Constant(rows, sets*batch)
		for k := range drawn {
			drawn[k] = outcomes[r.IntN(len(outcomes))]
			for at, v := range drawn[k].inputs {
				x.Row(at % rows)[k*sets+at/rows] = v
			}
		}
		clear(grad)
		t, rate := &neural.Tape{Arena: &arena, Params: c.params, Grad: grad}, 0.01*float64(steps-step)/float64(steps)
		y := c.logOdds(t, x)
		for k, o := range drawn {
			lowest := k * sets
			if last := lowest + sets - 1; y.Row(0)[last] < y.Row(0)[lowest] {
				lowest = last
			}
			logOdds, by, plus, truth := float64(y.Row(0)[lowest]), 1.0, 0.0, 0.0
			if o.core {
				by, plus = steepness, offset
			}
			if o.right {
				truth = 1
			}
			slope := 1/(1+math.Exp(-by*logOdds-plus)) - truth
			if y.GradRow(0)[lowest] = float32(by * slope / batch); o.core {
				offset, steepness = offset-offsetRate*rate*slope, steepness-offsetRate*rate*slope*logOdds/8
			}
		}
		t.Backward()
		adam.Step(c.params, grad, step+1, rate)
	}
}
