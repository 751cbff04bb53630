-- What the global potential adds to alignment accuracy and model quality (Ma 2013, Table 4).
--
-- Each run of `threading` is compared with its own `threading-local`, pair by pair.
--
-- @param family list: Pair lists or families to include, separated by commas. By default, every pair list.
-- @column family: The pair list or family.
-- @column method: The method with the global potential.
-- @column pairs: Pairs of proteins that have a reference alignment.
-- @column exact_local: Share of the reference's matches found with the local potential, averaged over pairs.
-- @column exact: The same with the global potential added.
-- @column exact_gain: The difference.
-- @column tm_score_local: Mean TM-score of the models from the local potential.
-- @column tm_score: The same with the global potential added.
-- @column tm_score_gain: The difference.
-- @column better: Pairs that the global potential aligns more exactly.
-- @column worse: Pairs that it aligns less exactly.
-- @empty run `credence compute threading --pairs NAME` on a list that has cigars
WITH both_ways AS (
  SELECT c.name AS family, o.method,
         1.0 * l.correct / l.reference_pairs AS exact_local, 1.0 * g.correct / g.reference_pairs AS exact,
         lq.tm_score AS tm_score_local, gq.tm_score
  FROM output o
  JOIN result r ON r.id = o.result_id AND r.stage = 'threading'
  JOIN collection c ON c.id = o.collection_id
  JOIN output lo ON lo.result_id = r.id AND lo.method = 'threading-local' || substr(o.method, length('threading') + 1)
  CROSS JOIN alignment g ON g.output_id = o.id
  CROSS JOIN alignment l ON l.output_id = lo.id AND l.a_id = g.a_id AND l.b_id = g.b_id
  LEFT JOIN quality gq ON gq.alignment_id = g.id
  LEFT JOIN quality lq ON lq.alignment_id = l.id
  WHERE g.reference_pairs > 0
    AND iif(:family IS NULL, c.kind = 'pairs', c.name IN (SELECT value FROM json_each(:family)))
)
SELECT family, method, count(*) AS pairs,
       avg(exact_local) AS exact_local, avg(exact) AS exact, avg(exact - exact_local) AS exact_gain,
       avg(tm_score_local) AS tm_score_local, avg(tm_score) AS tm_score, avg(tm_score - tm_score_local) AS tm_score_gain,
       sum(exact > exact_local) AS better, sum(exact < exact_local) AS worse
FROM both_ways
GROUP BY 1, 2
ORDER BY 1, 2
