-- As ss-calibration, but each residue gets only its most probable class (Miklós 2008, Discussion).
--
-- A residue that most probably has no class gets no prediction. Only methods
-- that sum over all alignments differ from ss-calibration.
--
-- @column n: Predictions in the bin.
-- @column mean_probability: Their mean probability.
-- @column share_correct: The share of them that are right.
WITH
-- @include scope
,
-- @include class-bins
SELECT method, reference, class, bin, called AS n,
       iif(bin IS NULL, NULL, called_probability_sum / called) AS mean_probability,
       1.0 * called_correct / called AS share_correct
FROM class_bins
WHERE called > 0
ORDER BY method, reference, class_id, bin
