package sqlfunc

import (
	"slices"
	"testing"
)

func TestMergeBins(t *testing.T) {
	for _, c := range []struct {
		counts []float64
		want   []int
	}{
		{[]float64{3, 4, 5}, []int{0, 0, 0}},
		{[]float64{60, 60, 100, 100, 20}, []int{0, 0, 2, 3, 3}},     // the last few join the bin before
		{[]float64{300, 300, 400, 100, 8900}, []int{0, 0, 2, 2, 4}}, // 10,000 in all ask for 500
	} {
		if got := MergeBins(c.counts); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.counts, got, c.want)
		}
	}
}
