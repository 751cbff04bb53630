-- The MPD alignment of each chain of one family's run, column by column (Miklós 2008, Fig. 1).
--
-- @param family text required: The family.
-- @param method text = mpd: The run: mpd, with its tag if it has one.
-- @column chain: From 1.
-- @column position: Of the column, from 1.
-- @column residues: One letter or '-' per member, in the family's order.
-- @column posterior: Share of the chain's samples that have the column.
-- @empty run `credence compute mcmc --family NAME`
SELECT chain, position, residues, posterior
FROM mcmc_chain_columns
WHERE method = :method AND family = :family
ORDER BY chain, position
