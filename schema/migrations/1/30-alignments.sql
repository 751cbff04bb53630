-- Alignments of every method. In the large tables a probability is stored in
-- parts per million (ppm), rounded down, and a distance in thousandths of an Å:
-- whole numbers are smaller on disk, and fall into bins exactly.

CREATE TABLE alignment ( -- One method's account of one pair of proteins.
  id              INTEGER PRIMARY KEY, -- Row id, private to this file.
  output_id       INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  a_id            INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The earlier member, or the target.
  b_id            INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The later member, or the template.
  matches         INTEGER NOT NULL,    -- Aligned residue pairs; without an alignment, those with a posterior above 1/2.
  identical       INTEGER NOT NULL,    -- Matches between equal amino acids.
  correct         INTEGER,             -- Matches that the reference has.
  reference_pairs INTEGER,             -- Matches in the reference.
  UNIQUE (output_id, a_id, b_id)
) STRICT;
CREATE INDEX alignment_by_a ON alignment (a_id, b_id);
CREATE INDEX alignment_by_b ON alignment (b_id);

CREATE TABLE aligned_pair ( -- Two residues that an alignment matches.
  alignment_id   INTEGER NOT NULL REFERENCES alignment ON DELETE CASCADE, -- The alignment.
  i              INTEGER NOT NULL, -- Residue of a.
  j              INTEGER NOT NULL, -- Residue of b.
  ppm            INTEGER,          -- The method's confidence.
  in_reference   INTEGER,          -- 1 if the reference matches them too.
  milliangstroms INTEGER,          -- Between their Cα atoms.
  PRIMARY KEY (alignment_id, i)
) STRICT, WITHOUT ROWID;

CREATE TABLE pair_posterior ( -- Two residues that are aligned with a posterior of at least 0.01.
  alignment_id INTEGER NOT NULL REFERENCES alignment ON DELETE CASCADE, -- The pair of proteins.
  i            INTEGER NOT NULL, -- Residue of a.
  j            INTEGER NOT NULL, -- Residue of b.
  ppm          INTEGER NOT NULL, -- The posterior.
  PRIMARY KEY (alignment_id, i, j)
) STRICT, WITHOUT ROWID;

CREATE TABLE class_probability ( -- One residue's classes, summed over all alignments (Miklós 2008, Eqs. 1 and 2).
  alignment_id INTEGER NOT NULL REFERENCES alignment ON DELETE CASCADE, -- The pair of proteins.
  side         INTEGER NOT NULL, -- 0 for a residue of a, 1 for one of b.
  i            INTEGER NOT NULL, -- The residue.
  helix        INTEGER NOT NULL, -- Probability in ppm.
  strand       INTEGER NOT NULL, -- Probability in ppm.
  helix_310    INTEGER NOT NULL, -- Probability in ppm.
  PRIMARY KEY (alignment_id, side, i)
) STRICT, WITHOUT ROWID;

CREATE TABLE pair_fit ( -- The TKF92 parameters that make a pair of sequences most likely.
  alignment_id   INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- The alignment made with them.
  t              REAL NOT NULL,    -- Expected substitutions per site.
  lambda         REAL NOT NULL,    -- Insertion rate.
  mu             REAL NOT NULL,    -- Deletion rate.
  r              REAL NOT NULL,    -- Probability that a fragment goes on.
  log_likelihood REAL NOT NULL,    -- Of both sequences, summed over alignments.
  at_bound       INTEGER NOT NULL, -- 1 if a parameter ended at the edge of its range.
  passes         INTEGER NOT NULL  -- Forward-Backward passes that the fit took.
) STRICT;

CREATE TABLE msa_row ( -- One protein's row in a multiple alignment.
  output_id  INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  protein_id INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The member.
  letters    TEXT NOT NULL, -- Its sequence, with '-' for gaps.
  UNIQUE (output_id, protein_id)
) STRICT;
CREATE INDEX msa_row_by_protein ON msa_row (protein_id);

CREATE TABLE msa_column ( -- One column of a multiple alignment.
  output_id INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method and family.
  position  INTEGER NOT NULL, -- From 1.
  residues  TEXT NOT NULL,    -- One letter or '-' per aligned member, in the family's order.
  ppm       INTEGER,          -- The method's confidence in the column.
  PRIMARY KEY (output_id, position)
) STRICT, WITHOUT ROWID;
