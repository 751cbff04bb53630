package crf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/model/kernel"
	"credence/internal/model/neural"
	"credence/internal/protein"
	"credence/internal/structure/annotate"
)

// The rows of a residue's states, each kind padded to whole tiles.
const (
	ss8Row           = 0
	ss3Row           = 8
	accessibilityRow = 12
	StateRows        = 16
)

// The letters of the states, in the order of their rows.
const (
	SS8           = annotate.States
	SS3           = "HEC" // helix (DSSP H, G, I), strand (E, B), coil
	Accessibility = "BME" // buried, medium, exposed
)

// StateKind is one classification of residues.
type StateKind struct {
	Row     int // the first
	Letters string
}

// StateKinds lists the classifications that are predicted for a target and observed for a template.
var StateKinds = [...]StateKind{{ss8Row, SS8}, {ss3Row, SS3}, {accessibilityRow, Accessibility}}

// ToSS3 returns the index in [SS3] of the state with the given index in [SS8].
func ToSS3(ss8 int) int { return [len(SS8)]int{0, 0, 0, 1, 1, 2, 2, 2}[ss8] }

// The relative accessibilities that divide the three classes, as in RaptorX.
const (
	BuriedBelow  = 0.10
	ExposedAbove = 0.42
)

// The rows after the states describe the Cα trace, each scaled to about ±1.
const (
	locatedRow    = StateRows // 1 if the residue has coordinates; the others are all 0 if not
	exposureRow   = locatedRow + 1
	spanRow       = exposureRow + 1 // eight distances along the chain
	torsionRow    = spanRow + 8     // sine and cosine of two virtual dihedrals
	crowdRow      = torsionRow + 4  // eight counts of neighbours
	packingRow    = crowdRow + 8    // five means over distant neighbours
	partnerRow    = packingRow + 5  // five features of the nearest distant neighbour
	structureRows = partnerRow + 5
)

// Structure holds what the model reads from a chain's coordinates. All of it
// comes from the Cα trace, so a full-atom file and a Cα-only one give the same.
type Structure struct {
	Trace    []r3.Vec
	features [][structureRows]float32
}

// NewStructure describes a trace, which has a point or [protein.Nowhere] for each residue.
func NewStructure(sequence string, trace []r3.Vec) *Structure {
	s := &Structure{Trace: trace, features: make([][structureRows]float32, len(trace))}
	frames := make([]frame, len(trace))
	for i, e := range annotate.FromTrace(sequence, trace) {
		if protein.Located(trace[i]) {
			s.label(i, e)
			frames[i] = s.describeBackbone(i)
		}
	}
	for i, p := range trace {
		if protein.Located(p) {
			s.describeNeighbours(i, frames)
		}
	}
	return s
}

// Slice returns the part from one residue up to another.
func (s *Structure) Slice(from, to int) *Structure {
	return &Structure{Trace: s.Trace[from:to], features: s.features[from:to]}
}

// Select returns the given residues. One that is −1 has no coordinates.
func (s *Structure) Select(residues []int) *Structure {
	part := &Structure{Trace: make([]r3.Vec, len(residues)), features: make([][structureRows]float32, len(residues))}
	for k, i := range residues {
		if part.Trace[k] = s.at(i); i >= 0 {
			part.features[k] = s.features[i]
		}
	}
	return part
}

// Join returns s followed by an unrelated structure, which is moved well out of its way.
func (s *Structure) Join(next *Structure) *Structure {
	joined := &Structure{Trace: slices.Clone(s.Trace), features: slices.Concat(s.features, next.features)}
	for _, p := range next.Trace {
		joined.Trace = append(joined.Trace, r3.Add(p, r3.Vec{X: 1e4}))
	}
	return joined
}

// WithoutCoordinates returns a copy in which the residues from one up to another have no coordinates.
func (s *Structure) WithoutCoordinates(from, to int) *Structure {
	hidden := &Structure{Trace: slices.Clone(s.Trace), features: slices.Clone(s.features)}
	for i := from; i < to; i++ {
		hidden.Trace[i], hidden.features[i] = protein.Nowhere(), [structureRows]float32{}
	}
	return hidden
}

// States returns the probabilities of a residue's states, all 0 if it has no coordinates.
func (s *Structure) States(i int) []float32 { return s.features[i][:StateRows] }

func (s *Structure) tensor(arena *neural.Arena) neural.Tensor {
	x := arena.Constant(structureRows, len(s.features))
	for r := range structureRows {
		row := x.Row(r)
		for i := range s.features {
			row[i] = s.features[i][r]
		}
	}
	return x
}

func (s *Structure) label(i int, e annotate.Estimate) {
	f := &s.features[i]
	for state, p := range e.Probabilities {
		f[ss8Row+state] = p
		f[ss3Row+ToSS3(state)] += p
	}
	// The classes blend over about the error of the estimate.
	above := func(limit float64) float32 { return float32(1 / (1 + math.Exp((limit-e.Accessibility)/0.025))) }
	open, exposed := above(BuriedBelow), above(ExposedAbove)
	f[accessibilityRow], f[accessibilityRow+1], f[accessibilityRow+2] = 1-open, open-exposed, exposed
	f[locatedRow], f[exposureRow] = 1, float32(4*e.Accessibility-1.2)
}

