-- What a search expects of its hits, without the target's structure.

CREATE TABLE hit_estimate ( -- How far to believe a hit and its model.
  alignment_id  INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The hit.
  probability   REAL NOT NULL, -- Chance that target and template share a fold.
  expected_tm   REAL NOT NULL, -- Of the model, over the whole target.
  expected_lddt BLOB NOT NULL  -- One byte for each residue of the target, in per cent; 0 outside the model.
) STRICT;

CREATE TABLE hit_domain ( -- A stretch of the target, and the hit that models it best.
  alignment_id INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The hit.
  domain       INTEGER NOT NULL, -- From 1, along the target.
  target_from  INTEGER NOT NULL, -- Its first residue.
  target_to    INTEGER NOT NULL, -- Its last.
  expected_tm  REAL -- Of the model, over this stretch alone.
) STRICT;
