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
-- Subqueries read the distances in place, where GROUP BY would sort them.
within AS MATERIALIZED (
  SELECT dataset, reference, method, count(*) AS families, sum(n) AS n, bootstrap(cluster, rho, 1) AS rho,
         json_group_array(json(outputs)) AS outputs
  FROM (SELECT *, (SELECT sum(n) FROM json_each(outputs) CROSS JOIN distance_tally ON output_id = value AND bin >= 0) AS n,
               (SELECT spearman(bin, milliangstroms) FROM json_each(outputs) CROSS JOIN distance_tally ON output_id = value AND bin >= 0) AS rho
        FROM (SELECT dataset, reference, method, cluster, json_group_array(output_id) AS outputs FROM clusters
              WHERE EXISTS (SELECT 1 FROM distance_tally t WHERE t.output_id = clusters.output_id AND bin >= 0) GROUP BY 1, 2, 3, 4))
  GROUP BY 1, 2, 3
)
SELECT dataset, reference, method, families, n,
       (SELECT spearman(bin, milliangstroms) FROM json_tree(outputs) CROSS JOIN distance_tally ON output_id = atom AND bin >= 0) AS spearman,
       1.0 * (rho ->> 'mean') AS family_mean, 1.0 * (rho ->> 'mean_low') AS family_low, 1.0 * (rho ->> 'mean_high') AS family_high
FROM within
ORDER BY 1, 2, 3
