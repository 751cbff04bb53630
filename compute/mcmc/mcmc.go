// Package mcmc samples each family's multiple alignment, tree and rates, and stores the
// methods mpd and bayesian.
package mcmc

import (
	"context"
	"fmt"

	"credence/compute"
	"credence/compute/mcmc/chains"
	"credence/compute/substitution"
	"credence/internal/model/subst"
	"credence/internal/protein"
	"credence/schema"
)

// Stage is the stage mcmc.
var Stage = &compute.Stage{
	Name: "mcmc", Methods: []string{"mpd", "bayesian"}, Version: 2, Plan: plan,
	PerCollection: true, Extends: extends, Unordered: true,
	Tables: []string{"mcmc_"},
}

// Settings are the settings of [Stage].
type Settings struct {
	substitution.Choice
	chains.Protocol
}

func extends(stored, wanted string) bool {
	earlier, err := compute.DecodeSettings[Settings](stored)
	if err != nil {
		return false
	}
	later, err := compute.DecodeSettings[Settings](wanted)
	return err == nil && later.Choice == earlier.Choice && later.Extends(earlier.Protocol)
}

func plan(ctx context.Context, db *schema.DB, request compute.Request) ([]compute.Unit, error) {
	settings, err := compute.DecodeSettings[Settings](request.Settings)
	if err != nil {
		return nil, err
	}
	model, err := substitution.Load(ctx, db, request)
	if err != nil {
		return nil, err
	}
	families, err := request.Covers(ctx, db, schema.Family)
	if err != nil {
		return nil, err
	}
	var units []compute.Unit
	for _, family := range families {
		members, err := schema.ListProteins(ctx, db, family.ID)
		if err != nil {
			return nil, err
		}
		if len(members) < 2 {
			continue
		}
		unit := compute.Unit{Collection: family, InputHash: family.Hash, Pairs: len(members) * (len(members) - 1) / 2}
		for _, m := range members {
			unit.Cost += float64(m.Length * (len(members) - 1)) // a step costs in proportion to the residues, and more members need more steps
		}
		if err := settings.checkMembers(members); err != nil {
			unit.Skipped = []string{err.Error()}
		} else {
			unit.Run = func(ctx context.Context, work *compute.Work) error {
				return run(ctx, db, work, family, model, settings.Protocol)
			}
		}
		units = append(units, unit)
	}
	return units, nil
}

// CheckFamily returns an error if a family is past the sampler's limits.
func (s Settings) CheckFamily(ctx context.Context, q schema.Querier, family schema.Collection) error {
	members, err := schema.ListProteins(ctx, q, family.ID)
	if err != nil {
		return err
	}
	return s.checkMembers(members)
}

func (s Settings) checkMembers(members []schema.ProteinInfo) error {
	var names []string
	var lengths []int
	for _, m := range members {
		names, lengths = append(names, m.Name), append(lengths, m.Length)
	}
	return s.Protocol.CheckFamily(names, lengths)
}

func run(ctx context.Context, db *schema.DB, work *compute.Work, family schema.Collection, model *subst.Model, protocol chains.Protocol) error {
	members, err := schema.Members(ctx, db, family.ID)
	if err != nil {
		return err
	}
	input := chains.Family{Name: family.Name, Model: model}
	for _, m := range members {
		input.Sequences = append(input.Sequences, protein.Encode(m.Sequence))
	}
	s := &sampling{work: work, members: members, protocol: protocol, run: chains.NewRun(input, protocol)}
	if work.Resumable() {
		if err := s.resume(ctx, db); err != nil {
			return err
		}
	}
	if err := s.sample(ctx); err != nil {
		return err
	}
	// Sampling is too dear to lose to an interrupt now, and the rest is quick.
	steady := context.WithoutCancel(ctx)
	if err := s.onCores(steady, 1, func(int) { s.summary = s.run.Summarise(s.convergence) }); err != nil {
		return err
	}
	if err := work.Commit(steady, s.write); err != nil {
		return err
	}
	s.reportShortfall()
	return nil
}

// reportShortfall says what was asked for and has not converged.
func (s *sampling) reportShortfall() {
	measures := func(name string, v chains.Verdict, limit float64) string {
		return fmt.Sprintf("not converged after %d steps: %s %.3f (at most %g), ESS %.0f (at least %d), R-hat %.3f (at most %g)",
			s.convergence.Steps, name, v.Difference, limit, v.MinESS, chains.MinESS, v.MaxRhat, chains.MaxRhat)
	}
	limit := "--max-steps"
	if s.protocol.Fixed {
		limit = "--steps"
	}
	switch v := s.convergence; {
	case !v.Alignment.Converged && v.Floor > s.protocol.Disagreement:
		s.work.Notice(fmt.Sprintf("%s. So many alignments are about as likely that more steps would leave the disagreement above %.3f. "+
			"Look for members or ends that do not belong. Questions leave it out unless given --param unconverged=true",
			measures("disagreement", v.Alignment, s.protocol.Disagreement), v.Floor))
	case !v.Alignment.Converged:
		s.work.Notice(fmt.Sprintf("%s. Questions leave it out unless given --param unconverged=true; a higher %s goes on from here",
			measures("disagreement", v.Alignment, s.protocol.Disagreement), limit))
	case !v.Tree.Converged && s.protocol.Tree:
		s.work.Notice(fmt.Sprintf("the alignment has converged, but the tree has %s; a higher %s goes on from here",
			measures("split difference", v.Tree, chains.MaxSplitDifference), limit))
	}
}
