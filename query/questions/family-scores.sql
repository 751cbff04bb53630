-- SP, TC and precision of each method in each family: the rows behind `benchmark`, for a supplement.
--
-- @column family: Its name.
-- @column members: Number of proteins.
-- @column identity: Mean over pairs of the share of reference matches that are identical.
WITH
-- @include scored
SELECT dataset, reference, family, members, identity, method, sp, tc, precision
FROM scored JOIN families USING (family)
ORDER BY dataset = 'other', CAST(dataset AS REAL), dataset, reference, family, place, method
