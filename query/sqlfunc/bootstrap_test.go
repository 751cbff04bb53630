package sqlfunc

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-12) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// Families differ far more than their residues' binomial noise, so an interval
// over residues would cover the truth about one time in eight.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials, families, residues = 200, 40, 1000
	random := rand.New(rand.NewPCG(3, 4))
	covered := 0
	for range trials {
		c := Clusters{}
		for family := range families {
			c.Add(strconv.Itoa(family), 0, residues*(0.3+0.6*random.Float64()), residues)
		}
		if e, _ := c.Bootstrap(Ratio); e.Low <= 0.6 && 0.6 <= e.High {
			covered++
		}
	}
	if covered < 180 || covered > 197 { // 95% of 200 has a standard deviation of 3
		t.Errorf("%d of %d intervals cover the truth", covered, trials)
	}
}

func TestBootstrapIsAsThePlainOne(t *testing.T) {
	for _, size := range [][2]int{{7, 2}, {7, 11}, {keptDraws/Resamples + 1, 2}} {
		n, width := size[0], size[1]
		c, rows, random := Clusters{}, make([][]float64, n), rand.New(rand.NewPCG(1, 2))
		for k := range rows {
			for range width {
				rows[k] = append(rows[k], random.Float64())
			}
			c.Add(strconv.Itoa(10_000+k), 0, rows[k]...)
		}
		pooled, perCluster := c.Bootstrap(CalibrationError)
		quicker := CalibrationError
		quicker.OnlyPooled = true
		if only, other := c.Bootstrap(quicker); only != pooled || other.Value != perCluster.Value || !math.IsNaN(other.Low) {
			t.Errorf("only pooled gives %v and %v, want %v and %v alone", only, other, pooled, perCluster.Value)
		}
		for _, got := range []Estimate{pooled, perCluster} {
			source, replicates := rand.NewPCG(seed, 0), make([]float64, Resamples)
			for r := range replicates {
				sums := make([]float64, width)
				for range n {
					floats.Add(sums, rows[source.Uint64()>>32*uint64(n)>>32])
				}
				replicates[r] = CalibrationError.Of(sums)
			}
			if low, high := interval(replicates, n); got.Low != low || got.High != high {
				t.Errorf("%d clusters of %d sums have the interval %v, want %v to %v", n, width, got, low, high)
			}
			for _, row := range rows {
				CalibrationError.Normalise(row)
			}
		}
	}
}

func TestPooledAndPerCluster(t *testing.T) {
	c := Clusters{}
	c.Add("large", 0, 40, 50)
	c.Add("small", 0, 1, 10)
	c.Add("large", 0, 50, 50)
	c.Add("empty", 0, 0, 0)
	pooled, perCluster := c.Bootstrap(Ratio)
	near(t, "the pooled ratio", pooled.Value, 91.0/110)
	near(t, "the mean ratio", perCluster.Value, 0.5)
	if !math.IsNaN(pooled.Low) {
		t.Errorf("three clusters have the interval %v", pooled)
	}

	c = Clusters{"a": {100, 10, -20}, "b": {10, -2}}
	pooled, perCluster = c.Bootstrap(CalibrationError)
	near(t, "the pooled error", pooled.Value, (8.0+20)/110)
	near(t, "the perCluster error", perCluster.Value, (0.1+0.2)/2)
}

func TestDifferenceIsPaired(t *testing.T) {
	c := Clusters{}
	for family := range 20 {
		c.Add(strconv.Itoa(family), 0, float64(4*family+2), 100, float64(4*family), 100)
	}
	pooled, perCluster := c.Bootstrap(Difference)
	for _, x := range []float64{pooled.Low, pooled.Value, pooled.High, perCluster.Low, perCluster.High} {
		near(t, "a steady difference", x, 0.02)
	}
}

func TestAUROCCountsEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var scores [2][]float64
	o := Outcomes{}
	for range 200 {
		right := random.IntN(2)
		score := float64(random.IntN(10) + 2*right)
		scores[right] = append(scores[right], score)
		o.Add(score, float64(right), 1)
	}
	wins := 0.0
	for _, wrong := range scores[0] {
		for _, right := range scores[1] {
			if right > wrong {
				wins++
			} else if right == wrong {
				wins += 0.5
			}
		}
	}
	near(t, "AUROC", o.AUROC(), wins/float64(len(scores[0])*len(scores[1])))
}

func TestSpearman(t *testing.T) {
	// The ranks are 1 2.5 2.5 4 5 and 5 3 4 1.5 1.5.
	near(t, "rho", Spearman([]float64{1, 2, 2, 7, 90}, []float64{9, 4, 5, 0, 0}), -9/9.5)
}

func TestIntervalsOfFewClustersCoverTheTruth(t *testing.T) {
	const trials = 600
	random, covered := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		clusters := Clusters{}
		for k := range 7 {
			clusters.Add(strconv.Itoa(k), 0, random.NormFloat64(), 1)
		}
		if pooled, _ := clusters.Bootstrap(Ratio); pooled.Low < 0 && pooled.High > 0 {
			covered++
		}
	}
	if share := float64(covered) / trials; share < 0.92 || share > 0.98 {
		t.Errorf("%.3f of the intervals cover the truth", share)
	}
}
