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
