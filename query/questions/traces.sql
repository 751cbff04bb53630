-- What each chain of one family's run sampled, step by step.
--
-- @param family text required: The family.
-- @param method text = mpd: The run: mpd, with its tag if it has one.
-- @param burn_in boolean = false: Include the samples that were dropped as burn-in.
-- @column chain: From 1.
-- @column step: From 1.
-- @column log_likelihood: Of the sequences and the extended alignment.
-- @column lambda: Insertion rate.
-- @column mu: Deletion rate.
-- @column r: Probability that a fragment goes on.
-- @column tree_length: Sum of the edge lengths, in substitutions per site.
-- @column columns: Of the members' alignment.
-- @empty run `credence compute mcmc --family NAME`
SELECT chain, step, log_likelihood, lambda, mu, r, tree_length, columns
FROM mcmc_traces
WHERE method = :method AND family = :family AND (used OR :burn_in)
ORDER BY chain, step
