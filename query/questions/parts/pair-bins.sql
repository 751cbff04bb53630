-- @param bins integer 1..1000 = 10: Number of equal bins. A divisor of 100 answers from the summary counts; any other reads every row.
pair_bins AS (
  SELECT s.method, s.reference, t.bin * :bins / t.bins AS k,
         sum(t.n) AS n, sum(t.correct) AS correct, sum(t.ppm_sum) / 1e6 AS posterior_sum
  FROM pair_counts t
  CROSS JOIN scope s ON s.output_id = t.output_id
  WHERE t.output_id IN (SELECT output_id FROM scope)
    AND t.bins = CASE WHEN 10 % :bins = 0 THEN 10 WHEN 100 % :bins = 0 THEN 100 ELSE 1000000 END
    AND t.bin >= 0
  GROUP BY 1, 2, 3
)
