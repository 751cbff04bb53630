-- @param method list: Methods to include, separated by commas.
-- @column method: Whose posteriors.
-- @column class: match for two residues being aligned, or helix, strand or 3-10.
-- @empty run `credence compute recalibration`, which needs 10 families with a reference
held_out AS (
  SELECT m.method, t.class, t.calibrated, t.bin, sum(t.n) AS n, sum(t.correct) AS correct, sum(t.ppm_sum) / 1e6 AS probability_sum,
         sum(abs(t.ppm_sum / 1e6 - t.correct)) AS fold_gaps, sum(t.squared_error) AS squared_error, sum(t.log_loss) AS log_loss
  FROM calibration_map m
  CROSS JOIN calibration_tally t ON t.map_id = m.id
  WHERE :method IS NULL OR m.method IN (SELECT value FROM json_each(:method))
  GROUP BY 1, 2, 3, 4
)
