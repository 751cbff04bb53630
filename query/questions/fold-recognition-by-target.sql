-- The rows that `fold-recognition` averages: one for each method and target.
--
-- It reads the same table, which `credence ingest table labels FILE` loads.
--
-- @column template: The first hit that has a label.
-- @column sensitivity: Share of the target's superfamily (with remote, of the rest of its fold) ranked above the first template of another fold.
-- @column right_fold: 1 if the first hit is in the target's fold.
-- @column tm_score: Of the first hit's model.
WITH
-- @include recognition
SELECT search, method, target, template, sensitivity, right_fold, tm_score
FROM recognition
ORDER BY 1, 2, 3
