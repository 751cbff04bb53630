-- the hits are not ranked from 1 without a gap, or a worse one has a smaller P-value
SELECT EXISTS (
  SELECT 1 FROM (
    SELECT h.rank, h.log_p, row_number() OVER ranked AS place, lag(h.log_p) OVER ranked AS better
    FROM searched_target t
    CROSS JOIN alignment al ON al.output_id = t.output_id
    LEFT JOIN hit h ON h.alignment_id = al.id
    WHERE t.output_id = ?1
    WINDOW ranked AS (ORDER BY h.rank))
  WHERE rank IS NOT place OR log_p < better)
