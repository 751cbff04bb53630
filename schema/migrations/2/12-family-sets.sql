CREATE TABLE family_set ( -- The benchmark set that a family was ingested into.
  collection_id INTEGER PRIMARY KEY REFERENCES collection ON DELETE CASCADE, -- The family.
  name          TEXT NOT NULL -- As given to `--set`.
) STRICT;
