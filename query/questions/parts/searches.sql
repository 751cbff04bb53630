-- @param search list: Searches to include, separated by commas.
-- @param method list: Methods to include, separated by commas.
-- @column search: The search.
-- @column method: Who searched.
-- @column target: The protein to model.
-- @empty run `credence compute search --targets COLLECTION --templates COLLECTION`
searches AS MATERIALIZED (
  SELECT t.output_id, c.name AS search, o.method, p.name AS target, p.id AS target_id, t.library_id, t.null_source
  FROM searched_target t
  JOIN output o ON o.id = t.output_id
  JOIN collection c ON c.id = o.collection_id
  JOIN protein p ON p.id = t.protein_id
  WHERE (:search IS NULL OR c.name IN (SELECT value FROM json_each(:search)))
    AND (:method IS NULL OR o.method IN (SELECT value FROM json_each(:method)))
)
