-- Each method's score beside a baseline's, family by family, with the largest losses first.
--
-- @param method list: Methods to set beside the baseline, separated by commas. By default all, less those that only add confidence to another's.
-- @param baseline text: The method that the others are compared with. By default viterbi, or failing that the first by name.
-- @param measure text sp|tc|sensitivity|precision = sp: sp and tc are those of `benchmark`; sensitivity and precision count all residues, and pairwise methods have them too.
-- @column dataset: The group that `by` puts the family in; without it, `families`.
-- @column family: Its name.
-- @column measure: As given.
-- @column value: The method's score.
-- @column baseline: The method that it is compared with.
-- @column baseline_value: The baseline's score.
-- @column difference: The value less the baseline's.
-- @empty it needs a --method and a --baseline that align the same members of a family with a reference; pairwise methods have no sp or tc, so give them --measure sensitivity
WITH
-- @include by
,
-- @include scope
,
-- @include covers
,
measured AS MATERIALIZED (
  SELECT o.id AS output_id, o.method, c.name AS family, t.members, r.stage,
         CASE :measure WHEN 'sp' THEN 1.0 * k.correct / k.reference_pairs WHEN 'tc' THEN 1.0 * k.correct_columns / k.columns
                       WHEN 'sensitivity' THEN 1.0 * t.correct / t.reference_pairs ELSE 1.0 * t.correct / t.matches
         END AS value
  FROM output o
  JOIN collection c ON c.id = o.collection_id AND c.kind = 'family'
  JOIN result r ON r.id = o.result_id
  CROSS JOIN covers t ON t.output_id = o.id
  LEFT JOIN core_total k ON k.output_id = o.id
  WHERE (o.id IN (SELECT output_id FROM scope) OR o.method = :baseline AND (o.converged OR :unconverged))
    AND (:method IS NOT NULL OR r.stage <> 'confidence' OR o.method = :baseline) AND value IS NOT NULL
),
chosen AS (SELECT coalesce(:baseline, max(iif(method = 'viterbi', method, NULL)), min(method)) AS baseline FROM measured)
SELECT ifnull(g.value, 'families') AS dataset, s.reference, m.family, :measure AS measure, m.method, m.value,
       b.method AS baseline, b.value AS baseline_value, m.value - b.value AS difference
FROM measured m
JOIN scope s USING (output_id)
JOIN measured b ON b.family = m.family AND b.members = m.members AND b.method = (SELECT baseline FROM chosen) AND m.method <> b.method
LEFT JOIN grouped g ON g.family = m.family
ORDER BY (SELECT key FROM json_each(:method) WHERE value = m.method), m.method, CAST(dataset AS REAL), dataset, difference, m.family
