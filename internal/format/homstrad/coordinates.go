package homstrad

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"credence/internal/format/lines"
	"credence/internal/format/pdb"
	"credence/internal/format/pir"
	"credence/internal/format/polymer"
	"credence/internal/protein"
	"credence/internal/source"
)

// readCoordinates prefers the curators' superposition to the .atm files.
func (f *Family) readCoordinates(in files, entries []pir.Entry) error {
	mismatch := func(i int, file source.File) error {
		return lines.InFile(f.Path, lines.At(entries[i].Line,
			fmt.Errorf("no chain in %s has the sequence of %q", file.Path, f.Members[i].Name)))
	}
	f.noteStrangers(in)
	if in.sup != nil {
		entry, err := source.Parse(*in.sup, pdb.Parse)
		if err != nil {
			return err
		}
		if i := matchChains(f.Members, chainsOf(entry.Model.Groups()), chainTable(entry.Remarks)); i >= 0 {
			return mismatch(i, *in.sup)
		}
		f.Frame = Superposed
		return nil
	}
	for i := range f.Members {
		file, ok := in.atms[f.Members[i].Name]
		if !ok {
			continue
		}
		entry, err := source.Parse(file, pdb.Parse)
		if err != nil {
			return err
		}
		// A member may span several chains of its file, or be one of them.
		groups := entry.Model.Groups()
		if matchChains(f.Members[i:i+1], append([]*chain{newChain(groups)}, chainsOf(groups)...), nil) >= 0 {
			return mismatch(i, file)
		}
		f.Frame = Separate
	}
	return nil
}

// noteStrangers reports .atm files of proteins that are not members. They are
// what remains when MMOB and mmob are unpacked on a disk that ignores case.
func (f *Family) noteStrangers(in files) {
	if !in.alone {
		return
	}
	strangers := maps.Clone(in.atms)
	for _, m := range f.Members {
		delete(strangers, m.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(strangers)) {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s: not a member in %s, so not read", strangers[name].Path, f.Path))
	}
}

// noteMissing reports a member that has coordinates for only part of its
// sequence, as when a file is cut short. The release itself can lack one residue.
func (f *Family) noteMissing(m Member) {
	missing := 0
	for _, r := range m.Chain.Residues {
		if !r.Observed() {
			missing++
		}
	}
	if missing > 1 && missing < len(m.Chain.Residues) {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s: %d residues of %q have no coordinates", f.Path, missing, m.Name))
	}
}

// A chain is a candidate for a member's coordinates.
type chain struct {
	// The release's .ali files leave out HETATM residues such as MSE, and other
	// people's keep them: readings holds the chain without and with them.
	readings [2]protein.Chain
	taken    bool
}

func newChain(groups []polymer.Group) *chain {
	all, anyHetero := protein.Chain{Residues: make([]protein.Residue, 0, len(groups))}, false
	for k := range groups {
		g := &groups[k]
		if g.AA == 0 {
			continue
		}
		if len(all.Residues) == 0 {
			all.ID = g.Chain
		}
		all.Residues, anyHetero = append(all.Residues, g.Residue), anyHetero || g.Hetero
	}
	c := &chain{readings: [2]protein.Chain{all, all}}
	if anyHetero {
		c.readings[0].Residues = slices.DeleteFunc(slices.Clone(all.Residues), func(r protein.Residue) bool { return r.Hetero })
	}
	return c
}

// chainsOf splits groups wherever the chain id changes, for ids repeat in
// families of over 26 members. Where one id holds several terminated stretches,
// these are candidates too, after the whole.
func chainsOf(groups []polymer.Group) []*chain {
	var chains []*chain
	for _, whole := range split(groups, func(a, b polymer.Group) bool { return a.Chain != b.Chain }) {
		chains = append(chains, newChain(whole))
		if parts := split(whole, func(a, b polymer.Group) bool { return a.Segment != b.Segment }); len(parts) > 1 {
			for _, part := range parts {
				chains = append(chains, newChain(part))
			}
		}
	}
	return chains
}

func split(groups []polymer.Group, apart func(a, b polymer.Group) bool) [][]polymer.Group {
	var parts [][]polymer.Group
	start := 0
	for i := 1; i <= len(groups); i++ {
		if i == len(groups) || apart(groups[i-1], groups[i]) {
			parts, start = append(parts, groups[start:i]), i
		}
	}
	return parts
}

// A listing is what the remarks say of a member's chain. STAMP lists them all
// ("1qmqa  chain A"), and mnyfit names the first ("… derived from 1ptf.atm").
type listing struct {
	rank  int // lower for a chain earlier in the file; 0 if not listed
	chain string
}

func chainTable(remarks []string) map[string]listing {
	table := map[string]listing{}
	for _, remark := range remarks {
		if words := strings.Fields(remark); len(words) == 3 && words[1] == "chain" {
			table[words[0]] = listing{rank: len(table) + 1, chain: words[2]}
		} else if _, first, ok := strings.Cut(remark, "derived from "); ok {
			table[strings.TrimSuffix(first, ".atm")] = listing{rank: -1}
		}
	}
	return table
}

// matchChains gives each member the atoms of the chain with its sequence. Among
// identical sequences the table decides, or else file order. It returns the
// index of a member that has no chain, or -1.
func matchChains(members []Member, chains []*chain, table map[string]listing) int {
	waiting := make([]int, len(members))
	for i := range waiting {
		waiting[i] = i
	}
	slices.SortStableFunc(waiting, func(a, b int) int {
		return cmp.Compare(table[members[a].Name].rank, table[members[b].Name].rank)
	})
	index := indexChains(chains)
	waiting = slices.DeleteFunc(waiting, func(i int) bool {
		return members[i].takeIdentical(index, table[members[i].Name].chain)
	})
	slices.Sort(waiting)
	for _, i := range waiting {
		if !members[i].takeClosest(chains) {
			return i
		}
	}
	return -1
}
