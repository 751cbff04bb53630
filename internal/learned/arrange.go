package learned

import (
	"context"
	"slices"

	"credence/internal/align"
	"credence/internal/model/seqpair"
	"credence/internal/msa"
	"credence/internal/phylo"
)

// layout places the columns of a level's parts on common columns.
//
// After the parts comes the skeleton, which has no residues. It has a column for
// each given column that the parts are pinned to, and so keeps those in order.
type layout struct {
	places   [][]int32 // by part and column
	width    int
	skeleton []int32 // the given columns, rising
	weights  []float32
}

// group is some parts whose places are on the same columns.
type group struct {
	parts []int
	width int
}

func identity(n int) []int32 {
	places := make([]int32, n)
	for c := range places {
		places[c] = int32(c)
	}
	return places
}

// pin makes the skeleton. It returns the parts with a pinned column, and whether any column is free.
func (l *level) pin() (pinned []int, free bool) {
	if l.top {
		l.skeleton = identity(l.givenWidth)
	}
	for a, p := range l.parts {
		before := len(l.skeleton)
		for _, c := range p.columns {
			if c.pin == unpinned {
				free = true
			} else {
				l.skeleton = append(l.skeleton, c.pin)
			}
		}
		if len(l.skeleton) > before {
			pinned = append(pinned, a)
		}
		l.places = append(l.places, identity(len(p.columns)))
	}
	slices.Sort(l.skeleton)
	l.skeleton = slices.Compact(l.skeleton)
	l.places = append(l.places, identity(len(l.skeleton)))
	return pinned, free
}

// bone returns the column of the skeleton that a pin names.
func (l *level) bone(pin int32) int32 {
	k, _ := slices.BinarySearch(l.skeleton, pin)
	return int32(k)
}

// arrange fills in the layout: by progressive alignment and, at the top level, by refinement.
func (l *level) arrange(ctx context.Context) {
	pinned, free := l.pin()
	n := len(l.parts)
	if !free {
		for a, p := range l.parts {
			for c := range p.columns {
				l.places[a][c] = l.bone(p.columns[c].pin)
			}
		}
		l.width = len(l.skeleton)
		return
	}
	joins := l.guide()
	groups, groupOf := make([]group, n+1), identity(n+1)
	for a, places := range l.places {
		groups[a] = group{[]int{a}, len(places)}
	}
	unite := func(a, b int) {
		if g, h := groupOf[a], groupOf[b]; g != h {
			if a != n && l.worthProfiles(groups[g], groups[h]) && ctx.Err() == nil {
				l.addProfiles(groups[g], groups[h])
			}
			groups[g] = l.merge(groups[g], groups[h])
			for _, c := range groups[h].parts {
				groupOf[c] = g
			}
		}
	}
	for _, a := range pinned {
		unite(n, a)
	}
	splits, clades := make([][]int, 0, 2*n), make([][]int, n)
	for a := range n {
		clades[a] = []int{a}
	}
	for _, j := range joins {
		unite(j.A, j.B)
		splits = append(splits, clades[j.A], clades[j.B])
		clades[j.A] = slices.Concat(clades[j.A], clades[j.B])
	}
	unite(n, 0)
	l.width = groups[groupOf[n]].width
	if l.top && (n > 2 || len(pinned) > 1) {
		for _, split := range splits {
			if ctx.Err() == nil {
				l.realign(split)
			}
		}
	}
	l.packInsertions()
}

// guide returns the joins of a tree on expected identity. It also weighs each
// part by its share of the tree's length (Thompson et al. 1994).
func (l *level) guide() []phylo.Join {
	n := len(l.parts)
	distances, heights, clades := make([][]float32, n), make([]float32, n), make([][]int, n)
	for b := range distances {
		for _, p := range l.pairs[b][:b] {
			distances[b] = append(distances[b], 1-p.identity)
		}
		clades[b] = []int{b}
	}
	joins := phylo.UPGMA(distances)
	l.weights = slices.Repeat([]float32{0.01}, n)
	for _, j := range joins {
		height := distances[j.B][j.A]
		for _, side := range [...]int{j.A, j.B} {
			for _, a := range clades[side] {
				l.weights[a] += max(height-heights[side], 0) / float32(len(clades[side]))
			}
		}
		heights[j.A], clades[j.A] = height, append(clades[j.A], clades[j.B]...)
	}
	return joins
}

