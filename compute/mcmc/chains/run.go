package chains

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"credence/compute/mcmc/sampler"
	"credence/internal/model/subst"
	"credence/internal/sampled"
)

// Family is what a run samples.
type Family struct {
	Name      string
	Sequences [][]uint8 // residue codes
	Model     *subst.Model
}

// Run is a set of chains on one family. To drive it, call [Run.Advance] on every
// chain until it is [Run.Due], then [Run.Diagnose], and repeat until that is final.
type Run struct {
	family   Family
	protocol Protocol
	lengths  []int
	capacity int // of a chain, in samples
	chains   []chain
	goal     int // the step of the next check
	expected int // a guess at the last step; 0 before the first check
	// passedFloor is the highest [Convergence.Floor] that the run went on from. With a disagreement below that, it would have stopped.
	passedFloor float64
}

type chain struct {
	sampler *sampler.Chain // nil until it starts
	step    int
	samples []sampled.State
}

// NewRun prepares a run, for a protocol that has passed its checks.
func NewRun(family Family, protocol Protocol) *Run {
	r := &Run{family: family, protocol: protocol, chains: make([]chain, protocol.Chains), goal: protocol.nextCheck(0)}
	residues := 0
	for _, sequence := range family.Sequences {
		r.lengths, residues = append(r.lengths, len(sequence)), residues+len(sequence)
	}
	r.capacity = capacity(residues)
	return r
}

// Advance runs one chain up to the next check, or until ctx ends. Different chains may advance at once.
func (r *Run) Advance(ctx context.Context, k int) {
	c := &r.chains[k]
	for c.step < r.goal && ctx.Err() == nil {
		if c.sampler == nil {
			digest := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", r.protocol.Seed, k, r.family.Name))
			seed := [2]uint64{binary.LittleEndian.Uint64(digest[:]), binary.LittleEndian.Uint64(digest[8:])}
			c.sampler = sampler.New(r.family.Sequences, r.family.Model, seed)
		}
		c.sampler.Sweep()
		c.step++
		r.record(c)
	}
}

func (r *Run) record(c *chain) {
	interval := r.protocol.interval(c.step, r.capacity)
	dropped := func(step int) bool { return (step-r.protocol.skipped())%interval != 0 }
	if len(c.samples) > 0 && dropped(c.samples[0].Step) {
		c.samples = slices.DeleteFunc(c.samples, func(s sampled.State) bool { return dropped(s.Step) })
	}
	if c.step <= r.protocol.skipped() || dropped(c.step) {
		return
	}
	rates := c.sampler.Rates()
	s := sampled.State{
		Step: c.step, LogLikelihood: c.sampler.LogLikelihood(), LogPrior: c.sampler.LogPrior(),
		Lambda: rates.Lambda, Mu: rates.Mu, R: rates.R, Tree: c.sampler.Tree(), Alignment: c.sampler.Alignment(),
	}
	s.TreeLength, s.Columns = s.Tree.TotalLength(), s.Alignment.Columns(len(r.lengths))
	c.samples = append(c.samples, s)
}

// Due reports whether every chain has reached the next check.
func (r *Run) Due() bool {
	return !slices.ContainsFunc(r.chains, func(c chain) bool { return c.step < r.goal })
}

// Steps returns the mean number of steps that the chains have taken.
func (r *Run) Steps() int {
	total := 0
	for _, c := range r.chains {
		total += c.step
	}
	return total / len(r.chains)
}

// furthest returns the step of the chain that is ahead.
func (r *Run) furthest() int {
	return slices.MaxFunc(r.chains, func(a, b chain) int { return a.step - b.step }).step
}

// Progress guesses what share of the run is done.
func (r *Run) Progress() float64 {
	if r.expected == 0 {
		return float64(r.Steps()) / float64(r.protocol.last())
	}
	return float64(r.Steps()) / float64(r.expected)
}

// Tally returns what became of the moves of a chain that has started.
func (r *Run) Tally(k int) sampler.Tally { return r.chains[k].sampler.Tally() }

type runState struct {
	Protocol    Protocol
	Goal        int
	PassedFloor float64
	Steps       []int
	Chains      []*sampler.State
	Interim     *Interim `json:",omitempty"`
}

// soFar returns the shortest protocol that passes through the state.
func (s runState) soFar() Protocol {
	p := s.Protocol
	p.Steps = min(max(slices.Max(s.Steps)-p.skipped(), MinSamples*max(int(p.Thin), 1)), p.Steps)
	return p
}

// Shortened returns the protocol that ends a run at a checkpoint: where its furthest chain is, or once there are enough samples to judge.
func Shortened(state []byte) (Protocol, error) {
	s, err := readState(state)
	if err != nil {
		return Protocol{}, err
	}
	return s.soFar(), nil
}

func readState(text []byte) (state runState, err error) {
	if err := json.Unmarshal(text, &state); err != nil {
		return state, fmt.Errorf("unreadable checkpoint: %w", err)
	}
	if len(state.Steps) == 0 || len(state.Steps) != state.Protocol.Chains {
		return state, errors.New("unreadable checkpoint: its chains are not all there")
	}
	return state, nil
}

// Checkpoint returns the run's state, which is valid until a chain next advances. interim may be nil.
func (r *Run) Checkpoint(interim *Interim) (sampled.Checkpoint, error) {
	state := runState{Protocol: r.protocol, Goal: r.goal, PassedFloor: r.passedFloor, Interim: interim, Chains: make([]*sampler.State, len(r.chains))}
	var samples [][]sampled.State
	for k, c := range r.chains {
		state.Steps, samples = append(state.Steps, c.step), append(samples, c.samples)
		if c.sampler != nil {
			state.Chains[k] = new(c.sampler.State())
		}
	}
	text, err := json.Marshal(state)
	return sampled.Checkpoint{State: text, Samples: samples}, err
}

// Resume moves a new run on to a checkpoint of the same family. It reports false,
// and does nothing, unless the run would pass through that checkpoint anyway.
func (r *Run) Resume(checkpoint sampled.Checkpoint) (bool, error) {
	state, err := readState(checkpoint.State)
	if err != nil {
		return false, err
	}
	if !r.protocol.Extends(state.soFar()) || r.protocol.Disagreement < min(state.PassedFloor, state.Protocol.Disagreement) {
		return false, nil
	}
	r.goal, r.passedFloor = r.protocol.nextCheck(state.Goal), state.PassedFloor
	for k := range r.chains {
		c := &r.chains[k]
		if c.step = state.Steps[k]; c.step == 0 {
			continue
		}
		if c.sampler, err = sampler.Restore(r.family.Sequences, r.family.Model, *state.Chains[k]); err != nil {
			return false, fmt.Errorf("unreadable checkpoint: %w", err)
		}
		if k < len(checkpoint.Samples) {
			c.samples = slices.Clone(checkpoint.Samples[k])
		}
	}
	return true, nil
}
