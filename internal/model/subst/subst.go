// Package subst holds reversible models of amino-acid substitution. Time is in
// expected substitutions per site, and tables are indexed by residue code.
package subst

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"credence/internal/protein"
)

const size = protein.Size

// MinFrequency is the smallest frequency that a model may give a residue. Odds
// divide by it, so it bounds them.
const MinFrequency = 1e-6

// Matrix has a number for each pair of standard amino acids.
type Matrix = [size][size]float64

// Table has a number for each pair of residue codes, [protein.Unknown] included.
type Table = [size + 1][size + 1]float64

// Model is a reversible Markov chain on the amino acids. It never changes, so
// workers may share one.
type Model struct {
	pi    [size]float64
	logPi [size + 1]float64
	// P(b|a,t)/π(b) = Σ_k vectors[a][k]·vectors[b][k]·exp(values[k]·t)
	values  [size]float64
	vectors Matrix
}

// New returns the model with rates Q(a,b) ∝ exchangeabilities[a][b]·frequencies[b],
// scaled to one substitution per unit of time. It renormalises the frequencies
// and ignores the diagonal.
func New(exchangeabilities Matrix, frequencies [size]float64) (*Model, error) {
	m := new(Model)
	var sum float64
	for _, f := range frequencies {
		sum += f
	}
	for a, f := range frequencies {
		if m.pi[a] = f / sum; !(f > 0 && m.pi[a] >= MinFrequency) {
			return nil, fmt.Errorf("the frequency of %c is %g; every frequency must be at least %g", protein.Letters[a], f, MinFrequency)
		}
		m.logPi[a] = math.Log(m.pi[a])
	}
	q, err := symmetricRates(&exchangeabilities, &m.pi)
	if err != nil {
		return nil, err
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(q, true) {
		return nil, errors.New("the rate matrix has no eigen-decomposition")
	}
	var u mat.Dense
	eigen.VectorsTo(&u)
	eigen.Values(m.values[:])
	m.values[size-1] = 0 // the largest belongs to π, and differs from 0 only by rounding
	for a := range size {
		for k := range size {
			m.vectors[a][k] = u.At(a, k) / math.Sqrt(m.pi[a])
		}
	}
	return m, nil
}

// symmetricRates returns Π^½·Q·Π^−½, which has the eigenvalues of Q.
func symmetricRates(s *Matrix, pi *[size]float64) (*mat.SymDense, error) {
	q := mat.NewSymDense(size, nil)
	var rate float64
	for a := range size {
		var leave float64
		for b, x := range s[a] {
			if a == b {
				continue
			}
			if !(x >= 0) || x != s[b][a] {
				return nil, fmt.Errorf("the exchangeability of %c and %c must be 0 or more and the same both ways", protein.Letters[a], protein.Letters[b])
			}
			q.SetSym(a, b, x*math.Sqrt(pi[a]*pi[b]))
			leave += x * pi[b]
		}
		q.SetSym(a, a, -leave)
		rate += pi[a] * leave
	}
	if math.IsInf(rate, 0) || math.IsInf(1/rate, 0) {
		return nil, errors.New("the exchangeabilities must be finite and not all 0")
	}
	q.ScaleSym(1/rate, q)
	return q, nil
}

// Frequencies returns the stationary distribution π.
func (m *Model) Frequencies() [size]float64 { return m.pi }

// Spectrum returns the eigenvalues of the rate matrix, the last of which is 0, and vectors such
// that P(b|a,t)/π(b) = Σ_k vectors[a][k]·vectors[b][k]·exp(values[k]·t).
func (m *Model) Spectrum() (values [size]float64, vectors Matrix) { return m.values, m.vectors }

// LogFrequency returns Σ log π over a sequence. An unknown residue has π = 1.
func (m *Model) LogFrequency(sequence []uint8) float64 {
	var sum float64
	for _, a := range sequence {
		sum += m.logPi[a]
	}
	return sum
}

// Transition sets p[a][b] to P(b|a,t), for t ≥ 0.
func (m *Model) Transition(t float64, p *Matrix) {
	var odds Table
	m.Odds(t, &odds)
	for a := range size {
		for b := range size {
			p[a][b] = odds[a][b] * m.pi[b]
		}
	}
}

// Odds sets odds[a][b] to P(b|a,t)/π(b), which is symmetric, for t ≥ 0. An
// unknown residue has odds 1 against everything.
func (m *Model) Odds(t float64, odds *Table) {
	// Summing P − I keeps small probabilities exact as t approaches 0.
	var weights [size]float64
	for k, v := range m.values {
		weights[k] = math.Expm1(v * t)
	}
	m.combine(&weights, odds, 1)
	for a := range size {
		odds[a][a] += 1 / m.pi[a]
		for b, x := range odds[a] {
			if x < 0 {
				odds[a][b] = 0
			}
		}
	}
}

// OddsSlope sets slope to the derivative of [Model.Odds] with respect to t, so
// that dP(b|a,t)/dt = slope[a][b]·π(b).
func (m *Model) OddsSlope(t float64, slope *Table) {
	var weights [size]float64
	for k, v := range m.values {
		weights[k] = v * math.Exp(v*t)
	}
	m.combine(&weights, slope, 0)
}

// combine sets out to V·diag(weights)·Vᵀ, bordered by the value for an unknown residue.
func (m *Model) combine(weights *[size]float64, out *Table, unknown float64) {
	for a := range size {
		var w [size]float64
		for k := range w {
			w[k] = weights[k] * m.vectors[a][k]
		}
		for b := 0; b <= a; b++ {
			v := &m.vectors[b]
			var s0, s1, s2, s3 float64
			for k := 0; k < size; k += 4 {
				s0 += w[k] * v[k]
				s1 += w[k+1] * v[k+1]
				s2 += w[k+2] * v[k+2]
				s3 += w[k+3] * v[k+3]
			}
			sum := (s0 + s1) + (s2 + s3)
			out[a][b], out[b][a] = sum, sum
		}
		out[a][size], out[size][a] = unknown, unknown
	}
	out[size][size] = unknown
}
