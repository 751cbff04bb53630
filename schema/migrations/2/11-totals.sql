-- Summary counts that spare the questions a visit to every pair of a large family.

CREATE TABLE pair_total ( -- Sums over an output's pairs of proteins.
  output_id       INTEGER PRIMARY KEY REFERENCES output ON DELETE CASCADE, -- The method and family.
  pairs           INTEGER NOT NULL, -- Pairs of proteins.
  graded_pairs    INTEGER NOT NULL, -- Those that have a reference, which alone count in the rest.
  matches         INTEGER NOT NULL, -- Aligned residue pairs.
  correct         INTEGER NOT NULL, -- Matches that the reference has.
  reference_pairs INTEGER NOT NULL  -- Matches in the reference.
) STRICT;

CREATE TABLE ungraded_tally ( -- Aligned pairs that have no reference, in 100 bins of their posterior.
  output_id INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  bin       INTEGER NOT NULL, -- From 0.
  n         INTEGER NOT NULL, -- Residue pairs.
  PRIMARY KEY (output_id, bin)
) STRICT, WITHOUT ROWID;

CREATE TABLE core_total ( -- A multiple alignment against the core residues of its reference.
  output_id       INTEGER PRIMARY KEY REFERENCES output ON DELETE CASCADE, -- The method and family.
  matches         INTEGER NOT NULL, -- Aligned pairs of core residues.
  correct         INTEGER NOT NULL, -- Those that the reference has.
  reference_pairs INTEGER NOT NULL, -- Pairs of core residues in the reference.
  columns         INTEGER NOT NULL, -- Columns of the reference with two core residues or more.
  correct_columns INTEGER NOT NULL  -- Those whose core residues are all in one column.
) STRICT;

CREATE TABLE pair_blocks ( -- An alignment of two proteins in brief, from which `pair_context` and `reference_pairs` are read quickly.
  alignment_id INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The pair of proteins.
  blocks       TEXT NOT NULL, -- The stretches without a gap, as a JSON array. n matches from i and j on are (n × (length of a + 1) + i) × (length of b + 1) + j.
  agreed       TEXT           -- Bit i % 6 of character i / 6, less 48, is 1 if the reference has residue i's match. NULL without a reference.
) STRICT;

INSERT INTO pair_blocks
SELECT al.id,
       (SELECT json_group_array((n * (a.length + 1) + i) * (b.length + 1) + j)
        FROM (SELECT count(*) AS n, min(i) AS i, min(j) AS j
              FROM (SELECT i, j, row_number() OVER (ORDER BY i) AS k FROM aligned_pair WHERE alignment_id = al.id)
              GROUP BY i - k, j - k)),
       iif(al.correct IS NULL, NULL,
           (SELECT group_concat(char(48 + (SELECT total(in_reference << i % 6) FROM aligned_pair
                                           WHERE alignment_id = al.id AND i BETWEEN 6 * r.i - 6 AND 6 * r.i - 1)), '')
            FROM residue r WHERE r.protein_id = a.id AND r.i <= a.length / 6 + 1))
FROM alignment al JOIN protein a ON a.id = al.a_id JOIN protein b ON b.id = al.b_id;

INSERT INTO pair_total
SELECT o.id, count(al.id), count(al.correct), ifnull(sum(iif(al.correct IS NULL, 0, al.matches)), 0),
       ifnull(sum(al.correct), 0), ifnull(sum(al.reference_pairs), 0)
FROM output o LEFT JOIN alignment al ON al.output_id = o.id
GROUP BY o.id;

INSERT INTO ungraded_tally
SELECT al.output_id, min(p.ppm / 10000, 99), count(*)
FROM alignment al CROSS JOIN aligned_pair p ON p.alignment_id = al.id
WHERE al.correct IS NULL AND p.ppm IS NOT NULL
GROUP BY 1, 2;

INSERT INTO core_total
SELECT t.output_id, t.matches, t.correct, t.reference_pairs, count(c.output_id), ifnull(sum(c.whole), 0)
FROM pair_total t
LEFT JOIN (SELECT r.output_id, min(x.position) = max(x.position) AS whole
           FROM msa_row m CROSS JOIN aligned_row r ON r.id = m.row_id CROSS JOIN aligned_residue x ON x.row_id = m.row_id
           WHERE m.in_reference
           GROUP BY r.output_id, x.reference_position HAVING count(*) > 1) c USING (output_id)
WHERE t.graded_pairs > 0 AND t.output_id IN (SELECT output_id FROM aligned_row WHERE alignment_id IS NULL)
GROUP BY t.output_id;
