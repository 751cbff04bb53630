-- @param class list: Of match, helix, strand and 3-10, those to include.
-- @column class: match for two residues being aligned, or helix, strand or 3-10.
-- @include clusters
,
series AS MATERIALIZED (
  SELECT output_id, dataset, reference, method, cluster, min(output_id) OVER (PARTITION BY dataset, reference, method) AS series FROM clusters
),
classes AS MATERIALIZED (
  SELECT -1 AS id, 'match' AS class WHERE :class IS NULL OR 'match' IN (SELECT value FROM json_each(:class))
  UNION ALL SELECT id, name FROM class WHERE :class IS NULL OR name IN (SELECT value FROM json_each(:class))
),
-- Predictions in 10 bins. A curve is one class of one series, as a whole number, which is much quicker to group by than their names.
outcomes AS NOT MATERIALIZED (
  SELECT 4 * s.series AS curve, s.cluster, bin, n, correct, ppm_sum, squared_error, log_loss
  FROM classes c CROSS JOIN series s CROSS JOIN pair_tally t ON t.output_id = s.output_id AND t.bins = 10 AND t.bin >= 0 WHERE c.id = -1
  UNION ALL
  SELECT 4 * s.series + c.id + 1, s.cluster, bin, n, correct, ppm_sum, squared_error, log_loss
  FROM series s CROSS JOIN classes c CROSS JOIN class_tally t ON t.output_id = s.output_id AND t.bins = 10 AND t.class_id = c.id AND t.bin >= 0 AND t.n > 0
),
curves AS MATERIALIZED (
  SELECT 4 * series + c.id + 1 AS curve, series, c.id AS class_id, dataset, reference, method, class FROM series CROSS JOIN classes c WHERE output_id = series
)
