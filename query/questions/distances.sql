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
,
series AS MATERIALIZED (
  SELECT output_id, method, reference, min(output_id) OVER (PARTITION BY method, reference) AS series
  FROM scope
  WHERE :frame IS NULL OR family IN (SELECT name FROM collection WHERE frame = :frame)
),
-- One whole number is much quicker to group by than several columns. Its last four digits count the bins from 1.
binned AS MATERIALIZED (
  SELECT 10000 * s.series + iif(t.bin < 0, 0, 1 + t.bin * :bins / t.bins) AS key,
         sum(t.n) AS n, sum(t.total) / 1e3 / sum(t.n) AS mean, packed_quartiles(t.milliangstroms) AS quartiles
  FROM distance_counts t
  CROSS JOIN series s ON s.output_id = t.output_id
  WHERE t.output_id IN (SELECT output_id FROM series) AND t.bins = iif(100 % :bins = 0, 100, 1000000)
  GROUP BY 1
)
SELECT method, reference, (nullif(key % 10000, 0) - 1.0) / :bins AS bin, n, mean,
       (quartiles ->> 0) / 1e3 AS q1, (quartiles ->> 1) / 1e3 AS median, (quartiles ->> 2) / 1e3 AS q3
FROM binned JOIN series ON output_id = key / 10000
ORDER BY 1, 2, 3
