-- Whether P-values mean what they say: the share of other folds' templates below each threshold.
--
-- It reads the columns name, fold and superfamily of the table that `credence
-- ingest table labels FILE` loads. Only stored hits have P-values, so a threshold
-- is shown only if the hits are at least twice as many as it should let through.
--
-- @column null_source: What the P-values rest on: reference, library or shipped.
-- @column threshold: A P-value.
-- @column unrelated: Pairs of a target and a template of another fold.
-- @column below: Those with a P-value under the threshold.
-- @column cut_short: Targets whose stored hits are all under the threshold, and are not the whole library. They may have more.
-- @column share: below over unrelated.
-- @column ratio: share over threshold: 1 is honest, and above 1 too bold.
WITH
-- @include labelled-searches
,
thresholds (threshold) AS (VALUES (0.1), (0.03), (0.01), (0.003), (0.001), (0.0003), (0.0001), (0.00001)),
kept AS MATERIALIZED (SELECT output_id, count(*) AS hits, max(p_value) AS last FROM labelled_hits GROUP BY 1),
counted AS MATERIALIZED (
  SELECT output_id, threshold, sum(p_value < threshold) AS below
  FROM labelled_hits CROSS JOIN thresholds
  WHERE NOT same_fold
  GROUP BY 1, 2
),
pooled AS (
  SELECT s.search, s.method, s.null_source, t.threshold,
         CAST(sum(s.in_library - s.in_fold) AS INTEGER) AS unrelated, CAST(total(c.below) AS INTEGER) AS below,
         count(*) FILTER (WHERE k.last < t.threshold AND k.hits < s.in_library) AS cut_short
  FROM labelled_searches s
  CROSS JOIN thresholds t
  LEFT JOIN kept k USING (output_id)
  LEFT JOIN counted c ON c.output_id = s.output_id AND c.threshold = t.threshold
  WHERE s.null_source IS NOT NULL
  GROUP BY 1, 2, 3, 4
  HAVING total(k.hits) >= 2 * t.threshold * total(s.in_library)
)
SELECT search, method, null_source, threshold, unrelated, below, cut_short,
       1.0 * below / unrelated AS share, below / threshold / unrelated AS ratio
FROM pooled
WHERE unrelated > 0
ORDER BY search, method, null_source, threshold DESC
