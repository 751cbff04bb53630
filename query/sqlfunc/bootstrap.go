package sqlfunc

import (
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Resamples is the number of bootstrap replicates.
	Resamples = 2000
	// MinClusters is the fewest clusters that get an interval. With fewer, the
	// resamples are too alike to cover the truth anywhere near 95% of the time.
	MinClusters = 5

	seed = 2008
)

// Clusters holds sums for each of some independent groups, such as families.
type Clusters map[string][]float64

// Add adds values to a cluster's sums, starting at the one with this index.
func (c Clusters) Add(name string, index int, values ...float64) {
	sums := c[name]
	if missing := index + len(values) - len(sums); missing > 0 {
		sums = append(sums, make([]float64, missing)...)
		c[name] = sums
	}
	for k, v := range values {
		sums[index+k] += v
	}
}

// Estimate is a statistic with its 95% interval. What is undefined is NaN.
type Estimate struct{ Value, Low, High float64 }

// Measure is a statistic of the sums over some clusters.
type Measure struct {
	Of func(sums []float64) float64
	// Normalise scales one cluster's sums so that it counts as much as any other.
	Normalise func(sums []float64)
	// OnlyPooled leaves the estimate per cluster without an interval, which saves half the time.
	OnlyPooled bool
}

// Ratio is a numerator at index 0 over a denominator at 1.
var Ratio = Measure{Of: func(s []float64) float64 { return s[0] / s[1] }, Normalise: func(s []float64) { divide(s, s[1]) }}

// Difference is a [Ratio] less another at indices 2 and 3. Per cluster, it is the
// mean difference over the clusters that have both.
var Difference = Measure{
	Of: func(s []float64) float64 { return s[0]/s[1] - s[2]/s[3] },
	Normalise: func(s []float64) {
		if s[1] == 0 || s[3] == 0 {
			clear(s)
		}
		divide(s[:2], s[1])
		divide(s[2:], s[3])
	},
}

// CalibrationError is the sum of the absolute gaps at indices 1 and up, one to a bin, over a count at 0.
var CalibrationError = Measure{
	Of: func(s []float64) (sum float64) {
		for _, gap := range s[1:] {
			sum += math.Abs(gap)
		}
		return sum / s[0]
	},
	Normalise: func(s []float64) { divide(s, s[0]) },
}

// divide leaves zeros where there is nothing to divide by, so that the cluster does not count.
func divide(sums []float64, by float64) {
	for k := range sums {
		if by == 0 {
			sums[k] = 0
		} else {
			sums[k] /= by
		}
	}
}

// Bootstrap measures the clusters pooled, and with each counting the same, and
// resamples them whole for the intervals. There must be at least one. The result
// does not depend on the order in which they were added.
func (c Clusters) Bootstrap(m Measure) (pooled, perCluster Estimate) {
	n, width := len(c), 0
	for _, sums := range c {
		width = max(width, len(sums))
	}
	// Each cluster's sums as they are and then normalised, four columns to a table.
	tables := make([][][4]float64, (2*width+3)/4)
	totals := make([]float64, 4*len(tables))
	for _, name := range slices.Sorted(maps.Keys(c)) {
		row := make([]float64, len(totals))
		copy(row, c[name])
		copy(row[width:], c[name])
		m.Normalise(row[width : 2*width])
		floats.Add(totals, row)
		for t := range tables {
			tables[t] = append(tables[t], [4]float64(row[4*t:]))
		}
	}
	measure := func() (float64, float64) { return m.Of(totals[:width]), m.Of(totals[width : 2*width]) }
	pooled.Value, perCluster.Value = measure()

	if m.OnlyPooled {
		tables = tables[:(width+3)/4]
	}
	var replicates [2][]float64
	for draws := range resamples(n) {
		for t, table := range tables {
			sumDrawn((*[4]float64)(totals[4*t:]), table, draws)
		}
		a, b := measure()
		replicates[0], replicates[1] = append(replicates[0], a), append(replicates[1], b)
	}
	pooled.Low, pooled.High = interval(replicates[0], n)
	if m.OnlyPooled {
		replicates[1] = nil
	}
	perCluster.Low, perCluster.High = interval(replicates[1], n)
	return pooled, perCluster
}

// sumDrawn adds up the rows that the draws pick. A draw is a fraction of 2³².
func sumDrawn(sums *[4]float64, rows [][4]float64, draws []uint32) {
	var a, b, c, d float64
	for _, draw := range draws {
		row := &rows[uint64(draw)*uint64(len(rows))>>32]
		a, b, c, d = a+row[0], b+row[1], c+row[2], d+row[3]
	}
	*sums = [4]float64{a, b, c, d}
}

// Every bootstrap uses the same random numbers, and a question may ask for a hundred. So the first 16 MB are kept.
const keptDraws = 1 << 22

var kept = struct {
	sync.Mutex
	source *rand.PCG
	draws  []uint32
}{source: rand.NewPCG(seed, 0)}

func extend(draws []uint32, source *rand.PCG, length int) []uint32 {
	for draws = slices.Grow(draws, max(length-len(draws), 0)); len(draws) < length; {
		draws = append(draws, uint32(source.Uint64()>>32))
	}
	return draws
}

// resamples yields n draws for each replicate, if n clusters are enough for an interval.
func resamples(n int) iter.Seq[[]uint32] {
	if n < MinClusters {
		return func(func([]uint32) bool) {}
	}
	if n*Resamples <= keptDraws {
		kept.Lock()
		defer kept.Unlock()
		kept.draws = extend(kept.draws, kept.source, n*Resamples)
		return slices.Chunk(kept.draws[:n*Resamples], n)
	}
	return func(yield func([]uint32) bool) {
		source, draws := rand.NewPCG(seed, 0), make([]uint32, n)
		for k := 0; k < Resamples && yield(extend(draws[:0], source, n)); {
			k++
		}
	}
}

// interval is the expanded percentile interval of Hesterberg (2015). Resamples of n
// clusters vary less than new clusters would, so it reaches as far out as Student's t does.
func interval(replicates []float64, n int) (low, high float64) {
	replicates = slices.DeleteFunc(replicates, math.IsNaN)
	if len(replicates) == 0 {
		return math.NaN(), math.NaN()
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.025)
	tail := distuv.UnitNormal.CDF(t * math.Sqrt(float64(n)/float64(n-1)))
	reaching := func(share float64) float64 {
		k := max(int(math.Ceil(share*float64(len(replicates))))-1, 0)
		selectRank(replicates, k)
		return replicates[k]
	}
	return reaching(tail), reaching(1 - tail)
}
