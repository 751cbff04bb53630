-- a row of a multiple alignment is not its protein's sequence, or not as long as its columns
SELECT EXISTS (
  SELECT 1 FROM msa_row m JOIN protein p ON p.id = m.protein_id
  WHERE m.output_id = ?1
    AND (replace(m.letters, '-', '') <> p.sequence OR length(m.letters) <> (SELECT count(*) FROM msa_column WHERE output_id = ?1)))
