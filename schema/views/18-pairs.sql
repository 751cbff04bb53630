-- What the public views on alignments build on. CROSS JOIN keeps a large table
-- innermost, so that a filter on method, family or protein is applied before its
-- rows are read. None of them is a UNION, so the same holds for a join.

CREATE VIEW named_alignment ( -- The `alignment` table with names for its ids. Other views build on it.
  id,           -- Of the alignment.
  output_id,    -- Of its output.
  collection_id, -- Of its family.
  a_id,         -- Of protein a.
  b_id,         -- Of protein b.
  method,       -- As in `alignments`.
  family,       -- As in `alignments`.
  a,            -- As in `alignments`.
  b,            -- As in `alignments`.
  a_collection, -- As in `alignments`.
  b_collection  -- As in `alignments`.
) AS
SELECT al.id, o.id, f.id, a.id, b.id, o.method, f.name, a.name, b.name,
       (SELECT name FROM collection WHERE id = a.collection_id),
       (SELECT name FROM collection WHERE id = b.collection_id)
FROM alignment al
JOIN output o ON o.id = al.output_id
JOIN collection f ON f.id = o.collection_id
JOIN protein a ON a.id = al.a_id
JOIN protein b ON b.id = al.b_id;

CREATE VIEW protein_pair ( -- Every two rows of an alignment, also where a large family's pair has no row in `alignment`.
  output_id,       -- Of the method's output.
  collection_id,   -- Of the family.
  a_id,            -- Of protein a.
  b_id,            -- Of protein b.
  a_row,           -- Of a's row.
  b_row,           -- Of b's row.
  a_rank,          -- Place of a's row, from 1.
  b_rank,          -- Place of b's row.
  alignment_id,    -- Of the pair's row in `alignment`, or NULL.
  method,          -- As in `alignments`.
  family,          -- As in `alignments`.
  a,               -- As in `alignments`.
  b,               -- As in `alignments`.
  a_collection,    -- As in `alignments`.
  b_collection,    -- As in `alignments`.
  predicts,        -- As in `output`.
  sides,           -- As in `output`.
  target_side,     -- 0 if a is the target; 1 if b is, because in a family only a has coordinates.
  graded,          -- 1 if the pair has a reference.
  matches,         -- As in `alignment`.
  identical,       -- As in `alignment`.
  correct,         -- As in `alignment`.
  reference_pairs  -- As in `alignment`.
) AS
SELECT o.id, f.id, a.id, b.id, ra.id, rb.id, ra.rank, rb.rank, al.id, o.method, f.name, a.name, b.name,
       (SELECT name FROM collection WHERE id = a.collection_id),
       (SELECT name FROM collection WHERE id = b.collection_id),
       o.predicts, o.sides,
       f.kind = 'family' AND EXISTS (SELECT 1 FROM structure WHERE protein_id = a.id)
                     AND NOT EXISTS (SELECT 1 FROM structure WHERE protein_id = b.id),
       iif(al.id, al.correct IS NOT NULL, (SELECT min(in_reference) FROM msa_row WHERE row_id IN (ra.id, rb.id))),
       iif(al.id, al.matches,
           (SELECT count(*) FROM aligned_residue x CROSS JOIN msa_cell y ON y.id = 1048576 * rb.id + x.position WHERE x.row_id = ra.id)),
       iif(al.id, al.identical,
           (SELECT count(*) FROM aligned_residue x CROSS JOIN msa_cell y ON y.id = 1048576 * rb.id + x.position
            WHERE x.row_id = ra.id AND substr(CAST(a.sequence AS BLOB), x.i, 1) = substr(CAST(b.sequence AS BLOB), y.i, 1))),
       CASE WHEN al.id THEN al.correct
            WHEN (SELECT min(in_reference) FROM msa_row WHERE row_id IN (ra.id, rb.id))
            THEN (SELECT count(*) FROM aligned_residue x CROSS JOIN msa_cell y ON y.id = 1048576 * rb.id + x.position
                  WHERE x.row_id = ra.id AND x.reference_position = y.reference_position)
       END,
       CASE WHEN al.id THEN al.reference_pairs
            WHEN (SELECT min(in_reference) FROM msa_row WHERE row_id IN (ra.id, rb.id))
            THEN (SELECT count(*) FROM aligned_residue
                  WHERE row_id = ra.id AND +reference_position IN (SELECT reference_position FROM aligned_residue WHERE row_id = rb.id))
       END
FROM aligned_row ra
JOIN aligned_row rb ON rb.output_id = ra.output_id AND rb.alignment_id IS ra.alignment_id AND rb.rank > ra.rank
JOIN output o ON o.id = ra.output_id
JOIN collection f ON f.id = o.collection_id
JOIN protein a ON a.id = ra.protein_id
JOIN protein b ON b.id = rb.protein_id
LEFT JOIN alignment al ON al.output_id = o.id AND al.a_id = a.id AND al.b_id = b.id;

