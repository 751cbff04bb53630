-- For how many targets each of two methods has the better first model, by margin (Ma 2013, Fig. 3).
--
-- @param width real 0.001..1 = 0.05: Width of a bin, in TM-score.
-- @column margin: Lower edge of the bin of the difference in TM-score.
-- @column method_better: Targets for which the method is better by that much.
-- @column baseline_better: Targets for which the baseline is.
WITH
-- @include first-models
SELECT search, method, baseline, round(CAST(abs(difference) / :width + 1e-9 AS INTEGER) * :width, 6) AS margin,
       sum(difference > 0) AS method_better, sum(difference < 0) AS baseline_better
FROM compared
GROUP BY 1, 2, 3, 4
ORDER BY 1, 2, 3, 4
