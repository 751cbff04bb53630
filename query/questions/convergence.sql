-- How each run of the sampler went, the worst first. It lists runs that did not converge or were interrupted too.
--
-- @param family list: Families to include, separated by commas.
-- @param method list: Methods to include, separated by commas. Either of a run's two methods names it.
-- @column method: `mpd`, with its tag; `bayesian` comes from the same run.
-- @column family: Its name.
-- @column converged: 1 if the alignment has converged: the disagreement, the ESS and R-hat all met their thresholds. It is 0 for an unfinished run.
-- @column disagreement: Σ|p₁ − p₂| / Σ(p₁ + p₂) over residue pairs, for the two chains that differ most.
-- @column min_ess: The lower effective sample size of the log-likelihood and the number of columns.
-- @column max_rhat: The higher split R-hat of those.
-- @column chains: Independent chains.
-- @column steps: Taken by each chain, burn-in included.
-- @column burn_in: The last step whose sample is not used.
-- @column samples: Used, of all chains together.
-- @column finished: 0 for a run that was interrupted or is under way. `credence compute` goes on with it, and `credence compute mcmc --finish` ends it where it is.
-- @column tree_converged: 1 if the tree and the indel rates have converged. The view `mcmc_runs` has their measures.
-- @empty the sampler has not run, or has saved nothing yet; run `credence compute mcmc --family NAME`
SELECT method, family, converged, disagreement, CAST(min_ess AS INTEGER) AS min_ess, max_rhat, chains, steps, burn_in, samples, finished, tree_converged
FROM (SELECT method, family, converged, disagreement, min_ess, max_rhat, chains, steps, burn_in, samples, 1 AS finished, tree_converged FROM mcmc_runs
      UNION ALL
      SELECT method, family, 0, disagreement, min_ess, max_rhat, chains, steps, burn_in, samples, 0, 0 FROM mcmc_unfinished)
WHERE (:family IS NULL OR family IN (SELECT value FROM json_each(:family)))
  AND (:method IS NULL OR EXISTS (SELECT 1 FROM json_each(:method) WHERE value IN (method, 'bayesian' || substr(method, 4))))
ORDER BY finished, converged, disagreement DESC, method, family
