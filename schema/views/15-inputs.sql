CREATE VIEW profiles ( -- One row per profile of a protein.
  collection, -- The protein's family or collection.
  protein,    -- Its name.
  kind,       -- 'alignment', 'hhm', 'pssm' or 'psipred'.
  homologues, -- Rows of an alignment, besides the query.
  sequence    -- The query in the profile's file.
) AS
SELECT c.name, p.name, f.kind, f.homologues, f.sequence
FROM protein p
JOIN collection c ON c.id = p.collection_id
JOIN profile f ON f.protein_id = p.id;

CREATE VIEW listed_pairs ( -- One row per pair of a pair list.
  family,       -- The list's name.
  a,            -- The target.
  b,            -- The template.
  a_collection, -- The target's collection.
  b_collection  -- The template's collection.
) AS
SELECT list.name, a.name, b.name, ac.name, bc.name
FROM pair
JOIN collection list ON list.id = pair.collection_id
JOIN protein a ON a.id = pair.target_id
JOIN protein b ON b.id = pair.template_id
JOIN collection ac ON ac.id = a.collection_id
JOIN collection bc ON bc.id = b.collection_id;
