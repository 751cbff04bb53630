package search

import (
	"cmp"
	"context"
	"math"
	"slices"
)

const (
	minRegion = 35 // residues: a shorter stretch is not searched by itself
	minDomain = 20
	margin    = 5 // on each side of a domain that is searched again by itself
	maxRounds = 8
	// A stretch of more than longRegion residues in which nothing is found is searched again in overlapping windows.
	longRegion, window, windowStep = 320, 220, 150
)

// domain is a stretch of the target and its best hit. Another may be inserted in it.
type domain struct {
	span
	best *hit
}

// searchRegions searches the whole target. Then, until nothing new is left, it searches what the
// probable hits leave uncovered, and each domain that was found in a much longer region.
// It returns the hits by rank. A template may be among them once for each region.
func (t *targetSearch) searchRegions(ctx context.Context, candidates []*template) (hits []*hit, err error) {
	if hits, err = t.searchRegion(ctx, t.whole, candidates, t.Rescore, max(t.Rescore, t.Hits)); err != nil {
		return nil, err
	}
	searched, rescore := []span{t.whole.span}, max(t.Rescore/5, 40)
	for round := 1; ; round++ {
		hits = slices.DeleteFunc(hits, func(h *hit) bool { return t.nearIdentical[h.template] })
		slices.SortStableFunc(hits, byRank)
		domains, covered := chooseDomains(hits, t.whole.len())
		next := newRegions(runs(covered, false), searched)
		for _, d := range domains {
			own := span{max(d.from-margin, 0), min(d.to+margin, t.whole.len())}
			if own.len() >= minRegion && 3*own.len() < 2*d.best.region.len() && own.isNew(searched) {
				next = append(next, own)
			}
		}
		if len(next) == 0 || round > maxRounds || t.whole.nullSource == "" {
			return hits, nil
		}
		for _, s := range next {
			r, err := t.encodeRegion(ctx, s)
			if err != nil {
				return nil, err
			}
			found, err := t.searchRegion(ctx, r, candidates, rescore/2, rescore)
			if err != nil {
				return nil, err
			}
			hits, searched = append(hits, found...), append(searched, s)
		}
	}
}

// runs returns the longest stretches in which a mask has the given value.
func runs(mask []bool, value bool) (all []span) {
	for i, v := range mask {
		switch {
		case v != value:
		case len(all) > 0 && all[len(all)-1].to == i:
			all[len(all)-1].to++
		default:
			all = append(all, span{i, i + 1})
		}
	}
	return all
}

// isNew reports whether a stretch differs by more than a fifth from each one searched.
func (s span) isNew(searched []span) bool {
	return !slices.ContainsFunc(searched, func(o span) bool {
		return 5*(min(s.to, o.to)-max(s.from, o.from)) >= 4*max(s.len(), o.len())
	})
}

// newRegions returns the uncovered stretches that are worth a search, or else their windows.
func newRegions(uncovered, searched []span) (regions []span) {
	for _, s := range uncovered {
		switch {
		case s.len() < minRegion:
		case s.isNew(searched):
			regions = append(regions, s)
		case s.len() > longRegion:
			steps := (s.len() - window + windowStep - 1) / windowStep
			for k := range steps + 1 {
				from := s.from + k*(s.len()-window)/steps
				if w := (span{from, from + window}); w.isNew(searched) {
					regions = append(regions, w)
				}
			}
		}
	}
	return regions
}

// cover returns the stretches of the target that a hit accounts for: its core, less any insertion that could be a domain.
func (h *hit) cover() (all []span) {
	from, to := h.Core()
	for _, m := range h.Matches {
		switch i := h.region.from + m.I; {
		case m.I < from || m.I >= to:
		case len(all) > 0 && i-all[len(all)-1].to < minRegion:
			all[len(all)-1].to = i + 1
		default:
			all = append(all, span{i, i + 1})
		}
	}
	return all
}

// sure reports whether a hit leaves no doubt, in a library of any size.
func (h *hit) sure() bool { return h.LogP < math.Log(1e-9) }

// freeShare returns how much of a hit's confidence lies on residues that are not covered.
func (h *hit) freeShare(covered []bool) float64 {
	var free, all float64
	for _, m := range h.Matches {
		if all += m.Posterior; !covered[h.region.from+m.I] {
			free += m.Posterior
		}
	}
	return free / all
}

// chooseDomains goes through the probable hits by rank, and takes each that lies mostly on residues still free. The sure ones
// go first, since a remote host may stray into an inserted domain. A template serves one domain. The domains are in their order along the target.
func chooseDomains(ranked []*hit, length int) (domains []domain, covered []bool) {
	covered = make([]bool, length)
	doubtful := func(h *hit) bool { return !h.sure() }
	for _, h := range slices.Concat(slices.DeleteFunc(slices.Clone(ranked), doubtful), slices.DeleteFunc(slices.Clone(ranked), (*hit).sure)) {
		if !h.Probable() || slices.ContainsFunc(domains, func(d domain) bool { return d.best.template == h.template }) {
			continue
		}
		var free []int
		size := 0
		for _, s := range h.cover() {
			size += s.len()
			for i := s.from; i < s.to; i++ {
				if !covered[i] {
					free = append(free, i)
				}
			}
		}
		if len(free) < min(minDomain, (length+1)/2) || 2*len(free) < size || h.freeShare(covered) < 0.7 {
			continue
		}
		for _, i := range free {
			covered[i] = true
		}
		domains = append(domains, domain{span{free[0], free[len(free)-1] + 1}, h})
	}
	slices.SortFunc(domains, func(a, b domain) int { return cmp.Compare(a.from, b.from) })
	return domains, covered
}

// keepHits returns up to so many hits by rank, one for each template. The domains take
// turns, each with its best first, so that one with many relatives does not crowd out the rest.
func keepHits(ranked []*hit, domains []domain, most int) (kept []*hit) {
	turn, taken, dealt := map[*hit]int{}, map[*template]bool{}, make([]int, len(domains))
	for _, d := range domains {
		taken[d.best.template] = true
	}
	for _, h := range ranked {
		if !slices.ContainsFunc(domains, func(d domain) bool { return d.best == h }) {
			if taken[h.template] {
				continue
			}
			taken[h.template], turn[h] = true, math.MaxInt
			from, to := h.Core()
			middle := h.region.from + (from+to)/2
			if k := slices.IndexFunc(domains, func(d domain) bool { return d.from <= middle && middle < d.to }); k >= 0 && h.Probable() {
				dealt[k]++
				turn[h] = dealt[k]
			}
		}
		kept = append(kept, h)
	}
	if len(kept) > 0 {
		turn[kept[0]] = 0
	}
	slices.SortStableFunc(kept, func(a, b *hit) int { return cmp.Compare(turn[a], turn[b]) })
	kept = kept[:min(len(kept), most)]
	slices.SortFunc(kept, byRank)
	return kept
}
