package polymer_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"credence/internal/format/polymer"
)

// The short cut for the usual layout must change no bit of any number, and accept nothing more.
func FuzzParseCoordinate(f *testing.F) {
	for _, field := range []string{
		"  12.345", "-999.999", "  -0.000", "   -.001", "    .100", "0.001", "99999999.999", "100000000.000", "-9999999.999",
		"", ".", "-", "     ", "1.23", "1.2345", " 1 2.345", "--1.234", "1-1.234", "+1.234", "1.2.345", "1.2e3", "1.23 ", "1..23", "-.-12",
	} {
		f.Add(field)
	}
	f.Fuzz(func(t *testing.T, field string) {
		want, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		valid := err == nil && math.Abs(want) < 1e8
		got, err := polymer.ParseCoordinate([]byte(field))
		if (err == nil) != valid || valid && math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("%q: got %v, %v; want %v", field, got, err, want)
		}
	})
}