// frame gives the directions of the chain and of the side chain, or 0 where they are not known.
type frame struct{ along, side r3.Vec }

func (s *Structure) at(i int) r3.Vec {
	if i < 0 || i >= len(s.Trace) {
		return protein.Nowhere()
	}
	return s.Trace[i]
}

// sanitise turns the NaN of a missing atom into 0, and bounds the effect of a broken chain.
func sanitise(x float64) float32 {
	if math.IsNaN(x) {
		return 0
	}
	return float32(min(max(x, -4), 4))
}

func direction(v r3.Vec) r3.Vec {
	if n := r3.Norm(v); n > 1e-6 {
		return r3.Scale(1/n, v)
	}
	return r3.Vec{}
}

func (s *Structure) describeBackbone(i int) frame {
	f := &s.features[i]
	for k, span := range []struct {
		from, to   int
		mean, unit float64
	}{
		{-1, 1, 6, 0.7}, {0, 3, 7.5, 2}, {-3, 0, 7.5, 2}, {0, 4, 9.5, 3},
		{-4, 0, 9.5, 3}, {-2, 2, 9.5, 3}, {-4, 4, 15, 5}, {-8, 8, 21, 8},
	} {
		f[spanRow+k] = sanitise((r3.Norm(r3.Sub(s.at(i+span.from), s.at(i+span.to))) - span.mean) / span.unit)
	}
	for k := range 2 {
		bond := func(b int) r3.Vec { return r3.Sub(s.at(i+k+b-1), s.at(i+k+b-2)) }
		first, second := direction(r3.Cross(bond(0), bond(1))), direction(r3.Cross(bond(1), bond(2)))
		f[torsionRow+2*k] = sanitise(r3.Dot(r3.Cross(first, second), direction(bond(1))))
		f[torsionRow+2*k+1] = sanitise(r3.Dot(first, second))
	}
	in, out := r3.Sub(s.at(i), s.at(i-1)), r3.Sub(s.at(i+1), s.at(i))
	return frame{along: direction(r3.Add(in, out)), side: direction(r3.Sub(in, out))}
}

// within is 1 well inside a radius and falls to 0 over the 2 Å around it.
func within(d, radius float64) float64 { return min(max((radius+1-d)/2, 0), 1) }

func (s *Structure) describeNeighbours(i int, frames []frame) {
	const farthest, distant = 17, 5 // Å; residues apart
	var crowd [8]float64
	var packing [5]float64
	partner, nearest := -1, float64(farthest)
	for j, q := range s.Trace {
		v := r3.Sub(q, s.Trace[i])
		d2 := r3.Norm2(v)
		if !(d2 < farthest*farthest) || j == i {
			continue
		}
		d, separation := math.Sqrt(d2), max(j-i, i-j)
		up := min(max(0.5+r3.Dot(v, frames[i].side)/2, 0), 1)
		crowd[0] += within(d, 12) * up
		crowd[1] += within(d, 12) * (1 - up)
		crowd[2] += within(d, 8)
		crowd[3] += within(d, 16)
		if separation < distant {
			continue
		}
		near, parallel := within(d, 10), r3.Dot(frames[i].along, frames[j].along)
		crowd[4] += within(d, 6)
		crowd[5] += within(d, 6) * parallel
		if j < i {
			crowd[6] += near
		} else {
			crowd[7] += near
		}
		packing[0] += near * parallel
		packing[1] += near * float64(kernel.Log(float32(separation))-3.3)
		packing[2] += near * float64(s.features[j][ss3Row])
		packing[3] += near * float64(s.features[j][ss3Row+1])
		packing[4] += near * r3.Dot(frames[i].side, frames[j].side)
		if d < nearest {
			partner, nearest = j, d
		}
	}
	f := &s.features[i]
	for k, scale := range [...][2]float64{{12, 8}, {15, 6}, {9, 3}, {50, 20}, {1.2, 1.6}, {0, 1.2}, {4, 5}, {4, 5}} {
		f[crowdRow+k] = sanitise((crowd[k] - scale[0]) / scale[1])
	}
	for k, sum := range packing {
		f[packingRow+k] = sanitise(2 * sum / (1 + crowd[6] + crowd[7]))
	}
	f[partnerRow] = sanitise((nearest - 7) / 2.5)
	if partner >= 0 {
		towards, separation := direction(r3.Sub(s.Trace[partner], s.Trace[i])), float64(partner-i)
		f[partnerRow+1] = sanitise(math.Copysign(4/math.Sqrt(math.Abs(separation)), separation))
		f[partnerRow+2] = sanitise(math.Log(math.Abs(separation)) - 3)
		f[partnerRow+3] = sanitise(2 * r3.Dot(towards, frames[i].side))
		f[partnerRow+4] = sanitise(1.5 * r3.Dot(towards, r3.Cross(frames[i].along, frames[i].side)))
	}
}
