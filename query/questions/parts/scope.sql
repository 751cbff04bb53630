-- @param method list: Methods to include, separated by commas. `reference`, with or without a tag, is included only if named.
-- @param family list: Families or pair lists to include, separated by commas.
-- @param min_identity real 0..1: Leave out families whose mean identity is below this fraction.
-- @param max_identity real 0..1: Leave out families whose mean identity is above this fraction.
-- @param pool boolean = false: Pool curated references with those made by our structure aligner.
-- @param unconverged boolean = false: Include sampler runs that did not converge.
-- @column method: Who aligned the proteins.
-- @column reference: Whether the families' references are curated, computed by us, or none.
scope AS MATERIALIZED (
  SELECT o.id AS output_id, o.method, c.name AS family,
         CASE WHEN :pool THEN 'pooled'
              WHEN c.reference_source = 'structure-aligner' THEN 'computed'
              WHEN c.reference_source IS NULL THEN 'none'
              ELSE 'curated'
         END AS reference
  FROM output o
  JOIN collection c ON c.id = o.collection_id
  WHERE iif(:method IS NULL, o.method || ':' NOT GLOB 'reference:*', o.method IN (SELECT value FROM json_each(:method)))
    AND iif(:family IS NULL, c.kind <> 'search', c.name IN (SELECT value FROM json_each(:family)))
    AND (:min_identity IS NULL OR c.identity >= :min_identity)
    AND (:max_identity IS NULL OR c.identity <= :max_identity)
    AND (o.converged OR :unconverged)
)
