-- @param class list: Of match, helix, strand and 3-10, those to include.
-- @column class: match for two residues being aligned, or helix, strand or 3-10.
-- @include clusters
,
outcomes AS NOT MATERIALIZED (
  SELECT s.dataset, s.reference, s.method, s.cluster, t.*
  FROM prediction_tally t
  CROSS JOIN clusters s ON s.output_id = t.output_id
  WHERE t.output_id IN (SELECT output_id FROM clusters) AND (:class IS NULL OR t.class IN (SELECT value FROM json_each(:class)))
)
