CREATE VIEW alignment_quality ( -- The model that each alignment makes by copying b's Cα atoms onto a, where both have coordinates.
  method,       -- Who aligned them.
  family,       -- The family, pair list or search.
  a,            -- The earlier member, or the target.
  b,            -- The later member, or the template.
  pairs,        -- Matches in which both residues have coordinates. Below 3, the scores are NULL.
  rmsd,         -- Over those pairs, after least-squares superposition, in Å.
  tm_score,     -- From 0 to 1, normalised by the number of a's residues with coordinates.
  tm_score_b,   -- The same, normalised by b's.
  gdt,          -- GDT-TS, from 0 to 100.
  ugdt,         -- GDT-TS times that number of a's residues, over 100.
  lddt,         -- Cα lDDT, from 0 to 1; it needs no superposition.
  a_collection, -- Where a belongs.
  b_collection  -- Where b belongs.
) AS
SELECT n.method, n.family, n.a, n.b, q.pairs, q.rmsd, q.tm_score, q.tm_score_b, q.gdt, q.ugdt, q.lddt,
       n.a_collection, n.b_collection
FROM named_alignment n
CROSS JOIN quality q ON q.alignment_id = n.id;

CREATE VIEW superpositions ( -- The motion of b's coordinates in `residues` onto a's that gives each alignment its TM-score.
  method,       -- Who aligned them.
  family,       -- The family, pair list or search.
  a,            -- The earlier member, or the target.
  b,            -- The later member, or the template.
  xx,           -- Rotation: the share of b's x in the new x.
  xy,           -- Rotation: the share of b's y in the new x.
  xz,           -- Rotation: the share of b's z in the new x.
  yx,           -- Rotation: the share of b's x in the new y.
  yy,           -- Rotation: the share of b's y in the new y.
  yz,           -- Rotation: the share of b's z in the new y.
  zx,           -- Rotation: the share of b's x in the new z.
  zy,           -- Rotation: the share of b's y in the new z.
  zz,           -- Rotation: the share of b's z in the new z.
  dx,           -- Shift along x after the rotation, in Å.
  dy,           -- Shift along y after the rotation, in Å.
  dz,           -- Shift along z after the rotation, in Å.
  a_collection, -- Where a belongs.
  b_collection  -- Where b belongs.
) AS
SELECT n.method, n.family, n.a, n.b, s.xx, s.xy, s.xz, s.yx, s.yy, s.yz, s.zx, s.zy, s.zz, s.dx, s.dy, s.dz,
       n.a_collection, n.b_collection
FROM named_alignment n
CROSS JOIN superposition s ON s.alignment_id = n.id;
