package query

import (
	"database/sql/driver"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "credence/internal/fixedseed"
)

func TestAggregates(t *testing.T) {
	s := openSession(t, false)
	const with = "WITH t(x) AS (VALUES (7), (NULL), (1), (2.0), (10)) "
	for sql, want := range map[string]string{
		// In R: quantile(c(7, 1, 2, 10), c(0.5, 0, 0.25, 1)) and var(c(7, 1, 2, 10)).
		"SELECT median(x), quantile(x, 0), quantile(x, 0.25), quantile(x, 1), round(pow(stdev(x), 2), 9) FROM t":      "[4.5 1.0 1.75 10.0 18.0]",
		"SELECT round(pow(stdev(x + 1e9), 2), 5) FROM t":                                                              "[18.0]",
		"SELECT median(x), stdev(x), packed_quantile(x, 0.5) FROM t WHERE 0":                                          "[  ]",
		"SELECT median(x), stdev(x) FROM t WHERE x = 7":                                                               "[7.0 ]",
		"SELECT median(x) OVER w, round(pow(stdev(x) OVER w, 2), 9) FROM t WINDOW w AS (ORDER BY x ROWS 1 PRECEDING)": "[ ][1.0 ][1.5 0.5][4.5 12.5][8.5 4.5]",
		"SELECT median(9e999) FROM t":                                                                                 "[Inf]",
		"SELECT packed_quantile(column1, 0.25) FROM (VALUES (x'ffffffff00010000'), (x''), (NULL), (3))":               "[1.0]",
		"SELECT packed_quantile(x'00', 0.5)":                                                                          "packed_quantile: expected a 32-bit integer, or a blob of them",
		"SELECT quantile(x, 95) FROM t":                                                                               "quantile: q must be a number from 0 to 1",
		"SELECT quantile(1, x / 10.0) FROM t WHERE x":                                                                 "quantile: q must be the same for every row of a group",
		"SELECT median('a')": `median: "a" is not a number`,
		"SELECT stdev('a')":  `stdev: "a" is not a number`,
	} {
		if got := outcome(t, s, with+sql, nil); got != want {
			t.Errorf("%s\n got %q\nwant %q", sql, got, want)
		}
	}
}

func TestSelectionAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spread := rapid.SampledFrom([]int32{0, 3, math.MaxInt32}).Draw(t, "spread")
		values := rapid.SliceOfN(rapid.Int32Range(-spread, spread), rapid.IntRange(1, 300).Draw(t, "n"), 300).Draw(t, "values")
		q := rapid.Float64Range(0, 1).Draw(t, "q")
		sorted := slices.Sorted(slices.Values(values))
		rank := q * float64(len(values)-1)
		low, high := float64(sorted[int(rank)]), float64(sorted[int(math.Ceil(rank))])
		want := low + (rank-math.Floor(rank))*(high-low)
		if got := quantileOf(values, q); math.Abs(got-want) > 1e-5 { // a few roundings at 2³¹
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// BenchmarkPackedQuantile takes the median of 10 million values in blobs of 1,000.
func BenchmarkPackedQuantile(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var packed []byte
	for range 10_000_000 {
		packed = binary.LittleEndian.AppendUint32(packed, random.Uint32N(50_000))
	}
	for b.Loop() {
		aggregate := quantile[int32]{decode: appendPacked}
		for blob := range slices.Chunk(packed, 4000) {
			if err := aggregate.Step(nil, []driver.Value{blob, 0.5}); err != nil {
				b.Fatal(err)
			}
		}
		if _, err := aggregate.WindowValue(nil); err != nil {
			b.Fatal(err)
		}
	}
}
