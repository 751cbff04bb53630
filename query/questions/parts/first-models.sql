-- @param search list: Searches to include, separated by commas.
-- @param method text = threading: The method to judge.
-- @param baseline text: The method to compare it with. By default, each of the search's others.
-- @param easy real 0..1 = 1: Leave out targets for which either model has a TM-score above this.
-- @column search: The search.
-- @column method: The method judged.
-- @column baseline: The method that it is compared with.
-- @empty it needs two methods in one search, on targets with coordinates; run `credence compute geometry --family SEARCH` after `credence ingest hits`
first_models AS MATERIALIZED (
  SELECT c.name AS search, o.method, t.protein_id AS target_id, f.template,
         iif(f.template IS NULL OR f.graded, ifnull(f.tm_score, 0), NULL) AS tm_score
  FROM searched_target t
  JOIN output o ON o.id = t.output_id
  JOIN collection c ON c.id = o.collection_id
  JOIN structure s ON s.protein_id = t.protein_id
  LEFT JOIN (SELECT al.output_id, b.name AS template, q.alignment_id IS NOT NULL AS graded, q.tm_score
             FROM hit h
             CROSS JOIN alignment al ON al.id = h.alignment_id
             CROSS JOIN protein b ON b.id = al.b_id
             LEFT JOIN quality q ON q.alignment_id = al.id
             WHERE h.rank = 1) f ON f.output_id = o.id
  WHERE :search IS NULL OR c.name IN (SELECT value FROM json_each(:search))
),
-- A target without a hit scores 0. One whose hit has not been graded is left out.
compared AS (
  SELECT m.search, m.method, b.method AS baseline, (SELECT name FROM protein WHERE id = m.target_id) AS target,
         m.template, m.tm_score, b.template AS baseline_template, b.tm_score AS baseline_tm_score,
         m.tm_score - b.tm_score AS difference
  FROM first_models m
  JOIN first_models b ON b.search = m.search AND b.target_id = m.target_id AND b.method <> m.method
  WHERE m.method = :method AND b.method = ifnull(:baseline, b.method) AND max(m.tm_score, b.tm_score) <= :easy
)
