-- @param remote boolean = false: Leave out the templates of the target's own superfamily, and the targets that then have none of their fold.
-- @include labelled-searches
,
allowed AS MATERIALIZED (SELECT * FROM labelled_hits WHERE NOT (:remote AND same_superfamily)),
bounds AS MATERIALIZED (
  SELECT output_id, min(rank) AS first, min(iif(same_fold, NULL, rank)) AS first_wrong FROM allowed GROUP BY 1
),
found AS MATERIALIZED (
  SELECT output_id,
         sum(iif(:remote, same_fold, same_superfamily) AND rank < ifnull(first_wrong, rank + 1)) AS relatives,
         max(rank = first AND same_fold) AS right_fold, max(iif(rank = first, alignment_id, NULL)) AS alignment_id
  FROM allowed
  JOIN bounds USING (output_id)
  GROUP BY 1
),
recognition AS (
  SELECT s.search, s.method, s.target, s.target_id, (SELECT b FROM named_alignment WHERE id = f.alignment_id) AS template,
         ifnull(f.relatives, 0) / nullif(iif(:remote, s.in_fold - s.in_superfamily, s.in_superfamily), 0) AS sensitivity,
         ifnull(f.right_fold, 0) AS right_fold,
         CASE WHEN q.alignment_id IS NOT NULL THEN ifnull(q.tm_score, 0)
              WHEN f.alignment_id IS NULL THEN (SELECT 0 FROM structure WHERE protein_id = s.target_id)
         END AS tm_score
  FROM labelled_searches s
  LEFT JOIN found f USING (output_id)
  LEFT JOIN quality q ON q.alignment_id = f.alignment_id
  WHERE s.in_fold - :remote * s.in_superfamily > 0
)
