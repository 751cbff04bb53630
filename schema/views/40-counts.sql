-- Each view here is a tally table followed by the rows that it counts, dressed
-- as a tally of 1,000,000 bins. Always filter on `bins`: 10 and 100 read the
-- tally, and 1000000 reads every row and so serves any other number of bins.

CREATE VIEW pair_counts ( -- `pair_tally`, and with bins = 1000000 the rows that it counts.
  output_id, -- As in `pair_tally`.
  bins,      -- 10, 100 or 1000000.
  bin,       -- As in `pair_tally`.
  n,         -- As in `pair_tally`.
  correct,   -- As in `pair_tally`.
  ppm_sum    -- As in `pair_tally`.
) AS
SELECT output_id, bins, bin, n, correct, ppm_sum FROM pair_tally
UNION ALL
SELECT output_id, 1000000, ifnull(min(ppm, 999999), -1), 1, in_reference, ifnull(ppm, 0)
FROM residue_pair
WHERE graded
UNION ALL
SELECT o.id, 1000000, min(p.ppm, 999999), 1, p.in_reference, p.ppm
FROM output o
CROSS JOIN alignment al ON al.output_id = o.id
CROSS JOIN pair_posterior p ON p.alignment_id = al.id
WHERE NOT o.aligns AND al.correct IS NOT NULL;

CREATE VIEW class_counts ( -- `class_tally`, and with bins = 1000000 the rows that it counts.
  output_id,      -- As in `class_tally`.
  bins,           -- 10, 100 or 1000000.
  class_id,       -- As in `class_tally`.
  bin,            -- As in `class_tally`.
  n,              -- As in `class_tally`.
  correct,        -- As in `class_tally`.
  ppm_sum,        -- As in `class_tally`.
  called,         -- As in `class_tally`.
  called_correct, -- As in `class_tally`.
  called_ppm_sum, -- As in `class_tally`.
  actual          -- As in `class_tally`.
) AS
SELECT output_id, bins, class_id, bin, n, correct, ppm_sum, called, called_correct, called_ppm_sum, actual
FROM class_tally
UNION ALL
-- A partner's class is both the prediction and the call.
SELECT p.output_id, 1000000, c.id, ifnull(min(p.ppm, 999999), -1),
       s.ss = c.state, s.ss = t.ss, (s.ss = c.state) * ifnull(p.ppm, 0),
       s.ss = c.state, s.ss = t.ss, (s.ss = c.state) * ifnull(p.ppm, 0), t.ss = c.state
FROM residue_pair p
CROSS JOIN (SELECT 0 AS side UNION ALL SELECT 1) d ON p.sides = 2 OR d.side = p.target_side
CROSS JOIN residue t ON t.protein_id = iif(d.side, p.b_id, p.a_id) AND t.i = iif(d.side, p.j, p.i)
CROSS JOIN residue s ON s.protein_id = iif(d.side, p.a_id, p.b_id) AND s.i = iif(d.side, p.i, p.j)
CROSS JOIN class c ON c.state = s.ss OR c.state = t.ss
WHERE p.predicts = 'partner' AND s.ss IS NOT NULL AND t.ss IS NOT NULL
UNION ALL
-- An ensemble predicts every class ...
SELECT output_id, 1000000, class_id, min(ppm, 999999), 1, actual, ppm, 0, 0, 0, 0
FROM ensemble_outcome
UNION ALL
-- ... and calls the most probable one.
SELECT output_id, 1000000, class_id, min(call_ppm, 999999), 0, 0, 0,
       called, called AND actual, called * call_ppm, actual
FROM ensemble_outcome
WHERE called OR actual;

CREATE VIEW ensemble_outcome ( -- `class_probability` with a row per class, beside the truth.
  output_id, -- The method and family.
  class_id,  -- As in `class`.
  ppm,       -- Probability of this class.
  actual,    -- 1 if the residue has this class.
  called,    -- 1 if this class is the most probable; ties go to none, then helix, then strand.
  call_ppm   -- Probability of the most probable class, which may be none.
) AS
SELECT al.output_id, c.id, CASE c.id WHEN 0 THEN p.helix WHEN 1 THEN p.strand ELSE p.helix_310 END, t.ss = c.state,
       +c.id IS likeliest.id, max(p.helix, p.strand, p.helix_310, 1000000 - p.helix - p.strand - p.helix_310)
FROM alignment al
CROSS JOIN class_probability p ON p.alignment_id = al.id
CROSS JOIN residue t ON t.protein_id = iif(p.side, al.b_id, al.a_id) AND t.i = p.i
-- As a join this is worked out once for a residue. As a column it would be for each class, at each mention.
LEFT JOIN class likeliest ON likeliest.id = CASE max(p.helix, p.strand, p.helix_310, 1000000 - p.helix - p.strand - p.helix_310)
                                              WHEN 1000000 - p.helix - p.strand - p.helix_310 THEN NULL WHEN p.helix THEN 0 WHEN p.strand THEN 1 ELSE 2
                                            END
CROSS JOIN class c
WHERE t.ss IS NOT NULL;

CREATE VIEW distance_counts ( -- `distance_tally`, and with bins = 1000000 the rows that it counts.
  output_id,     -- As in `distance_tally`.
  bins,          -- 100 or 1000000.
  bin,           -- As in `distance_tally`.
  n,             -- As in `distance_tally`.
  total,         -- As in `distance_tally`.
  milliangstroms -- Packed distances, or one as an integer.
) AS
SELECT output_id, 100, bin, n, total, milliangstroms FROM distance_tally
UNION ALL
SELECT output_id, 1000000, ifnull(min(ppm, 999999), -1), 1, milliangstroms, milliangstroms
FROM residue_pair
WHERE milliangstroms IS NOT NULL;
