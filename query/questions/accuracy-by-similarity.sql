-- Alignment accuracy and model quality by how alike the two structures are (Ma 2013, Table 3).
--
-- @column similarity: TM-score of the reference alignment, normalised by the target, in the paper's bins.
-- @empty run `credence compute threading --pairs NAME`, and `credence compute geometry` to grade the references
WITH
-- @include graded-pairs
SELECT family,
       CASE WHEN r.tm_score >= 0.80 THEN '0.80-1.00'
            WHEN r.tm_score >= 0.65 THEN '0.65-0.80'
            WHEN r.tm_score >= 0.40 THEN '0.40-0.65'
            WHEN r.tm_score >= 0.25 THEN '0.25-0.40'
            ELSE '0.00-0.25'
       END AS similarity,
       method, count(*) AS pairs, avg(exact) AS exact, avg(within_4) AS within_4,
       iif(max(graded), avg(g.tm_score), NULL) AS tm_score
FROM graded_pairs g
JOIN quality r ON r.alignment_id = g.reference_id
GROUP BY 1, 2, 3
ORDER BY 1, 2 DESC, 3
