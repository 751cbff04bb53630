-- What threading predicts of a target, and how it scores an alignment.

CREATE TABLE threaded_target ( -- A protein that a method threaded.
  id         INTEGER PRIMARY KEY, -- Row id, private to this file.
  output_id  INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and its family, pair list or search.
  protein_id INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The target.
  depth      REAL NOT NULL, -- Effective number of sequences in its profile, from 1 to 20.
  UNIQUE (output_id, protein_id)
) STRICT;
CREATE INDEX threaded_target_by_protein ON threaded_target (protein_id);

CREATE TABLE predicted_residue ( -- The local structure predicted for a target's residue. Probabilities are in ppm.
  threaded_target_id INTEGER NOT NULL REFERENCES threaded_target ON DELETE CASCADE, -- The target.
  i       INTEGER NOT NULL, -- The residue.
  helix   INTEGER NOT NULL, -- DSSP's H, G or I.
  strand  INTEGER NOT NULL, -- DSSP's E or B.
  coil    INTEGER NOT NULL, -- Any other state.
  ss8     TEXT NOT NULL,    -- The most probable of the eight states.
  ss8_ppm INTEGER NOT NULL, -- Its probability.
  buried  INTEGER NOT NULL, -- The least accessible of three classes.
  medium  INTEGER NOT NULL, -- The middle one.
  exposed INTEGER NOT NULL, -- The most accessible.
  PRIMARY KEY (threaded_target_id, i)
) STRICT, WITHOUT ROWID;

CREATE TABLE potential ( -- The potentials of a threaded pair's alignment (Ma 2013).
  alignment_id INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The alignment.
  local        REAL NOT NULL, -- Eq. 6 less its expected value, in nats.
  global       REAL NOT NULL  -- Eq. 8, in nats per column.
) STRICT;
