// Package family makes families of sequences, structures and a reference alignment.
package family

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/ingest"
	"credence/internal/protein"
	"credence/internal/structure/geometry"
	"credence/schema"
)

// MaxMembers is the largest family.
const MaxMembers = 100_000

// Member is a protein of a family, as it was read.
type Member struct {
	Name, Description string
	Sequence          string
	Chain             protein.Chain // may be empty, if the member has only a sequence
	States            string        // from a file; if empty they come from the coordinates
	Accessibility     []float64     // from a file, for residues without coordinates; or nil
}

// Family is a family as it was read.
type Family struct {
	Name, Description, Class string
	Source, ReferenceSource  string
	Members                  []Member
	Rows                     []string // the reference alignment, or nil; empty for a member outside it
	Core                     [][]bool // by row and residue, if the reference marks its core
	Superposed               bool     // the members' coordinates are in one frame already
}

// Prepared is a family with all that is worked out before its transaction.
type Prepared struct {
	Collection schema.Collection
	Set        string // the benchmark set that it joins; "" leaves it where it is
	members    []Member
	proteins   []*schema.NewProtein
	rows       []string
	core       [][]bool
}

// Prepare returns the family's row, with the hash that tells whether it has changed.
func (f *Family) Prepare() (*Prepared, error) {
	if n := len(f.Members); n < 2 || n > MaxMembers {
		return nil, fmt.Errorf("a family has 2 to %d members, not %d", MaxMembers, n)
	}
	prepared := &Prepared{members: f.Members, rows: f.Rows, core: f.Core}
	parts := append([]string{f.ReferenceSource, strconv.FormatBool(f.Superposed)}, f.Rows...)
	for _, core := range f.Core {
		marks, _ := binary.Append(nil, binary.LittleEndian, core) // booleans have a fixed size
		parts = append(parts, string(marks))
	}
	structures := 0
	for m, member := range f.Members {
		p := &schema.NewProtein{
			Name: member.Name, Description: member.Description, Position: m + 1,
			Sequence: member.Sequence, Chain: member.Chain, Hash: schema.HashSequence(member.Sequence),
		}
		if member.Chain.Residues != nil {
			p.Hash = schema.HashChain(member.Chain, member.States)
		}
		prepared.proteins = append(prepared.proteins, p)
		parts = append(parts, p.Name, p.Hash)
		if slices.ContainsFunc(p.Chain.Residues, protein.Residue.Observed) {
			structures++
		}
	}
	if structures > schema.MaxPairedMembers {
		return nil, fmt.Errorf("%d members have coordinates, and the limit is %d, since the distances of every two are stored; --only picks some",
			structures, schema.MaxPairedMembers)
	}
	prepared.Collection = schema.Collection{
		Name: f.Name, Kind: schema.Family, Description: f.Description, Class: f.Class,
		Source: f.Source, ReferenceSource: f.ReferenceSource, Hash: schema.Hash(parts...),
	}
	return prepared, nil
}

// Annotate annotates and superposes the members, which is the costly part.
func (f *Family) Annotate(prepared *Prepared) {
	traces := make([][]r3.Vec, len(f.Members))
	for m, member := range f.Members {
		if member.States == "" && !slices.ContainsFunc(member.Chain.Residues, protein.Residue.Observed) {
			continue
		}
		notes, trace := ingest.Annotate(member.Chain, member.States), member.Chain.Trace()
		for i, accessibility := range member.Accessibility {
			if !protein.Located(trace[i]) {
				notes[i].Accessibility, notes[i].AccessibilityOrigin = accessibility, schema.FromHOMSTRAD
			}
		}
		prepared.proteins[m].Annotations = notes
		if geometry.Observed(trace) > 0 {
			traces[m] = trace
		}
	}
	if f.Superposed {
		prepared.Collection.Frame = schema.FrameOfSource
		for m, p := range prepared.proteins {
			p.Superposed = traces[m] != nil
		}
		return
	}
	if prepared.rows == nil {
		return
	}
	aligned := slices.DeleteFunc(inReference(prepared.rows), func(m int) bool { return traces[m] == nil })
	for k, placement := range geometry.SuperposeFamily(pick(prepared.rows, aligned), pick(traces, aligned)) {
		if p := prepared.proteins[aligned[k]]; placement.Placed {
			p.Chain, p.Superposed = moved(p.Chain, placement.Motion), true
			prepared.Collection.Frame = schema.FrameOfCredence
		}
	}
}

// inReference returns the members that have a row.
func inReference(rows []string) (members []int) {
	for m, row := range rows {
		if row != "" {
			members = append(members, m)
		}
	}
	return members
}

func pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for k, at := range indexes {
		picked[k] = all[at]
	}
	return picked
}

func moved(chain protein.Chain, motion geometry.Motion) protein.Chain {
	chain.Residues = slices.Clone(chain.Residues)
	for i := range chain.Residues {
		atoms := slices.Clone(chain.Residues[i].Atoms)
		for k := range atoms {
			atoms[k].Pos = motion.Apply(atoms[k].Pos)
		}
		chain.Residues[i].Atoms = atoms
	}
	return chain
}
