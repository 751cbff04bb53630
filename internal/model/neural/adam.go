package neural

import (
	"math"
	"slices"

	"credence/internal/model/kernel"
)

// Adam is the optimiser of Kingma and Ba (2015), with decoupled weight decay.
type Adam struct {
	// Mean and Square are the moving averages of the gradient and of its square:
	// all that a resumed run must restore.
	Mean, Square []float32
	// Muon gives each hidden layer's step equal size in every direction (Jordan et
	// al. 2024), in place of Adam's scaling by element.
	Muon  bool
	Decay float64 // of the hidden layers' weights

	layout *Layout
	work   [4][]float32
}

// NewAdam returns an optimiser for the parameters of a layout.
func NewAdam(l *Layout) *Adam {
	return &Adam{Mean: make([]float32, l.Size), Square: make([]float32, l.Size), layout: l}
}

const (
	beta1 = 0.9
	beta2 = 0.99
	// A gradient is cut to this length, a few times the usual, so that one odd batch does no harm.
	maxGradientNorm = 3
)

// Step moves the parameters, and may scale grad down. number counts from 1.
func (o *Adam) Step(params, grad []float32, number int, rate float64) {
	var length float64
	for _, g := range grad {
		length += float64(g) * float64(g)
	}
	kernel.Scale(grad, float32(min(1, maxGradientNorm/math.Sqrt(length))))
	kernel.Scale(o.Mean, beta1)
	kernel.Axpy(o.Mean, 1-beta1, grad)
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, float64(number))) / (1 - math.Pow(beta1, float64(number))))
	for _, b := range o.layout.Blocks {
		weights, mean, square := b.In(params), b.In(o.Mean), b.In(o.Square)
		if !slices.ContainsFunc(mean, func(m float32) bool { return m != 0 }) {
			continue // the loss has not reached this block, so it must not decay
		}
		if b.Hidden {
			kernel.Scale(weights, float32(1-rate*o.Decay))
		}
		if o.Muon && b.Hidden && b.Rows%kernel.Lanes == 0 && b.Cols%kernel.Lanes == 0 {
			// 0.3 per element is about the size of Adam's steps.
			kernel.Axpy(weights, float32(-0.3*rate*math.Sqrt(float64(max(b.Rows, b.Cols)))), o.orthogonalise(b, grad))
			continue
		}
		for i, g := range b.In(grad) {
			square[i] = beta2*square[i] + (1-beta2)*g*g + 1e-20
			weights[i] -= size * mean[i] / (float32(math.Sqrt(float64(square[i]))) + 1e-8)
		}
	}
}

// orthogonalise returns the block's momentum with its singular values brought
// near 1, by five Newton–Schulz steps X ← (a + bA + cA²)X with A = XXᵀ.
func (o *Adam) orthogonalise(block Block, grad []float32) []float32 {
	const a, b, c = 3.4445, -4.7750, 2.0315
	n, m := block.Rows, block.Cols
	for k, size := range [...]int{n * m, n * m, n * n, n * n} {
		o.work[k] = append(o.work[k][:0], make([]float32, size)...)
	}
	x, next, gram, polynomial := o.work[0], o.work[1], o.work[2], o.work[3]
	kernel.Axpy(x, beta1, block.In(o.Mean))
	kernel.Axpy(x, 1-beta1, block.In(grad))
	length := 1e-20
	for _, v := range x {
		length += float64(v) * float64(v)
	}
	kernel.Scale(x, float32(1/math.Sqrt(length)))
	matrix := func(data []float32, cols int) kernel.View { return kernel.View{Data: data, Row: cols, Col: 1} }
	for range 5 {
		clear(gram)
		kernel.DotsAdd(matrix(gram, n), matrix(x, m), matrix(x, m), n, n, m)
		kernel.Mul(matrix(polynomial, n), matrix(gram, n), matrix(gram, n), kernel.Shape{M: n, N: n, K: n, Taps: 1})
		kernel.Scale(polynomial, c)
		kernel.Axpy(polynomial, b, gram)
		kernel.Mul(matrix(next, m), matrix(polynomial, n), matrix(x, m), kernel.Shape{M: n, N: m, K: n, Taps: 1})
		kernel.Axpy(next, a, x)
		x, next = next, x
	}
	return x
}
