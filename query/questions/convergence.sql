-- How each run of the sampler went, the worst first. It lists runs that did not converge too.
--
-- @param family list: Families to include, separated by commas.
-- @param method list: Methods to include, separated by commas. Either of a run's two methods names it.
-- @column method: `mpd`, with its tag; `bayesian` comes from the same run.
-- @column family: Its name.
-- @column converged: 1 if the disagreement, the ESS and R-hat all met their thresholds.
-- @column disagreement: Σ|p₁ − p₂| / Σ(p₁ + p₂) over residue pairs, for the two chains that differ most.
-- @column min_ess: The lowest effective sample size of a traced quantity.
-- @column max_rhat: The highest split R-hat of one.
-- @column chains: Independent chains.
-- @column steps: Taken by each chain, burn-in included.
-- @column burn_in: The last step whose sample is not used.
-- @column samples: Used, of all chains together.
SELECT method, family, converged, disagreement, CAST(min_ess AS INTEGER) AS min_ess, max_rhat, chains, steps, burn_in, samples
FROM mcmc_runs
WHERE (:family IS NULL OR family IN (SELECT value FROM json_each(:family)))
  AND (:method IS NULL OR EXISTS (SELECT 1 FROM json_each(:method) WHERE value IN (method, 'bayesian' || substr(method, 4))))
ORDER BY converged, disagreement DESC, method, family
