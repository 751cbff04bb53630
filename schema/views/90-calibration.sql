CREATE VIEW prediction_tally ( -- `pair_tally` and `class_tally` as one, less what has no probability.
  output_id,     -- The method and family.
  bins,          -- 10 or 100: always filter on it.
  class,         -- 'match' for two residues being aligned, or a name from `class`.
  bin,           -- From 0.
  n,             -- Predictions.
  correct,       -- Those that are true.
  ppm_sum,       -- Of their probabilities.
  squared_error, -- Sum of (probability - correct)².
  log_loss       -- Sum of -ln(probability given to the truth, at least 1e-6).
) AS
SELECT output_id, bins, 'match', bin, n, correct, ppm_sum, squared_error, log_loss
FROM pair_tally WHERE bin >= 0
UNION ALL
SELECT output_id, bins, CASE class_id WHEN 0 THEN 'helix' WHEN 1 THEN 'strand' ELSE '3-10' END,
       bin, n, correct, ppm_sum, squared_error, log_loss
FROM class_tally WHERE bin >= 0 AND n > 0;

CREATE VIEW output_calibration ( -- The map for each output that has one or needs none.
  output_id, -- The method and family.
  map_id,    -- One fitted here, without the family if it was among those fitted on; else a shipped one; else NULL.
  suits      -- 0 for a run of the sampler on two members, or in which a member's mean posterior is below 0.4. The map is then not applied.
) AS
-- The sampler's maps raise low posteriors a long way, since in a family of relatives one wandering
-- member lowers a column in which the others are right. That holds neither for two sequences nor for unrelated ones.
SELECT o.id, m.id, unsuited.id IS NULL
FROM output o
LEFT JOIN mcmc_run unsuited ON unsuited.result_id = o.result_id
  AND (SELECT count(*) < 3 OR min(ifnull(w.ppm, 0)) < 400000 FROM aligned_row a CROSS JOIN msa_row w ON w.row_id = a.id WHERE a.output_id = o.id)
LEFT JOIN calibration_map m ON m.id = coalesce(
  (SELECT map_id FROM calibration_source WHERE output_id = o.id),
  (SELECT id FROM calibration_map WHERE method = o.method AND fold = 0 AND result_id IS NOT NULL),
  (SELECT k.id FROM result r CROSS JOIN calibration_map k CROSS JOIN shipped_map s ON s.map_id = k.id
   WHERE r.id = o.result_id AND k.method = substr(o.method, 1, instr(o.method || ':', ':') - 1) AND k.fold = 0
     AND r.parent_id IS NULL AND k.model = json_extract(r.settings, '$.model') AND s.version <= r.version
   ORDER BY s.version DESC))
WHERE m.id IS NOT NULL OR EXISTS (SELECT 1 FROM calibrated_output WHERE output_id = o.id);

CREATE VIEW calibration_maps ( -- From a posterior to the share of such predictions that prove right.
  method,     -- Whose posteriors.
  source,     -- 'fitted' on this database by `credence compute recalibration`, or 'shipped' and fitted on HOMSTRAD.
  class,      -- 'match' for two residues being aligned, or 'helix', 'strand' or '3-10'.
  bin,        -- Lower edge of a bin of posteriors, 0.01 wide.
  calibrated  -- The probability that they are mapped to.
) AS
SELECT m.method, iif(m.result_id IS NULL, 'shipped', 'fitted'), s.class, s.bin / 100.0, s.ppm / 1e6
FROM calibration_map m
CROSS JOIN calibration_step s ON s.map_id = m.id
WHERE m.fold = 0 AND (m.result_id IS NOT NULL OR m.id = (
  -- Of a method's shipped maps, that for its stored results, or else the newest.
  SELECT k.id FROM calibration_map k JOIN shipped_map v ON v.map_id = k.id
  WHERE k.method = m.method
    AND v.version <= ifnull((SELECT max(version) FROM output JOIN result r ON r.id = result_id WHERE method = m.method), v.version)
  ORDER BY v.version DESC));

