-- How often a secondary-structure prediction is right, against its probability (Miklós 2008, Figs. 2 to 4).
--
-- Each pair of a family counts in both directions.
--
-- @column n: Predictions in the bin.
-- @column mean_probability: Their mean probability.
-- @column share_correct: The share of them that are right.
WITH
-- @include scope
,
-- @include class-bins
SELECT method, reference, class, bin, n,
       iif(bin IS NULL, NULL, probability_sum / n) AS mean_probability, 1.0 * correct / n AS share_correct
FROM class_bins
WHERE n > 0
ORDER BY method, reference, class_id, bin
