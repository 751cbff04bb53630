CREATE VIEW families ( -- One row per family.
  family,           -- Its name.
  description,      -- What the proteins are.
  class,            -- Structural class, as HOMSTRAD gives it.
  members,          -- Number of proteins.
  mean_length,      -- Residues per member.
  identity,         -- Mean over pairs of the share of reference matches that are identical.
  source,           -- 'homstrad' or 'user'.
  reference_source, -- Who made the reference alignment: 'homstrad', 'user' or 'structure-aligner'.
  frame             -- Who superposed the members: 'source' or 'credence'.
) AS
SELECT c.name, c.description, c.class,
       (SELECT count(*) FROM protein p WHERE p.collection_id = c.id),
       (SELECT avg(p.length) FROM protein p WHERE p.collection_id = c.id),
       c.identity, c.source, c.reference_source, c.frame
FROM collection c
WHERE c.kind = 'family';

CREATE VIEW family_groups ( -- One row per family, with the groups that `--by` can put it in.
  family,   -- Its name.
  "set",    -- What `ingest families --set` named, or else the family's source.
  class,    -- Structural class, as HOMSTRAD gives it.
  identity, -- The band of its mean identity, as '20-30%', with the lower end included.
  members   -- The band of its number of proteins, as '3-5'.
) AS
SELECT family, ifnull((SELECT s.name FROM collection c JOIN family_set s ON s.collection_id = c.id WHERE c.name = family), source), class,
       CASE WHEN identity < 0.2 THEN '0-20%' WHEN identity < 0.3 THEN '20-30%' WHEN identity < 0.4 THEN '30-40%'
            WHEN identity <= 1 THEN '40-100%' END,
       CASE WHEN members = 2 THEN '2' WHEN members <= 5 THEN '3-5' WHEN members <= 20 THEN '6-20' WHEN members <= 100 THEN '21-100'
            ELSE '101+' END
FROM families;

CREATE VIEW proteins ( -- One row per protein of a family or collection.
  collection,  -- Its family or collection.
  name,        -- Unique within the collection.
  length,      -- Residues, observed or not.
  sequence,    -- One upper-case letter per residue.
  position,    -- Place in its family, from 1.
  description, -- From the input file.
  chain,       -- The author's chain id.
  has_coordinates -- 1 if any atom has a position.
) AS
SELECT c.name, p.name, p.length, p.sequence, p.position, p.description, p.chain,
       EXISTS (SELECT 1 FROM structure s WHERE s.protein_id = p.id)
FROM protein p
JOIN collection c ON c.id = p.collection_id;

CREATE VIEW residues ( -- One row per residue of every protein.
  collection,           -- The protein's family or collection.
  protein,              -- Its name.
  i,                    -- Position, from 1.
  aa,                   -- One-letter code.
  ss,                   -- DSSP state (H, G, I, E, B, T, S), or C for coil.
  accessibility,        -- Relative solvent accessibility, 0 for buried.
  author_number,        -- Number and insertion code in the structure file, as text.
  x,                    -- Cα coordinate in Å.
  y,                    -- Cα coordinate in Å.
  z,                    -- Cα coordinate in Å.
  ss_source,            -- Where ss came from.
  accessibility_source, -- Where accessibility came from.
  chain_break           -- 1 if the chain is broken before this residue.
) AS
SELECT c.name, p.name, r.i, r.aa, r.ss, r.permille / 1e3, CAST(r.author_number AS TEXT), r.milli_x / 1e3, r.milli_y / 1e3, r.milli_z / 1e3,
       CASE r.ss_origin WHEN 0 THEN 'dssp' WHEN 1 THEN 'homstrad' WHEN 2 THEN 'trace' END,
       CASE r.permille_origin WHEN 0 THEN 'surface' WHEN 1 THEN 'homstrad' WHEN 2 THEN 'trace' END,
       r.chain_break
FROM protein p
JOIN collection c ON c.id = p.collection_id
CROSS JOIN residue r ON r.protein_id = p.id;
