-- @param bins integer 1..1000 = 10: Number of equal bins. A divisor of 100 answers from the summary counts; any other reads every row.
-- @column class: helix, strand or 3-10.
-- @column bin: Lower edge of the bin; NULL for a method without confidence.
class_bins AS (
  SELECT s.method, s.reference, t.class_id, (SELECT name FROM class WHERE id = t.class_id) AS class,
         iif(t.bin < 0, NULL, 1.0 * (t.bin * :bins / t.bins) / :bins) AS bin,
         sum(t.n) AS n, sum(t.correct) AS correct, sum(t.ppm_sum) / 1e6 AS probability_sum,
         sum(t.called) AS called, sum(t.called_correct) AS called_correct,
         sum(t.called_ppm_sum) / 1e6 AS called_probability_sum, sum(t.actual) AS actual
  FROM class_counts t
  CROSS JOIN scope s ON s.output_id = t.output_id
  WHERE t.output_id IN (SELECT output_id FROM scope)
    AND t.bins = CASE WHEN 10 % :bins = 0 THEN 10 WHEN 100 % :bins = 0 THEN 100 ELSE 1000000 END
  GROUP BY 1, 2, 3, 5
)
