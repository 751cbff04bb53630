-- Runs of the sampler. Their alignments and posteriors are in the tables that
-- all methods share. A step is one sweep of every move over the whole tree.

CREATE TABLE mcmc_checkpoint ( -- A run at rest, from which it can go on.
  id        INTEGER PRIMARY KEY, -- Row id, private to this file.
  result_id INTEGER NOT NULL REFERENCES result ON DELETE CASCADE, -- The run.
  final     INTEGER NOT NULL,    -- 1 for the state that the result describes, 0 for unfinished work.
  state     BLOB NOT NULL,       -- JSON: each chain's tree, extended alignment, rates and random numbers.
  UNIQUE (result_id, final)
) STRICT;

CREATE TABLE mcmc_sample ( -- One chain's state after one step.
  checkpoint_id  INTEGER NOT NULL REFERENCES mcmc_checkpoint ON DELETE CASCADE, -- The run.
  chain          INTEGER NOT NULL, -- From 1.
  step           INTEGER NOT NULL, -- From 1.
  log_likelihood REAL NOT NULL,    -- Of the sequences and the extended alignment.
  log_prior      REAL NOT NULL,    -- Of the edge lengths and rates, up to a constant.
  lambda         REAL NOT NULL,    -- Insertion rate.
  mu             REAL NOT NULL,    -- Deletion rate.
  r              REAL NOT NULL,    -- Probability that a fragment goes on.
  tree_length    REAL NOT NULL,    -- Sum of the edge lengths, in substitutions per site.
  columns        INTEGER NOT NULL, -- Of the members' alignment.
  tree           BLOB NOT NULL,    -- For each node but the first member: its parent (uint16) and edge length (float32), little-endian.
  alignment      BLOB NOT NULL,    -- For each run of like columns: their number (varint) and a bit for each member that they hold.
  UNIQUE (checkpoint_id, chain, step)
) STRICT;

CREATE TABLE mcmc_run ( -- How a finished run went.
  id           INTEGER PRIMARY KEY, -- Row id, private to this file.
  result_id    INTEGER NOT NULL UNIQUE REFERENCES result ON DELETE CASCADE, -- The unit of work.
  chains       INTEGER NOT NULL, -- Independent chains.
  steps        INTEGER NOT NULL, -- Taken by each chain, burn-in included.
  burn_in      INTEGER NOT NULL, -- The last step whose sample is not used.
  thin         INTEGER NOT NULL, -- Steps between samples.
  samples      INTEGER NOT NULL, -- Used, of all chains together.
  min_ess      REAL NOT NULL,    -- The lowest effective sample size of a traced quantity.
  max_rhat     REAL NOT NULL,    -- The highest split R-hat of one.
  disagreement REAL,             -- Between the two chains that differ most; NULL for one chain.
  converged    INTEGER NOT NULL, -- 1 if all three met their thresholds.
  consensus    TEXT NOT NULL     -- The majority-rule tree, as Newick.
) STRICT;

CREATE TABLE mcmc_diagnostic ( -- One traced quantity, after burn-in.
  run_id   INTEGER NOT NULL REFERENCES mcmc_run ON DELETE CASCADE, -- The run.
  quantity TEXT NOT NULL, -- A column of `mcmc_sample`.
  mean     REAL NOT NULL, -- Posterior mean.
  sd       REAL NOT NULL, -- Posterior standard deviation.
  ess      REAL NOT NULL, -- Bulk effective sample size of all chains together.
  rhat     REAL NOT NULL, -- Rank-normalised split R-hat.
  PRIMARY KEY (run_id, quantity)
) STRICT, WITHOUT ROWID;

CREATE TABLE mcmc_move ( -- What became of one chain's proposals of one kind.
  run_id   INTEGER NOT NULL REFERENCES mcmc_run ON DELETE CASCADE, -- The run.
  chain    INTEGER NOT NULL, -- From 1.
  move     TEXT NOT NULL,    -- The kind of proposal.
  proposed INTEGER NOT NULL, -- How many were made; for a realignment, windows.
  accepted INTEGER NOT NULL, -- How many changed the state.
  PRIMARY KEY (run_id, chain, move)
) STRICT, WITHOUT ROWID;

CREATE TABLE mcmc_split ( -- An edge of the sampled trees.
  run_id    INTEGER NOT NULL REFERENCES mcmc_run ON DELETE CASCADE, -- The run.
  split     TEXT NOT NULL, -- For each member in order, 1 if the edge parts it from the first member, else 0.
  frequency REAL NOT NULL, -- Share of the samples that have the edge.
  length    REAL NOT NULL, -- Its mean length in those samples.
  PRIMARY KEY (run_id, split)
) STRICT, WITHOUT ROWID;

CREATE TABLE mcmc_chain_column ( -- One column of the MPD alignment of a single chain.
  run_id   INTEGER NOT NULL REFERENCES mcmc_run ON DELETE CASCADE, -- The run.
  chain    INTEGER NOT NULL, -- From 1.
  position INTEGER NOT NULL, -- From 1.
  residues TEXT NOT NULL,    -- One letter or '-' per member, in the family's order.
  ppm      INTEGER NOT NULL, -- Share of the chain's samples that have the column, in parts per million.
  PRIMARY KEY (run_id, chain, position)
) STRICT, WITHOUT ROWID;
