-- Which posterior to cut at for a chosen precision, and how much that keeps.
--
-- The threshold is the lowest, in steps of 0.01, at which the predictions kept
-- reach the precision. Without a reference, the precision of an alignment's
-- matches is that expected from its calibrated confidence. Where no threshold is high
-- enough, the columns from `threshold` on are NULL.
--
-- @param precision real 0..1 = 0.95: The share of kept predictions that must be right.
-- @column class: match for two residues being aligned, or helix, strand or 3-10.
-- @column basis: observed against the reference, or expected from the map.
-- @column n: Predictions in all.
-- @column best_precision: The highest that any threshold gives.
-- @column threshold: Keep the predictions with at least this posterior.
-- @column precision: The share of those that are right.
-- @column kept: Their share of all predictions.
-- @column correct_kept: Their share of all right predictions.
WITH
-- @include scope
,
series AS MATERIALIZED (SELECT output_id, method, reference, min(output_id) OVER (PARTITION BY method, reference) AS series FROM scope),
-- Predictions in 100 bins, summed over the outputs of each `series`. One whole number is much quicker to group by than several columns.
fine_bins AS (
  SELECT key / 100 AS series, 'match' AS class, key % 100 AS bin, n, correct
  FROM (SELECT 100 * s.series + t.bin AS key, sum(t.n) AS n, total(t.correct) AS correct
        FROM series s CROSS JOIN pair_tally t ON t.output_id = s.output_id AND t.bins = 100 AND t.bin >= 0 GROUP BY 1)
  UNION ALL
  SELECT key / 300, (SELECT name FROM class WHERE id = key / 100 % 3), key % 100, n, correct
  FROM (SELECT 300 * s.series + 100 * t.class_id + t.bin AS key, sum(t.n) AS n, total(t.correct) AS correct
        FROM series s CROSS JOIN class_tally t ON t.output_id = s.output_id AND t.bins = 100 AND t.bin >= 0 AND t.n > 0 GROUP BY 1)
),
binned AS (
  SELECT s.method, s.reference, t.class, 'observed' AS basis, t.bin, t.n, t.correct
  FROM fine_bins t JOIN series s ON s.output_id = t.series
  UNION ALL
  SELECT s.method, s.reference, 'match', 'expected', t.bin, sum(t.n), total(t.n * ifnull(step.ppm / 1e6, (t.bin + 0.5) / 100))
  FROM (SELECT * FROM scope WHERE output_id IN (SELECT output_id FROM ungraded_tally)) s
  CROSS JOIN output_calibration m ON m.output_id = s.output_id
  CROSS JOIN ungraded_tally t ON t.output_id = s.output_id
  LEFT JOIN calibration_step step ON step.map_id = m.map_id AND step.class = 'match' AND step.bin = t.bin
  GROUP BY 1, 2, 5
),
cuts AS MATERIALIZED (
  SELECT method, reference, class, basis, bin, sum(n) OVER whole AS n, sum(correct) OVER above / sum(n) OVER above AS precision,
         1.0 * sum(n) OVER above / sum(n) OVER whole AS kept, sum(correct) OVER above / sum(correct) OVER whole AS correct_kept
  FROM binned
  WINDOW whole AS (PARTITION BY method, reference, class, basis), above AS (whole ORDER BY bin DESC)
),
chosen AS (
  SELECT method, reference, class, basis, n, max(precision) AS best_precision, min(bin) FILTER (WHERE precision >= :precision) AS bin
  FROM cuts
  GROUP BY 1, 2, 3, 4
)
SELECT method, reference, class, basis, chosen.n, best_precision, bin / 100.0 AS threshold, precision, kept, correct_kept
FROM chosen
LEFT JOIN cuts USING (method, reference, class, basis, bin)
ORDER BY method, reference, instr('match helix strand 3-10', class), basis
