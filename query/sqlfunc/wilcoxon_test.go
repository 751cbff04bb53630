package sqlfunc

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// differences draws n values. With few levels there are ties and zeros.
func differences(random *rand.Rand, n, levels int) (d []float64) {
	for range n {
		d = append(d, math.Round((random.NormFloat64()+0.3)*float64(levels)))
	}
	return d
}

func TestWilcoxonByEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 100 {
		d := differences(random, 1+trial%12, 1+trial%5)
		var signed []float64 // ranks, by counting
		for _, x := range d {
			rank := 0.5
			for _, y := range d {
				if y != 0 && math.Abs(y) < math.Abs(x) {
					rank++
				} else if math.Abs(y) == math.Abs(x) {
					rank += 0.5
				}
			}
			if x != 0 {
				signed = append(signed, math.Copysign(rank, x))
			}
		}
		size := func(flips int) (sum float64) {
			for k, r := range signed {
				sum += r * float64(1-2*(flips>>k&1))
			}
			return math.Abs(sum)
		}
		want := 0.0
		for flips := range 1 << len(signed) {
			if size(flips) >= size(0) {
				want += 1 / float64(int(1)<<len(signed))
			}
		}
		if got := Wilcoxon(d); signed == nil != math.IsNaN(got) || math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", d, got, want)
		}
	}
}

func TestWilcoxonSeesTiesThroughRounding(t *testing.T) {
	third := func(n float64) float64 { return n / 3 }
	got := Wilcoxon([]float64{third(2) - third(1), third(2) - third(3), third(1), 1, 1})
	if want := Wilcoxon([]float64{1, -1, 1, 3, 3}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Under 50 differences, scipy is asked only where there are no ties, for which it is exact.
const scipyWilcoxon = `
import sys, scipy.stats
for line in sys.stdin:
    d = [x for x in map(float, line.split()) if x]
    print(scipy.stats.wilcoxon(d, correction=True, method="exact" if len(d) < 50 else "approx").pvalue)`

func TestWilcoxonAgainstScipy(t *testing.T) {
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import scipy").Run() != nil && os.Getenv("CI") != "true" {
		t.Skip("Debian's python3-scipy is not installed")
	}
	random := rand.New(rand.NewPCG(3, 4))
	var samples [][]float64
	var input strings.Builder
	for _, c := range [][2]int{{2, 1e9}, {6, 1e9}, {20, 1e9}, {49, 1e9}, {50, 1e9}, {90, 2}, {200, 1}, {1031, 5}, {5000, 100}} {
		samples = append(samples, differences(random, c[0], c[1]))
		fmt.Fprintln(&input, strings.Trim(fmt.Sprint(samples[len(samples)-1]), "[]"))
	}
	scipy := exec.Command(python, "-c", scipyWilcoxon)
	scipy.Stdin = strings.NewReader(input.String())
	output, err := scipy.Output()
	answers := strings.Fields(string(output))
	if err != nil || len(answers) != len(samples) {
		t.Fatalf("%v: %s", err, output)
	}
	for k, d := range samples {
		want, err := strconv.ParseFloat(answers[k], 64)
		if got := Wilcoxon(d); err != nil || !(math.Abs(got/want-1) < 1e-9) {
			t.Errorf("%d differences: got %v, want %s", len(d), got, answers[k])
		}
	}
}
