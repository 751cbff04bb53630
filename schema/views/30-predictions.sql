CREATE VIEW ss_predictions ( -- The secondary structure that one protein lends to a residue of another.
  method,            -- Whose alignment or posteriors.
  family,            -- The family or pair list.
  target,            -- The protein whose structure is predicted.
  source,            -- The protein that lends it.
  i,                 -- Residue of the target, from 1.
  class,             -- 'helix', 'strand' or '3-10'.
  probability,       -- The match's posterior, or the class's over all alignments.
  correct,           -- 1 if the residue has that class.
  target_collection, -- Where the target belongs.
  source_collection  -- Where the source belongs.
) AS
-- The class of the aligned residue, for a and then for b.
SELECT p.method, p.family, p.a, p.b, p.i, c.name, p.ppm / 1e6,
       (SELECT ss = c.state FROM residue WHERE protein_id = p.a_id AND i = p.i),
       p.a_collection, p.b_collection
FROM residue_pair p
CROSS JOIN residue s ON s.protein_id = p.b_id AND s.i = p.j
CROSS JOIN class c ON c.state = s.ss
WHERE p.predicts = 'partner' AND (p.sides = 2 OR p.target_side = 0)
UNION ALL
SELECT p.method, p.family, p.b, p.a, p.j, c.name, p.ppm / 1e6,
       (SELECT ss = c.state FROM residue WHERE protein_id = p.b_id AND i = p.j),
       p.b_collection, p.a_collection
FROM residue_pair p
CROSS JOIN residue s ON s.protein_id = p.a_id AND s.i = p.i
CROSS JOIN class c ON c.state = s.ss
WHERE p.predicts = 'partner' AND (p.sides = 2 OR p.target_side = 1)
UNION ALL
-- Every class over all alignments, for a and then for b.
SELECT n.method, n.family, n.a, n.b, t.i, c.name, (r.a_classes >> 20 * c.id & 1048575) / 1e6, t.ss = c.state, n.a_collection, n.b_collection
FROM named_alignment n
CROSS JOIN posterior_matrix m ON m.alignment_id = n.id AND m.has_classes
CROSS JOIN residue t ON t.protein_id = n.a_id AND t.i <= m.height
CROSS JOIN posterior_row r ON r.id = m.start + t.i AND r.a_classes IS NOT NULL
CROSS JOIN class c
UNION ALL
SELECT n.method, n.family, n.b, n.a, t.i, c.name, (r.b_classes >> 20 * c.id & 1048575) / 1e6, t.ss = c.state, n.b_collection, n.a_collection
FROM named_alignment n
CROSS JOIN posterior_matrix m ON m.alignment_id = n.id AND m.has_classes
CROSS JOIN residue t ON t.protein_id = n.b_id AND t.i <= m.height
CROSS JOIN posterior_row r ON r.id = m.start + t.i AND r.b_classes IS NOT NULL
CROSS JOIN class c;
