package homstrad

import (
	"fmt"
	"math"
	"strings"

	"credence/internal/align"
	"credence/internal/format/lines"
	"credence/internal/format/pir"
	"credence/internal/protein"
	"credence/internal/source"
)

func (f *Family) readStates(file source.File) error {
	tem, err := source.Parse(file, pir.Parse)
	if err != nil {
		return err
	}
	if err := f.setTracks(tem, file.Path); err != nil {
		return lines.InFile(file.Path, err)
	}
	if f.Members[0].States == "" {
		f.Warnings = append(f.Warnings, file.Path+": no track is named DSSP")
	}
	return nil
}

// setTracks goes by residues and not by columns, so the annotation still holds
// for a family that was realigned.
func (f *Family) setTracks(tem pir.File, path string) error {
	members := make(map[string]*Member, len(f.Members))
	for i := range f.Members {
		members[f.Members[i].Name] = &f.Members[i]
	}
	lastTrack := 0
	for _, e := range tem.Entries {
		m := members[e.Name]
		switch {
		case m == nil:
			return lines.At(e.Line, fmt.Errorf("%q is not a member in %s: are the files of two families mixed?", e.Name, f.Path))
		case e.Title == "sequence" && !strings.EqualFold(ungapped.Replace(e.Text), m.Chain.Sequence()):
			return lines.At(e.Line, fmt.Errorf("the sequence of %q is not the one in %s", e.Name, f.Path))
		case strings.EqualFold(e.Title, "DSSP"):
			if err := m.setStates(e); err != nil {
				return err
			}
			lastTrack = e.Line
		case strings.EqualFold(e.Title, accessibilityTrack) && !m.setAccessibility(e):
			f.Warnings = append(f.Warnings, fmt.Sprintf("%s:%d: the accessibility of %q is not a digit or letter for each residue, so it is not read",
				path, e.Line, m.Name))
		}
	}
	for _, m := range f.Members {
		if lastTrack > 0 && m.States == "" {
			return lines.At(lastTrack, fmt.Errorf("the DSSP tracks end without one for %q", m.Name))
		}
	}
	return nil
}

var ungapped = strings.NewReplacer(string(align.Gap), "", string(pir.Break), "")

func (m *Member) setStates(track pir.Entry) error {
	if m.States != "" {
		return lines.At(track.Line, fmt.Errorf("a second DSSP track for %q", m.Name))
	}
	states := make([]byte, 0, len(m.Chain.Residues))
	for i, c := range strings.ToUpper(track.Text) {
		switch c {
		case align.Gap, pir.Break:
		case 'H', 'G', 'I', 'E', 'B', 'T', 'S':
			states = append(states, byte(c))
		case 'C', 'P': // P is mkdssp's polyproline helix
			states = append(states, protein.Coil)
		case 'X', '?':
			states = append(states, protein.NoState)
		default:
			return lines.At(track.LineAt(i), fmt.Errorf("%q is not a DSSP state", c))
		}
	}
	if len(states) != len(m.Chain.Residues) {
		return lines.At(track.Line, fmt.Errorf("%q has %d residues but %d DSSP states", m.Name, len(m.Chain.Residues), len(states)))
	}
	m.States = string(states)
	return nil
}

// The track gives a side chain's accessibility in steps of 10%, as the digits 0 to 9, a, b and on.
// Ours is of the whole residue and relative to a larger area, and averages 0.7 of the step's middle.
const (
	accessibilityTrack = "percentage accessibility"
	accessibilityStep  = 0.07
)

// setAccessibility reports whether the track fits the member.
func (m *Member) setAccessibility(track pir.Entry) bool {
	var values []float64
	for _, c := range strings.ToLower(ungapped.Replace(track.Text)) {
		switch step := strings.IndexRune("0123456789abcdefghijklmnopqrstuvw", c); {
		case step >= 0:
			values = append(values, min(accessibilityStep*(float64(step)+0.5), 1))
		case c == 'x' || c == '?':
			values = append(values, math.NaN())
		default:
			return false
		}
	}
	if len(values) != len(m.Chain.Residues) {
		return false
	}
	m.Accessibility = values
	return true
}
