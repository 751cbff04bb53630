-- Two outputs of a family are graded on the same proteins if their `members` are equal. It is 'all' for the whole reference.
covers AS NOT MATERIALIZED (
  SELECT t.*, iif(t.graded_pairs = (SELECT pairs FROM output r CROSS JOIN pair_total ON output_id = r.id
                                    WHERE r.method = 'reference' AND r.collection_id = o.collection_id), 'all',
                  (SELECT t.graded_pairs || ' of ' || group_concat(protein_id)
                   FROM (SELECT DISTINCT protein_id FROM aligned_row WHERE output_id = o.id ORDER BY 1))) AS members
  FROM pair_total t JOIN output o ON o.id = t.output_id
)
