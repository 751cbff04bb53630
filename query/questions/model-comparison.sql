-- The quality of two methods' first models, target by target (Ma 2013, Figs. 2 and 4).
--
-- It covers the targets that both methods searched with, and whose structure is known.
--
-- @column target: The protein modelled.
-- @column template: The method's first hit.
-- @column tm_score: Of its model.
-- @column baseline_template: The baseline's first hit.
-- @column baseline_tm_score: Of its model.
-- @column difference: tm_score less baseline_tm_score.
WITH
-- @include first-models
SELECT search, method, baseline, target, template, tm_score, baseline_template, baseline_tm_score, difference
FROM compared
ORDER BY search, baseline, target
