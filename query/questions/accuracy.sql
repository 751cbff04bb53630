-- How much of the reference alignment each method finds, and how well it knows it.
--
-- Sensitivity, precision, Brier score and ECE are pooled over residue pairs, so a
-- family weighs as the square of its members. The last two columns count every
-- family the same, and may rank the methods differently. `forward` has no single
-- alignment: its matches are the residue pairs with a posterior above 1/2, and its
-- Brier score and ECE cover all those with at least 0.01. Each method is judged on
-- all its pairs; `compare` takes only those that the methods share, and gives intervals.
--
-- @note sensitivity and precision are pooled over residue pairs, so large families weigh more; the family_ columns are means over families
-- @column families: Families that have a reference. A pair list counts as one.
-- @column family_sensitivity: The mean of each family's own sensitivity.
-- @column family_precision: The mean of each family's own precision.
-- @column pairs: Protein pairs that have a reference.
-- @column sensitivity: Share of the reference's matches that the method has, pooled.
-- @column precision: Share of the method's matches that the reference has, pooled.
-- @column brier: Mean of (posterior - correct)²; NULL without confidence.
-- @column ece: Count-weighted mean gap between posterior and share correct over the bins; NULL without confidence.
WITH
-- @include scope
,
-- @include pair-bins
,
by_family AS (
  SELECT s.method, s.reference, sum(a.graded_pairs) AS pairs, total(a.correct) AS correct, sum(a.reference_pairs) AS wanted, sum(a.matches) AS matches
  FROM scope s
  CROSS JOIN pair_total a ON a.output_id = s.output_id
  WHERE a.graded_pairs > 0
  GROUP BY 1, 2, s.family
),
matched AS (
  SELECT method, reference, sum(pairs) AS pairs, sum(correct) / sum(wanted) AS sensitivity, sum(correct) / sum(matches) AS precision,
         count(*) AS families, avg(correct / wanted) AS family_sensitivity, avg(correct / matches) AS family_precision
  FROM by_family
  GROUP BY 1, 2
),
scored AS (
  SELECT s.method, s.reference, sum(t.squared_error) / sum(t.n) AS brier
  FROM scope s
  CROSS JOIN pair_tally t ON t.output_id = s.output_id AND t.bins = 10 AND t.bin >= 0
  GROUP BY 1, 2
),
calibrated AS (
  SELECT method, reference, sum(abs(posterior_sum - correct)) / sum(n) AS ece
  FROM pair_bins
  GROUP BY 1, 2
)
SELECT method, reference, pairs, sensitivity, precision, brier, ece, families, family_sensitivity, family_precision
FROM matched
LEFT JOIN scored USING (method, reference)
LEFT JOIN calibrated USING (method, reference)
ORDER BY method, reference
