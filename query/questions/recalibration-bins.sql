-- How often held-out predictions are right, against their probability before and after recalibration.
--
-- @column stage: before or after.
-- @column bin: Lower edge of the bin.
-- @column n: Predictions in the bin.
-- @column mean_probability: Their mean probability.
-- @column share_correct: The share of them that are right.
WITH
-- @include held-out
SELECT method, iif(calibrated, 'after', 'before') AS stage, class, bin / 10.0 AS bin, n,
       probability_sum / n AS mean_probability, 1.0 * correct / n AS share_correct
FROM held_out
ORDER BY method, calibrated, instr('match helix strand 3-10', class), bin
