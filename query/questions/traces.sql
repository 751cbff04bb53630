-- What each chain of one family's run sampled, step by step.
--
-- If the run has never finished, these are the samples that it has saved.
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
UNION ALL
SELECT s.chain, s.step, s.log_likelihood, s.lambda, s.mu, s.r, s.tree_length, s.columns
FROM mcmc_unfinished u
JOIN collection f ON f.name = u.family
JOIN result ON result.collection_id = f.id AND stage = 'mcmc' AND tag = substr(u.method, 5) AND NOT complete
JOIN mcmc_checkpoint c ON c.result_id = result.id
CROSS JOIN mcmc_sample s ON s.checkpoint_id = c.id
WHERE u.method = :method AND u.family = :family AND (s.step > ifnull(u.burn_in, 0) OR :burn_in)
ORDER BY 1, 2
