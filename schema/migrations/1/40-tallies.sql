-- Summary counts, written with the rows they count so that named questions
-- answer at once. Of `bins` equal bins, a probability falls into
-- min(floor(probability * bins), bins - 1). Bin -1 holds what has no probability.
-- Only what has a known truth is counted.

CREATE TABLE pair_tally ( -- Aligned pairs against the reference; the posteriors, for a method without alignments.
  output_id     INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  bins          INTEGER NOT NULL, -- 10 or 100: both are kept.
  bin           INTEGER NOT NULL, -- From 0.
  n             INTEGER NOT NULL, -- Residue pairs.
  correct       INTEGER NOT NULL, -- Those that the reference has.
  ppm_sum       INTEGER NOT NULL, -- Of their posteriors.
  squared_error REAL NOT NULL,    -- Sum of (posterior - correct)².
  log_loss      REAL NOT NULL,    -- Sum of -ln(probability given to the truth, at least 1e-6).
  PRIMARY KEY (output_id, bins, bin)
) STRICT, WITHOUT ROWID;

CREATE TABLE class_tally ( -- Class predictions against the true classes. A residue's call is its one most probable class, which may be none.
  output_id      INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  bins           INTEGER NOT NULL, -- 10 or 100: both are kept.
  class_id       INTEGER NOT NULL, -- As in `class`.
  bin            INTEGER NOT NULL, -- From 0.
  n              INTEGER NOT NULL, -- Predictions of the class.
  correct        INTEGER NOT NULL, -- Those that are true.
  ppm_sum        INTEGER NOT NULL, -- Of their probabilities.
  squared_error  REAL NOT NULL,    -- Sum of (probability - correct)².
  log_loss       REAL NOT NULL,    -- Sum of -ln(probability given to the truth, at least 1e-6).
  called         INTEGER NOT NULL, -- Residues whose call is the class.
  called_correct INTEGER NOT NULL, -- Those that truly have it.
  called_ppm_sum INTEGER NOT NULL, -- Of the probabilities of those calls.
  actual         INTEGER NOT NULL, -- Residues that truly have the class, whose call of any class falls in the bin.
  PRIMARY KEY (output_id, bins, class_id, bin)
) STRICT, WITHOUT ROWID;

CREATE TABLE class_total ( -- What recall is measured against.
  output_id INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  class_id  INTEGER NOT NULL, -- As in `class`.
  residues  INTEGER NOT NULL, -- Target residues of the class, aligned or not, once per source with known classes.
  PRIMARY KEY (output_id, class_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE distance_tally ( -- Cα distances of aligned pairs, in 100 bins of their posterior.
  output_id      INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  bin            INTEGER NOT NULL, -- From 0.
  n              INTEGER NOT NULL, -- Residue pairs with a distance.
  total          INTEGER NOT NULL, -- Of their distances, in thousandths of an Å.
  milliangstroms BLOB NOT NULL,    -- Every distance as a little-endian int32, for packed_quantile().
  UNIQUE (output_id, bin)
) STRICT;
