-- @param method list: Methods to include, in this order, separated by commas. By default all that make multiple alignments, less those that only add confidence to another's.
-- @param common boolean = true: Take only the families that every one of the methods has, with the same members.
-- @column dataset: The group that `by` puts the families in; without it, `families`.
-- @column sp: Sum-of-pairs score: the share of the reference's residue pairs that the method has.
-- @column tc: Total-column score: the share of the reference's columns that the method keeps whole.
-- @column precision: The share of the method's residue pairs that the reference has.
-- @empty it needs multiple alignments of families that have a reference; see `credence ingest alignments --help`. Several methods must share a family and its members, or give common=false
-- @include scope
,
-- @include by
,
-- @include covers
,
own AS MATERIALIZED (
  SELECT ifnull(g.value, 'families') AS dataset, s.reference, s.method, s.family, c.members AS covered,
         (SELECT key FROM json_each(:method) WHERE value = s.method) AS place,
         1.0 * t.correct / t.reference_pairs AS sp, 1.0 * t.correct_columns / t.columns AS tc, 1.0 * t.correct / t.matches AS precision
  FROM scope s
  CROSS JOIN core_total t ON t.output_id = s.output_id
  CROSS JOIN covers c ON c.output_id = s.output_id
  LEFT JOIN grouped g ON g.family = s.family
  WHERE t.reference_pairs > 0
    AND (:method IS NOT NULL OR (SELECT stage FROM output o JOIN result r ON r.id = o.result_id WHERE o.id = s.output_id) <> 'confidence')
),
entered AS MATERIALIZED (SELECT dataset, reference, count(DISTINCT method) AS methods FROM own GROUP BY 1, 2),
scored AS MATERIALIZED (
  SELECT * FROM own
  WHERE NOT :common OR (dataset, family) IN (SELECT dataset, family FROM own JOIN entered USING (dataset, reference)
                                             GROUP BY 1, 2, covered HAVING count(*) = methods)
)
