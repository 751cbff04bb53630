// Package chains runs chains of package sampler on one family until they agree, and
// summarises their samples. A run is a function of its sequences, name and
// protocol alone, however it is spread over workers, interrupted or extended.
package chains

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Protocol says how to sample. A step is one [sampler.Chain.Sweep].
type Protocol struct {
	Chains int    `json:"chains"`
	Seed   uint64 `json:"seed"`
	// Disagreement is the most that a converged run may have.
	Disagreement float64 `json:"disagreement"`
	// Tree makes the run wait for the tree to converge, as well as the alignment.
	Tree bool `json:"tree,omitempty"`
	// Steps is the length of each chain after any fixed burn-in. Unless Fixed,
	// the run stops earlier if it converges.
	Steps int  `json:"steps"`
	Fixed bool `json:"fixed"`
	// BurnIn is the number of steps before the first sample, or [Automatic].
	BurnIn Span `json:"burn_in"`
	// Thin is the number of steps between samples, or [Automatic] to double it as the run grows.
	Thin Span `json:"thin"`
}

// Span is a number of steps, or [Automatic].
type Span int

// Automatic leaves a span to the run.
const Automatic Span = -1

const automaticJSON = `"auto"`

// MarshalJSON spells out [Automatic], since users read the settings.
func (s Span) MarshalJSON() ([]byte, error) {
	if s == Automatic {
		return []byte(automaticJSON), nil
	}
	return json.Marshal(int(s))
}

// UnmarshalJSON undoes [Span.MarshalJSON].
func (s *Span) UnmarshalJSON(text []byte) error {
	if string(text) == automaticJSON {
		*s = Automatic
		return nil
	}
	return json.Unmarshal(text, (*int)(s))
}

// Default runs two chains until they agree.
var Default = Protocol{Chains: 2, Seed: 1, Disagreement: 0.03, Steps: 100_000, BurnIn: Automatic, Thin: Automatic}

// The limits of a protocol.
const (
	MaxChains = 16
	MaxSteps  = 1_000_000_000
	// MinSamples leaves enough to judge after the longest burn-in.
	MinSamples = 16
)

// Check returns an error unless the protocol can be run.
func (p Protocol) Check() error {
	switch thin := max(int(p.Thin), 1); {
	case p.Chains < 1 || p.Chains > MaxChains:
		return fmt.Errorf("there must be 1 to %d chains", MaxChains)
	case !(p.Disagreement > 0 && p.Disagreement <= 1):
		return errors.New("the disagreement must be above 0 and at most 1")
	case p.Steps < 1 || p.Steps > MaxSteps || p.BurnIn > MaxSteps || p.Thin > MaxSteps:
		return fmt.Errorf("there must be 1 to %d steps", MaxSteps)
	case p.Steps/thin < MinSamples:
		return fmt.Errorf("a chain needs at least %d samples, and would have %d; run %d steps or more after the burn-in", MinSamples, p.Steps/thin, MinSamples*thin)
	}
	return nil
}

// Extends reports whether a run under p passes through every state of a run under earlier.
func (p Protocol) Extends(earlier Protocol) bool {
	longer := earlier
	longer.Steps, longer.Disagreement, longer.Tree = p.Steps, p.Disagreement, p.Tree
	return p == longer && p.Steps >= earlier.Steps && (p.Fixed || p.Disagreement <= earlier.Disagreement && (p.Tree || !earlier.Tree))
}

// skipped is the number of steps that are never sampled.
func (p Protocol) skipped() int { return max(int(p.BurnIn), 0) }

// last is the step at which the run ends at the latest.
func (p Protocol) last() int { return p.skipped() + p.Steps }

// firstCheck is too early for any run to have a sufficient ESS by luck.
const firstCheck = 300

// nextCheck returns the first step from a given one on at which the run is judged.
// Checks are a quarter apart, so they overshoot little and cost little.
func (p Protocol) nextCheck(step int) int {
	check := firstCheck
	for check < step {
		check += check / 4
	}
	if p.Fixed {
		return p.last()
	}
	return min(check, p.last())
}

// The limits of a family. Time per step grows with the residues, and the summaries with residues × members.
const (
	MaxMembers  = 100
	MaxLength   = 5000
	MaxResidues = 50_000
	// maxStored bounds samples × residues over all chains, and so the memory of the column graph.
	maxStored = 1 << 27
)

// CheckFamily returns an error unless the protocol can be run on sequences of these names and lengths.
func (p Protocol) CheckFamily(names []string, lengths []int) error {
	residues := 0
	for s, length := range lengths {
		if residues += length; length > MaxLength {
			return fmt.Errorf("%s has %d residues, and the sampler's limit is %d; cut it to the domain that the family shares", names[s], length, MaxLength)
		}
	}
	switch {
	case len(lengths) < 2:
		return errors.New("the sampler needs at least two members")
	case len(lengths) > MaxMembers:
		return fmt.Errorf("it has %d members, and the sampler's limit is %d; `credence compute align` takes any number", len(lengths), MaxMembers)
	case residues > MaxResidues:
		return fmt.Errorf("it has %d residues in all, and the sampler's limit is %d; `credence compute align` takes more", residues, MaxResidues)
	}
	if most := maxStored / residues / p.Chains; p.Thin != Automatic && p.Steps/int(p.Thin) > most {
		return fmt.Errorf("a chain would keep %d samples, and the limit for this family is %d; thin by %d or more", p.Steps/int(p.Thin), most, p.Steps/most+1)
	}
	return nil
}

// capacity returns the most samples that a chain holds, unless Thin is given. Where many
// alignments are about as likely, chains agree only once each has thousands.
func capacity(residues int) int { return max(maxStored/16/residues, 1024) }

// interval returns the steps between the samples that a chain keeps after a given
// step. Unless Thin is given, it doubles whenever the chain would hold too many samples.
func (p Protocol) interval(step, capacity int) int {
	if p.Thin != Automatic {
		return int(p.Thin)
	}
	interval := 1
	for (step-p.skipped())/interval > capacity {
		interval *= 2
	}
	return interval
}
