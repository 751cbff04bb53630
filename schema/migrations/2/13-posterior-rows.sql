-- A matrix of posteriors has a row for each residue, not for each cell. The views
-- `pair_posterior` and `class_probability` unpack it.
--
-- unicode() is the one function of every SQLite that reads a number in binary, so a cell is two characters.
-- A character stands for its lowest 20 bits. Where those alone are 0 or from 55296 to 65535, which text cannot
-- all hold, it has bit 21 too.

CREATE TABLE posterior_matrix ( -- What a method says of two proteins over all their alignments.
  alignment_id INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The pair of proteins.
  start        INTEGER NOT NULL, -- Its row i in `posterior_row` has the id start + i.
  height       INTEGER NOT NULL, -- Its number of rows.
  width        INTEGER NOT NULL, -- The most cells in one row.
  has_classes  INTEGER NOT NULL  -- 1 if its rows give the classes of either protein.
) STRICT;

CREATE TABLE posterior_row ( -- Residue i of each protein of a `posterior_matrix`, and deleted with that by a trigger.
  id        INTEGER PRIMARY KEY, -- The matrix's start + i.
  a_classes INTEGER, -- The probabilities that a's residue is helix, strand and 3-10, in ppm and 20 bits each, lowest first (Miklós 2008, Eqs. 1 and 2).
  b_classes INTEGER, -- The same for b's residue.
  agreed    INTEGER, -- Which cell the reference has, from 1, or 0 for none. NULL without a reference.
  cells     TEXT NOT NULL -- For each residue j of b that a's is aligned to with at least 0.01, two characters: j - i + 64, and the posterior in ppm. Each is modulo 1048576.
) STRICT;

CREATE TABLE ordinal ( -- The numbers from 1 to the greatest height or width that a `posterior_matrix` has had, kept by a trigger.
  n INTEGER PRIMARY KEY -- The number.
) STRICT;

CREATE TRIGGER posterior_matrix_added AFTER INSERT ON posterior_matrix
WHEN max(new.height, new.width) > (SELECT ifnull(max(n), 0) FROM ordinal)
BEGIN
  INSERT INTO ordinal
  WITH RECURSIVE more (n) AS (SELECT ifnull(max(n), 0) + 1 FROM ordinal UNION ALL SELECT n + 1 FROM more WHERE n < max(new.height, new.width))
  SELECT n FROM more;
END;

CREATE TRIGGER posterior_matrix_lost AFTER DELETE ON posterior_matrix
BEGIN
  DELETE FROM posterior_row WHERE id BETWEEN old.start + 1 AND old.start + old.height;
END;

INSERT INTO posterior_matrix
WITH sized AS MATERIALIZED (
  SELECT id,
         ifnull((SELECT max(i) FROM pair_posterior WHERE alignment_id = al.id), 0) AS scored,
         ifnull((SELECT max(i) FROM class_probability WHERE alignment_id = al.id), 0) AS classed,
         ifnull((SELECT max(cells) FROM (SELECT count(*) AS cells FROM pair_posterior WHERE alignment_id = al.id GROUP BY i)), 0) AS width
  FROM alignment al
)
SELECT id, sum(max(scored, classed)) OVER (ORDER BY id) - max(scored, classed), max(scored, classed), width, classed > 0
FROM sized WHERE scored OR classed;

INSERT INTO posterior_row
WITH matrix AS MATERIALIZED (
  SELECT m.*, (SELECT own.id FROM alignment own CROSS JOIN output r ON r.id = own.output_id
               WHERE own.a_id = al.a_id AND own.b_id = al.b_id AND r.method = 'reference' AND r.collection_id = o.collection_id) AS reference
  FROM posterior_matrix m CROSS JOIN alignment al ON al.id = m.alignment_id CROSS JOIN output o ON o.id = al.output_id
)
SELECT m.start + n,
       (SELECT helix + (strand << 20) + (helix_310 << 40) FROM class_probability WHERE (alignment_id, side, i) = (m.alignment_id, 0, n)),
       (SELECT helix + (strand << 20) + (helix_310 << 40) FROM class_probability WHERE (alignment_id, side, i) = (m.alignment_id, 1, n)),
       CASE WHEN m.reference THEN
         (SELECT iif(max(p.j) = r.j, count(*), 0)
          FROM aligned_pair r CROSS JOIN pair_posterior p ON p.alignment_id = m.alignment_id AND p.i = n AND p.j <= r.j
          WHERE r.alignment_id = m.reference AND r.i = n)
       END,
       (SELECT ifnull(group_concat(char(shift + 1048576 * (shift = 0 OR shift BETWEEN 55296 AND 65535),
                                        ppm + 1048576 * (ppm = 0 OR ppm BETWEEN 55296 AND 65535)), ''), '')
        FROM (SELECT j - i + 64 & 1048575 AS shift, ppm FROM pair_posterior WHERE alignment_id = m.alignment_id AND i = n))
FROM matrix m CROSS JOIN ordinal ON n <= m.height;

DROP TABLE aligned_pair;
DROP TABLE pair_posterior;
DROP TABLE class_probability;
