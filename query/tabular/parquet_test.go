package tabular

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func readParquet(t *testing.T, data string) (columns []string, rows [][]Value) {
	t.Helper()
	reader := parquet.NewReader(strings.NewReader(data))
	fields := reader.Schema().Fields()
	for _, f := range fields {
		columns = append(columns, f.Name())
	}
	for range reader.NumRows() {
		one := make([]parquet.Row, 1)
		if _, err := reader.ReadRows(one); err != nil && !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		row := make([]Value, len(fields))
		for k, v := range one[0] {
			switch {
			case v.IsNull():
			case v.Kind() == parquet.Int64:
				row[k] = IntValue(v.Int64())
			case v.Kind() == parquet.Double:
				row[k] = RealValue(v.Double())
			case fields[k].Type().LogicalType() != nil:
				row[k] = TextValue(string(v.ByteArray()))
			default:
				row[k] = BlobValue(v.ByteArray())
			}
		}
		rows = append(rows, row)
	}
	return columns, rows
}

func TestParquetTypesColumnsByTheirLastRowToo(t *testing.T) {
	cases := []struct{ early, late, wantEarly, wantLate Value }{
		{IntValue(math.MinInt64), Value{}, IntValue(math.MinInt64), Value{}},
		{IntValue(1), RealValue(math.Inf(1)), RealValue(1), RealValue(math.Inf(1))},
		{IntValue(1<<53 + 1), RealValue(0.5), TextValue("9007199254740993"), TextValue("0.5")},
		{RealValue(0.1), TextValue("蛋白"), TextValue("0.1"), TextValue("蛋白")},
		{Value{}, TextValue(""), Value{}, TextValue("")},
		{TextValue("a"), BlobValue([]byte{0}), BlobValue([]byte("a")), BlobValue([]byte{0})},
		{Value{}, Value{}, Value{}, Value{}},
	}
	var early, late, wantEarly, wantLate []Value
	for _, c := range cases {
		early, late = append(early, c.early), append(late, c.late)
		wantEarly, wantLate = append(wantEarly, c.wantEarly), append(wantLate, c.wantLate)
	}
	const n = 3000
	rows := append(slices.Repeat([][]Value{early}, n), late)
	columns, got := readParquet(t, written(t, FromRows([]string{"z", "a", "z", "z_2", "a.b", "count(*)", "m"}, rows), Options{Format: Parquet}))
	if want := []string{"z", "a", "z_3", "z_2", "a.b", "count(*)", "m"}; !slices.Equal(columns, want) {
		t.Errorf("columns %q, want %q", columns, want)
	}
	if want := append(slices.Repeat([][]Value{wantEarly}, n), wantLate); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%d rows, from %#v to %#v", len(got), got[0], got[len(got)-1])
	}
}

func TestParquetKeepsNames(t *testing.T) {
	_, rows := readParquet(t, written(t, namesTable(), Options{Format: Parquet}))
	if !slices.EqualFunc(rows, awkwardNames, func(row []Value, name string) bool { return row[0] == TextValue(name) }) {
		t.Errorf("got %q", rows)
	}
	if columns, rows := readParquet(t, written(t, FromRows([]string{"x"}, nil), Options{Format: Parquet})); len(columns) != 1 || rows != nil {
		t.Errorf("an empty table came back as %q, %q", columns, rows)
	}
}
