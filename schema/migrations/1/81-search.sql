-- Template searches, ours and imported. A search has one result for each target.

CREATE TABLE searched_target ( -- One method's search with one target.
  output_id    INTEGER PRIMARY KEY REFERENCES output ON DELETE CASCADE, -- The method and search.
  protein_id   INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The target.
  library_id   INTEGER NOT NULL REFERENCES collection ON DELETE CASCADE, -- The collection of templates.
  templates    INTEGER NOT NULL, -- How many of them could be hits.
  null_source  TEXT CHECK (null_source IN ('reference', 'library', 'shipped')), -- What the P-values rest on; NULL without any.
  location     REAL, -- Of the extreme-value distribution of unrelated templates' scores.
  scale        REAL, -- Of the same.
  shape        REAL  -- Of the same; 0 is Gumbel's.
) STRICT;
CREATE INDEX searched_target_by_protein ON searched_target (protein_id);
CREATE INDEX searched_target_by_library ON searched_target (library_id);

CREATE TABLE hit ( -- An alignment's place among its target's hits.
  alignment_id INTEGER PRIMARY KEY REFERENCES alignment ON DELETE CASCADE, -- Of the target and the template.
  rank         INTEGER NOT NULL, -- From 1.
  score        REAL NOT NULL,    -- The method's own.
  fast_score   REAL, -- Of the fast pass.
  local_score  REAL, -- The local potential's part of the score.
  global_score REAL, -- The global potential's part.
  log_p        REAL, -- Natural logarithm of the P-value.
  p_value      REAL, -- Kept beside it, since not every SQLite has exp().
  e_value      REAL  -- Unrelated templates expected to score as high.
) STRICT;

CREATE TABLE left_out ( -- A template that could not be one target's hit.
  output_id  INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method, search and target.
  protein_id INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The template.
  reason     TEXT NOT NULL CHECK (reason IN ('self', 'identity', 'size')), -- The target's own entry, near-identical, or too long a pair.
  PRIMARY KEY (output_id, protein_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX left_out_by_protein ON left_out (protein_id);

CREATE TABLE score_sheet ( -- One target's scores against every template, so that a later run computes only what is missing.
  output_id INTEGER PRIMARY KEY REFERENCES output ON DELETE CASCADE, -- The method, search and target.
  basis     TEXT NOT NULL, -- Hash of the weights, the decoding and the target's sequence and profile.
  fast      BLOB NOT NULL, -- For each template, 8 bytes of its content's hash and a little-endian float32.
  rescored  BLOB NOT NULL  -- For each rescored one, the 8 bytes, and the local score, global score and identity.
) STRICT;
CREATE INDEX score_sheet_by_basis ON score_sheet (basis);

CREATE TABLE template_encoding ( -- A cache of what a model's encoder makes of a template.
  protein_id INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The template.
  model      TEXT REFERENCES attachment ON DELETE CASCADE, -- The user's weights; NULL for the built-in ones.
  basis      TEXT NOT NULL, -- Hash of the weights, the protein and its profile.
  sketch     BLOB NOT NULL, -- What the fast pass reads.
  encoding   BLOB NOT NULL  -- What full scoring reads.
) STRICT;
CREATE UNIQUE INDEX template_encoding_by_protein ON template_encoding (protein_id, ifnull(model, ''));
CREATE INDEX template_encoding_by_model ON template_encoding (model) WHERE model IS NOT NULL;
