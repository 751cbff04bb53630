// Package align aligns the members of a family with the learned pair model, and
// stores the method learned with its calibrated confidence.
package align

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/compute"
	"credence/internal/learned"
	"credence/internal/msa"
	"credence/internal/structure/annotate"
	"credence/schema"
)

// Method is the name of the stage's alignments, before any tag.
const Method = "learned"

// AddedSuffix follows the name of a method whose alignment was extended by the members that it lacks.
const AddedSuffix = ":added"

// Stage is the stage align.
var Stage = &compute.Stage{Name: "align", Methods: []string{Method}, Version: learned.Version, Plan: plan, OnlyAdds: true}

// Add is the stage that keeps the columns of its subject's alignments, and stores METHOD:added.
var Add = &compute.Stage{
	Name: "align-add", Command: "align", Methods: []string{AddedSuffix}, Version: learned.Version, Plan: plan, OnlyAdds: true, Derived: true,
}

// Settings say how to align.
type Settings struct {
	Weights
	Structures bool `json:"structures,omitempty"` // the model reads the coordinates of members that have them
}

func plan(ctx context.Context, db *schema.DB, request compute.Request) ([]compute.Unit, error) {
	settings, err := compute.DecodeSettings[Settings](request.Settings)
	if err != nil {
		return nil, err
	}
	families, err := familiesOf(ctx, db, request)
	if err != nil {
		return nil, err
	}
	model, weights := settings.Loader(ctx, db), settings.Hash()
	if settings.Structures {
		weights += annotate.Hash()
	}
	units := make([]compute.Unit, len(families))
	for k, family := range families {
		u := &units[k]
		*u = family.Unit
		u.InputHash = schema.Hash(u.InputHash, weights)
		if u.Cost, u.Skipped, err = measure(ctx, db, u.Collection.ID); err != nil {
			return nil, err
		}
		if u.Skipped == nil {
			u.Run = func(ctx context.Context, work *compute.Work) error {
				return run(ctx, db, work, family, settings, model)
			}
		}
	}
	return units, nil
}

// familiesOf returns the alignments that a request extends or else, with no output, the families that it covers.
func familiesOf(ctx context.Context, q schema.Querier, request compute.Request) ([]compute.Subject, error) {
	if request.Stage.Derived {
		subjects, err := request.Subjects(ctx, q)
		return slices.DeleteFunc(subjects, func(s compute.Subject) bool { return s.Members == 0 }), err
	}
	families, err := request.Covers(ctx, q, schema.Family)
	subjects := make([]compute.Subject, len(families))
	for k, family := range families {
		subjects[k].Unit = compute.Unit{Collection: family, InputHash: family.Hash}
	}
	return subjects, err
}

// measure returns the relative cost of aligning a family, and why it cannot be done, if so.
func measure(ctx context.Context, q schema.Querier, familyID int64) (cost float64, skipped []string, err error) {
	type size struct {
		longest string
		length  int
		cells   float64
	}
	sizes, err := schema.Select(ctx, q, func(s *size) schema.Fields { return schema.Fields{&s.longest, &s.length, &s.cells} },
		`SELECT name, max(length), total(length * length) FROM protein WHERE collection_id = ?`, familyID)
	if err != nil {
		return 0, nil, err
	}
	return sizes[0].cells, TooLong(sizes[0].longest, sizes[0].length), nil
}

// TooLong names a protein that is past the model's limit, or returns nil.
func TooLong(name string, length int) []string {
	if length <= learned.MaxLength {
		return nil
	}
	return []string{fmt.Sprintf("%s has %d residues, and the limit is %d; cut it into domains, or leave it out", name, length, learned.MaxLength)}
}

func run(ctx context.Context, db *schema.DB, work *compute.Work, family compute.Subject, settings Settings, load Loader) error {
	model, err := load()
	if err != nil {
		return err
	}
	given, method := &schema.MSA{}, Method
	if family.OutputID != 0 {
		method = family.Unit.Subject + AddedSuffix
		if given, err = schema.LoadColumns(ctx, db, family.OutputID); err != nil {
			return err
		}
	}
	all, err := schema.Members(ctx, db, family.Unit.Collection.ID)
	if err != nil {
		return err
	}
	members, sequences := withOthers(given.Members, all)
	options := learned.Options{Model: model, Progress: work.Progress}
	if settings.Structures {
		options.Traces = make([][]r3.Vec, len(members))
		for m, member := range members {
			options.Traces[m] = member.Trace
		}
	}
	aligned, err := compute.OnCores(ctx, work, func(cores int) (*learned.Result, error) {
		options.Workers = cores
		if given.Rows == nil {
			return learned.Align(ctx, sequences, options)
		}
		return learned.Extend(ctx, msa.Alignment{Rows: given.Rows}, sequences, options)
	})
	if err != nil {
		return err
	}
	return Commit(ctx, work, method, members, aligned)
}

// withOthers returns some members followed by the rest, and the sequences of the rest.
func withOthers(some, all []*schema.Protein) (members []*schema.Protein, sequences []string) {
	has := make(map[int64]bool, len(some))
	for _, member := range some {
		has[member.ID] = true
	}
	members = slices.Clone(some)
	for _, member := range all {
		if !has[member.ID] {
			members, sequences = append(members, member), append(sequences, member.Sequence)
		}
	}
	return members, sequences
}

// Commit stores an alignment of members with its confidence, in the family's order, and reports its [Summary].
func Commit(ctx context.Context, work *compute.Work, method string, members []*schema.Protein, aligned *learned.Result) error {
	order := make([]int, len(members))
	for m := range order {
		order[m] = m
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(members[a].Position, members[b].Position) })
	stored := &schema.MSA{Alignment: aligned.Select(order)}
	for _, m := range order {
		stored.Members = append(stored.Members, members[m])
		stored.MemberConfidence = append(stored.MemberConfidence, aligned.MemberConfidence[m])
	}
	if aligned.Exact() {
		stored.ResidueConfidence = nil // the pairs give it
	}
	err := work.Commit(ctx, func(tx *schema.Tx, result *schema.Result) error {
		w, err := tx.NewOutput(result, schema.Output{Method: result.Method(method), Predicts: schema.FromPartner, Calibrated: true})
		if err != nil {
			return err
		}
		if err := w.SetMSA(stored); err != nil {
			return err
		}
		for k := 0; aligned.Exact() && k < len(order); k++ {
			for _, b := range order[k+1:] {
				if _, err := w.Add(&schema.Alignment{A: members[order[k]], B: members[b], Matches: aligned.Matches(order[k], b)}); err != nil {
					return err
				}
			}
		}
		return w.Close()
	})
	if err == nil {
		work.Report(Summary(stored.Members, stored.MemberConfidence, stored.Width()))
	}
	return err
}
