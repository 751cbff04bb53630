-- An overhang at either end of an alignment is a gap. An end that both proteins reach together is not.
--
-- Each view has one branch for the pairs that have a row in `pair_blocks`, and one for those of large families. The UNION
-- also has SQLite work out the columns before a GROUP BY sorts them; otherwise it would sort the packed values behind them.

CREATE VIEW pair_context ( -- `aligned_pairs` with the surroundings of a's residue: what precision is asked from.
  method,        -- Who aligned them.
  family,        -- The family, pair list or search.
  a,             -- The earlier member, or the target.
  b,             -- The later member, or the template.
  i,             -- Residue of a, from 1.
  j,             -- Residue of b, from 1.
  posterior,     -- The method's confidence in the match.
  in_reference,  -- 1 if the reference alignment has the match.
  ca_distance,   -- Between the two Cα atoms once superposed, in Å.
  a_collection,  -- Where a belongs.
  b_collection,  -- Where b belongs.
  ss,            -- DSSP state of a's residue, as in `residues`.
  accessibility, -- Its relative solvent accessibility, 0 for buried.
  gap_distance   -- Columns to the nearest gap in the method's alignment of a and b alone: 1 beside a gap, NULL if there is none.
) AS
SELECT n.method, n.family, n.a, n.b, r.i, r.i - k.i_from + k.j_from,
       -- As in `residue_pair`, but in subqueries, which cost nothing unless they are asked for.
       CASE WHEN v.ppm IS NOT NULL THEN nullif(CAST(substr(v.ppm, 7 * r.i - 6, 7) AS INTEGER), -1)
            ELSE (SELECT iif(y.id IS NULL, x.ppm, min(x.ppm, y.ppm))
                  FROM aligned_residue x LEFT JOIN msa_cell y ON y.id = 1048576 * m.row_id + x.position WHERE x.row_id = n.a_row AND x.i = r.i)
       END / 1e6,
       unicode(substr(s.agreed, r.i / 6 + 1, 1)) - 48 >> r.i % 6 & 1,
       iif(m.row_id, nullif(CAST(substr(v.milliangstroms, 7 * r.i - 6, 7) AS INTEGER), -1),
           (SELECT milliangstroms FROM aligned_residue WHERE row_id = n.a_row AND i = r.i)) / 1e3,
       n.a_collection, n.b_collection, r.ss, r.permille / 1e3,
       1 + iif(r.i - k.gap_before < k.gap_after - r.i OR k.gap_after IS NULL, r.i - k.gap_before, k.gap_after - r.i)
FROM protein_pair n
CROSS JOIN pair_blocks s ON s.alignment_id = n.alignment_id
LEFT JOIN pair_value v ON v.alignment_id = n.alignment_id
LEFT JOIN msa_row m ON m.row_id = n.b_row
CROSS JOIN ungapped_block k ON k.a_row = n.a_row AND k.b_row = n.b_row
CROSS JOIN residue r ON r.protein_id = n.a_id AND r.i >= k.i_from AND r.i < k.i_from + k.matches
UNION ALL
SELECT n.method, n.family, n.a, n.b, r.i, p.j, p.ppm / 1e6, p.in_reference, p.milliangstroms / 1e3,
       n.a_collection, n.b_collection, r.ss, r.permille / 1e3,
       1 + iif(r.i - k.gap_before < k.gap_after - r.i OR k.gap_after IS NULL, r.i - k.gap_before, k.gap_after - r.i)
FROM protein_pair n
CROSS JOIN ungapped_block k ON k.a_row = n.a_row AND k.b_row = n.b_row
CROSS JOIN residue_pair p ON p.a_row = n.a_row AND p.b_row = n.b_row AND p.i >= k.i_from AND p.i < k.i_from + k.matches
CROSS JOIN residue r ON r.protein_id = n.a_id AND r.i = p.i
WHERE n.alignment_id IS NULL;

