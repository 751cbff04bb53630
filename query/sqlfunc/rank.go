package sqlfunc

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Outcomes counts, by score, the predictions that were wrong and those that were right.
type Outcomes map[float64][2]float64

// Add takes in n predictions with one score.
func (o Outcomes) Add(score, correct, n float64) {
	counts := o[score]
	o[score] = [2]float64{counts[0] + n - correct, counts[1] + correct}
}

// AUROC is the chance that a right prediction scores above a wrong one, with a
// tie counting half. It is NaN unless there are both.
func (o Outcomes) AUROC() float64 {
	var wrong, right, wins float64
	for _, score := range slices.Sorted(maps.Keys(o)) {
		counts := o[score]
		wins += counts[1] * (wrong + counts[0]/2)
		wrong, right = wrong+counts[0], right+counts[1]
	}
	return wins / (wrong * right)
}

// Spearman is the correlation of the ranks of x and y, in which ties share their
// mean rank. It is NaN if either is constant.
func Spearman(x, y []float64) float64 { return stat.Correlation(ranks(x), ranks(y), nil) }

// ranks sorts only the distinct values, since stored numbers have few.
func ranks(values []float64) []float64 {
	rank := map[float64]float64{}
	for _, v := range values {
		rank[v]++
	}
	toMeanRanks(rank)
	ranked := make([]float64, len(values))
	for k, v := range values {
		ranked[k] = rank[v]
	}
	return ranked
}

// toMeanRanks replaces the count of each value by its mean rank.
func toMeanRanks(counts map[float64]float64) {
	below := 0.0
	for _, v := range slices.Sorted(maps.Keys(counts)) {
		counts[v], below = below+(counts[v]+1)/2, below+counts[v]
	}
}

// PackedPairs are pairs of numbers in which a run of whole y shares one x.
type PackedPairs struct {
	X    []float64
	Ends []int // of each x's run in Y
	Y    []int32
}

// Spearman is [Spearman] of the pairs, without a look-up for each.
func (p PackedPairs) Spearman() float64 {
	n := float64(len(p.Y))
	xRank, start := map[float64]float64{}, 0
	keys := make([]uint64, len(p.Y)) // y, and then the index of x
	for k, end := range p.Ends {
		xRank[p.X[k]] += float64(end - start)
		for ; start < end; start++ {
			keys[start] = uint64(uint32(p.Y[start])^1<<31)<<32 | uint64(k)
		}
	}
	toMeanRanks(xRank)
	centred := make([]float64, len(p.X))
	for k, x := range p.X {
		centred[k] = xRank[x] - (n+1)/2
	}
	keys = sortByHighWord(keys)
	var xx, xy, yy float64
	for from, to := 0, 0; from < len(keys); from = to {
		var sum float64
		for ; to < len(keys) && keys[to]>>32 == keys[from]>>32; to++ {
			x := centred[uint32(keys[to])]
			sum, xx = sum+x, xx+x*x
		}
		y := (float64(from+to) - n) / 2
		xy, yy = xy+sum*y, yy+float64(to-from)*y*y
	}
	return xy / math.Sqrt(xx*yy)
}

// sortByHighWord is a radix sort, a byte at a time.
func sortByHighWord(keys []uint64) []uint64 {
	spare := make([]uint64, len(keys))
	for shift := 32; shift < 64 && len(keys) > 0; shift += 8 {
		var next [257]int
		for _, key := range keys {
			next[int(uint8(key>>shift))+1]++
		}
		if next[int(uint8(keys[0]>>shift))+1] == len(keys) {
			continue
		}
		for b := range 256 {
			next[b+1] += next[b]
		}
		for _, key := range keys {
			b := uint8(key >> shift)
			spare[next[b]] = key
			next[b]++
		}
		keys, spare = spare, keys
	}
	return keys
}
