package sampler

import (
	"math"

	"credence/compute/mcmc/partial"
	"credence/internal/buffer"
	"credence/internal/model/subst"
	"credence/internal/protein"
)

// spectrum is the substitution model's eigen-decomposition. In its basis, the odds of a
// match at any edge length are one dot product.
type spectrum struct {
	values    [protein.Size]float64
	vectors   partial.Matrix
	inversePi partial.Vector
}

// stationary is the eigenvalue 0. Nothing changes with time there, so its place holds the odds at length 0.
const stationary = protein.Size - 1

func newSpectrum(model *subst.Model) *spectrum {
	values, vectors := model.Spectrum()
	s := &spectrum{values: values}
	for a, pi := range model.Frequencies() {
		s.inversePi[a] = float32(1 / pi)
		for k, x := range vectors[a] {
			s.vectors[a][k] = float32(x)
		}
	}
	return s
}

// substitutionCurve returns the log odds of the matches on the edge of a, as a function
// of its length. The function is valid until the next move.
func (c *Chain) substitutionCurve(a arc) func(length float64) float64 {
	s := c.spectrum
	c.profiles[1], _ = c.profile(a, c.profiles[1])
	c.profiles[2], _ = c.profile(a.reverse(), c.profiles[2])
	for side := range c.vectors {
		c.vectors[side] = buffer.Resize(c.vectors[side], len(c.profiles[1+side]))
		partial.Transform(c.vectors[side], c.profiles[1+side], &s.vectors)
	}
	c.links = matches(c.links, c.paths[a])
	terms := c.vectors[0][:len(c.links)]
	for n, link := range c.links {
		p, q, u, v, term := &c.profiles[1][link.A], &c.profiles[2][link.B-1], &c.vectors[0][link.A], &c.vectors[1][link.B-1], &terms[n]
		var even, odd float32
		for k := 0; k < protein.Size; k += 2 {
			term[k], term[k+1] = u[k]*v[k], u[k+1]*v[k+1]
			even, odd = even+p[k]*q[k]*s.inversePi[k], odd+p[k+1]*q[k+1]*s.inversePi[k+1]
		}
		term[stationary] = even + odd
	}
	c.sums = buffer.Resize(c.sums, len(terms))
	return func(length float64) float64 {
		weights := partial.Vector{stationary: 1}
		for k, value := range s.values[:stationary] {
			weights[k] = float32(math.Expm1(value * length))
		}
		partial.Dots(c.sums, &weights, terms)
		return logProduct(c.sums, minOdds)
	}
}

// warp puts an edge's length on a scale where its posterior is about as wide for short edges as for long ones.
func warp(length float64) float64 { return math.Asinh(math.Sqrt(length)) }

func unwarp(x float64) float64 {
	root := math.Sinh(x)
	return root * root
}

// logWarpedPrior is the log prior density of an edge's length on that scale, up to a constant.
func logWarpedPrior(length float64) float64 {
	jacobian := math.Sqrt(length * (1 + length))
	return math.Log(jacobian) - length
}

// changeLength gives the edge of a a new length. It moves on the scale of [warp].
func (c *Chain) changeLength(a arc) {
	e := &c.edges[a.edge()]
	counts, substitutions := countPath(c.paths[arc(2*a.edge())]), c.substitutionCurve(a)
	from := warp(e.length)
	shift := c.overrelax(0.6/math.Sqrt(c.meanLength()), func(x float64) float64 {
		if from+x <= 0 {
			return math.Inf(-1)
		}
		length := unwarp(from + x)
		steps := c.rates.params(length).Transitions()
		return substitutions(length) + counts.logProbability(&steps) + logWarpedPrior(length)
	})
	if c.count(EdgeLength, shift != 0) {
		e.setLength(unwarp(from+shift), c.model, c.rates)
		c.invalidate(a)
		c.invalidate(a.reverse())
	}
}

// scaleTree proposes to multiply every edge length by one factor and to divide λ and μ
// by it. The indels are then as likely as before, so only the substitutions decide.
func (c *Chain) scaleTree() {
	logFactor := 2.5 * c.rng.NormFloat64() / math.Sqrt(float64(c.residues)/2)
	logRatio := -c.logSubstitutions(c.out[0][0]) - c.LogPrior()
	rates := c.rates
	c.spareEdges = append(c.spareEdges[:0], c.edges...)
	c.rates = rates.scaled(-logFactor)
	for e := range c.edges {
		c.edges[e].setLength(c.edges[e].length*math.Exp(logFactor), c.model, c.rates)
	}
	c.messages, c.spareMessages = c.spareMessages, c.messages
	c.forgetMessages()
	logRatio += c.logSubstitutions(c.out[0][0]) + c.LogPrior()
	logRatio += float64(len(c.edges)-2) * logFactor // Hastings
	if !c.count(TreeScale, c.accept(logRatio)) {
		c.rates, c.messages, c.spareMessages = rates, c.spareMessages, c.messages
		copy(c.edges, c.spareEdges)
	}
}