CREATE VIEW wanted_residue ( -- Every match of the reference, for each pair of proteins that a method aligned.
  alignment_id,  -- As in `protein_pair`.
  a_row,         -- As in `protein_pair`.
  b_row,         -- As in `protein_pair`.
  agreed,        -- As in `pair_blocks`.
  method,        -- As in `reference_pairs`.
  family,        -- As in `reference_pairs`.
  a,             -- As in `reference_pairs`.
  b,             -- As in `reference_pairs`.
  i,             -- As in `reference_pairs`.
  j,             -- As in `reference_pairs`.
  ss,            -- As in `reference_pairs`.
  accessibility, -- As in `reference_pairs`.
  gap_distance,  -- As in `reference_pairs`.
  a_collection,  -- As in `reference_pairs`.
  b_collection,  -- As in `reference_pairs`.
  core           -- As in `reference_pairs`.
) AS
SELECT n.alignment_id, n.a_row, n.b_row, s.agreed, n.method, n.family, n.a, n.b, r.i, r.i - k.i_from + k.j_from, r.ss, r.permille / 1e3,
       1 + iif(r.i - k.gap_before < k.gap_after - r.i OR k.gap_after IS NULL, r.i - k.gap_before, k.gap_after - r.i),
       n.a_collection, n.b_collection,
       ra.alignment_id IS NOT NULL OR (SELECT core FROM aligned_residue WHERE row_id = ra.id AND i = r.i)
                                  AND (SELECT core FROM aligned_residue WHERE row_id = rb.id AND i = r.i - k.i_from + k.j_from)
FROM protein_pair n
CROSS JOIN output o ON o.id = n.output_id AND o.aligns
-- A family has one reference, and a pair list has one for each pair.
CROSS JOIN aligned_row ra ON ra.protein_id = n.a_id AND (ra.alignment_id IS NULL OR ra.rank = 1) AND ra.output_id = iif(
  n.family = n.a_collection,
  (SELECT id FROM output WHERE method = 'reference' AND collection_id = n.collection_id),
  (SELECT own.id FROM alignment al CROSS JOIN output own ON own.id = al.output_id
   WHERE al.a_id = n.a_id AND al.b_id = n.b_id AND own.method = 'reference' AND own.collection_id = n.collection_id))
CROSS JOIN aligned_row rb ON rb.protein_id = n.b_id AND rb.output_id = ra.output_id AND rb.alignment_id IS ra.alignment_id AND rb.rank > ra.rank
LEFT JOIN pair_blocks s ON s.alignment_id = n.alignment_id
CROSS JOIN ungapped_block k ON k.a_row = ra.id AND k.b_row = rb.id
CROSS JOIN residue r ON r.protein_id = n.a_id AND r.i >= k.i_from AND r.i < k.i_from + k.matches;

CREATE VIEW reference_pairs ( -- Every match of the reference, for each method that aligned the two proteins: what recall is asked from.
  method,        -- Who aligned them. A method that has only posteriors, as `forward` does, has no rows.
  family,        -- The family or pair list.
  a,             -- The earlier member, or the target.
  b,             -- The later member, or the template.
  i,             -- Residue of a, from 1.
  j,             -- Its partner in b, according to the reference.
  found,         -- 1 if the method has the match.
  ss,            -- DSSP state of a's residue, as in `residues`.
  accessibility, -- Its relative solvent accessibility, 0 for buried.
  gap_distance,  -- As in `pair_context`, but in the reference's alignment, so it is the same for every method.
  a_collection,  -- Where a belongs.
  b_collection,  -- Where b belongs.
  core           -- 0 if the reference marks either residue as unsure. SP is the mean of `found` over the rest.
) AS
SELECT method, family, a, b, i, j, unicode(substr(agreed, i / 6 + 1, 1)) - 48 >> i % 6 & 1, ss, accessibility, gap_distance, a_collection, b_collection, w.core
FROM wanted_residue w
WHERE alignment_id IS NOT NULL
UNION ALL
SELECT method, family, a, b, w.i, j, y.i IS j, ss, accessibility, gap_distance, a_collection, b_collection, w.core
FROM wanted_residue w
CROSS JOIN aligned_residue x ON x.row_id = a_row AND x.i = w.i
LEFT JOIN msa_cell y ON y.id = 1048576 * b_row + x.position
WHERE alignment_id IS NULL;
