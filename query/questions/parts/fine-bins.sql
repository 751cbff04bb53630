-- Predictions in 100 bins, summed over the outputs of each `series`. One whole number is much quicker to group by than several columns.
fine_bins AS (
  SELECT key / 100 AS series, 'match' AS class, key % 100 AS bin, n, correct
  FROM (SELECT 100 * s.series + t.bin AS key, sum(t.n) AS n, total(t.correct) AS correct
        FROM series s CROSS JOIN pair_tally t ON t.output_id = s.output_id AND t.bins = 100 AND t.bin >= 0 GROUP BY 1)
  UNION ALL
  SELECT key / 300, (SELECT name FROM class WHERE id = key / 100 % 3), key % 100, n, correct
  FROM (SELECT 300 * s.series + 100 * t.class_id + t.bin AS key, sum(t.n) AS n, total(t.correct) AS correct
        FROM series s CROSS JOIN class_tally t ON t.output_id = s.output_id AND t.bins = 100 AND t.bin >= 0 AND t.n > 0 GROUP BY 1)
)
