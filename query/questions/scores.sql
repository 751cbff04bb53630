-- How good each method's confidence is: Brier score, log loss, ECE and AUROC, with 95% intervals.
--
-- Intervals are by bootstrap over families, and need five. Lower is better for
-- all but AUROC, in which probabilities are taken to two decimals. A method is
-- scored on its own predictions, and `forward` makes many more than `viterbi`.
--
-- @param common boolean = true: Take only the families and pair lists in which every chosen method has the same pairs.
-- @param weight_families boolean = false: Count every family the same, rather than every prediction. AUROC is always pooled.
-- @column pairs: Pairs of proteins.
-- @column n: Predictions.
-- @column brier: Mean of (probability - correct)².
-- @column brier_low: Lower end of its interval.
-- @column brier_high: Upper end.
-- @column log_loss: Mean of -ln(probability given to the truth, at least 1e-6).
-- @column ece: Count-weighted mean gap between probability and share correct, in 10 bins.
-- @column ece_low: Lower end of its interval. Noise only adds to ECE, so near 0 the interval runs high.
-- @column ece_high: Upper end.
-- @column auroc: Chance that a right prediction has a higher probability than a wrong one.
-- @empty it needs a method with confidence, on families with a reference; with several, they must share a family, or give common=false
WITH
-- @include outcomes
,
scored AS MATERIALIZED (
  SELECT curve, sum(n) AS n, bootstrap(cluster, squared_error, n) AS brier,
         bootstrap(iif(:weight_families, cluster, ''), log_loss, n) AS log_loss, -- it has no interval, and one cluster is not resampled
         bootstrap_ece(cluster, ppm_sum / 1e6 / n, correct, n, NOT :weight_families) AS ece
  FROM outcomes
  GROUP BY 1
),
-- Subqueries read the 100 bins in place, where GROUP BY would sort them.
ranked AS MATERIALIZED (
  SELECT c.*, iif(class = 'match',
    (SELECT auroc(bin, correct, n) FROM series s CROSS JOIN pair_tally t ON t.output_id = s.output_id AND bins = 100 AND bin >= 0
     WHERE s.series = c.series),
    (SELECT auroc(bin, correct, n) FROM series s CROSS JOIN class_tally t ON t.output_id = s.output_id AND bins = 100 AND t.class_id = c.class_id AND bin >= 0
     WHERE s.series = c.series AND n > 0)) AS auroc
  FROM curves c
),
counted AS (
  SELECT dataset, reference, method, sum(graded_pairs) AS pairs FROM clusters CROSS JOIN pair_total USING (output_id) GROUP BY 1, 2, 3
),
keys AS (SELECT iif(:weight_families, 'mean', 'pooled') AS value, iif(:weight_families, 'mean_', '') AS prefix)
SELECT dataset, reference, method, class, brier ->> 'clusters' AS families, pairs, n,
       1.0 * (brier ->> value) AS brier, 1.0 * (brier ->> (prefix || 'low')) AS brier_low, 1.0 * (brier ->> (prefix || 'high')) AS brier_high,
       1.0 * (log_loss ->> value) AS log_loss,
       1.0 * (ece ->> value) AS ece, 1.0 * (ece ->> (prefix || 'low')) AS ece_low, 1.0 * (ece ->> (prefix || 'high')) AS ece_high, auroc
FROM scored
JOIN ranked USING (curve)
JOIN counted USING (dataset, reference, method)
CROSS JOIN keys
ORDER BY 1, 2, 3, instr('match helix strand 3-10', class)
