package mcmc

import (
	"math"
	"slices"

	"credence/compute/mcmc/ensemble"
	"credence/compute/mcmc/sampler"
	"credence/internal/align"
	"credence/internal/format/seqfile"
	"credence/internal/grade"
	"credence/internal/msa"
	"credence/internal/phylo"
	"credence/schema"
)

// write stores a run that has ended.
func (s *sampling) write(tx *schema.Tx, result *schema.Result) error {
	for _, part := range []func(*schema.Tx, *schema.Result) error{s.writeMPD, s.writeBayesian, s.writeRun} {
		if err := part(tx, result); err != nil {
			return err
		}
	}
	return s.putCheckpoint(tx, result, true, nil)
}

func (s *sampling) spell(columns []ensemble.Column) *schema.MSA {
	var sequences []string
	for _, m := range s.members {
		sequences = append(sequences, m.Sequence)
	}
	return &schema.MSA{Members: s.members, Alignment: ensemble.Alignment(columns, sequences)}
}

// writeMPD gives each match the frequency of its whole column, as the paper does.
func (s *sampling) writeMPD(tx *schema.Tx, result *schema.Result) error {
	mpd := s.spell(s.summary.MPD)
	for _, row := range mpd.Rows {
		var confidence []float32
		for _, column := range msa.Columns(row) {
			// Rounded as it is stored, so that single precision cannot part it from the column's.
			confidence = append(confidence, float32(grade.Probability(grade.PPM(mpd.ColumnConfidence[column]))))
		}
		mpd.ResidueConfidence = append(mpd.ResidueConfidence, confidence)
	}
	return tx.AddMSA(result, schema.Output{Method: result.Method("mpd"), Predicts: schema.FromPartner, Unconverged: !s.convergence.Alignment.Converged}, mpd)
}

func (s *sampling) writeBayesian(tx *schema.Tx, result *schema.Result) error {
	output, err := tx.NewOutput(result, schema.Output{Method: result.Method("bayesian"), Predicts: schema.FromEnsemble, Unconverged: !s.convergence.Alignment.Converged})
	if err != nil {
		return err
	}
	mea, posteriors := s.spell(s.summary.MEA), s.summary.Posteriors
	if err := output.SetMSA(mea); err != nil {
		return err
	}
	for a := range s.members {
		for b := a + 1; b < len(s.members); b++ {
			pair := schema.Alignment{A: s.members[a], B: s.members[b]}
			for _, m := range align.Pairs(mea.Rows[a], mea.Rows[b]) {
				pair.Matches = append(pair.Matches, align.Match{Pair: m, Posterior: posteriors.Of(a, b, m.I, m.J)})
			}
			pair.Posteriors = slices.DeleteFunc(slices.Clone(posteriors.Between(a, b)), func(m align.Match) bool { return m.Posterior < schema.MinPosterior })
			pair.Classes[0], pair.Classes[1] = posteriors.Classes(a, b, pair.A.Classes(), pair.B.Classes())
			if _, err := output.Add(&pair); err != nil {
				return err
			}
		}
	}
	return output.Close()
}

func (s *sampling) writeRun(tx *schema.Tx, result *schema.Result) error {
	v := s.convergence
	if s.protocol.Chains == 1 {
		v.Alignment.Difference, v.Tree.Difference = math.NaN(), math.NaN() // the halves of a chain are not independent
	}
	var names []string
	for _, m := range s.members {
		names = append(names, m.Name)
	}
	id, err := tx.Insert(`
		INSERT INTO mcmc_run (result_id, chains, steps, burn_in, thin, samples, min_ess, max_rhat, disagreement, converged, consensus)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		result.ID, s.protocol.Chains, v.Steps, v.BurnIn, v.Thin, v.Samples,
		v.Alignment.MinESS, v.Alignment.MaxRhat, v.Alignment.Difference, v.Alignment.Converged,
		phylo.Consensus(s.summary.Splits, seqfile.WritableNames(names)))
	if err != nil {
		return err
	}
	tx.Batch("mcmc_tree", "run_id, min_ess, max_rhat, split_difference, converged").Add(id, v.Tree.MinESS, v.Tree.MaxRhat, v.Tree.Difference, v.Tree.Converged)
	for _, q := range v.Quantities {
		tx.Batch("mcmc_diagnostic", "run_id, quantity, mean, sd, ess, rhat").Add(id, q.Name, q.Mean, q.SD, q.ESS, q.Rhat)
	}
	for _, split := range s.summary.Splits {
		tx.Batch("mcmc_split", "run_id, split, frequency, length").Add(id, split.Leaves, split.Frequency, split.Length)
	}
	for chain := range s.protocol.Chains {
		s.writeChain(tx, id, chain)
	}
	return nil
}

func (s *sampling) writeChain(tx *schema.Tx, runID int64, chain int) {
	for move, n := range s.run.Tally(chain) {
		if n.Proposed > 0 {
			tx.Batch("mcmc_move", "run_id, chain, move, proposed, accepted").Add(runID, chain+1, sampler.Move(move).String(), n.Proposed, n.Accepted)
		}
	}
	mpd := s.spell(s.summary.ChainMPD[chain])
	tx.AddChainAlignment(runID, chain+1, mpd.Rows, mpd.ColumnConfidence)
}
