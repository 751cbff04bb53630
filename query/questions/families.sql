-- The families that are loaded (Miklós 2008, Table 1).
--
-- @param family list: Families to include, separated by commas.
-- @param method list: Only families that one of these methods has results for.
-- @param min_identity real 0..1: Leave out families whose mean identity is below this fraction.
-- @param max_identity real 0..1: Leave out families whose mean identity is above this fraction.
-- @column family: Its name.
-- @column members: Number of proteins.
-- @column mean_length: Residues per member.
-- @column identity: Mean over pairs of the share of reference matches that are identical.
-- @column class: Structural class.
-- @column description: What the proteins are.
SELECT family, members, mean_length, identity, class, description
FROM families
WHERE (:family IS NULL OR family IN (SELECT value FROM json_each(:family)))
  AND (:method IS NULL OR family IN (SELECT family FROM provenance WHERE method IN (SELECT value FROM json_each(:method))))
  AND (:min_identity IS NULL OR identity >= :min_identity)
  AND (:max_identity IS NULL OR identity <= :max_identity)
ORDER BY family
