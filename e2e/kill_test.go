package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var kills = flag.Int("kills", 24, "how many commands to kill")

// TestKills kills each command of a study in turn, at a random moment, while a reader keeps querying.
func TestKills(t *testing.T) {
	t.Parallel()
	study := newWorkspace(t)
	steps := studySteps(study)
	random := rand.New(rand.NewPCG(1, 2))
	for k, line := range steps {
		before := study.clone(t)
		wholeUnits := study.census()
		start := time.Now()
		study.run(line)
		took := time.Since(start)
		maps.Copy(wholeUnits, study.census())
		want := study.views()

		for left := (*kills + k) / len(steps); left > 0; {
			delay := time.Duration(random.Float64() * float64(took))
			t.Run(fmt.Sprintf("%s after %v", line, delay), func(t *testing.T) {
				w := before.clone(t)
				stopReading := sync.OnceFunc(w.keepReading(wholeUnits))
				defer stopReading()
				if w.kill(line, delay) {
					left--
				} else {
					took = took * 9 / 10 // the machine has become less busy
				}
				w.recover(line)
				stopReading() // nothing writes from here on
				w.must(w.views().diff(want))
			})
			if t.Failed() {
				return
			}
		}
	}
}

// kill starts a command, and reports whether it was still running when it was killed.
func (w workspace) kill(line string, delay time.Duration) bool {
	cmd := w.command(line)
	w.must(cmd.Start())
	time.Sleep(delay)
	_ = cmd.Process.Kill() // fails if the command has finished
	return cmd.Wait() != nil
}

// recover checks what a killed command left, and runs it again.
func (w workspace) recover(line string) {
	if output, err := w.command("check").CombinedOutput(); err != nil && !strings.Contains(string(output), noDatabaseYet) {
		w.Fatalf("check: %v\n%s", err, output)
	}
	output, err := w.command(line).CombinedOutput()
	if removedAlready := strings.HasPrefix(line, "remove") && strings.Contains(string(output), "no family"); err != nil && !removedAlready {
		w.Fatalf("running it again: %v\n%s", err, output)
	}
}

const noDatabaseYet = "no database here yet"

// censusSQL counts the rows of each family, so that half a unit would show as a count of its own.
const censusSQL = `
	SELECT 'residues', collection, '', count(*) FROM residues WHERE collection <> 'library' GROUP BY 2
	UNION ALL SELECT 'fits', family, method, count(*) FROM pair_fits GROUP BY 2, 3
	UNION ALL SELECT 'pairs', family, method, count(*) FROM aligned_pairs WHERE a_collection <> 'library' GROUP BY 2, 3
	UNION ALL SELECT 'columns', family, method, count(*) FROM msa_columns GROUP BY 2, 3`

func (w workspace) takeCensus() ([]string, error) {
	output, err := w.command("query --format tsv", censusSQL).Output()
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Output does not wrap it
		if strings.Contains(string(exit.Stderr), noDatabaseYet) {
			return nil, nil
		}
		return nil, fmt.Errorf("%w: %s", err, exit.Stderr)
	}
	return slices.Collect(strings.Lines(string(output))), err
}

func (w workspace) census() map[string]bool {
	rows, err := w.takeCensus()
	w.must(err)
	set := map[string]bool{}
	for _, row := range rows {
		set[row] = true
	}
	return set
}

// keepReading queries until it is stopped, and fails on an error or a count that no whole unit has.
func (w workspace) keepReading(whole map[string]bool) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for !w.Failed() {
			rows, err := w.takeCensus()
			if err != nil {
				w.Errorf("reader: %v", err)
			}
			for _, row := range rows {
				if !whole[row] {
					w.Errorf("the reader saw part of a unit: %s", row)
				}
			}
			select {
			case <-stopping:
				return
			default:
			}
		}
	}()
	return func() { close(stopping); <-stopped }
}
