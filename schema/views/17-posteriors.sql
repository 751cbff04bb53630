-- What `posterior_row` packs. The residue i is a column of `ordinal`, so that a condition on it leads straight to its row.

CREATE VIEW pair_posterior ( -- Two residues that are aligned with a posterior of at least 0.01.
  alignment_id, -- The pair of proteins.
  i,            -- Residue of a.
  j,            -- Residue of b.
  ppm,          -- The posterior.
  in_reference  -- 1 if the reference matches the residues; NULL if the proteins have none.
) AS
SELECT m.alignment_id, i.n, unicode(substr(r.cells, k.n + k.n - 1, 1)) + i.n - 64 & 1048575, unicode(substr(r.cells, k.n + k.n, 1)) & 1048575,
       k.n = r.agreed
FROM posterior_matrix m
CROSS JOIN ordinal i ON i.n <= m.height
CROSS JOIN posterior_row r ON r.id = m.start + i.n
CROSS JOIN ordinal k ON k.n <= length(r.cells) / 2;

CREATE VIEW class_probability ( -- One residue's classes, summed over all alignments.
  alignment_id, -- The pair of proteins.
  side,         -- 0 for a residue of a, 1 for one of b.
  i,            -- The residue.
  helix,        -- Probability in ppm.
  strand,       -- Probability in ppm.
  helix_310     -- Probability in ppm.
) AS
SELECT m.alignment_id, 0, i.n, r.a_classes & 1048575, r.a_classes >> 20 & 1048575, r.a_classes >> 40
FROM posterior_matrix m
CROSS JOIN ordinal i ON i.n <= m.height
CROSS JOIN posterior_row r ON r.id = m.start + i.n
WHERE m.has_classes AND r.a_classes IS NOT NULL
UNION ALL
SELECT m.alignment_id, 1, i.n, r.b_classes & 1048575, r.b_classes >> 20 & 1048575, r.b_classes >> 40
FROM posterior_matrix m
CROSS JOIN ordinal i ON i.n <= m.height
CROSS JOIN posterior_row r ON r.id = m.start + i.n
WHERE m.has_classes AND r.b_classes IS NOT NULL;
