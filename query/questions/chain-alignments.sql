-- The residues in each column of each chain's MPD alignment (Miklós 2008, Fig. 1).
--
-- @param family text required: The family.
-- @param method text = mpd: The run: mpd, with its tag if it has one.
-- @column chain: From 1.
-- @column member: The protein.
-- @column position: Of the column, from 1. A member has no row where it has a gap.
-- @column aa: Its residue there.
-- @column posterior: Share of the chain's samples that have the column.
-- @empty run `credence compute mcmc --family NAME`
SELECT c.chain, p.name AS member, c.position, substr(c.residues, p.position, 1) AS aa, c.posterior
FROM mcmc_chain_columns c
JOIN proteins p ON p.collection = c.family
WHERE c.method = :method AND c.family = :family AND aa <> '-'
ORDER BY c.chain, p.position, c.position
