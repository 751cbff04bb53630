-- What recalibration gains, cross-validated by family.
--
-- Each family is scored with the map that was fitted on the other nine of ten
-- folds. Errors of opposite sign in two folds cancel in `ece_after`; `fold_ece`
-- does not let them, and so says what to expect in a tenth as many families.
--
-- @column families: Families that the maps were fitted on.
-- @column n: Predictions.
-- @column ece_before: Count-weighted mean gap between posterior and share correct, in 10 bins.
-- @column ece_after: The same for the calibrated probabilities.
-- @column fold_ece: The same within each fold, averaged by count.
-- @column brier_before: Mean of (posterior - correct)².
-- @column brier_after: The same for the calibrated probabilities.
-- @column log_loss_before: Mean of -ln(probability given to the truth, at least 1e-6).
-- @column log_loss_after: The same for the calibrated probabilities.
WITH
-- @include held-out
,
scored AS (
  SELECT method, class, calibrated, sum(n) AS n, sum(abs(probability_sum - correct)) / sum(n) AS ece, sum(fold_gaps) / sum(n) AS fold_ece,
         sum(squared_error) / sum(n) AS brier, sum(log_loss) / sum(n) AS log_loss
  FROM held_out
  GROUP BY 1, 2, 3
)
SELECT method, class,
       (SELECT count(*) FROM calibration_map m JOIN calibration_source ON map_id = m.id WHERE m.method = b.method) AS families, b.n,
       b.ece AS ece_before, a.ece AS ece_after, a.fold_ece, b.brier AS brier_before, a.brier AS brier_after,
       b.log_loss AS log_loss_before, a.log_loss AS log_loss_after
FROM scored b
JOIN scored a USING (method, class)
WHERE a.calibrated AND NOT b.calibrated
ORDER BY method, instr('match helix strand 3-10', class)
