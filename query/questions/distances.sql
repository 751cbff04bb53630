-- How far apart aligned residues are once superposed, against their posterior (Miklós 2008, Figs. 5 and 6).
--
-- Distances are between Cα atoms, in Å. A method without a single alignment has none.
--
-- @param bins integer 1..1000 = 10: Number of equal bins. A divisor of 100 answers from the summary counts; any other reads every row.
-- @param frame text: Only families superposed by their `source`, or by `credence`.
-- @column bin: Lower edge of the bin; NULL for a method without confidence.
-- @column n: Aligned residue pairs with coordinates.
-- @column mean: Their mean distance.
-- @column q1: The lower quartile.
-- @column median: The median.
-- @column q3: The upper quartile.
WITH
-- @include scope
SELECT s.method, s.reference, iif(t.bin < 0, NULL, 1.0 * (t.bin * :bins / t.bins) / :bins) AS bin,
       sum(t.n) AS n, sum(t.total) / 1e3 / sum(t.n) AS mean,
       (packed_quartiles(t.milliangstroms) ->> 0) / 1e3 AS q1,
       (packed_quartiles(t.milliangstroms) ->> 1) / 1e3 AS median,
       (packed_quartiles(t.milliangstroms) ->> 2) / 1e3 AS q3
FROM distance_counts t
CROSS JOIN scope s ON s.output_id = t.output_id
WHERE t.output_id IN (SELECT output_id FROM scope WHERE :frame IS NULL OR family IN (SELECT name FROM collection WHERE frame = :frame))
  AND t.bins = iif(100 % :bins = 0, 100, 1000000)
GROUP BY 1, 2, 3
ORDER BY 1, 2, 3
