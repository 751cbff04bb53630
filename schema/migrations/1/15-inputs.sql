-- What users add to their proteins: profiles, lists of pairs and tables of their own.

CREATE TABLE sequence_source ( -- A protein of a collection whose sequence did not come from its structure file.
  protein_id INTEGER PRIMARY KEY REFERENCES protein ON DELETE CASCADE, -- The protein.
  source     TEXT NOT NULL CHECK (source IN ('sequences', 'profiles')) -- The command that gave it. A profile's sequence yields to any other.
) STRICT;

CREATE TABLE profile ( -- One profile file of a protein.
  protein_id INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- Whose profile.
  kind       TEXT NOT NULL CHECK (kind IN ('alignment', 'hhm', 'pssm', 'psipred')), -- What the file held.
  homologues INTEGER,       -- Rows of an alignment, besides the query.
  hash       TEXT NOT NULL, -- Of the kind, sequence and content.
  sequence   TEXT NOT NULL, -- The file's own query, which may have residues that the protein lacks, or lack some.
  content    BLOB NOT NULL, -- Compressed with Zstandard.
  UNIQUE (protein_id, kind)
) STRICT;

CREATE TABLE pair ( -- A target and a template in a pair list.
  collection_id INTEGER NOT NULL REFERENCES collection ON DELETE CASCADE, -- The list.
  target_id     INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The protein to model.
  template_id   INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The protein to model it on.
  PRIMARY KEY (collection_id, target_id, template_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX pair_by_target ON pair (target_id);
CREATE INDEX pair_by_template ON pair (template_id);

CREATE TABLE user_table ( -- A table that `credence ingest table` made.
  name TEXT PRIMARY KEY COLLATE NOCASE, -- Its name in SQL.
  hash TEXT NOT NULL                    -- Of its columns and values.
) STRICT;
