package schema

import (
	"encoding/binary"
	"math"

	"credence/internal/protein"
)

const (
	million = 1_000_000
	noPPM   = -1 // of a method without confidence

	coarseBins = 10
	fineBins   = 100
	// A tally keeps bin b at index b+1, and what has no probability at 0.
	tallySlots = fineBins + 1
)

// PPM returns a probability as it is stored: in parts per million, or -1 for
// NaN. It rounds down so that no sum grows and no value changes its bin, after
// allowing for a decimal such as 0.29 lying just below itself in binary.
func PPM(p float64) int64 {
	if math.IsNaN(p) {
		return noPPM
	}
	return int64(min(max(p, 0), 1)*million + 1e-6)
}

func ppmOrNull(ppm int64) any {
	if ppm == noPPM {
		return nil
	}
	return ppm
}

func slot(ppm int64) int {
	if ppm == noPPM {
		return 0
	}
	return 1 + min(int(ppm*fineBins/million), fineBins-1)
}

// score is a row of pair_tally or class_tally; pairs leave the calls at 0.
type score struct {
	n, correct, ppmSum                          int64
	squaredError, logLoss                       float64
	called, calledCorrect, calledPPMSum, actual int64
}

func (s *score) predict(ppm int64, correct bool) {
	s.n++
	s.correct += bit(correct)
	if ppm == noPPM {
		return
	}
	s.ppmSum += ppm
	miss := ppm // the probability given to what is not true
	if correct {
		miss = million - ppm
	}
	if miss > 0 {
		s.squaredError += float64(miss*miss) / (million * million)
		s.logLoss -= math.Log(float64(max(million-miss, 1)) / million)
	}
}

func (s *score) add(o score) {
	s.n += o.n
	s.correct += o.correct
	s.ppmSum += o.ppmSum
	s.squaredError += o.squaredError
	s.logLoss += o.logLoss
	s.called += o.called
	s.calledCorrect += o.calledCorrect
	s.calledPPMSum += o.calledPPMSum
	s.actual += o.actual
}

type scores [tallySlots]score

// each visits the bins that hold anything, coarse and then fine.
func (s *scores) each(visit func(bins, bin int64, s score)) {
	var coarse [coarseBins + 1]score
	coarse[0] = s[0]
	for bin, fine := range s[1:] {
		coarse[1+bin*coarseBins/fineBins].add(fine)
	}
	for _, level := range [][]score{coarse[:], s[:]} {
		for slot, counts := range level {
			if counts != (score{}) {
				visit(int64(len(level)-1), int64(slot-1), counts)
			}
		}
	}
}

// tally holds the summary counts of one output while it is written. The views
// pair_counts, class_counts and distance_counts say the same in SQL.
type tally struct {
	pairs     scores
	classes   [protein.Predicted]scores
	totals    [protein.UnknownClass + 1]int64
	distances [tallySlots]struct {
		total  int64
		packed []byte
	}
}

func (t *tally) addPair(ppm int64, correct bool) { t.pairs[slot(ppm)].predict(ppm, correct) }

func (t *tally) addDistance(ppm, milliangstroms int64) {
	d := &t.distances[slot(ppm)]
	d.total += milliangstroms
	d.packed = binary.LittleEndian.AppendUint32(d.packed, uint32(milliangstroms))
}

func (t *tally) addTotals(states string) {
	for i := range len(states) {
		t.totals[protein.ClassOf(states[i])]++
	}
}

func (t *tally) addPartner(ppm int64, lent, truth protein.Class) {
	if lent == protein.UnknownClass || truth == protein.UnknownClass {
		return
	}
	if lent != protein.NoClass {
		t.classes[lent][slot(ppm)].predict(ppm, lent == truth)
	}
	t.addCall(ppm, lent, truth)
}

func (t *tally) addEnsemble(ppm [protein.Predicted]int64, truth protein.Class) {
	if truth == protein.UnknownClass {
		return
	}
	call, best := protein.NoClass, million-ppm[0]-ppm[1]-ppm[2]
	for class, p := range ppm {
		t.classes[class][slot(p)].predict(p, protein.Class(class) == truth)
		if p > best {
			call, best = protein.Class(class), p
		}
	}
	t.addCall(best, call, truth)
}

func (t *tally) addCall(ppm int64, call, truth protein.Class) {
	if call != protein.NoClass {
		s := &t.classes[call][slot(ppm)]
		s.called++
		s.calledCorrect += bit(call == truth)
		s.calledPPMSum += max(ppm, 0)
	}
	if truth != protein.NoClass {
		t.classes[truth][slot(ppm)].actual++
	}
}

func (t *tally) write(tx *Tx, outputID int64) {
	pairs := tx.Batch("pair_tally", "output_id, bins, bin, n, correct, ppm_sum, squared_error, log_loss")
	t.pairs.each(func(bins, bin int64, s score) {
		pairs.Add(outputID, bins, bin, s.n, s.correct, s.ppmSum, s.squaredError, s.logLoss)
	})
	classes := tx.Batch("class_tally",
		"output_id, bins, class_id, bin, n, correct, ppm_sum, squared_error, log_loss, called, called_correct, called_ppm_sum, actual")
	for class := range int64(protein.Predicted) {
		t.classes[class].each(func(bins, bin int64, s score) {
			classes.Add(outputID, bins, class, bin, s.n, s.correct, s.ppmSum, s.squaredError, s.logLoss,
				s.called, s.calledCorrect, s.calledPPMSum, s.actual)
		})
		if t.totals[class] > 0 {
			tx.Batch("class_total", "output_id, class_id, residues").Add(outputID, class, t.totals[class])
		}
	}
	for slot, d := range t.distances {
		if d.packed != nil {
			tx.Batch("distance_tally", "output_id, bin, n, total, milliangstroms").
				Add(outputID, int64(slot-1), int64(len(d.packed)/4), d.total, d.packed)
		}
	}
}