CREATE VIEW residue_pair ( -- Every two residues that an alignment matches, with ids and in the stored units.
  output_id,      -- As in `protein_pair`.
  a_id,           -- As in `protein_pair`.
  b_id,           -- As in `protein_pair`.
  a_row,          -- As in `protein_pair`.
  b_row,          -- As in `protein_pair`.
  method,         -- As in `protein_pair`.
  family,         -- As in `protein_pair`.
  a,              -- As in `protein_pair`.
  b,              -- As in `protein_pair`.
  a_collection,   -- As in `protein_pair`.
  b_collection,   -- As in `protein_pair`.
  predicts,       -- As in `protein_pair`.
  sides,          -- As in `protein_pair`.
  target_side,    -- As in `protein_pair`.
  graded,         -- As in `protein_pair`.
  i,              -- Residue of a.
  j,              -- Residue of b.
  ppm,            -- The method's confidence in the match.
  in_reference,   -- 1 if the reference has the match.
  milliangstroms  -- Between the two Cα atoms.
) AS
SELECT n.output_id, n.a_id, n.b_id, n.a_row, n.b_row, n.method, n.family, n.a, n.b, n.a_collection, n.b_collection,
       n.predicts, n.sides, n.target_side, n.graded,
       x.i, ifnull(y.i, x.position),
       CASE WHEN y.id IS NULL THEN x.ppm
            WHEN exact.alignment_id IS NOT NULL
            THEN (SELECT nullif(CAST(substr(ppm, 7 * x.i - 6, 7) AS INTEGER), -1) FROM pair_value WHERE alignment_id = exact.alignment_id)
            WHEN x.ppm IS NULL OR x.ppm < y.ppm THEN x.ppm
            ELSE y.ppm
       END,
       iif(y.id IS NULL, x.in_reference, x.reference_position = y.reference_position),
       CASE WHEN y.id IS NULL THEN x.milliangstroms
            WHEN v.alignment_id IS NOT NULL
            THEN (SELECT nullif(CAST(substr(milliangstroms, 7 * x.i - 6, 7) AS INTEGER), -1) FROM pair_value WHERE alignment_id = v.alignment_id)
       END
FROM protein_pair n
-- The packed values are read in subqueries. As columns, they would go whole into the sort of a GROUP BY, once for each match.
LEFT JOIN pair_value v ON v.alignment_id = n.alignment_id
LEFT JOIN pair_value exact ON exact.alignment_id = v.alignment_id AND exact.ppm IS NOT NULL
LEFT JOIN msa_row m ON m.row_id = n.b_row
-- The idle iif() keeps the residues inside the tables above. CROSS JOIN would too, but it would also hold a second
-- view's family and proteins inside them, so that a join of two methods looked those up again for every residue.
JOIN aligned_residue x ON x.row_id = iif(m.row_id OR exact.alignment_id, n.a_row, n.a_row)
LEFT JOIN msa_cell y ON y.id = 1048576 * m.row_id + x.position
WHERE y.id IS NOT NULL OR m.row_id IS NULL;

CREATE VIEW ungapped_block ( -- Every stretch of matches without a gap, between two rows of an alignment.
  output_id,  -- As in `protein_pair`.
  a_row,      -- As in `protein_pair`.
  b_row,      -- As in `protein_pair`.
  i_from,     -- Its first residue of a.
  j_from,     -- Its first residue of b.
  matches,    -- Its length.
  gap_before, -- i_from if a gap comes before it, and otherwise NULL. An overhang is a gap.
  gap_after   -- Its last residue of a if a gap follows, and otherwise NULL.
) AS
SELECT ra.output_id, ra.id, rb.id, k.value / (b.length + 1) % (a.length + 1), k.value % (b.length + 1), k.value / (b.length + 1) / (a.length + 1),
       opening.i, closing.i
FROM aligned_row ra
CROSS JOIN aligned_row rb ON rb.output_id = ra.output_id AND rb.alignment_id IS ra.alignment_id AND rb.rank > ra.rank
CROSS JOIN protein a ON a.id = ra.protein_id
CROSS JOIN protein b ON b.id = rb.protein_id
CROSS JOIN json_each(ifnull(
  (SELECT blocks FROM alignment al CROSS JOIN pair_blocks ON alignment_id = al.id
   WHERE al.output_id = ra.output_id AND al.a_id = a.id AND al.b_id = b.id),
  -- A large family stores none. Along a block, i and j both rise with the number of the match.
  (SELECT json_group_array((n * (a.length + 1) + i) * (b.length + 1) + j)
   FROM (SELECT count(*) AS n, min(i) AS i, min(j) AS j
         FROM (SELECT x.i, y.i AS j, row_number() OVER (ORDER BY x.i) AS k
               FROM aligned_residue x CROSS JOIN msa_cell y ON y.id = 1048576 * rb.id + x.position WHERE x.row_id = ra.id)
         GROUP BY i - k, j - k)))) k
-- As joins these are worked out once for a block. As columns they would be for each of its residues.
LEFT JOIN residue opening ON opening.protein_id = a.id
  AND opening.i = nullif(k.value % ((a.length + 1) * (b.length + 1)), b.length + 2) / (b.length + 1)
LEFT JOIN residue closing ON closing.protein_id = a.id
  AND closing.i = nullif(k.value % ((a.length + 1) * (b.length + 1)) + (k.value / (b.length + 1) / (a.length + 1) - 1) * (b.length + 2),
                         a.length * (b.length + 1) + b.length) / (b.length + 1);