CREATE VIEW calibrated_pairs ( -- `aligned_pairs` with calibrated confidence, for the methods that have a map or need none.
  method,       -- Who aligned them.
  family,       -- The family, pair list or search.
  a,            -- The earlier member, or the target.
  b,            -- The later member, or the template.
  i,            -- Residue of a, from 1.
  j,            -- Residue of b, from 1.
  posterior,    -- The method's confidence in the match.
  calibrated,   -- The share of matches with that posterior that prove right, in other families; the posterior itself if the map does not suit the family.
  in_reference, -- 1 if the reference alignment has the match.
  ca_distance,  -- Between the two Cα atoms once superposed, in Å.
  a_collection, -- Where a belongs.
  b_collection  -- Where b belongs.
) AS
SELECT n.method, n.family, n.a, n.b, p.i, p.j, p.ppm / 1e6,
       iif(m.map_id AND m.suits, (SELECT ppm FROM calibration_step WHERE map_id = m.map_id AND class = 'match' AND bin = min(p.ppm / 10000, 99)), p.ppm) / 1e6,
       p.in_reference, p.milliangstroms / 1e3, n.a_collection, n.b_collection
FROM protein_pair n
CROSS JOIN output_calibration m ON m.output_id = n.output_id
CROSS JOIN residue_pair p ON p.a_row = n.a_row AND p.b_row = n.b_row;

CREATE VIEW calibrated_posteriors ( -- `posteriors` with calibrated confidence, for the methods without a single alignment that have a map.
  method,       -- Whose posterior.
  family,       -- The family or pair list.
  a,            -- The earlier member, or the target.
  b,            -- The later member, or the template.
  i,            -- Residue of a, from 1.
  j,            -- Residue of b, from 1.
  posterior,    -- Probability that they are aligned, over all alignments.
  calibrated,   -- The share of pairs with that posterior that prove to be aligned, in other families.
  in_reference, -- 1 if the reference alignment matches them.
  a_collection, -- Where a belongs.
  b_collection  -- Where b belongs.
) AS
SELECT p.method, p.family, p.a, p.b, p.i, p.j, p.posterior,
       (SELECT ppm / 1e6 FROM calibration_step
        WHERE map_id = m.map_id AND class = 'match' AND bin = min(CAST(p.posterior * 100 + 1e-6 AS INTEGER), 99)),
       p.in_reference, p.a_collection, p.b_collection
FROM output o
JOIN collection f ON f.id = o.collection_id
CROSS JOIN output_calibration m ON m.output_id = o.id
CROSS JOIN posteriors p ON p.method = o.method AND p.family = f.name
WHERE NOT o.aligns;

CREATE VIEW calibrated_predictions ( -- `ss_predictions` with calibrated confidence.
  method,            -- Whose alignment or posteriors.
  family,            -- The family or pair list.
  target,            -- The protein whose structure is predicted.
  source,            -- The protein that lends it.
  i,                 -- Residue of the target, from 1.
  class,             -- 'helix', 'strand' or '3-10'.
  probability,       -- The match's posterior, or the class's over all alignments.
  calibrated,        -- The share of such predictions that prove right, in other families; NULL for a method without a map.
  correct,           -- 1 if the residue has that class.
  target_collection, -- Where the target belongs.
  source_collection  -- Where the source belongs.
) AS
SELECT p.method, p.family, p.target, p.source, p.i, p.class, p.probability,
       (SELECT iif(m.suits, s.ppm / 1e6, p.probability) FROM output_calibration m CROSS JOIN calibration_step s ON s.map_id = m.map_id
        WHERE s.class = p.class AND s.bin = min(CAST(p.probability * 100 + 1e-6 AS INTEGER), 99)
          AND m.output_id = (SELECT id FROM output WHERE method = p.method AND collection_id = (SELECT id FROM collection WHERE name = p.family))),
       p.correct, p.target_collection, p.source_collection
FROM ss_predictions p;
