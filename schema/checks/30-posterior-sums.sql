-- the posteriors of a residue sum to more than 1
-- The vector kernels work in single precision, so 1.0001 still counts as 1.
SELECT EXISTS (
  SELECT 1 FROM alignment al
  WHERE al.output_id = ?1 AND (
       EXISTS (SELECT 1 FROM pair_posterior WHERE alignment_id = al.id GROUP BY i HAVING sum(ppm) > 1000100 OR min(ppm) < 0)
    OR EXISTS (SELECT 1 FROM pair_posterior WHERE alignment_id = al.id GROUP BY j HAVING sum(ppm) > 1000100)
    OR EXISTS (SELECT 1 FROM class_probability WHERE alignment_id = al.id
               AND (helix + strand + helix_310 > 1000100 OR min(helix, strand, helix_310) < 0))))
