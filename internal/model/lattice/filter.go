package lattice

import (
	"math"
	"slices"

	"credence/internal/model/kernel"
	"credence/internal/model/neural"
)

// Coarse is a target as [Coarse.LogZ] reads it, with its vectors rounded to bytes. Workers may share one.
type Coarse struct {
	residues []kernel.FilterResidue
	unit     int32
}

// NewCoarse rounds a target whose residue i scores bias[i] + vectors[i]·(v − 7.5) against a template's nibbles v.
func NewCoarse(vectors neural.Tensor, bias []float32) Coarse {
	const (
		one, exponentOfOne = 1 << 23, 127 // of a float32
		bulge              = 0.0573       // by which reading a logarithm as a float32's bits overshoots on average, in bits
	)
	largest := float64(max(slices.Max(vectors.Value), -slices.Min(vectors.Value), 0.01))
	c := Coarse{make([]kernel.FilterResidue, vectors.Len), int32(math.Ceil(largest * math.Log2E * one / math.MaxInt8))}
	perBit := one / float64(c.unit)
	for i := range c.residues {
		r, sum := &c.residues[i], 0.0
		for k := range r.Vector {
			r.Vector[k] = int8(math.Round(float64(vectors.Row(k)[i]) * math.Log2E * perBit))
			sum += float64(r.Vector[k])
		}
		r.Bias = int32(math.Round((float64(bias[i])*math.Log2E+exponentOfOne-bulge)*perBit - 7.5*sum))
	}
	return c
}

// LogZ is [Scan.LogZ] of up to [kernel.Lanes] templates at once, in rough arithmetic.
// Their lengths are in rising order, and rows has an element for each residue of the longest.
func (c Coarse) LogZ(s *Scan, rows []kernel.Nibbles, lengths []int) (logZ [kernel.Lanes]float64) {
	s.cells = append(s.cells[:0], make([]kernel.FilterCell, len(c.residues))...)
	sweep := kernel.FilterSweep{Start: scanStart, Open: GapOpen, Extend: GapExtend, Unit: c.unit}
	done := 0
	for j := range rows {
		kernel.FilterRow(&sweep, &rows[j], c.residues, s.cells)
		for lane := range sweep.Sum {
			if sweep.Sum[lane] > scanCeiling {
				for i := range s.cells {
					s.cells[i].Total[lane] *= scanShrink
					s.cells[i].Down[lane] *= scanShrink
				}
				if sweep.Sum[lane] *= scanShrink; lane >= done {
					logZ[lane] -= math.Log(scanShrink)
				}
			}
		}
		for ; done < len(lengths) && lengths[done] == j+1; done++ {
			logZ[done] += math.Log(float64(sweep.Sum[done]) / scanStart)
		}
	}
	return logZ
}
