-- The sampler's tree is judged apart from its alignment, which `mcmc_run` describes.

CREATE TABLE mcmc_tree ( -- How far the tree and the indel rates of a finished run have converged.
  run_id           INTEGER PRIMARY KEY REFERENCES mcmc_run ON DELETE CASCADE, -- The run.
  min_ess          REAL NOT NULL,   -- The lowest effective sample size of the log-likelihood, the tree's length and the rates.
  max_rhat         REAL NOT NULL,   -- The highest R-hat of those.
  split_difference REAL,            -- The most that two chains differ in the frequency of a split; NULL for one chain.
  converged        INTEGER NOT NULL -- 1 if all three met their thresholds.
) STRICT;

-- Format 1 has one verdict for both.
INSERT INTO mcmc_tree SELECT id, min_ess, max_rhat, NULL, converged FROM mcmc_run;
