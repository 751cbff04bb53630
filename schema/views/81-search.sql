CREATE VIEW hits ( -- The best templates for each target of a search. Their alignments are in `aligned_pairs`.
  method,              -- 'threading', with its tag, or the name of an imported method.
  search,              -- The search.
  target_collection,   -- Where the target belongs.
  target,              -- The protein to model.
  template_collection, -- Where the template belongs.
  template,            -- The structure found.
  rank,                -- From 1, for each target. Ours puts probable hits first, by score and expected_tm, and the rest by probability.
  local_score,         -- The local potential's part of the score.
  global_score,        -- The global potential's part.
  score,               -- Their sum, or an imported method's own score.
  p_value,             -- Chance that an unrelated template scores as high.
  e_value,             -- Unrelated templates in the library that are expected to.
  tm_score,            -- Of the model, if the target's structure is known.
  gdt,                 -- GDT-TS of the model, from 0 to 100.
  ugdt,                -- GDT-TS in residues.
  log_p,               -- Natural logarithm of p_value, which never underflows.
  fast_score,          -- Of the fast pass.
  identity,            -- Share of matches between equal amino acids.
  coverage,            -- Share of the target's residues that are aligned.
  probability,         -- Chance that target and template share a fold.
  expected_tm,         -- The TM-score to expect of the model, over the whole target.
  target_from,         -- The first aligned residue of the target.
  target_to,           -- The last.
  template_from,       -- The first aligned residue of the template, by its place in the sequence.
  template_to,         -- The last.
  description          -- The template's title, from its file.
) AS
SELECT n.method, n.family, n.a_collection, n.a, n.b_collection, n.b, h.rank,
       h.local_score, h.global_score, h.score, h.p_value, h.e_value, q.tm_score, q.gdt, q.ugdt, h.log_p, h.fast_score,
       1.0 * al.identical / al.matches, 1.0 * al.matches / (SELECT length FROM protein WHERE id = n.a_id),
       e.probability, e.expected_tm,
       (SELECT i FROM aligned_residue WHERE row_id = r.id ORDER BY i LIMIT 1),
       (SELECT i FROM aligned_residue WHERE row_id = r.id ORDER BY i DESC LIMIT 1),
       (SELECT position FROM aligned_residue WHERE row_id = r.id ORDER BY i LIMIT 1),
       (SELECT position FROM aligned_residue WHERE row_id = r.id ORDER BY i DESC LIMIT 1),
       (SELECT description FROM protein WHERE id = n.b_id)
FROM named_alignment n
CROSS JOIN hit h ON h.alignment_id = n.id
CROSS JOIN alignment al ON al.id = n.id
CROSS JOIN aligned_row r ON r.alignment_id = n.id AND r.rank = 1
LEFT JOIN hit_estimate e ON e.alignment_id = n.id
LEFT JOIN quality q ON q.alignment_id = n.id;

CREATE VIEW target_domains ( -- The stretches of each target that have a probable template, each with its best.
  search,      -- The search.
  target,      -- The protein to model.
  domain,      -- From 1, along the target.
  target_from, -- Its first residue.
  target_to,   -- Its last.
  template,    -- The hit that models it best.
  probability, -- Chance that the two share a fold.
  expected_tm, -- The TM-score to expect of the model, over this domain alone.
  e_value,     -- As in `hits`.
  rank,        -- As in `hits`.
  method       -- 'threading', with its tag.
) AS
SELECT n.family, n.a, d.domain, d.target_from, d.target_to, n.b, e.probability, d.expected_tm, h.e_value, h.rank, n.method
FROM named_alignment n
CROSS JOIN hit_domain d ON d.alignment_id = n.id
CROSS JOIN hit h ON h.alignment_id = n.id
LEFT JOIN hit_estimate e ON e.alignment_id = n.id;

CREATE VIEW searched_targets ( -- One row per method and target of a search, with or without hits.
  method,              -- 'threading', with its tag, or the name of an imported method.
  search,              -- The search.
  target_collection,   -- Where the target belongs.
  target,              -- The protein to model.
  template_collection, -- The library.
  templates,           -- How many of its templates could be hits.
  null_source,         -- What the P-values rest on: 'reference', 'library' or 'shipped'.
  location,            -- Of the extreme-value distribution of unrelated templates' fast scores; NULL if null_source is 'shipped'.
  scale,               -- Of the same.
  shape                -- Of the same; 0 is Gumbel's.
) AS
SELECT o.method, f.name, c.name, p.name, l.name, t.templates, t.null_source, t.location, t.scale, t.shape
FROM searched_target t
JOIN output o ON o.id = t.output_id
JOIN collection f ON f.id = o.collection_id
JOIN protein p ON p.id = t.protein_id
JOIN collection c ON c.id = p.collection_id
JOIN collection l ON l.id = t.library_id;
