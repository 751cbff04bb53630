package sampler

import (
	"credence/compute/mcmc/partial"
	"credence/internal/model/subst"
	"credence/internal/model/tkf92"
	"credence/internal/protein"
)

// edge is an edge's length with the tables that follow from it.
type edge struct {
	length float64              // expected substitutions per site
	odds   partial.Matrix       // P(b|a,t)/π(b)
	steps  [2]tkf92.Transitions // as seen along each of its arcs
}

// minOdds keeps a product of three messages above float32's smallest number.
// Only edges far shorter than one substitution per protein ever reach it.
const minOdds = 1e-12

func (c *Chain) steps(a arc) *tkf92.Transitions { return &c.edges[a.edge()].steps[a&1] }

func (e *edge) setLength(length float64, model *subst.Model, rates Rates) {
	e.length = length
	var odds subst.Table
	model.Odds(length, &odds)
	for a := range protein.Size {
		for b, x := range odds[a][:protein.Size] {
			if x < minOdds {
				x = minOdds
			}
			e.odds[a][b] = float32(x)
		}
	}
	e.setRates(rates)
}

func (e *edge) setRates(rates Rates) {
	e.steps[0] = rates.params(e.length).Transitions()
	for from, row := range e.steps[0] {
		for to, p := range row {
			e.steps[1][mirror[from]][mirror[to]] = p
		}
	}
}
