-- A run gives two methods, `mpd` and `bayesian`. These views list it once, under `mpd`.

CREATE VIEW named_mcmc_run ( -- The `mcmc_run` table with names for its ids. Other views build on it.
  id,            -- Of the run.
  result_id,     -- Of its unit of work.
  collection_id, -- Of its family.
  method,        -- As in `mcmc_runs`.
  family,        -- As in `mcmc_runs`.
  burn_in        -- As in `mcmc_runs`.
) AS
SELECT r.id, r.result_id, f.id, o.method, f.name, r.burn_in
FROM mcmc_run r
JOIN output o ON o.result_id = r.result_id AND o.predicts = 'partner'
JOIN collection f ON f.id = o.collection_id;

CREATE VIEW mcmc_runs ( -- One row per finished run of the sampler.
  method,       -- 'mpd', with its tag; `bayesian` comes from the same run.
  family,       -- The family.
  chains,       -- Independent chains.
  samples,      -- Used, of all chains together.
  min_ess,      -- The lower effective sample size of the log-likelihood and the number of columns.
  max_rhat,     -- The higher split R-hat of those.
  disagreement, -- Σ|p₁ − p₂| / Σ(p₁ + p₂) over residue pairs, for the two chains that differ most; NULL for one chain.
  converged,    -- 1 if all three met their thresholds: the alignment has converged.
  steps,        -- Taken by each chain, burn-in included.
  burn_in,      -- The last step whose sample is not used.
  thin,         -- Steps between samples.
  consensus,    -- The majority-rule tree, as Newick.
  tree_min_ess,     -- The lowest effective sample size of the log-likelihood, the tree's length and the indel rates.
  tree_max_rhat,    -- The highest split R-hat of those.
  split_difference, -- The most that two chains differ in the frequency of a split; NULL for one chain.
  tree_converged    -- 1 if these three met their thresholds.
) AS
SELECT n.method, n.family, r.chains, r.samples, r.min_ess, r.max_rhat, r.disagreement, r.converged,
       r.steps, r.burn_in, r.thin, r.consensus, t.min_ess, t.max_rhat, t.split_difference, t.converged
FROM named_mcmc_run n
CROSS JOIN mcmc_run r ON r.id = n.id
CROSS JOIN mcmc_tree t ON t.run_id = n.id;

CREATE VIEW mcmc_traces ( -- One row per sample of a finished run.
  method,         -- As in `mcmc_runs`.
  family,         -- The family.
  chain,          -- From 1.
  step,           -- From 1.
  used,           -- 0 during burn-in.
  log_likelihood, -- Of the sequences and the extended alignment.
  log_prior,      -- Of the edge lengths and rates, up to a constant.
  lambda,         -- Insertion rate.
  mu,             -- Deletion rate.
  r,              -- Probability that a fragment goes on.
  tree_length,    -- Sum of the edge lengths, in substitutions per site.
  columns         -- Of the members' alignment.
) AS
SELECT n.method, n.family, s.chain, s.step, s.step > n.burn_in, s.log_likelihood, s.log_prior,
       s.lambda, s.mu, s.r, s.tree_length, s.columns
FROM named_mcmc_run n
CROSS JOIN mcmc_checkpoint c ON c.result_id = n.result_id AND c.final = 1
CROSS JOIN mcmc_sample s ON s.checkpoint_id = c.id;

CREATE VIEW mcmc_diagnostics ( -- One row per run and traced quantity, after burn-in.
  method,   -- As in `mcmc_runs`.
  family,   -- The family.
  quantity, -- A column of `mcmc_traces`.
  mean,     -- Posterior mean.
  sd,       -- Posterior standard deviation.
  ess,      -- Bulk effective sample size of all chains together.
  rhat      -- Rank-normalised split R-hat.
) AS
SELECT n.method, n.family, d.quantity, d.mean, d.sd, d.ess, d.rhat
FROM named_mcmc_run n
CROSS JOIN mcmc_diagnostic d ON d.run_id = n.id;

CREATE VIEW mcmc_moves ( -- One row per chain and kind of proposal.
  method,    -- As in `mcmc_runs`.
  family,    -- The family.
  chain,     -- From 1.
  move,      -- The kind of proposal.
  proposed,  -- How many were made; for a realignment, windows.
  accepted,  -- How many changed the state. A realignment is never rejected, but may draw what was there.
  acceptance -- Their share.
) AS
SELECT n.method, n.family, m.chain, m.move, m.proposed, m.accepted, 1.0 * m.accepted / m.proposed
FROM named_mcmc_run n
CROSS JOIN mcmc_move m ON m.run_id = n.id;

CREATE VIEW mcmc_splits ( -- One row per edge of the sampled trees.
  method,    -- As in `mcmc_runs`.
  family,    -- The family.
  split,     -- For each member in order, 1 if the edge parts it from the first member, else 0.
  members,   -- The names of those with 1, separated by commas.
  frequency, -- Share of the samples that have the edge.
  length     -- Its mean length in those samples, in substitutions per site.
) AS
SELECT n.method, n.family, s.split,
       (SELECT group_concat(name, ',')
        FROM (SELECT name FROM protein
              WHERE collection_id = n.collection_id AND substr(s.split, position, 1) = '1'
              ORDER BY position)),
       s.frequency, s.length
FROM named_mcmc_run n
CROSS JOIN mcmc_split s ON s.run_id = n.id;

CREATE VIEW mcmc_chain_columns ( -- As `msa_columns`, for the MPD alignment of each chain alone.
  method,   -- As in `mcmc_runs`.
  family,   -- The family.
  chain,    -- From 1.
  position, -- From 1.
  residues, -- One letter or '-' per member, in the family's order.
  posterior -- Share of the chain's samples that have the column.
) AS
SELECT n.method, n.family, c.chain, c.position, c.residues, c.ppm / 1e6
FROM named_mcmc_run n
CROSS JOIN mcmc_chain_column c ON c.run_id = n.id;

CREATE VIEW mcmc_unfinished ( -- One row per run that was interrupted or is under way, as it was last saved.
  method,       -- As in `mcmc_runs`.
  family,       -- The family.
  chains,       -- Independent chains.
  steps,        -- Taken by the chain that is behind.
  burn_in,      -- As in `mcmc_runs`. This and the rest are NULL until each chain has 16 samples.
  samples,      -- As in `mcmc_runs`.
  min_ess,      -- As in `mcmc_runs`.
  max_rhat,     -- As in `mcmc_runs`.
  disagreement  -- As in `mcmc_runs`. It is worked out only on Ctrl-C, so a run that was killed has none.
) AS
SELECT method, family, json_array_length(state, '$.Steps'), (SELECT min(value) FROM json_each(state, '$.Steps')),
       json_extract(state, '$.Interim.BurnIn'), json_extract(state, '$.Interim.Samples'), 1.0 * json_extract(state, '$.Interim.MinESS'),
       1.0 * json_extract(state, '$.Interim.MaxRhat'), 1.0 * json_extract(state, '$.Interim.Disagreement')
FROM (SELECT iif(r.tag = '', 'mpd', 'mpd:' || r.tag) AS method, f.name AS family, CAST(c.state AS TEXT) AS state
      FROM mcmc_checkpoint c
      JOIN result r ON r.id = c.result_id
      JOIN collection f ON f.id = r.collection_id
      WHERE NOT c.final);
