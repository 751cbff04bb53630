-- an alignment's stretches without a gap differ from its matches
-- It visits every pair.
SELECT EXISTS (
  SELECT 1 FROM protein_pair n CROSS JOIN output o ON o.id = n.output_id LEFT JOIN pair_blocks s ON s.alignment_id = n.alignment_id
  WHERE n.output_id = ?1 AND o.aligns AND
    (SELECT total(matches), total(matches * (2 * i_from + matches - 1) / 2), total(matches * (j_from - i_from)), 0
     FROM ungapped_block WHERE (a_row, b_row) = (n.a_row, n.b_row)) <>
    (SELECT count(*), total(i), total(j - i), total(in_reference IS NOT unicode(substr(s.agreed, i / 6 + 1, 1)) - 48 >> i % 6 & 1)
     FROM residue_pair WHERE (a_row, b_row) = (n.a_row, n.b_row)))
