// Package pairtraining fits the pair model of the learned aligner to structure
// alignments and to families with reference alignments. The same data, settings
// and seed give the same weights on one kind of CPU, for any number of workers.
package pairtraining

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"credence/compute/train/training"
	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/model/seqpair"
	"credence/internal/msa"
)

// Set is the data to train or to validate on. It has pairs and families.
type Set struct {
	*training.Set
	// Families are reference alignments of at least two rows. One with a core marking labels only its core.
	Families []msa.Alignment
}

// The chances of each way of varying the data.
const (
	familyChance    = 0.35 // an example comes from a family
	relativesChance = 0.04 // it is two homologues of one protein. The rest come from the pairs
	bothBareChance  = 0.45 // neither side has a profile
	bareChance      = 0.3
	homologueChance = 0.3  // a homologue stands in for a bare sequence
	observedChance  = 0.06 // both structures are inputs
	aloneChance     = 0.03 // one is
	fragmentChance  = 0.08
	flankChance     = 0.05 // at each end of each side
	insertChance    = 0.015
)

// sampler draws varied examples.
type sampler struct {
	set *Set
	// These list each as often as its weight.
	families, proteins []int
	columns            [][]*homology.Column // by protein: those of its whole profile
}

func newSampler(set *Set) *sampler {
	s := &sampler{set: set}
	for f, family := range set.Families {
		weight := min(len(family.Rows)-1, 8)
		if family.Core == nil { // only these show where a curator puts gaps
			weight++
		}
		s.families = append(s.families, slices.Repeat([]int{f}, weight)...)
	}
	for k := range set.Proteins {
		p := set.Proteins[k].Profile()
		columns := make([]*homology.Column, len(p.Columns))
		for i := range columns {
			columns[i] = &p.Columns[i]
		}
		s.columns, s.proteins = append(s.columns, columns), append(s.proteins, slices.Repeat([]int{k}, int(1+min(p.Depth, 6)/2))...)
	}
	// In this order the encoder's training does not depend on the list of pairs.
	slices.SortStableFunc(s.proteins, func(a, b int) int { return strings.Compare(set.Proteins[a].Sequence, set.Proteins[b].Sequence) })
	return s
}

// protein returns one protein, for the encoder alone.
func (s *sampler) protein(r *rand.Rand) seqpair.Side {
	const bareChance, homologueChance, longest = 0.8, 0.9, 256
	p := s.proteins[r.IntN(len(s.proteins))]
	return fragment(s.side(p, make([]int, len(s.columns[p])), r.Float64() < bareChance, homologueChance, r), longest, r)
}

func (s *sampler) example(r *rand.Rand) (e seqpair.Example) {
	// The closer a source's relatives, the more often they are read quickly.
	switch bare, source := r.Float64() < bothBareChance, r.Float64(); {
	case source < familyChance:
		f := s.families[r.IntN(len(s.families))]
		e = fromFamily(&s.set.Families[f], bare, r)
		e.Group, e.Quick = -1-f, r.Float64() < 0.25
	case source < familyChance+relativesChance:
		e = s.fromRelatives(s.proteins[r.IntN(len(s.proteins))], r)
		e.Quick = r.Float64() < 0.6
	default:
		e = s.fromPair(s.set.Pairs[r.IntN(len(s.set.Pairs))], bare, r)
		e.Quick = r.Float64() < 0.1
	}
	shorten(&e, r)
	if r.Float64() < fragmentChance {
		side := &e.Sides[r.IntN(2)]
		*side = fragment(*side, max(20, int(float64(len(side.Sites))*(0.2+0.6*r.Float64()))), r)
	}
	for k := range e.Sides {
		side := &e.Sides[k]
		if r.Float64() < insertChance {
			s.insert(&e, k, r.IntN(len(side.Sites)), r)
		}
		if r.Float64() < flankChance {
			s.insert(&e, k, 0, r)
		}
		if r.Float64() < flankChance {
			s.insert(&e, k, len(side.Sites), r)
		}
	}
	return e
}

// side returns a protein as its own sequence, as a homologue's, or as the profile of some of them.
func (s *sampler) side(k int, sites []int, bare bool, homologueChance float64, r *rand.Rand) seqpair.Side {
	const deepest = 48
	p := &s.set.Proteins[k]
	side, n := seqpair.Side{Structure: p.Structure, Family: s.columns[k], Sites: sites}, len(p.Homologues)
	switch {
	case n > 0 && !bare:
		rows := []string{p.Sequence}
		for _, h := range r.Perm(n)[:int(math.Pow(float64(min(n, deepest)+1), r.Float64()))] {
			rows = append(rows, p.Homologues[h])
		}
		side.Profile = seqpair.Consensus(len(p.Sequence), rows)
	case n > 0 && r.Float64() < homologueChance:
		return recast(side, p.Sequence, p.Homologues[r.IntN(n)])
	default:
		side.Profile = homology.FromSequence(mutate(p.Sequence, r))
	}
	return side
}

func (s *sampler) fromPair(pair crf.Reference, bare bool, r *rand.Rand) seqpair.Example {
	a, b := &s.set.Proteins[pair.Target], &s.set.Proteins[pair.Template]
	e := seqpair.Example{Superposed: true, Group: a.Group}
	sites, observed := pairSites(a, b, pair.Pairs), r.Float64() < observedChance
	for k, p := range [2]int{pair.Target, pair.Template} {
		e.Sides[k] = s.side(p, sites[k], bare || r.Float64() < bareChance, homologueChance, r)
		e.Sides[k].Observed = observed || r.Float64() < aloneChance
	}
	return e
}

// fromRelatives gives pairs that are closer than those with two known structures tend to be.
func (s *sampler) fromRelatives(p int, r *rand.Rand) seqpair.Example {
	e := seqpair.Example{Group: s.set.Proteins[p].Group}
	for k := range e.Sides {
		sites := make([]int, len(s.columns[p]))
		for i := range sites {
			sites[i] = siteStep * (i + 1)
		}
		e.Sides[k] = s.side(p, sites, true, float64(k+1)/2, r)
	}
	return e
}

// fromFamily takes two members, each with some of those on its own side of the family's tree.
func fromFamily(f *msa.Alignment, bare bool, r *rand.Rand) (e seqpair.Example) {
	order := r.Perm(len(f.Rows))
	for k := range e.Sides {
		own, other := f.Rows[order[k]], f.Rows[order[1-k]]
		rows := []string{mutate(own, r)}
		if !bare && r.Float64() >= bareChance {
			for _, m := range order[2:min(len(order), 3+r.IntN(40))] {
				if near := identity(own, f.Rows[m]); near > identity(other, f.Rows[m]) && near > identity(own, other) {
					rows = append(rows, f.Rows[m])
				}
			}
		}
		e.Sides[k] = familySide(f, order[k], rows)
	}
	return e
}

// insert puts part of an unrelated protein before a residue of side k.
func (s *sampler) insert(e *seqpair.Example, k, at int, r *rand.Rand) {
	side, p := &e.Sides[k], r.IntN(len(s.set.Proteins))
	if s.set.Proteins[p].Group == e.Group {
		return
	}
	site := slices.Max(append([]int{0}, side.Sites[:at]...))/siteStep*siteStep + 1 + k
	piece := s.side(p, slices.Repeat([]int{site}, len(s.columns[p])), !side.Profile.Indels, homologueChance, r)
	*side = concat(concat(cut(*side, 0, at), fragment(piece, 10+r.IntN(140), r)), cut(*side, at, len(side.Sites)))
}
