-- The calibration of matches and of each class, with 95% intervals by bootstrap over families.
--
-- Residues and pairs of one family are not independent, so families are resampled
-- whole. A bin with fewer than five families has no interval.
--
-- @param merge boolean = false: Join neighbouring bins until each has enough predictions to draw.
-- @column bin: Lower edge of the bin, one of 10.
-- @column n: Predictions in the bin.
-- @column mean_probability: Their mean probability.
-- @column share_correct: The share of them that are right.
-- @column low: Lower end of its interval.
-- @column high: Upper end.
-- @column family_mean: The share, with every family counting the same.
-- @column family_low: Lower end of its interval.
-- @column family_high: Upper end.
WITH
-- @include outcomes
,
merged AS MATERIALIZED (SELECT curve, merge_bins(bin, n) AS lowest FROM outcomes WHERE :merge GROUP BY 1),
binned AS MATERIALIZED (
  SELECT 10 * curve + iif(:merge, (SELECT lowest ->> ('$.' || o.bin) FROM merged m WHERE m.curve = o.curve), o.bin) AS point,
         sum(n) AS n, sum(ppm_sum) / 1e6 / sum(n) AS mean_probability,
         1.0 * sum(correct) / sum(n) AS share_correct, bootstrap(cluster, correct, n) AS share
  FROM outcomes o
  GROUP BY 1
)
SELECT dataset, reference, method, class, point % 10 / 10.0 AS bin, share ->> 'clusters' AS families, n, mean_probability, share_correct,
       1.0 * (share ->> 'low') AS low, 1.0 * (share ->> 'high') AS high,
       1.0 * (share ->> 'mean') AS family_mean, 1.0 * (share ->> 'mean_low') AS family_low, 1.0 * (share ->> 'mean_high') AS family_high
FROM binned JOIN curves ON curve = point / 10
ORDER BY 1, 2, 3, instr('match helix strand 3-10', class), bin
