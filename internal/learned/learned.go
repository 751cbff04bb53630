// Package learned aligns a family of proteins with the pair model of [seqpair], and
// says how far to trust that alignment or any other.
//
// A guide tree cuts a family into a few dozen parts, and each part likewise, down
// to single sequences. The parts of one level are compared in all pairs, as
// profiles, and joined with consistency and refinement. So a small family is one
// level, and a large one takes time in proportion to its members. [Align], [Extend]
// and [Score] differ only in how many members come with their columns.
//
// Members, residues and columns count from 0.
package learned

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/align"
	"credence/internal/msa"
)

// Version changes whenever the same input and model may give another result.
const Version = 3

// Limits on a family.
const (
	MaxMembers = 100_000
	MaxLength  = 10_000 // residues in a member
	// MaxExact is the most members whose every aligned pair can have its own confidence.
	MaxExact = 32
)

// OutlierBelow is the confidence under which a member does not seem to belong to its family.
const OutlierBelow = 0.2

// Options says how to work. The zero value is ready for use.
type Options struct {
	Model *Model // nil for [Builtin]
	// Traces is nil, or has an entry for each member: nil, or its Cα trace with a
	// point or protein.Nowhere for each residue. The model then reads those structures.
	Traces  [][]r3.Vec
	Workers int // 1 if less. Results do not depend on it
	// Progress, if set, is called with the share of the work that is done, by one goroutine at a time.
	Progress func(done float64)
}

// Result is an alignment with its confidence. Its rows are in the order of the input.
//
// A pair's confidence is the chance that a structural reference aligns its two
// residues. If the result is [Result.Exact], [Result.Matches] gives that, and a
// residue's confidence is the mean over the others in its column. Otherwise a pair
// takes the lower of its residues' confidences. A residue that is alone in its
// column has the column's, which follows [msa.ColumnScores].
type Result struct {
	msa.Alignment
	// MemberConfidence is the mean over a member's residues that are aligned to
	// something, or 0 if none is. A family of one has NaN for every confidence.
	MemberConfidence []float64
	// Kept has the place of each column that was given to [Extend] or [Score].
	Kept []int

	partOf []int // by member
	pairs  [][][]float32
}

// Exact reports whether [Result.Matches] gives each pair a confidence of its own.
// It does for up to [MaxExact] members, or fewer if they average over 1,200 residues.
func (r *Result) Exact() bool { return r.pairs != nil }

// Matches returns the aligned residues of two different members, with the
// confidence of each pair. I is the residue of a.
func (r *Result) Matches(a, b int) []align.Match {
	matches := align.Unscored(align.Pairs(r.Rows[a], r.Rows[b]))
	for k := range matches {
		m := &matches[k]
		switch {
		case !r.Exact():
			m.Posterior = float64(min(r.ResidueConfidence[a][m.I], r.ResidueConfidence[b][m.J]))
		case r.partOf[a] == r.partOf[b]:
			m.Posterior = 1 // they are copies
		default:
			m.Posterior = float64(r.pairs[max(r.partOf[a], r.partOf[b])][min(r.partOf[a], r.partOf[b])][k])
		}
	}
	return matches
}

// Outliers returns the members whose confidence is under [OutlierBelow], the least trusted first.
func Outliers(confidence []float64) (members []int) {
	for m, c := range confidence {
		if c < OutlierBelow {
			members = append(members, m)
		}
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(confidence[a], confidence[b]) })
	return members
}

// Outliers is [Outliers] of the result's members.
func (r *Result) Outliers() []int { return Outliers(r.MemberConfidence) }

// Align aligns sequences of upper-case letters.
func Align(ctx context.Context, sequences []string, o Options) (*Result, error) {
	return Extend(ctx, msa.Alignment{}, sequences, o)
}

// Score gives confidence to an alignment, whose rows it leaves as they are. A
// column may hold only gaps, and has confidence NaN; so may a row.
func Score(ctx context.Context, given msa.Alignment, o Options) (*Result, error) {
	return Extend(ctx, given, nil, o)
}

// Extend adds sequences to an alignment. The given rows come first, and their
// columns stay whole and in order. New columns hold only new members' residues.
func Extend(ctx context.Context, given msa.Alignment, sequences []string, o Options) (*Result, error) {
	f, err := newFamily(given.Rows, sequences, o)
	if err != nil {
		return nil, err
	}
	return f.run(ctx)
}

// MemberError says why one member is refused.
type MemberError struct {
	Member int
	Reason string // it follows the member's name: "has 12000 residues, …"
}

func (e *MemberError) Error() string { return fmt.Sprintf("sequence %d %s", e.Member+1, e.Reason) }

// Check returns the error that [Extend] would give at once. It is a [MemberError] if one member is the cause.
func Check(given msa.Alignment, sequences []string) error {
	switch n := len(given.Rows) + len(sequences); {
	case n == 0:
		return errors.New("there are no sequences")
	case n > MaxMembers:
		return fmt.Errorf("%d sequences is over the limit of %d", n, MaxMembers)
	}
	for m, row := range slices.Concat(given.Rows, sequences) {
		residues, aligned := 0, m < len(given.Rows)
		for _, c := range []byte(row) {
			if 'A' <= c && c <= 'Z' {
				residues++
			} else if c != align.Gap || !aligned {
				return &MemberError{m, fmt.Sprintf("has %q, which is not an upper-case letter", c)}
			}
		}
		switch {
		case aligned && len(row) != given.Width():
			return &MemberError{m, fmt.Sprintf("has %d columns, but the first has %d", len(row), given.Width())}
		case residues > MaxLength:
			return &MemberError{m, fmt.Sprintf("has %d residues, which is over the limit of %d: cut it into domains", residues, MaxLength)}
		}
	}
	return nil
}
