-- How many residues of each class are predicted as such, against the posterior (Miklós 2008, Fig. 7).
--
-- The paper's sensitivity, TP/(TP+FN), counts only residues that are matched at
-- that posterior, so with both directions counted it equals precision. Recall
-- counts all residues of the class. A method that sums over all alignments is
-- judged on each residue's most probable class.
--
-- @column n: Residues of the class that are predicted, as anything, in this bin: TP + FN.
-- @column sensitivity: The share of them predicted as the class.
-- @column cumulative_sensitivity: The same over this bin and all above it.
-- @column recall: The share of all residues of the class that are rightly predicted in this bin or above.
WITH
-- @include scope
,
-- @include class-bins
,
totals AS (
  SELECT s.method, s.reference, t.class_id, sum(t.residues) AS residues
  FROM scope s
  CROSS JOIN class_total t ON t.output_id = s.output_id
  GROUP BY 1, 2, 3
)
SELECT method, reference, class, bin, actual AS n, 1.0 * called_correct / actual AS sensitivity,
       1.0 * sum(called_correct) OVER above / sum(actual) OVER above AS cumulative_sensitivity,
       1.0 * sum(called_correct) OVER above / residues AS recall
FROM class_bins
JOIN totals USING (method, reference, class_id)
WHERE actual > 0
WINDOW above AS (PARTITION BY method, reference, class_id ORDER BY bin DESC)
ORDER BY method, reference, class_id, bin
