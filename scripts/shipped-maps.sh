#!/usr/bin/env bash
# Writes the maps that come with credence, from databases of HOMSTRAD on which
# `credence compute recalibration` has run, each for other methods. See docs/calibration.md.
#
#   scripts/shipped-maps.sh pairwise.db sampled.db > schema/migrations/1/91-shipped-maps.sql
set -euo pipefail

echo '-- Made by scripts/shipped-maps.sh from HOMSTRAD.'
for database; do
  sqlite3 -readonly "$database" <<'SQL'
CREATE TEMP VIEW chosen AS
SELECT m.id, m.method,
       (SELECT json_extract(r.settings, '$.model') FROM output o JOIN result r ON r.id = o.result_id WHERE o.method = m.method) AS model,
       (SELECT count(*) FROM calibration_source WHERE result_id = m.result_id) AS families
FROM calibration_map m
WHERE m.fold = 0 AND m.result_id IS NOT NULL AND m.method IN ('viterbi', 'forward', 'mpd', 'bayesian')
ORDER BY m.method;

SELECT format('
-- Fitted on %d families.
INSERT INTO calibration_map (method, model, fold) VALUES (%Q, %Q, 0);
INSERT INTO calibration_step
SELECT (SELECT max(id) FROM calibration_map), class.key, step.key, step.value
FROM json_each(''{
%s
}'') class, json_each(class.value) step;', families, method, model,
  (SELECT group_concat(format('  "%s": %s', class, steps), ',' || char(10))
   FROM (SELECT class, json_group_array(ppm) AS steps
         FROM (SELECT * FROM calibration_step WHERE map_id = chosen.id ORDER BY class, bin) GROUP BY class)))
FROM chosen;
SQL
done