// realign takes some parts out of the layout and aligns them to the rest again.
func (l *level) realign(parts []int) {
	var rest []int
	for a := range l.places {
		if !slices.Contains(parts, a) {
			rest = append(rest, a)
		}
	}
	l.width = l.merge(l.project(parts), l.project(rest)).width
}

// project renumbers the places of some parts, without the columns that they leave empty.
func (l *level) project(parts []int) group {
	numbers, width := make([]int32, l.width), int32(0)
	for _, a := range parts {
		for _, c := range l.places[a] {
			numbers[c] = 1
		}
	}
	for c, used := range numbers {
		numbers[c], width = width, width+used
	}
	for _, a := range parts {
		for k, c := range l.places[a] {
			l.places[a][k] = numbers[c]
		}
	}
	return group{parts, int(width)}
}

// source is one pair's share of a merge.
type source struct {
	seqpair.Sparse
	places []int32 // of the matrix's columns
	weight float32
}

// sources returns, for each part of g, its pairs with the parts of h.
func (l *level) sources(g, h group) [][]source {
	sources := make([][]source, len(g.parts))
	for k, a := range g.parts {
		for _, b := range h.parts {
			if b < len(l.parts) {
				sources[k] = append(sources[k], source{l.pairs[a][b].mixed, l.places[b], l.weights[a] * l.weights[b]})
			}
		}
	}
	return sources
}

// merge aligns two groups for the greatest weighted sum of posteriors.
func (l *level) merge(g, h group) group {
	const (
		pinWeight  = 1e7   // more than any alignment can gain by breaking one
		leastRival = 0.005 // of a column's best match
	)
	skeleton := len(l.parts)
	if slices.Contains(g.parts, skeleton) {
		g, h = h, g
	}
	sources := l.sources(g, h)
	w, pinned := l.workers[0], slices.Contains(h.parts, skeleton)
	row, next, candidates := w.accumulator(h.width), make([]int, len(g.parts)), w.candidates[:0]
	for c := range g.width {
		for k, a := range g.parts {
			i := next[k]
			if i == len(l.places[a]) || int(l.places[a][i]) != c {
				continue
			}
			next[k]++
			for s := range sources[k] {
				s := &sources[k][s]
				for _, e := range s.Row(i) {
					row.add(s.places[e.J], s.weight*e.P)
				}
			}
			if pin := l.parts[a].columns[i].pin; pinned && pin != unpinned {
				row.add(l.places[skeleton][l.bone(pin)], pinWeight)
			}
		}
		w.entries = row.drain(w.entries[:0], 0)
		var best float32
		for _, e := range w.entries {
			best = max(best, e.P)
		}
		for _, e := range w.entries {
			if e.P >= leastRival*best {
				candidates = append(candidates, align.Match{Pair: align.Pair{I: c, J: int(e.J)}, Posterior: float64(e.P)})
			}
		}
	}
	w.candidates = candidates
	toG, toH, width := msa.Interleave(g.width, h.width, align.PairsOf(align.MaxExpectedAccuracy(candidates, h.width)))
	move := func(parts, to []int) {
		for _, a := range parts {
			for k, c := range l.places[a] {
				l.places[a][k] = int32(to[c])
			}
		}
	}
	move(g.parts, toG)
	move(h.parts, toH)
	return group{slices.Concat(g.parts, h.parts), width}
}

// packInsertions lets the parts share a run of columns that every profile left
// out. Otherwise a large family's width would grow with its members.
func (l *level) packInsertions() {
	fixed, all := make([]bool, l.width), make([]int, len(l.places))
	for a, places := range l.places {
		all[a] = a
		for k, c := range places {
			fixed[c] = fixed[c] || a == len(l.parts) || l.letters[a][k] != 0
		}
	}
	for _, places := range l.places {
		for k, c := range places {
			for !fixed[places[k]] && c > 0 && !fixed[c-1] && (k == 0 || c-1 > places[k-1]) {
				c--
			}
			places[k] = c
		}
	}
	l.width = l.project(all).width
}
