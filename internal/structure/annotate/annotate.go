// Package annotate gives each residue of a chain a secondary-structure state
// and a relative solvent accessibility, from the best source that its atoms allow.
package annotate

import (
	"math"

	"credence/internal/protein"
	"credence/internal/structure/dssp"
)

// Source says where an annotation came from. It is empty if there is none.
type Source string

// The sources of annotations.
const (
	DSSP    Source = "dssp"    // a state from backbone hydrogen bonds
	Surface Source = "surface" // an accessibility from the surface of all heavy atoms
	Trace   Source = "trace"   // either, estimated from the Cα trace
)

// Residue is the annotation of one residue.
type Residue struct {
	State               byte    // one of [States], or [protein.NoState]
	Accessibility       float64 // relative, 0 to 1, or NaN
	StateSource         Source
	AccessibilitySource Source
}

// minCompleteShare is the share of a chain's residues that must have their atoms for a
// measurement to beat the trace's estimate. A residue's bonds and its surface
// depend on its neighbours' atoms as much as on its own.
const minCompleteShare = 0.8

// Annotate annotates every residue of a chain, taken on its own. A residue
// without a Cα gets nothing. It is safe for concurrent use.
func Annotate(chain protein.Chain) []Residue { return annotate(chain, true) }

// Accessibilities is [Annotate] for a chain whose states are known already. It gives none.
func Accessibilities(chain protein.Chain) []Residue { return annotate(chain, false) }

func annotate(chain protein.Chain, withStates bool) []Residue {
	annotations := measure(chain, withStates)
	fillFromTrace(annotations, chain, withStates)
	return annotations
}

// measure gives the annotations that need no estimate.
func measure(chain protein.Chain, withStates bool) []Residue {
	var observed, backbones, sideChains int
	annotations := make([]Residue, len(chain.Residues))
	for i, r := range chain.Residues {
		annotations[i] = Residue{State: protein.NoState, Accessibility: math.NaN()}
		if r.Observed() {
			observed++
		}
		if hasBackbone(r) {
			backbones++
		}
		if isWhole(r) {
			sideChains++
		}
	}
	if withStates && float64(backbones) > minCompleteShare*float64(observed) {
		for i, state := range dssp.Assign(chain) {
			if state != protein.NoState {
				annotations[i].State, annotations[i].StateSource = state, DSSP
			}
		}
	}
	if float64(sideChains) > minCompleteShare*float64(observed) {
		for i, accessibility := range measureAccessibility(chain) {
			if !math.IsNaN(accessibility) {
				annotations[i].Accessibility, annotations[i].AccessibilitySource = accessibility, Surface
			}
		}
	}
	return annotations
}

func fillFromTrace(annotations []Residue, chain protein.Chain, withStates bool) {
	var estimates []Estimate
	trace := chain.Trace()
	for i := range annotations {
		a := &annotations[i]
		lacksState := withStates && a.StateSource == ""
		if !protein.Located(trace[i]) || !lacksState && a.AccessibilitySource != "" {
			continue
		}
		if estimates == nil {
			estimates = FromTrace(chain.Sequence(), trace)
		}
		if lacksState {
			a.State, a.StateSource = estimates[i].State, Trace
		}
		if a.AccessibilitySource == "" {
			a.Accessibility, a.AccessibilitySource = estimates[i].Accessibility, Trace
		}
	}
}

func hasBackbone(r protein.Residue) bool {
	found := 0
	for _, a := range r.Atoms {
		if a.Name == "N" || a.Name == "CA" || a.Name == "C" || a.Name == "O" {
			found++
		}
	}
	return found == 4
}
