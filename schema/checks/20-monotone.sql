-- an alignment goes backwards or past the end of a protein
SELECT EXISTS (
  SELECT 1
  FROM alignment al
  CROSS JOIN protein a ON a.id = al.a_id
  CROSS JOIN protein b ON b.id = al.b_id
  CROSS JOIN aligned_pair p ON p.alignment_id = al.id
  WHERE al.output_id = ?1
    AND (p.i NOT BETWEEN 1 AND a.length OR p.j NOT BETWEEN 1 AND b.length OR p.ppm NOT BETWEEN 0 AND 1000000
         OR p.j >= (SELECT j FROM aligned_pair WHERE alignment_id = al.id AND i > p.i ORDER BY i LIMIT 1)))
