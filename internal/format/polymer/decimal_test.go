package polymer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestAppendDecimalIsAsPrintf(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), -0.0001, 0.0005, 0.125, 2.675, 9.9995, 999.9996, 1e9, -1e300, math.NaN()}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		values = append(values, 100*random.NormFloat64(), float64(random.IntN(1e7)-5e6)/2000)
	}
	for _, x := range values {
		for decimals := 1; decimals <= 3; decimals++ {
			if got, want := string(AppendDecimal(nil, x, decimals)), fmt.Sprintf("%.*f", decimals, x); got != want {
				t.Fatalf("%v is spelt %s, not %s", x, got, want)
			}
		}
	}
}
