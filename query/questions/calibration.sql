-- How often an aligned pair of residues is in the reference, against its posterior.
--
-- A method is well calibrated where share_correct equals mean_posterior.
-- `forward` is judged on every residue pair with a posterior of at least 0.01.
--
-- @column bin: Lower edge of the bin.
-- @column n: Residue pairs in the bin.
-- @column mean_posterior: Their mean posterior.
-- @column share_correct: The share of them that the reference has.
WITH
-- @include scope
,
-- @include pair-bins
SELECT method, reference, 1.0 * k / :bins AS bin, n,
       posterior_sum / n AS mean_posterior, 1.0 * correct / n AS share_correct
FROM pair_bins
ORDER BY method, reference, k
