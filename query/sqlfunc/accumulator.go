package sqlfunc

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"modernc.org/sqlite"
)

// accumulator is an aggregate that cannot be a sliding window. It never sees a row with a NULL.
type accumulator struct {
	usage     string // the call, as an error shows it
	arguments []int  // how many it may have
	add       func(args []driver.Value) error
	result    func() (driver.Value, error)
	started   bool
}

func (a *accumulator) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	if !slices.Contains(a.arguments, len(args)) {
		return errors.New("expected " + a.usage)
	}
	if slices.ContainsFunc(args, func(v driver.Value) bool { return v == nil }) {
		return nil
	}
	a.started = true
	if err := a.add(args); err != nil {
		return fmt.Errorf("%s: %w", a.usage, err)
	}
	return nil
}

func (a *accumulator) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	return errors.New(a.usage + " cannot be used in a sliding window")
}

func (a *accumulator) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if !a.started {
		return nil, nil
	}
	return a.result()
}

func (a *accumulator) Final(*sqlite.FunctionContext) {}

func numbers(args []driver.Value) (x []float64, err error) {
	x = make([]float64, 0, len(args))
	for _, v := range args {
		if x, err = appendNumber(x, v); err != nil {
			return nil, err
		}
	}
	return x, nil
}

// clusterName copies the text, which SQLite only lends.
func clusterName(v driver.Value) string {
	if name, ok := v.(string); ok {
		return strings.Clone(name)
	}
	return fmt.Sprint(v)
}

// estimates returns the JSON object that both bootstrap functions give.
func estimates(clusters Clusters, measure Measure) (driver.Value, error) {
	pooled, perCluster := clusters.Bootstrap(measure)
	object := map[string]float64{
		"clusters": float64(len(clusters)),
		"pooled":   pooled.Value, "low": pooled.Low, "high": pooled.High,
		"mean": perCluster.Value, "mean_low": perCluster.Low, "mean_high": perCluster.High,
	}
	for key, x := range object {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			delete(object, key)
		}
	}
	text, err := json.Marshal(object)
	return string(text), err
}

func newBootstrap() *accumulator {
	clusters, measure := Clusters{}, Ratio
	return &accumulator{
		usage: "bootstrap(family, numerator, denominator [, baseline_numerator, baseline_denominator])", arguments: []int{3, 5},
		add: func(args []driver.Value) error {
			x, err := numbers(args[1:])
			clusters.Add(clusterName(args[0]), 0, x...)
			if len(x) == 4 {
				measure = Difference
			}
			return err
		},
		result: func() (driver.Value, error) { return estimates(clusters, measure) },
	}
}

func newBootstrapECE() *accumulator {
	const bins = 10
	clusters, measure := Clusters{}, CalibrationError
	return &accumulator{
		usage: "bootstrap_ece(family, probability, correct [, n [, only_pooled]])", arguments: []int{3, 4, 5},
		add: func(args []driver.Value) error {
			if len(args) == 5 {
				args, measure.OnlyPooled = args[:4], args[4] == int64(1)
			}
			probability, correct, n, err := predictions(args[1:])
			if err != nil {
				return err
			}
			if probability < 0 || probability > 1 {
				return fmt.Errorf("%v is not a probability", probability)
			}
			name := clusterName(args[0])
			clusters.Add(name, 0, n)
			clusters.Add(name, 1+min(int(probability*bins+1e-12), bins-1), probability*n-correct) // 0.3 lies just below itself
			return nil
		},
		result: func() (driver.Value, error) { return estimates(clusters, measure) },
	}
}

// predictions reads a score, how many predictions with it were right, and how many were made: one unless given.
func predictions(args []driver.Value) (score, correct, n float64, err error) {
	x := [3]float64{2: 1}
	for k, v := range args {
		if x[k], err = number(v); err != nil {
			return 0, 0, 0, err
		}
	}
	if x[1] < 0 || x[1] > x[2] {
		return 0, 0, 0, fmt.Errorf("%v of %v cannot be correct", x[1], x[2])
	}
	return x[0], x[1], x[2], nil
}

func newAUROC() *accumulator {
	outcomes := Outcomes{}
	return &accumulator{
		usage: "auroc(score, correct [, n])", arguments: []int{2, 3},
		add: func(args []driver.Value) error {
			score, correct, n, err := predictions(args)
			outcomes.Add(score, correct, n)
			return err
		},
		result: func() (driver.Value, error) { return outcomes.AUROC(), nil }, // SQLite makes NULL of NaN
	}
}

// newSpearman also takes for y the packed distances that share one x.
func newSpearman() *accumulator {
	var xs, ys []float64
	var packed PackedPairs
	return &accumulator{
		usage: "spearman(x, y)", arguments: []int{2},
		add: func(args []driver.Value) error {
			x, err := number(args[0])
			if err != nil {
				return err
			}
			if _, isPacked := args[1].([]byte); isPacked {
				packed.Y, err = appendPacked(packed.Y, args[1])
				packed.X, packed.Ends = append(packed.X, x), append(packed.Ends, len(packed.Y))
			} else {
				xs = append(xs, x)
				ys, err = appendNumber(ys, args[1])
			}
			if xs != nil && packed.X != nil {
				return errors.New("y must be numbers or blobs, not both")
			}
			return err
		},
		result: func() (driver.Value, error) {
			if xs == nil {
				return packed.Spearman(), nil
			}
			return Spearman(xs, ys), nil
		},
	}
}

func newWilcoxon() *accumulator {
	var differences []float64
	return &accumulator{
		usage: "wilcoxon(x [, y])", arguments: []int{1, 2},
		add: func(args []driver.Value) error {
			x, err := numbers(args)
			if x = append(x, 0, 0); err == nil && math.IsNaN(x[0]-x[1]) {
				err = errors.New("two infinities have no difference")
			}
			differences = append(differences, x[0]-x[1])
			return err
		},
		result: func() (driver.Value, error) { return Wilcoxon(differences), nil },
	}
}

// newMergeBins gives a JSON object that has, for each bin, the lowest of those that [MergeBins] joins it with.
func newMergeBins() *accumulator {
	counts := map[float64]float64{}
	return &accumulator{
		usage: "merge_bins(bin, n)", arguments: []int{2},
		add: func(args []driver.Value) error {
			x, err := numbers(args)
			if err == nil {
				counts[x[0]] += x[1]
			}
			return err
		},
		result: func() (driver.Value, error) {
			bins := slices.Sorted(maps.Keys(counts))
			var sizes []float64
			for _, bin := range bins {
				sizes = append(sizes, counts[bin])
			}
			lowest := map[string]float64{}
			for k, first := range MergeBins(sizes) {
				lowest[fmt.Sprint(bins[k])] = bins[first]
			}
			text, err := json.Marshal(lowest)
			return string(text), err
		},
	}
}

// newPackedQuartiles gives a JSON array, in half the time of three calls of packed_quantile.
func newPackedQuartiles() *accumulator {
	var values []int32
	return &accumulator{
		usage: "packed_quartiles(blob)", arguments: []int{1},
		add: func(args []driver.Value) (err error) {
			values, err = appendPacked(values, args[0])
			return err
		},
		result: func() (driver.Value, error) {
			if len(values) == 0 {
				return nil, nil
			}
			return fmt.Sprintf("[%f,%f,%f]", quantileOf(values, 0.25), quantileOf(values, 0.5), quantileOf(values, 0.75)), nil
		},
	}
}
