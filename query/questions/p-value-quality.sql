-- Each target's first hit: its P-value against the quality of its model (Ma 2013, Fig. 5).
--
-- @param top integer 1.. = 1: Hits to take for each target.
-- @column template: The structure found.
-- @column p_value: Chance that an unrelated template scores as high.
-- @column minus_log10_p: The same, as the paper plots it.
-- @column quality: The greater of GDT and uGDT.
-- @column reasonable: 1 if that is above 50.
-- @empty run `credence compute search` with targets that have coordinates
WITH
-- @include searches
SELECT s.search, s.method, s.target, b.name AS template, h.p_value, h.log_p / -2.302585092994046 AS minus_log10_p,
       ifnull(max(q.gdt, q.ugdt), 0) AS quality, ifnull(max(q.gdt, q.ugdt), 0) > 50 AS reasonable
FROM searches s
CROSS JOIN alignment al ON al.output_id = s.output_id
CROSS JOIN hit h ON h.alignment_id = al.id
CROSS JOIN quality q ON q.alignment_id = al.id
CROSS JOIN protein b ON b.id = al.b_id
WHERE h.rank <= :top AND h.log_p IS NOT NULL
ORDER BY s.search, s.method, s.target, h.rank
