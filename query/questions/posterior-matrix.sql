-- The probability that each residue of one protein is aligned to each of another, where it is at least 0.01.
--
-- @param family text required: The family or pair list.
-- @param a text required: One protein.
-- @param b text required: The other.
-- @param method text = forward: A method that sums over alignments.
-- @column a: As given.
-- @column b: As given.
-- @column i: Residue of a, from 1.
-- @column j: Residue of b, from 1.
-- @column posterior: Probability that they are aligned.
-- @column in_reference: 1 if the reference alignment matches them.
-- @empty the view `alignments` lists each method's pairs; forward, bayesian and threading have posteriors
WITH direct AS (SELECT EXISTS (SELECT 1 FROM alignments WHERE method = :method AND family = :family AND a = :a AND b = :b) AS stored)
SELECT :a AS a, :b AS b, iif(stored, i, j) AS i, iif(stored, j, i) AS j, posterior, in_reference
FROM direct
CROSS JOIN posteriors p
WHERE method = :method AND family = :family AND p.a = iif(stored, :a, :b) AND p.b = iif(stored, :b, :a)
ORDER BY 3, 4
