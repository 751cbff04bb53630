-- Methods against a baseline on the pairs that all of them cover, with 95% intervals, wins and losses, and a P-value.
--
-- Intervals are by bootstrap over families, or over the targets of a pair list,
-- and need five. That of a difference resamples both methods together, so it can
-- exclude 0 where the methods' own intervals overlap. Wins, ties, losses and the
-- P-value are by family under either weighting.
--
-- @note --measure takes sp and tc, which count the core of the reference, or sensitivity and precision, which count every residue
-- @param baseline text: The method that the others are compared with. By default viterbi, or failing that the first by name.
-- @param measure list sensitivity|precision|sp|tc = sensitivity,precision: What to compare. sp and tc are those of `benchmark`, and only multiple alignments have them.
-- @column dataset: The pair list, or `families` for all of those together, or the group that `by` puts them in, which leaves out pair lists.
-- @column measure: sensitivity, the share of the reference's matches that the method has; precision, the share of its own that the reference has; sp or tc.
-- @column weighting: pooled over residue pairs, or with every family counting the same.
-- @column families: Independent groups that are resampled: families, or the targets of a pair list.
-- @column pairs: Pairs of proteins that have a reference and that every method covers.
-- @column own_pairs: Those that this method covers. If one has few, leave it out with --method.
-- @column value: The measure.
-- @column low: Lower end of its interval.
-- @column high: Upper end.
-- @column baseline: The method that it is compared with.
-- @column difference: The value less the baseline's.
-- @column difference_low: Lower end of its interval.
-- @column difference_high: Upper end.
-- @column wins: Families in which the method is better than the baseline.
-- @column ties: Those in which they are equal.
-- @column losses: Those in which it is worse.
-- @column p_value: Of the two-sided Wilcoxon signed-rank test over families, not corrected for the number of methods. NULL if all are ties.
-- @empty the methods and the baseline must share a pair that has a reference; choose some with --method
WITH
-- @include scope
,
-- @include by
,
-- @include covers
,
outputs AS MATERIALIZED (
  SELECT s.*, iif(c.kind = 'family', ifnull(g.value, 'families'), s.family) AS dataset, c.id AS collection_id, c.kind,
         t.graded_pairs, t.correct, t.matches, t.reference_pairs, t.members,
         -- Where every method has all of a family's reference, its totals serve.
         c.kind = 'family' AND min(t.members = 'all') OVER (PARTITION BY c.id) AS whole
  FROM scope s
  CROSS JOIN collection c ON c.name = s.family
  CROSS JOIN covers t ON t.output_id = s.output_id
  LEFT JOIN grouped g ON g.family = s.family
  WHERE t.graded_pairs > 0 AND (c.kind = 'family' OR NOT EXISTS (SELECT 1 FROM grouped))
),
measures AS MATERIALIZED (SELECT value AS measure, min(key) AS place, value IN ('sp', 'tc') AS on_core FROM json_each(:measure) GROUP BY 1),
-- A row is a whole family or one pair. `part` is the share of `out_of` for sensitivity and sp, and `other_part` for precision and tc.
graded AS MATERIALIZED (
  SELECT false AS on_core, dataset, reference, method, family AS cluster, graded_pairs AS pairs,
         correct AS part, reference_pairs AS out_of, correct AS other_part, matches AS other_out_of,
         count(*) OVER (PARTITION BY dataset, collection_id) AS covered_by
  FROM outputs
  WHERE whole AND EXISTS (SELECT 1 FROM measures WHERE NOT on_core)
  UNION ALL
  SELECT false, o.dataset, o.reference, o.method, iif(o.kind = 'family', o.family, p.a), 1,
         p.correct, p.reference_pairs, p.correct, p.matches, count(*) OVER (PARTITION BY o.dataset, o.collection_id, p.a_id, p.b_id)
  FROM outputs o
  CROSS JOIN protein_pair p ON p.output_id = o.output_id
  WHERE NOT o.whole AND p.graded AND EXISTS (SELECT 1 FROM measures WHERE NOT on_core)
  UNION ALL
  SELECT true, dataset, reference, method, family, graded_pairs,
         t.correct, t.reference_pairs, t.correct_columns, t.columns, count(*) OVER (PARTITION BY dataset, collection_id, members)
  FROM outputs CROSS JOIN core_total t USING (output_id)
  WHERE t.reference_pairs > 0 AND EXISTS (SELECT 1 FROM measures WHERE on_core)
),
entered AS MATERIALIZED (
  SELECT on_core, dataset, reference, count(DISTINCT method) AS methods,
         coalesce(:baseline, max(iif(method = 'viterbi', method, NULL)), min(method)) AS baseline
  FROM graded
  GROUP BY 1, 2, 3
),
owned AS (SELECT on_core, dataset, reference, method, sum(pairs) AS own_pairs FROM graded GROUP BY 1, 2, 3, 4),
shared AS MATERIALIZED (
  SELECT on_core, dataset, reference, method, cluster, baseline, sum(pairs) AS pairs,
         total(part) AS part, sum(out_of) AS out_of, total(other_part) AS other_part, sum(other_out_of) AS other_out_of
  FROM graded JOIN entered USING (on_core, dataset, reference)
  WHERE covered_by = methods
  GROUP BY 1, 2, 3, 4, 5
),
paired AS (
  SELECT on_core, dataset, reference, measure, place, m.method, m.baseline, cluster, m.pairs,
         iif(measure IN ('precision', 'tc'), m.other_part, m.part) AS part,
         iif(measure IN ('precision', 'tc'), m.other_out_of, m.out_of) AS out_of,
         iif(m.method = m.baseline, NULL, iif(measure IN ('precision', 'tc'), b.other_part, b.part)) AS baseline_part,
         iif(measure IN ('precision', 'tc'), b.other_out_of, b.out_of) AS baseline_out_of
  FROM shared m
  JOIN shared b USING (on_core, dataset, reference, cluster)
  JOIN measures USING (on_core)
  WHERE b.method = m.baseline
),
resampled AS MATERIALIZED (
  SELECT on_core, dataset, reference, place, method, measure, baseline, count(*) AS families, sum(pairs) AS pairs,
         bootstrap(cluster, part, out_of) AS own, bootstrap(cluster, part, out_of, baseline_part, baseline_out_of) AS gain,
         sum(part / out_of > baseline_part / baseline_out_of) AS wins, sum(part / out_of = baseline_part / baseline_out_of) AS ties,
         sum(part / out_of < baseline_part / baseline_out_of) AS losses, wilcoxon(part / out_of, baseline_part / baseline_out_of) AS p_value
  FROM paired
  GROUP BY 1, 2, 3, 4, 5
),
weightings (weighting, value, prefix) AS (VALUES ('pooled', 'pooled', ''), ('family', 'mean', 'mean_'))
SELECT dataset, reference, measure, weighting, method, families, pairs, own_pairs,
       1.0 * (own ->> value) AS value, 1.0 * (own ->> (prefix || 'low')) AS low, 1.0 * (own ->> (prefix || 'high')) AS high, baseline,
       1.0 * (gain ->> value) AS difference, 1.0 * (gain ->> (prefix || 'low')) AS difference_low,
       1.0 * (gain ->> (prefix || 'high')) AS difference_high, wins, ties, losses, p_value
FROM resampled JOIN owned USING (on_core, dataset, reference, method) CROSS JOIN weightings
ORDER BY dataset = 'other', CAST(dataset AS REAL), dataset, reference, place, weighting DESC, method
