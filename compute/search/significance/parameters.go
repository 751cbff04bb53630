package significance

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"sync"
)

// Parameters are fitted to the built-in weights by bench/significance-fit.sh.
type Parameters struct {
	Weights string `json:"weights"` // the hash of the model that they were fitted for
	// Measured and Unmeasured are the distributions of unrelated templates' [Hit.Evidence], with and without [Query.Library].
	Measured   Tail `json:"measured"`
	Unmeasured Tail `json:"unmeasured"`
	// ByLibrary is the distribution of their [Hit.Standardised].
	ByLibrary Null `json:"by_library"`
	// Alone and Supported give the log-odds of a shared fold, without and with a hit's [Support].
	Alone     Network `json:"alone"`
	Supported Network `json:"supported"`
	// Caution is taken off the log-odds of a hit that has an anchor.
	Caution float64 `json:"caution"`
	// Fit gives the mean term of the TM-score over a model's residues, and Residue one residue's lDDT.
	Fit     Network `json:"fit"`
	Residue Network `json:"residue"`
}

//go:embed shipped.json
var shipped []byte

// Shipped returns the parameters for the built-in weights.
var Shipped = sync.OnceValue(func() (p *Parameters) {
	if err := json.Unmarshal(shipped, &p); err != nil {
		panic("significance: shipped parameters: " + err.Error())
	}
	return p
})

// Hash identifies the shipped parameters.
var Hash = sync.OnceValue(func() string { return fmt.Sprintf("%x", sha256.Sum256(shipped)) })

// Weigh gives each of one query's hits its log-odds alone, sorts them by that, and returns their support.
func (p *Parameters) Weigh(hits []*Hit) []Support {
	cases := make([][]float32, len(hits))
	for k, h := range hits {
		cases[k] = h.Features
	}
	for k, logOdds := range p.Alone.LogOdds(cases...) {
		hits[k].Alone = logOdds
	}
	return supportOf(hits)
}

// Judge gives the hits of one query their log-odds and P-values. It changes their order.
func (p *Parameters) Judge(hits []*Hit) {
	supports, cases := p.Weigh(hits), make([][]float32, len(hits))
	for k, s := range supports {
		cases[k] = s.Features
	}
	for k, logOdds := range p.Supported.LogOdds(cases...) {
		h := hits[k]
		h.Evidence, h.LogOdds = h.Alone, logOdds
		// A hit is never surer than the one that vouches for it. Nor does a rival lower its
		// Evidence, since the P-value must hold for a target that has no relative in the library.
		if anchor := supports[k].Anchor; anchor != nil {
			h.Evidence, h.LogOdds = max(h.Alone, min(logOdds, anchor.Evidence)), min(logOdds-p.Caution+h.likeness(), anchor.LogOdds)
		}
		// The fit saw no close relatives, which their sequences prove.
		const priorAndDoubt = -12
		h.LogOdds = max(h.LogOdds, priorAndDoubt-h.sequenceLogP)
		tail := p.Unmeasured
		if h.query.Library.Width > 0 {
			tail = p.Measured
		}
		h.LogP = h.withSequence(tail.LogP(h.Evidence))
	}
}

// likeness is the log-odds that a hit gains from its [Hit.Standing], of which the networks know nothing.
// Without it such hits are right more often than others that say the same, among both validation and training domains.
func (h *Hit) likeness() float64 {
	const ordinary, weight = 2.8, 2.7
	return weight * math.Log(max(h.Standing/ordinary, 1))
}

// Standardised returns the fast score in widths above the library's median, or above the
// reversed query's score if that is higher. It means the same under any weights.
func (h *Hit) Standardised() float64 {
	l := h.query.Library
	return (h.FastScore() - max(l.Median, h.Reversed)) / l.Width
}

// JudgeByLibrary gives hits the P-values of their standardised scores, and no log-odds. Without a measured library both are NaN.
func (p *Parameters) JudgeByLibrary(hits []*Hit) {
	for _, h := range hits {
		if h.LogOdds, h.LogP = math.NaN(), math.NaN(); h.query.Library.Width > 0 {
			h.LogP = h.withSequence(p.ByLibrary.LogP(h.Standardised()))
		}
	}
}

// FastNull returns the distribution of unrelated templates' fast scores, once corrected for composition. It is NaN without a measured library.
func (p *Parameters) FastNull(l NullLocationScale) Null {
	if l.Width == 0 {
		return Null{math.NaN(), math.NaN(), math.NaN()}
	}
	return Null{l.Median + l.Width*p.ByLibrary.Location, l.Width * p.ByLibrary.Scale, p.ByLibrary.Shape}
}

// withSequence returns the better of a log P-value and the one that the two sequences give by themselves.
// The second gets a small share of the error rate, since it is there for the hits that leave no doubt.
func (h *Hit) withSequence(logP float64) float64 {
	const share = 0.001
	return min(logP, h.sequenceLogP-math.Log(share))
}
