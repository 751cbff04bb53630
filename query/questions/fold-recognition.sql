-- How well each search finds a target's relatives, by your own labels.
--
-- It reads the columns name, fold and superfamily of the table that `credence
-- ingest table labels FILE` loads. Templates without a label are passed over, and
-- so are targets with no template of their fold. Only stored hits count as found.
--
-- @param shared boolean = true: Take only the targets that every chosen method of a search has.
-- @column targets: Labelled targets with a template of their fold.
-- @column sensitivity: Share of a target's superfamily (with remote, of the rest of its fold) ranked above the first template of another fold, averaged over targets that have any.
-- @column right_fold: Share of first hits in the target's fold.
-- @column tm_score: Mean TM-score of the first hits' models.
WITH
-- @include recognition
,
counted AS (
  SELECT *, count(*) OVER (PARTITION BY search, target_id) AS methods FROM recognition
)
SELECT search, method, count(*) AS targets, avg(sensitivity) AS sensitivity, avg(right_fold) AS right_fold, avg(tm_score) AS tm_score
FROM counted
JOIN (SELECT search, count(DISTINCT method) AS all_methods FROM searches GROUP BY 1) USING (search)
WHERE methods = all_methods OR NOT :shared
GROUP BY 1, 2
ORDER BY 1, 2
