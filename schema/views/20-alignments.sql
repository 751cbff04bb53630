CREATE VIEW alignments ( -- One row per method and pair of proteins.
  method,          -- Who aligned them.
  family,          -- The family, pair list or search.
  a,               -- The earlier member, or the target.
  b,               -- The later member, or the template.
  matches,         -- Aligned residue pairs; for `forward`, those with a posterior above 1/2.
  identity,        -- Share of matches between equal amino acids.
  correct,         -- Matches that the reference has.
  reference_pairs, -- Matches in the reference.
  a_collection,    -- Where a belongs.
  b_collection     -- Where b belongs.
) AS
SELECT method, family, a, b, matches, 1.0 * identical / matches, correct, reference_pairs, a_collection, b_collection
FROM protein_pair;

CREATE VIEW pair_fits ( -- The maximum-likelihood TKF92 parameters of each pair.
  method,         -- 'viterbi', with its tag; `forward` uses the same fit.
  family,         -- The family.
  a,              -- The earlier member.
  b,              -- The later member.
  t,              -- Expected substitutions per site.
  lambda,         -- Insertion rate.
  mu,             -- Deletion rate.
  r,              -- Probability that a fragment goes on.
  log_likelihood, -- Of both sequences, summed over alignments.
  at_bound,       -- 1 if a parameter ended at the edge of its range.
  passes,         -- Forward-Backward passes that the fit took.
  a_collection,   -- Where a belongs.
  b_collection    -- Where b belongs.
) AS
SELECT n.method, n.family, n.a, n.b, f.t, f.lambda, f.mu, f.r, f.log_likelihood, f.at_bound, f.passes,
       n.a_collection, n.b_collection
FROM named_alignment n
CROSS JOIN pair_fit f ON f.alignment_id = n.id;

CREATE VIEW aligned_pairs ( -- One row per two residues that a method's alignment matches.
  method,       -- Who aligned them.
  family,       -- The family, pair list or search.
  a,            -- The earlier member, or the target.
  b,            -- The later member, or the template.
  i,            -- Residue of a, from 1.
  j,            -- Residue of b, from 1.
  posterior,    -- The method's confidence in the match.
  in_reference, -- 1 if the reference alignment has the match.
  ca_distance,  -- Between the two Cα atoms once superposed, in Å.
  a_collection, -- Where a belongs.
  b_collection  -- Where b belongs.
) AS
SELECT method, family, a, b, i, j, ppm / 1e6, in_reference, milliangstroms / 1e3, a_collection, b_collection
FROM residue_pair;

CREATE VIEW posteriors ( -- Every two residues that are aligned with a posterior of at least 0.01.
  method,       -- Whose posterior.
  family,       -- The family or pair list.
  a,            -- The earlier member, or the target.
  b,            -- The later member, or the template.
  i,            -- Residue of a, from 1.
  j,            -- Residue of b, from 1.
  posterior,    -- Probability that they are aligned, over all alignments.
  in_reference, -- 1 if the reference alignment matches them.
  a_collection, -- Where a belongs.
  b_collection  -- Where b belongs.
) AS
SELECT n.method, n.family, n.a, n.b, p.i, p.j, p.ppm / 1e6, p.in_reference, n.a_collection, n.b_collection
FROM named_alignment n
CROSS JOIN pair_posterior p ON p.alignment_id = n.id;

CREATE VIEW provenance ( -- What each result was made from.
  method,     -- A method that it stores; NULL if it stores none.
  family,     -- The family, pair list or search; NULL if it spans them all.
  item,       -- Which part of it; '' for all.
  stage,      -- The stage that computed it, or 'ingest'.
  input_hash, -- Of everything it read.
  settings,   -- JSON.
  seed,       -- Of the random numbers, if it used any.
  version,    -- Of the algorithm.
  program     -- Version of credence that wrote it.
) AS
SELECT o.method, f.name, r.item, r.stage, r.input_hash, r.settings, json_extract(r.settings, '$.seed'),
       r.version, r.program
FROM result r
LEFT JOIN collection f ON f.id = r.collection_id
LEFT JOIN output o ON o.result_id = r.id
WHERE r.complete;
