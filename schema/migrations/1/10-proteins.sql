-- What ingest loads. Residues count from 1, and lengths are in Å.

CREATE TABLE collection ( -- A family, a set of proteins, a pair list or a search. They share one namespace.
  id               INTEGER PRIMARY KEY,  -- Row id, private to this file.
  name             TEXT NOT NULL UNIQUE, -- Case-sensitive name.
  kind             TEXT NOT NULL CHECK (kind IN ('family', 'collection', 'pairs', 'search')), -- What it holds.
  description      TEXT,                 -- What the proteins are.
  class            TEXT,                 -- Structural class, as HOMSTRAD gives it.
  source           TEXT,                 -- 'homstrad' or 'user'.
  reference_source TEXT CHECK (reference_source IN ('homstrad', 'user', 'structure-aligner')), -- Who made the reference alignment; NULL without one.
  frame            TEXT CHECK (frame IN ('source', 'credence')), -- Who superposed the members; NULL if nobody did.
  identity         REAL,                 -- Mean over pairs of the share of reference matches that are identical.
  hash             TEXT                  -- Of a family's members and reference, or a pair list's pairs.
) STRICT;

CREATE TABLE protein ( -- One chain in one collection.
  id            INTEGER PRIMARY KEY,  -- Row id, private to this file.
  collection_id INTEGER NOT NULL REFERENCES collection ON DELETE CASCADE, -- Where it belongs.
  name          TEXT NOT NULL,        -- Unique within the collection.
  position      INTEGER,              -- Place in a family, from 1; NULL in other collections.
  description   TEXT,                 -- From the input file.
  length        INTEGER NOT NULL,     -- Residues, observed or not.
  chain         TEXT,                 -- The author's chain id.
  superposed    INTEGER NOT NULL,     -- 1 if its coordinates are in the family's frame.
  hash          TEXT NOT NULL,        -- Of the sequence, coordinates and states as they were read.
  sequence      TEXT NOT NULL,        -- One upper-case letter per residue.
  states        TEXT NOT NULL,        -- One secondary-structure letter per residue; '?' if unknown.
  UNIQUE (collection_id, name)
) STRICT;
CREATE INDEX protein_by_name ON protein (name);

CREATE TABLE structure ( -- Every heavy atom of a protein that has coordinates.
  protein_id INTEGER PRIMARY KEY REFERENCES protein ON DELETE CASCADE, -- Whose atoms.
  atoms      BLOB NOT NULL -- Packed; `credence export` writes them as PDB.
) STRICT;

CREATE TABLE residue ( -- One position of a protein.
  protein_id           INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- Whose residue.
  i                    INTEGER NOT NULL, -- Position, from 1.
  aa                   TEXT NOT NULL,    -- One-letter code.
  ss                   TEXT,             -- DSSP state, C for coil.
  ss_source            TEXT,             -- Where ss came from.
  accessibility        REAL,             -- Relative solvent accessibility.
  accessibility_source TEXT,             -- Where accessibility came from.
  author_number        TEXT,             -- Number and insertion code in the structure file.
  chain_break          INTEGER NOT NULL, -- 1 if the chain is broken before this residue.
  x                    REAL,             -- Cα coordinate.
  y                    REAL,             -- Cα coordinate.
  z                    REAL,             -- Cα coordinate.
  PRIMARY KEY (protein_id, i)
) STRICT, WITHOUT ROWID;

CREATE TABLE class ( -- The secondary-structure classes that predictions name.
  id    INTEGER PRIMARY KEY, -- 0, 1 or 2.
  name  TEXT NOT NULL,       -- 'helix', 'strand' or '3-10'.
  state TEXT NOT NULL UNIQUE -- The DSSP state that makes the class.
) STRICT;
INSERT INTO class VALUES (0, 'helix', 'H'), (1, 'strand', 'E'), (2, '3-10', 'G');
