-- The accuracy of each method's multiple alignments, as mean SP and TC scores over families.
--
-- Where a reference marks its core, only that counts. The means are over the
-- families in which all the methods align the same members. The 95% intervals are
-- by bootstrap over families, and need five. To test the differences from a baseline, run
-- `credence query compare --measure sp,tc --baseline METHOD`.
--
-- @column families: Families in the means.
-- @column sp_low: Lower end of its interval.
-- @column sp_high: Upper end.
-- @column tc_low: Lower end of its interval.
-- @column tc_high: Upper end.
-- @column precision_low: Lower end of its interval.
-- @column precision_high: Upper end.
-- @column own_families: Families that this method has. If one has few, leave it out with --method.
WITH
-- @include scored
,
means AS MATERIALIZED (
  SELECT dataset, reference, method, place, count(*) AS families,
         bootstrap(family, sp, 1) AS sp, bootstrap(family, tc, 1) AS tc, bootstrap(family, precision, 1) AS precision
  FROM scored
  GROUP BY 1, 2, 3
),
owned AS (SELECT dataset, reference, method, count(*) AS own_families FROM own GROUP BY 1, 2, 3)
SELECT dataset, reference, method, families,
       1.0 * (sp ->> 'mean') AS sp, 1.0 * (tc ->> 'mean') AS tc, 1.0 * (precision ->> 'mean') AS precision,
       1.0 * (sp ->> 'low') AS sp_low, 1.0 * (sp ->> 'high') AS sp_high, 1.0 * (tc ->> 'low') AS tc_low, 1.0 * (tc ->> 'high') AS tc_high,
       1.0 * (precision ->> 'low') AS precision_low, 1.0 * (precision ->> 'high') AS precision_high, own_families
FROM means JOIN owned USING (dataset, reference, method)
ORDER BY dataset = 'other', CAST(dataset AS REAL), dataset, reference, place, method
