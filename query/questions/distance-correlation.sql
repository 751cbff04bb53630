-- Whether confident matches lie closer in space: the rank correlation of posterior with Cα distance.
--
-- Posteriors are taken to two decimals. A negative value means that they do. The
-- 95% interval is by bootstrap over families, and needs five.
--
-- @param common boolean = true: Take only the families and pair lists in which every chosen method has the same pairs.
-- @column n: Aligned residue pairs with coordinates.
-- @column spearman: Spearman's rho over all of them.
-- @column family_mean: The mean of each family's own rho.
-- @column family_low: Lower end of its interval.
-- @column family_high: Upper end.
WITH
-- @include clusters
,
binned AS NOT MATERIALIZED (
  SELECT * FROM clusters CROSS JOIN distance_tally USING (output_id) WHERE bin >= 0
),
pooled AS (
  SELECT dataset, reference, method, count(DISTINCT cluster) AS families, sum(n) AS n, spearman(bin, milliangstroms) AS spearman
  FROM binned GROUP BY 1, 2, 3
),
within AS MATERIALIZED (
  SELECT dataset, reference, method, bootstrap(cluster, rho, 1) AS rho
  FROM (SELECT dataset, reference, method, cluster, spearman(bin, milliangstroms) AS rho FROM binned GROUP BY 1, 2, 3, 4)
  GROUP BY 1, 2, 3
)
SELECT dataset, reference, method, families, n, spearman,
       1.0 * (rho ->> 'mean') AS family_mean, 1.0 * (rho ->> 'mean_low') AS family_low, 1.0 * (rho ->> 'mean_high') AS family_high
FROM pooled JOIN within USING (dataset, reference, method)
ORDER BY 1, 2, 3
