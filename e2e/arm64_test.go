package e2e

import (
	"flag"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

var arm64Program = flag.String("arm64", "", "the `path` of credence built for linux/arm64, to run under qemu-aarch64")

// The emulated processor has nothing past ARMv8.0, and searches a library that this one made.
func TestArm64GivesTheSameResults(t *testing.T) {
	if *arm64Program == "" {
		t.Skip("needs -arm64; `.ci/run arm64` gives it")
	}
	inputs := newWorkspace(t)
	inputs.must(os.CopyFS(inputs.dir, os.DirFS("../testdata/demo")))
	inputs.run("ingest structures chains.tar.gz --into templates --db library.db")
	inputs.run("compute library --templates templates --db library.db")
	for name, line := range map[string]string{
		"align":  "align proteases.fasta -o out.tsv -o out.afa",
		"score":  "score mafft.afa --trim-columns 0.7 -o out.tsv -o out.afa",
		"search": "search chains.tar.gz --library library.db -o out.tsv -o out.pdb",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			native, emulated := inputs.clone(t), inputs.clone(t)
			native.run(line)
			cmd := emulated.command(line)
			qemu := exec.Command("qemu-aarch64", append([]string{"-cpu", "cortex-a72", *arm64Program}, cmd.Args[1:]...)...)
			qemu.Dir, qemu.Env = cmd.Dir, cmd.Env
			if output, err := qemu.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			for _, output := range strings.Split(line, " -o ")[1:] {
				got, want := emulated.words(output), native.words(output)
				if len(got) != len(want) || len(want) < 10 {
					t.Fatalf("%s has %d words, want %d", output, len(got), len(want))
				}
				for k := range want {
					if !sameToRounding(got[k], want[k]) {
						t.Fatalf("word %d of %s is %s, want %s", k+1, output, got[k], want[k])
					}
				}
			}
		})
	}
}

func (w workspace) words(name string) []string {
	w.Helper()
	text, err := os.ReadFile(w.path(name))
	w.must(err)
	return strings.Fields(string(text))
}

// sameToRounding lets two decimal fractions differ by one part in 500, or by one in their last place.
func sameToRounding(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	_, decimals, isFraction := strings.Cut(b, ".")
	return a == b || errA == nil && errB == nil && isFraction &&
		math.Abs(x-y) <= max(0.002*math.Abs(y), 1.5*math.Pow10(-len(decimals)))
}
