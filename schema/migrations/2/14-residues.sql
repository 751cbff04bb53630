-- A residue's numbers are whole, and its sources are codes, which takes half the space.

CREATE TEMP TABLE old_residue AS
SELECT protein_id, i, aa, ss,
       CASE ss_source WHEN 'dssp' THEN 0 WHEN 'homstrad' THEN 1 WHEN 'trace' THEN 2 END AS ss_origin,
       CAST(round(accessibility * 1000) AS INTEGER) AS permille,
       CASE accessibility_source WHEN 'surface' THEN 0 WHEN 'homstrad' THEN 1 WHEN 'trace' THEN 2 END AS permille_origin,
       iif(author_number = CAST(CAST(author_number AS INTEGER) AS TEXT), CAST(author_number AS INTEGER), author_number) AS author_number,
       chain_break,
       CAST(round(x * 1000) AS INTEGER) AS milli_x, CAST(round(y * 1000) AS INTEGER) AS milli_y, CAST(round(z * 1000) AS INTEGER) AS milli_z
FROM residue;
DROP TABLE residue;

CREATE TABLE residue ( -- One position of a protein.
  protein_id      INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- Whose residue.
  i               INTEGER NOT NULL, -- Position, from 1.
  aa              TEXT NOT NULL,    -- One-letter code.
  ss              TEXT,             -- DSSP state, C for coil.
  ss_origin       INTEGER,          -- 0 if ss is from the atoms, 1 from HOMSTRAD's files, 2 estimated from the Cα trace.
  permille        INTEGER,          -- Relative solvent accessibility, in thousandths.
  permille_origin INTEGER,          -- As ss_origin.
  author_number   ANY,              -- Number in the structure file; as text if it has an insertion code.
  chain_break     INTEGER NOT NULL, -- 1 if the chain is broken before this residue.
  milli_x         INTEGER,          -- Cα coordinate, in thousandths of an Å.
  milli_y         INTEGER,          -- Cα coordinate, in thousandths of an Å.
  milli_z         INTEGER,          -- Cα coordinate, in thousandths of an Å.
  PRIMARY KEY (protein_id, i)
) STRICT, WITHOUT ROWID;

INSERT INTO residue SELECT * FROM old_residue;
DROP TABLE old_residue;
