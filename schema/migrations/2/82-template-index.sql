-- What a search reads of every template, in a few long rows.

-- Format 1 kept the fast pass's scores and its own part of each encoding. The filter makes both needless.
DROP TABLE score_sheet;
CREATE TEMP TABLE old_encoding AS SELECT protein_id, model, basis, encoding FROM template_encoding;
DROP TABLE template_encoding;

CREATE TABLE template_encoding ( -- A cache of what a model's encoder makes of a template.
  protein_id INTEGER NOT NULL REFERENCES protein ON DELETE CASCADE, -- The template.
  model      TEXT REFERENCES attachment ON DELETE CASCADE, -- The user's weights; NULL for the built-in ones.
  basis      TEXT NOT NULL, -- Hash of the weights, the protein and its profile.
  encoding   BLOB NOT NULL  -- What threading reads.
) STRICT;
CREATE UNIQUE INDEX template_encoding_by_protein ON template_encoding (protein_id, ifnull(model, ''));
CREATE INDEX template_encoding_by_model ON template_encoding (model) WHERE model IS NOT NULL;

INSERT INTO template_encoding SELECT * FROM temp.old_encoding;
DROP TABLE temp.old_encoding;

CREATE TABLE template_index ( -- A cache of a collection's templates, as the search's filter reads them. Any change to them deletes it.
  id            INTEGER PRIMARY KEY, -- Row id, private to this file.
  collection_id INTEGER NOT NULL REFERENCES collection ON DELETE CASCADE, -- The templates.
  model         TEXT REFERENCES attachment ON DELETE CASCADE, -- The user's weights; NULL for the built-in ones.
  basis         TEXT NOT NULL,    -- Hash of the weights.
  content_hash  TEXT NOT NULL,    -- Of the templates' names, structures and profiles.
  templates     INTEGER NOT NULL, -- How many there are.
  projection    BLOB NOT NULL,    -- The filter's directions.
  protein_ids   TEXT NOT NULL,    -- A JSON array, from the shortest template to the longest.
  names         TEXT NOT NULL,    -- Another, in the same order.
  copies        TEXT NOT NULL     -- Another, of the places in those of templates that equal an earlier one.
) STRICT;
CREATE UNIQUE INDEX template_index_by_collection ON template_index (collection_id, ifnull(model, ''));
CREATE INDEX template_index_by_model ON template_index (model) WHERE model IS NOT NULL;

CREATE TABLE template_batch ( -- Sixteen templates of an index, side by side.
  index_id INTEGER NOT NULL REFERENCES template_index ON DELETE CASCADE, -- The index.
  position INTEGER NOT NULL, -- From 0.
  batch    BLOB NOT NULL,    -- 16 bytes for each residue.
  UNIQUE (index_id, position)
) STRICT;

CREATE TRIGGER template_index_after_protein_insert AFTER INSERT ON protein BEGIN
  DELETE FROM template_index WHERE collection_id = new.collection_id;
END;
CREATE TRIGGER template_index_after_protein_update AFTER UPDATE OF collection_id, name, position, hash ON protein BEGIN
  DELETE FROM template_index WHERE collection_id IN (old.collection_id, new.collection_id);
END;
CREATE TRIGGER template_index_after_protein_delete AFTER DELETE ON protein BEGIN
  DELETE FROM template_index WHERE collection_id = old.collection_id;
END;
CREATE TRIGGER template_index_after_profile_insert AFTER INSERT ON profile BEGIN
  DELETE FROM template_index WHERE collection_id = (SELECT collection_id FROM protein WHERE id = new.protein_id);
END;
CREATE TRIGGER template_index_after_profile_update AFTER UPDATE ON profile BEGIN
  DELETE FROM template_index WHERE collection_id IN (SELECT collection_id FROM protein WHERE id IN (old.protein_id, new.protein_id));
END;
CREATE TRIGGER template_index_after_profile_delete AFTER DELETE ON profile BEGIN
  DELETE FROM template_index WHERE collection_id = (SELECT collection_id FROM protein WHERE id = old.protein_id);
END;

-- The labels of a user's table can then be counted among the templates of a library in another file.
CREATE TABLE library_listing ( -- The templates of a library in another file, as it was last searched.
  collection_id INTEGER PRIMARY KEY REFERENCES collection ON DELETE CASCADE, -- The copies of those that are hits.
  names         TEXT NOT NULL -- A JSON array.
) STRICT;

CREATE TABLE library_left_out ( -- A template in another file that could not be one target's hit.
  output_id INTEGER NOT NULL REFERENCES output ON DELETE CASCADE, -- The method, search and target.
  name      TEXT NOT NULL, -- The template.
  PRIMARY KEY (output_id, name)
) STRICT, WITHOUT ROWID;
