-- What was asked for and what has been done. Every computed or imported row
-- hangs from a `result` through foreign keys, so deleting a result deletes them.

CREATE TABLE request ( -- A `credence compute` command, remembered.
  id            INTEGER PRIMARY KEY, -- Row id, private to this file.
  stage         TEXT NOT NULL,       -- 'pairwise', 'mcmc' and so on.
  tag           TEXT NOT NULL,       -- Suffix of its methods' names; '' for none.
  collection_id INTEGER REFERENCES collection ON DELETE CASCADE, -- NULL for all, present and future.
  subject       TEXT NOT NULL,       -- The method whose alignments the stage reads; '' for none or all.
  settings      TEXT NOT NULL        -- JSON.
) STRICT;
CREATE UNIQUE INDEX request_by_key ON request (stage, tag, ifnull(collection_id, 0), subject);

CREATE TABLE attachment ( -- A user's file that settings name by hash, such as a rate matrix or model weights.
  hash    TEXT PRIMARY KEY, -- Of the content.
  content BLOB NOT NULL     -- The file.
) STRICT;

CREATE TABLE result ( -- One unit of work, committed whole.
  id            INTEGER PRIMARY KEY, -- Row id, private to this file.
  stage         TEXT NOT NULL,       -- The stage that computed it, or 'ingest'.
  tag           TEXT NOT NULL,       -- As in the request; for 'ingest', the method.
  collection_id INTEGER REFERENCES collection ON DELETE CASCADE, -- Its family, pair list or search; NULL if it spans them all.
  item          TEXT NOT NULL,       -- Which part of the collection; '' for all of it.
  parent_id     INTEGER REFERENCES result ON DELETE CASCADE, -- The result it was computed from.
  uses_profiles INTEGER NOT NULL,    -- 1 if it depends on its proteins' profiles.
  input_hash    TEXT NOT NULL,       -- Of everything it read.
  settings      TEXT NOT NULL,       -- JSON, with the seed if there is one.
  version       INTEGER NOT NULL,    -- Of the algorithm.
  program       TEXT NOT NULL,       -- Version of credence that wrote it.
  complete      INTEGER NOT NULL,    -- 0 while it holds only a checkpoint.
  inherited     INTEGER NOT NULL DEFAULT 0, -- 1 in a shard's file for a result that it was copied with.
  UNIQUE (stage, tag, collection_id, item)
) STRICT;
CREATE INDEX result_by_collection ON result (collection_id);
CREATE INDEX result_by_parent ON result (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE dependency ( -- A protein whose change deletes a result.
  result_id  INTEGER NOT NULL REFERENCES result ON DELETE CASCADE, -- The dependent result.
  protein_id INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- What it read.
  PRIMARY KEY (result_id, protein_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX dependency_by_protein ON dependency (protein_id);

CREATE TABLE output ( -- One method's share of a result.
  id            INTEGER PRIMARY KEY, -- Row id, private to this file.
  result_id     INTEGER NOT NULL REFERENCES result ON DELETE CASCADE, -- The unit of work.
  method        TEXT NOT NULL,       -- With its tag, as in 'viterbi:lg'.
  collection_id INTEGER NOT NULL REFERENCES collection ON DELETE CASCADE, -- As in the result.
  predicts      TEXT NOT NULL CHECK (predicts IN ('partner', 'ensemble', 'nothing')), -- Classes come from the aligned residue, or from all alignments.
  sides         INTEGER NOT NULL CHECK (sides IN (1, 2)), -- 1 if only a's classes are predicted, 2 if b's are too.
  aligns        INTEGER NOT NULL,    -- 1 if it gives alignments, 0 if only posteriors.
  converged     INTEGER NOT NULL,    -- 0 for a sampler's run that reached its work limit.
  UNIQUE (result_id, method)
) STRICT;
CREATE INDEX output_by_method ON output (method, collection_id);
CREATE INDEX output_by_collection ON output (collection_id, method);

CREATE TABLE shard ( -- One row if this file is a shard of another database; otherwise none.
  part  INTEGER NOT NULL, -- Which share of the work it does, from 1.
  parts INTEGER NOT NULL  -- How many shares there are.
) STRICT;
