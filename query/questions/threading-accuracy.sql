-- Alignment accuracy and model quality on pair lists (Ma 2013, Tables 1 and 2).
--
-- Unlike `accuracy`, which pools residues, this averages over pairs of proteins.
--
-- @column unaligned: Pairs for which the method has no alignment. They score 0.
-- @column gdt: Mean GDT-TS of the models, from 0 to 100.
WITH
-- @include graded-pairs
SELECT family, method, count(*) AS pairs, sum(unaligned) AS unaligned, avg(exact) AS exact, avg(within_4) AS within_4,
       iif(max(graded), avg(tm_score), NULL) AS tm_score, iif(max(graded), avg(gdt), NULL) AS gdt
FROM graded_pairs
GROUP BY 1, 2
ORDER BY 1, 2
