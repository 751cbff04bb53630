-- an alignment's count of matches differs from its rows
SELECT EXISTS (
  SELECT 1 FROM alignment al CROSS JOIN output o ON o.id = al.output_id
  WHERE al.output_id = ?1 AND CASE
    WHEN o.aligns THEN (al.matches, ifnull(al.correct, 0)) <>
      (SELECT count(*), total(in_reference) FROM aligned_pair WHERE alignment_id = al.id)
    ELSE al.matches <> (SELECT count(*) FROM pair_posterior WHERE alignment_id = al.id AND ppm > 500000)
  END)
