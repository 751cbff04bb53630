// Package sqlfunc adds aggregates, such as median and bootstrap, to every SQLite
// connection that is opened after it is imported, and holds their statistics.
package sqlfunc

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"modernc.org/sqlite"
)

func init() {
	register := func(name string, arguments int32, start func(name string) sqlite.AggregateFunction) {
		sqlite.MustRegisterFunction(name, &sqlite.FunctionImpl{
			NArgs: arguments, Deterministic: true,
			VolatileArgs:  true, // no step keeps a text or a blob
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return start(name), nil },
		})
	}
	plain := func(name string) sqlite.AggregateFunction {
		return &quantile[float64]{name: name, decode: appendNumber}
	}
	register("median", 1, plain)
	register("quantile", 2, plain)
	register("packed_quantile", 2, func(name string) sqlite.AggregateFunction {
		return &quantile[int32]{name: name, decode: appendPacked}
	})
	register("stdev", 1, func(string) sqlite.AggregateFunction { return &standardDeviation{} })
	for name, start := range map[string]func() *accumulator{
		"bootstrap": newBootstrap, "bootstrap_ece": newBootstrapECE, "auroc": newAUROC, "spearman": newSpearman,
		"wilcoxon": newWilcoxon, "merge_bins": newMergeBins, "packed_quartiles": newPackedQuartiles,
	} {
		register(name, -1, func(string) sqlite.AggregateFunction { return start() })
	}
}

func number(v driver.Value) (float64, error) {
	switch v := v.(type) {
	case int64:
		return float64(v), nil
	case float64:
		return v, nil
	case nil:
		return 0, errors.New("NULL is not a number")
	}
	return 0, fmt.Errorf("%.40q is not a number", v)
}

func appendNumber(values []float64, v driver.Value) ([]float64, error) {
	x, err := number(v)
	return append(values, x), err
}

// appendPacked takes a blob of little-endian int32 values, or one integer.
func appendPacked(values []int32, v driver.Value) ([]int32, error) {
	if n, ok := v.(int64); ok && n == int64(int32(n)) {
		return append(values, int32(n)), nil
	}
	blob, ok := v.([]byte)
	if !ok || len(blob)%4 != 0 {
		return values, errors.New("expected a 32-bit integer, or a blob of them")
	}
	if n := len(blob) / 4; n > cap(values)-len(values) {
		values = slices.Grow(values, max(n, len(values))) // append's smaller steps would copy five times as much
	}
	for ; len(blob) > 0; blob = blob[4:] {
		values = append(values, int32(binary.LittleEndian.Uint32(blob)))
	}
	return values, nil
}

// quantile is the aggregate behind median, quantile and packed_quantile.
type quantile[T int32 | float64] struct {
	name   string
	decode func([]T, driver.Value) ([]T, error)
	values []T
	q      float64
}

func (a *quantile[T]) Step(_ *sqlite.FunctionContext, args []driver.Value) (err error) {
	q := 0.5
	if len(args) > 1 {
		q, err = number(args[1])
	}
	switch {
	case err != nil || q < 0 || q > 1:
		return fmt.Errorf("%s: q must be a number from 0 to 1", a.name)
	case len(a.values) > 0 && q != a.q:
		return fmt.Errorf("%s: q must be the same for every row of a group", a.name)
	case args[0] == nil:
		return nil
	}
	a.q = q
	if a.values, err = a.decode(a.values, args[0]); err != nil {
		return fmt.Errorf("%s: %w", a.name, err)
	}
	return nil
}

func (a *quantile[T]) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	if args[0] == nil {
		return nil
	}
	leaving, err := a.decode(nil, args[0])
	for _, x := range leaving {
		if k := slices.Index(a.values, x); k >= 0 {
			a.values = slices.Delete(a.values, k, k+1)
		}
	}
	return err
}

func (a *quantile[T]) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if len(a.values) == 0 {
		return nil, nil
	}
	return quantileOf(a.values, a.q), nil
}

func (a *quantile[T]) Final(*sqlite.FunctionContext) {}

// standardDeviation is the sample standard deviation, by Welford's recurrence.
type standardDeviation struct{ n, mean, squares float64 }

// add takes in a value with weight 1, or takes it out again with weight -1.
func (d *standardDeviation) add(v driver.Value, weight float64) error {
	if v == nil {
		return nil
	}
	x, err := number(v)
	if err != nil {
		return fmt.Errorf("stdev: %w", err)
	}
	if d.n += weight; d.n == 0 {
		*d = standardDeviation{}
		return nil
	}
	step := weight * (x - d.mean)
	d.mean += step / d.n
	d.squares += step * (x - d.mean)
	return nil
}

func (d *standardDeviation) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	return d.add(args[0], 1)
}

func (d *standardDeviation) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	return d.add(args[0], -1)
}

func (d *standardDeviation) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if d.n < 2 {
		return nil, nil
	}
	return math.Sqrt(max(d.squares, 0) / (d.n - 1)), nil
}

func (d *standardDeviation) Final(*sqlite.FunctionContext) {}
