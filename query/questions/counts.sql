-- True and false secondary-structure predictions, against their probability (Miklós 2008, Fig. 9).
--
-- @column true_positives: Predictions of the class that are right.
-- @column false_positives: Those that are wrong.
WITH
-- @include scope
,
-- @include class-bins
SELECT method, reference, class, bin, correct AS true_positives, n - correct AS false_positives
FROM class_bins
WHERE n > 0
ORDER BY method, reference, class_id, bin
