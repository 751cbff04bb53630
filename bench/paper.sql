-- Queries that the author of an aligner might type, one to a line. bench/paper.sh times them.
SELECT method, avg(sp), avg(tc) FROM msa_scores JOIN families USING (family) WHERE identity < 0.25 AND members >= 3 GROUP BY method
SELECT family, m.tc - o.tc AS gain FROM msa_scores m JOIN msa_scores o USING (family) WHERE m.method = 'learned' AND o.method = 'muscle' ORDER BY gain LIMIT 10
SELECT method, count(*) FROM (SELECT method, rank() OVER (PARTITION BY family ORDER BY sp DESC) AS place FROM msa_scores WHERE method <> 'reference') WHERE place = 1 GROUP BY 1
SELECT method, round(identity, 1) AS identity, avg(1.0 * correct / reference_pairs) FROM alignments GROUP BY 1, 2
SELECT method, avg(width) FROM (SELECT method, family, max(position) AS width FROM msa_columns GROUP BY 1, 2) GROUP BY 1
SELECT round(confidence, 1) AS confidence, count(*) FROM msa_residues WHERE method = 'learned' GROUP BY 1
SELECT ss, avg(posterior), avg(in_reference) FROM pair_context WHERE method = 'learned' GROUP BY ss
SELECT method, avg(ca_distance) FROM aligned_pairs WHERE method IN ('learned', 'mafft') AND NOT in_reference GROUP BY method
SELECT m.found, o.found, count(*) FROM reference_pairs m JOIN reference_pairs o USING (family, a, b, i) WHERE m.method = 'learned' AND o.method = 'mafft' GROUP BY 1, 2
SELECT m.j = o.j, count(*) FROM aligned_pairs m JOIN aligned_pairs o USING (family, a, b, i) WHERE m.method = 'learned' AND o.method = 'mafft' GROUP BY 1
SELECT abs(p.j - r.j) AS shift, count(*) FROM aligned_pairs p JOIN aligned_pairs r USING (family, a, b, i) WHERE p.method = 'learned' AND r.method = 'reference' AND NOT p.in_reference GROUP BY 1
SELECT x.aa, avg(found) FROM reference_pairs p JOIN residues x ON (x.collection, x.protein, x.i) = (p.family, p.a, p.i) WHERE method = 'learned' GROUP BY 1
SELECT method, avg(found) FROM reference_pairs WHERE family = 'sh2' AND gap_distance <= 3 GROUP BY method
SELECT round(posterior, 1), avg(ca_distance) FROM aligned_pairs WHERE method = 'learned' GROUP BY 1
