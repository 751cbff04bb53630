package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"credence/internal/english"
	"credence/internal/format/fasta"
	"credence/internal/format/seqfile"
	"credence/internal/sampled"
	"credence/schema"
)

// Run is a finished run of the sampler.
type Run struct {
	Collection schema.Collection
	// Converged is the verdict on the alignment, and TreeConverged that on the tree and the indel rates.
	Converged, TreeConverged bool
	// Fixed is set if the run was given its number of steps, and AtLimit if it took all that it might.
	Fixed, AtLimit bool

	resultID     int64
	burnIn, thin int
	consensus    string
	members      []*schema.Protein
	chains       [][]sampled.State // burn-in included
}

// LoadRun returns the run that gave the selected method's results, without its samples.
func LoadRun(ctx context.Context, q schema.Querier, s Selection) (*Run, error) {
	if err := requireRun(ctx, q, s.Family); err != nil {
		return nil, err
	}
	collection, err := s.FindCollection(ctx, q)
	if err != nil {
		return nil, err
	}
	runs, err := schema.Select(ctx, q, func(r *Run) schema.Fields {
		return schema.Fields{&r.resultID, &r.Converged, &r.TreeConverged, &r.Fixed, &r.AtLimit, &r.burnIn, &r.thin, &r.consensus}
	}, `SELECT result_id, r.converged, t.converged, settings ->> 'fixed', steps >= settings ->> 'steps', burn_in, thin, consensus
	    FROM output o JOIN mcmc_run r USING (result_id) JOIN mcmc_tree t ON t.run_id = r.id JOIN result ON result.id = result_id
	    WHERE method = ? AND o.collection_id = ?`, s.Method, collection.ID)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s does not come from `credence compute mcmc`, whose methods are mpd and bayesian", s.Method)
	}
	run := &runs[0]
	run.Collection = collection
	run.members, err = schema.Members(ctx, q, collection.ID)
	return run, err
}

// requireRun returns an error unless the family, or any if it is "", has been sampled.
func requireRun(ctx context.Context, q schema.Querier, family string) (err error) {
	var c schema.Collection
	if family != "" {
		if c, err = schema.FindCollection(ctx, q, family, schema.Family); err != nil {
			return err
		}
	}
	sampled, err := schema.Value[bool](ctx, q, `SELECT EXISTS (SELECT 1 FROM named_mcmc_run WHERE ? IN (0, collection_id))`, c.ID)
	if err == nil && !sampled {
		return fmt.Errorf("there is no finished run of the sampler; run `credence compute mcmc --family %s`", cmp.Or(c.Name, "NAME"))
	}
	return err
}

// LoadSamples reads the samples of one chain, counted from 1, or of all if chain is 0.
func (r *Run) LoadSamples(ctx context.Context, q schema.Querier, chain int) error {
	checkpoint, err := schema.LoadCheckpoint(ctx, q, r.resultID, true)
	if err != nil {
		return err
	}
	if r.chains = checkpoint.Samples; chain > len(r.chains) {
		return fmt.Errorf("the run on %s has only %s", r.Collection.Name, english.Count(len(r.chains), "chain"))
	}
	if chain > 0 {
		r.chains = r.chains[chain-1 : chain]
	}
	return nil
}

// used returns the samples after burn-in, one chain after another.
func (r *Run) used() []sampled.State {
	return slices.DeleteFunc(slices.Concat(r.chains...), func(s sampled.State) bool { return s.Step <= r.burnIn })
}

// WriteConsensus writes the majority-rule tree as Newick.
func (r *Run) WriteConsensus(w io.Writer) error {
	_, err := fmt.Fprintln(w, r.consensus)
	return err
}

// WriteTrees writes the sampled trees as Newick, one to a line.
func (r *Run) WriteTrees(w io.Writer) error {
	var names []string
	for _, m := range r.members {
		names = append(names, m.Name)
	}
	names = seqfile.WritableNames(names)
	for _, s := range r.used() {
		if _, err := fmt.Fprintln(w, s.Tree.Newick(names)); err != nil {
			return err
		}
	}
	return nil
}

// WriteAlignments writes the sampled alignments as FASTA, with an empty line after each.
func (r *Run) WriteAlignments(w io.Writer) error {
	var sequences []string
	for _, m := range r.members {
		sequences = append(sequences, m.Sequence)
	}
	rows := make([]seqfile.Row, len(r.members))
	for _, s := range r.used() {
		for m, text := range s.Alignment.Rows(sequences) {
			rows[m] = seqfile.Row{Name: r.members[m].Name, Text: text}
		}
		if err := fasta.Write(w, rows); err != nil {
			return err
		}
		if _, err := fmt.Fprintln(w); err != nil {
			return err
		}
	}
	return nil
}

// WriteTrace writes the samples after burn-in as a log for Tracer. That needs
// evenly spaced states, so they count on from 0 through one chain after another.
func (r *Run) WriteTrace(w io.Writer) error {
	if _, err := fmt.Fprintln(w, "state\tlog_posterior\tlog_likelihood\tlog_prior\tlambda\tmu\tr\ttree_length\tcolumns"); err != nil {
		return err
	}
	for k, s := range r.used() {
		_, err := fmt.Fprintf(w, "%d\t%.4f\t%.4f\t%.4f\t%.6g\t%.6g\t%.6g\t%.6g\t%d\n",
			k*r.thin, s.LogLikelihood+s.LogPrior, s.LogLikelihood, s.LogPrior, s.Lambda, s.Mu, s.R, s.TreeLength, s.Columns)
		if err != nil {
			return err
		}
	}
	return nil
}
