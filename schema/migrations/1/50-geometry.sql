-- How well an alignment carries one structure onto the other.

CREATE TABLE quality ( -- The model that an alignment makes by copying b's Cα atoms onto a.
  result_id    INTEGER NOT NULL REFERENCES result ON DELETE CASCADE, -- The unit of work.
  alignment_id INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The alignment.
  pairs        INTEGER NOT NULL, -- Matches in which both residues have coordinates.
  rmsd         REAL, -- Over those, after least-squares superposition.
  tm_score     REAL, -- Normalised by a's residues with coordinates.
  tm_score_b   REAL, -- Normalised by b's.
  gdt          REAL, -- GDT-TS, 0 to 100.
  ugdt         REAL, -- GDT-TS in residues.
  lddt         REAL  -- Cα lDDT, 0 to 1.
) STRICT;
CREATE INDEX quality_by_result ON quality (result_id);

CREATE TABLE superposition ( -- The motion of b onto a that gives an alignment its TM-score.
  result_id    INTEGER NOT NULL REFERENCES result ON DELETE CASCADE, -- The unit of work.
  alignment_id INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The alignment.
  xx           REAL NOT NULL, -- Rotation: the share of b's x in the new x.
  xy           REAL NOT NULL, -- Rotation: the share of b's y in the new x.
  xz           REAL NOT NULL, -- Rotation: the share of b's z in the new x.
  yx           REAL NOT NULL, -- Rotation: the share of b's x in the new y.
  yy           REAL NOT NULL, -- Rotation: the share of b's y in the new y.
  yz           REAL NOT NULL, -- Rotation: the share of b's z in the new y.
  zx           REAL NOT NULL, -- Rotation: the share of b's x in the new z.
  zy           REAL NOT NULL, -- Rotation: the share of b's y in the new z.
  zz           REAL NOT NULL, -- Rotation: the share of b's z in the new z.
  dx           REAL NOT NULL, -- Shift along x after the rotation, in Å.
  dy           REAL NOT NULL, -- Shift along y after the rotation, in Å.
  dz           REAL NOT NULL  -- Shift along z after the rotation, in Å.
) STRICT;
CREATE INDEX superposition_by_result ON superposition (result_id);
