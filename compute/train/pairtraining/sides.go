package pairtraining

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"credence/internal/align"
	"credence/internal/model/homology"
	"credence/internal/model/seqpair"
	"credence/internal/protein"
)

// recast turns a protein's side into that of a homologue, with its insertions and deletions.
// Their exact places are a sequence aligner's guess, so the residues near them lose their labels.
// Where the homologue stops short, the protein's own residues go on.
func recast(own seqpair.Side, sequence, homologue string) seqpair.Side {
	const doubtful = 3
	var letters []byte
	var residues, breaks []int
	first, end, i := len(homologue)-len(strings.TrimLeft(homologue, "-")), len(strings.TrimRight(homologue, "-")), 0
	for k, c := range []byte(homologue) {
		switch {
		case c >= 'a':
			letters, residues, breaks = append(letters, c-'a'+'A'), append(residues, -1), append(breaks, len(letters))
			continue
		case c != align.Gap:
			letters, residues = append(letters, c), append(residues, i)
		case k < first || k >= end:
			letters, residues = append(letters, sequence[i]), append(residues, i)
		default:
			breaks = append(breaks, len(letters))
		}
		i++
	}
	side := seqpair.Side{
		Profile: homology.FromSequence(string(letters)), Structure: own.Structure.Select(residues),
		Family: make([]*homology.Column, len(residues)), Sites: make([]int, len(residues)),
	}
	for k, i := range residues {
		if i >= 0 {
			side.Family[k], side.Sites[k] = own.Family[i], own.Sites[i]
		}
	}
	for _, at := range breaks {
		for k := max(at-doubtful, 0); k < min(at+doubtful, len(residues)); k++ {
			side.Sites[k] = seqpair.Unlabelled
		}
	}
	return side
}

// mutate substitutes a random share of the residues by BLOSUM62, against learning a sequence by heart.
func mutate(row string, r *rand.Rand) string {
	const mutationRate = 0.12 // at most
	letters, rate := []byte(row), mutationRate*r.Float64()
	for i, letter := range letters {
		if r.Float64() >= rate || protein.Code(letter) == protein.Unknown {
			continue
		}
		left := r.Float64()
		for b, q := range homology.Background {
			if left -= float64(q) * math.Exp(homology.Blosum62(int(protein.Code(letter)), b)); left < 0 {
				letters[i] = protein.Letters[b]
				break
			}
		}
	}
	return string(letters)
}

// cut returns the residues of a side from one up to another.
func cut(s seqpair.Side, from, to int) seqpair.Side {
	p := *s.Profile
	p.Sequence, p.Columns = p.Sequence[from:to], p.Columns[from:to]
	if s.Profile, s.Sites = &p, s.Sites[from:to]; s.Structure != nil {
		s.Structure, s.Family = s.Structure.Slice(from, to), s.Family[from:to]
	}
	return s
}

// concat returns one side after another.
func concat(a, b seqpair.Side) seqpair.Side {
	p := *a.Profile
	p.Sequence, p.Columns = p.Sequence+b.Profile.Sequence, slices.Concat(p.Columns, b.Profile.Columns)
	if a.Profile, a.Sites = &p, slices.Concat(a.Sites, b.Sites); a.Structure != nil {
		a.Structure, a.Family = a.Structure.Join(b.Structure), slices.Concat(a.Family, b.Family)
	}
	return a
}

func fragment(s seqpair.Side, length int, r *rand.Rand) seqpair.Side {
	spare := max(len(s.Sites)-length, 0)
	from := min(max(r.IntN(2*spare+1)-spare/2, 0), spare) // half are at an end
	return cut(s, from, len(s.Sites)-spare+from)
}

// shorten cuts a long pair down to the stretch around one of its matches.
func shorten(e *seqpair.Example, r *rand.Rand) {
	const longest = 360
	var matches [][2]int
	for i, j := range seqpair.Partners(e.Sides[0].Sites, e.Sides[1].Sites) {
		if j >= 0 {
			matches = append(matches, [2]int{i, j})
		}
	}
	var centre [2]int
	if len(matches) > 0 {
		centre = matches[r.IntN(len(matches))]
	}
	for k, side := range e.Sides {
		if spare := len(side.Sites) - longest; spare > 0 {
			from := min(max(centre[k]-longest/2+r.IntN(41)-20, 0), spare)
			e.Sides[k] = cut(side, from, from+longest)
		}
	}
}
