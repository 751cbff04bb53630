-- How well each method's alignments superpose the structures.
--
-- Means over the pairs that `credence compute geometry` has graded. An alignment
-- of fewer than three residues counts as 0 in every score, and has no RMSD.
--
-- @column pairs: Pairs of proteins with coordinates.
-- @column aligned: Aligned residues with coordinates, per pair.
-- @column rmsd: Over those residues, in Å.
-- @column tm_score: Normalised by the earlier member, or the target.
-- @column gdt: GDT-TS, from 0 to 100.
-- @column ugdt: GDT-TS in residues.
-- @column lddt: Cα lDDT, from 0 to 1.
WITH
-- @include scope
SELECT s.method, s.reference, count(*) AS pairs, avg(q.pairs) AS aligned, avg(q.rmsd) AS rmsd,
       total(q.tm_score) / count(*) AS tm_score, total(q.gdt) / count(*) AS gdt,
       total(q.ugdt) / count(*) AS ugdt, total(q.lddt) / count(*) AS lddt
FROM scope s
CROSS JOIN alignment al ON al.output_id = s.output_id
CROSS JOIN quality q ON q.alignment_id = al.id
GROUP BY 1, 2
ORDER BY 1, 2
