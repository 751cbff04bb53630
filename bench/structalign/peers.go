package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/align"
)

var (
	alignScore = regexp.MustCompile(`TM-score= ([\d.]+) \(if normalized by length of Chain_1`)
	modelScore = regexp.MustCompile(`TM-score += ([\d.]+)`)
	modelGDT   = regexp.MustCompile(`GDT-TS-score= ([\d.]+)`)
)

func figure(pattern *regexp.Regexp, output []byte) (float64, error) {
	found := pattern.FindSubmatch(output)
	if found == nil {
		return 0, fmt.Errorf("the peer printed nothing like %s", pattern)
	}
	return strconv.ParseFloat(string(found[1]), 64)
}

func tmAlign(paths [2]string) (score float64, spent time.Duration, err error) {
	cmd := exec.Command("TMalign", paths[0], paths[1])
	out, err := cmd.Output()
	if err != nil {
		return 0, 0, fmt.Errorf("TMalign: %w", err)
	}
	score, err = figure(alignScore, out)
	return score, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), err
}

// tmScore has the TMscore program grade the model that an alignment makes.
func tmScore(target, template []r3.Vec, pairs []align.Pair) (score, gdt float64, err error) {
	folder, err := os.MkdirTemp("", "tmscore")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(folder)
	const atom = "ATOM  %5[1]d  CA  ALA A%4[1]d    %8.3[2]f%8.3[3]f%8.3[4]f\n"
	var model, native bytes.Buffer
	for _, p := range pairs {
		fmt.Fprintf(&model, atom, p.I+1, template[p.J].X, template[p.J].Y, template[p.J].Z)
	}
	for i, p := range target {
		fmt.Fprintf(&native, atom, i+1, p.X, p.Y, p.Z)
	}
	modelPath, nativePath := filepath.Join(folder, "model.pdb"), filepath.Join(folder, "native.pdb")
	if err := errors.Join(os.WriteFile(modelPath, model.Bytes(), 0o644), os.WriteFile(nativePath, native.Bytes(), 0o644)); err != nil {
		return 0, 0, err
	}
	out, err := exec.Command("TMscore", modelPath, nativePath).Output()
	if err != nil {
		return 0, 0, fmt.Errorf("TMscore: %w", err)
	}
	if score, err = figure(modelScore, out); err != nil {
		return 0, 0, err
	}
	gdt, err = figure(modelGDT, out)
	return score, 100 * gdt, err
}
