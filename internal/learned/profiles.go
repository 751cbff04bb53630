package learned

import (
	"slices"

	"credence/internal/align"
	"credence/internal/model/crf"
	"credence/internal/model/seqpair"
)

// profileRows is the most rows that a profile is counted from.
const profileRows = 48

// sampleRows appends up to n of a part's rows, spread evenly over its tree. places
// is nil, or moves the part's columns to others, which are width in all.
func (p *part) sampleRows(rows []string, n int, places []int32, width int) []string {
	n = min(n, len(p.leaves))
	for r := range n {
		x, row := p.leaves[(2*r+1)*len(p.leaves)/(2*n)], slices.Repeat([]byte{align.Gap}, width)
		for i, c := range x.columns {
			if places != nil {
				c = places[c]
			}
			row[c] = x.sequence[i]
		}
		rows = append(rows, string(row))
	}
	return rows
}

// structure returns the observed structure of a part that is one sequence, or nil.
func (f *family) structure(p *part) *crf.Structure {
	if f.Traces != nil && len(p.leaves) == 1 {
		for _, m := range p.leaves[0].members {
			if f.Traces[m] != nil {
				return crf.NewStructure(p.leaves[0].sequence, f.Traces[m])
			}
		}
	}
	return nil
}

// spread renumbers a matrix on two profiles by the columns that they were made from. The first had n.
func spread(s seqpair.Sparse, rows, columns []int, n int) seqpair.Sparse {
	for k := range s.Entries {
		s.Entries[k].J = int32(columns[s.Entries[k].J])
	}
	if len(rows) == n {
		return s
	}
	starts, next := make([]int32, n+1), 0
	for i := range starts {
		if starts[i] = s.Starts[next]; next < len(rows) && rows[next] == i {
			next++
		}
	}
	return seqpair.Sparse{Starts: starts, Entries: s.Entries}
}

// worthProfiles reports whether to compare two groups as profiles before they are
// merged. That adds little to a few sequences, and costs too much low in a large tree.
func (l *level) worthProfiles(g, h group) bool {
	const leastLeaves, leavesPerPart = 8, 10
	leaves := 0
	for _, a := range slices.Concat(g.parts, h.parts) {
		if a < len(l.parts) {
			leaves += len(l.parts[a].leaves)
		}
	}
	return len(g.parts)+len(h.parts) > 2 && leaves >= leastLeaves && (l.top || l.node.leaves >= leavesPerPart*len(l.parts))
}

// addProfiles compares two groups as profiles, and mixes the result into each pair of their parts.
func (l *level) addProfiles(g, h group) {
	const share = 0.4
	w := l.workers[0]
	var columns [2][]int
	for k, side := range [...]*group{&g, &h} {
		side.parts = slices.DeleteFunc(slices.Clone(side.parts), func(a int) bool { return a == len(l.parts) })
		var rows []string
		for _, a := range side.parts {
			rows = l.parts[a].sampleRows(rows, max(profileRows/len(side.parts), 1), l.places[a], side.width)
		}
		profile, kept := seqpair.ProfileOf(rows)
		w.encodings[k], columns[k] = w.Encode(profile, l.reading(nil), w.encodings[k]), kept
	}
	p := spread(l.posteriors(w, w.encodings[0], w.encodings[1]).Sparse, columns[0], columns[1], g.width)
	for _, b := range h.parts {
		own, row := slices.Repeat([]int32{-1}, h.width), w.accumulator(len(l.places[b]))
		for j, c := range l.places[b] {
			own[c] = int32(j)
		}
		for _, a := range g.parts {
			mixed := seqpair.Sparse{Starts: make([]int32, len(l.places[a])+1)}
			w.entries = w.entries[:0]
			for i, c := range l.places[a] {
				for _, e := range l.pairs[a][b].consistent.Row(i) {
					row.add(e.J, (1-share)*e.P)
				}
				for _, e := range p.Row(int(c)) {
					if j := own[e.J]; j >= 0 {
						row.add(j, share*e.P)
					}
				}
				w.entries = row.drain(w.entries, leastKept)
				mixed.Starts[i+1] = int32(len(w.entries))
			}
			mixed.Entries = slices.Clone(w.entries)
			l.pairs[a][b].mixed, l.pairs[b][a].mixed = mixed, mixed.Transposed(len(l.places[b]))
		}
	}
}
