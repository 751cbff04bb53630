package polymer

import (
	"math"
	"strconv"
)

// AppendDecimal appends x with 1 to 3 decimals, as the verb %.3f would, and several times faster.
func AppendDecimal(b []byte, x float64, decimals int) []byte {
	unit := [...]uint64{1, 10, 100, 1000}[decimals]
	scaled := math.Abs(x) * float64(unit)
	n := uint64(scaled + 0.5)
	if !(scaled < 1e9 && math.Abs(scaled-float64(n)) < 0.4999) { // near a tie, the product's own rounding could decide
		return strconv.AppendFloat(b, x, 'f', decimals, 64)
	}
	if math.Signbit(x) {
		b = append(b, '-')
	}
	b = append(strconv.AppendUint(b, n/unit, 10), '.')
	for place := unit / 10; place > 0; place /= 10 {
		b = append(b, '0'+byte(n/place%10))
	}
	return b
}
