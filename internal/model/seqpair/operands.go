//go:build (amd64 || arm64) && !noasm

package seqpair

import (
	"math/bits"

	"credence/internal/buffer"
	"credence/internal/model/neural"
)

//go:generate go run generate.go generate_neon.go -out kernel_amd64.s -stubs stubs_amd64.go -pkg seqpair

// scoreOperands is what the assembly reads, from the address of its first field.
// Strides are in bytes. generate.go holds the offsets.
type scoreOperands struct {
	cells, terms, hidden, output, row   *float32
	step, planeStride, termStride, size int
	own                                 [units + workRun]float32
	sharpness                           float32
}

func (o *scoreOperands) set(f *field, first, i int, sharpness float32) {
	cells := diagonal(f.similarities, i, planes)
	o.cells, o.terms, o.row = &cells.Data[cells.At], &f.b.Row(unitRow)[0], &f.row(first + i)[0]
	o.hidden, o.output, o.sharpness = &f.params[hiddenWeights.At], &f.params[outputWeights.At], sharpness
	o.step, o.planeStride, o.termStride, o.size = 4*cells.Row, 4*cells.Tap, 4*f.b.Stride, 4*f.width
	for k := range o.own {
		o.own[k] = f.a.Value[neural.Margin+(unitRow+k)*f.a.Stride+first+i]
	}
}

// sweepOperands is what the assembly reads, from the address of its first field.
type sweepOperands struct {
	row, match, gap, down, long, table *float32
	marks                              *uint64
	step                               *step[float32]
	size                               int // of a run, in bytes
}

// set prepares row i for a kernel whose vectors have so many lanes.
func (o *sweepOperands) set(s *sweep[float32], l *lattice, i int, r *step[float32], lanes int) {
	last := len(l.rows) - 1
	if i == s.direction*last {
		s.tabulate(l, lanes)
		clear(s.marks)
	}
	*o = sweepOperands{&l.row(i)[0], &s.match[last-i], &s.gap[last-i], &s.down[0], &s.long[0], &s.table[0], &s.marks[0], r, 4 * l.width}
}

// tabulate lays out the columns' weights, one vector of columns after another in
// the order of the sweep. Each has the two terminal weights, and then the factors
// that solve Y and H as prefix scans: a vector for each doubling of the distance,
// and one for the carry from the vector before.
func (s *sweep[F]) tabulate(l *lattice, lanes int) {
	levels := bits.Len(uint(lanes))
	s.table = buffer.Resize(s.table, l.width*(2+2*levels))
	flip := s.direction * (lanes - 1)
	for done := 0; done < l.width; done += lanes {
		table := s.table[done*(2+2*levels):]
		var products [2][16]float32
		for k := range lanes {
			var c residue
			if j := (1-s.direction)*(done+k) + s.direction*(l.width-1-done-k); j < len(l.columns) {
				c = l.columns[j]
			}
			table[k^flip], table[lanes+k^flip] = c.terminal[s.direction], c.terminal[1-s.direction]
			products[0][k], products[1][k] = c.short, c.long
		}
		for kind := range products {
			product := &products[kind]
			for level := range levels {
				out, reach := table[(2+kind*levels+level)*lanes:][:lanes], 1<<level
				if reach == lanes {
					reach = 0
				}
				for k := lanes - 1; k >= reach; k-- {
					out[k^flip] = product[k]
					product[k] *= product[k-reach]
				}
				for k := range reach {
					out[k^flip] = 0
				}
			}
		}
	}
}
