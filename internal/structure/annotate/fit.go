package annotate

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"

	"credence/internal/model/kernel"
	"credence/internal/model/neural"
	"credence/internal/protein"
)

// example is a chain's features with what its atoms say of each residue.
type example struct {
	rows  []float32
	truth []Residue
}

// Fit trains the network of [FromTrace] to reproduce the states and
// accessibilities measured on the chains, and returns the content of
// trace.weights. It calls report after each epoch with the mean loss of a residue.
func Fit(chains []protein.Chain, epochs int, report func(epoch int, loss float64)) []byte {
	examples, residues := make([]example, len(chains)), 0
	for c, chain := range chains {
		examples[c] = example{traceFeatures(chain.Sequence(), chain.Trace()), measure(chain, true)}
		residues += len(chain.Residues)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	t := &neural.Tape{Arena: new(neural.Arena), Params: layout.Random(rng), Grad: make([]float32, layout.Size)}
	optimiser, steps := neural.NewAdam(&layout), 0
	for epoch := range epochs {
		var loss float64
		for _, c := range rng.Perm(len(examples)) {
			clear(t.Grad)
			loss += examples[c].learn(t)
			kernel.Scale(t.Grad, float32(len(examples))/float32(residues)) // to that of one residue's loss
			rate := 0.004 * (1 - float64(steps)/float64(epochs*len(examples)))
			steps++
			optimiser.Step(t.Params, t.Grad, steps, rate)
		}
		report(epoch+1, loss/float64(residues))
	}
	var file []byte
	for _, at := range fileOrder() {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(t.Params[at]))
	}
	return file
}

// accessibilityWeight balances the two losses: that of the accessibility varies far less.
const accessibilityWeight = 6

// learn returns the example's cross-entropy, and adds its gradient to the tape's.
func (x example) learn(tape *neural.Tape) (loss float64) {
	out := forward(tape, x.rows)
	for i, t := range x.truth {
		e := decode(out, i)
		if t.StateSource == DSSP {
			state := strings.IndexByte(States, t.State)
			loss -= math.Log(float64(e.Probabilities[state]))
			for s, p := range e.Probabilities {
				out.GradRow(s)[margin+i] = p
			}
			out.GradRow(state)[margin+i]--
		}
		if t.AccessibilitySource == Surface {
			loss -= accessibilityWeight * (t.Accessibility*math.Log(e.Accessibility) + (1-t.Accessibility)*math.Log1p(-e.Accessibility))
			out.GradRow(len(States))[margin+i] = float32(accessibilityWeight * (e.Accessibility - t.Accessibility))
		}
	}
	tape.Backward()
	return loss
}
