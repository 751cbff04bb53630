-- Maps from a method's posterior to the share of such predictions that prove
-- right. A map is a step function on the 100 bins of the tallies.

CREATE TABLE calibration_map ( -- One method's maps for matches and for each class, fitted on one set of families.
  id        INTEGER PRIMARY KEY, -- Row id, private to this file.
  result_id INTEGER REFERENCES result ON DELETE CASCADE, -- The unit of work; NULL for a map that comes with credence.
  method    TEXT NOT NULL,       -- Whose posteriors it maps.
  model     TEXT,                -- For a shipped map, the substitution model that it holds for.
  fold      INTEGER NOT NULL,    -- The fold, from 1, whose families it has not seen; 0 if it has seen all.
  UNIQUE (result_id, fold)
) STRICT;
CREATE INDEX calibration_map_by_method ON calibration_map (method, fold);

CREATE TABLE calibration_step ( -- What one bin of posteriors is mapped to.
  map_id INTEGER NOT NULL REFERENCES calibration_map ON DELETE CASCADE, -- The map.
  class  TEXT NOT NULL,    -- 'match' for two residues being aligned, or a name from `class`.
  bin    INTEGER NOT NULL, -- From 0 to 99.
  ppm    INTEGER NOT NULL, -- The calibrated probability.
  PRIMARY KEY (map_id, class, bin)
) STRICT, WITHOUT ROWID;

CREATE TABLE calibration_source ( -- A family's results that a recalibration read.
  result_id INTEGER NOT NULL REFERENCES result ON DELETE CASCADE, -- The recalibration.
  output_id INTEGER PRIMARY KEY REFERENCES output ON DELETE CASCADE, -- The method and family.
  map_id    INTEGER REFERENCES calibration_map ON DELETE CASCADE -- The map that has not seen the family; NULL if the families were too few for any.
) STRICT;
CREATE INDEX calibration_source_by_result ON calibration_source (result_id);
CREATE INDEX calibration_source_by_map ON calibration_source (map_id);

-- A recalibration has many parents, and goes with any of them.
CREATE TRIGGER calibration_source_lost AFTER DELETE ON calibration_source
BEGIN
  DELETE FROM result WHERE id = old.result_id;
END;

CREATE TABLE calibration_tally ( -- The predictions of one fold's families, before and after the map that has not seen them.
  map_id        INTEGER NOT NULL REFERENCES calibration_map ON DELETE CASCADE, -- The fold's map.
  class         TEXT NOT NULL,    -- As in `calibration_step`.
  calibrated    INTEGER NOT NULL, -- 0 for the posteriors, 1 for what they are mapped to.
  bin           INTEGER NOT NULL, -- Of 10, from 0.
  n             INTEGER NOT NULL, -- Predictions.
  correct       INTEGER NOT NULL, -- Those that are true.
  ppm_sum       INTEGER NOT NULL, -- Of their probabilities.
  squared_error REAL NOT NULL,    -- Sum of (probability - correct)².
  log_loss      REAL NOT NULL,    -- Sum of -ln(probability given to the truth, at least 1e-6).
  PRIMARY KEY (map_id, class, calibrated, bin)
) STRICT, WITHOUT ROWID;
