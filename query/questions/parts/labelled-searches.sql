-- @include searches
,
-- The user's table, by protein. A protein without a fold has no label.
labelled AS MATERIALIZED (
  SELECT p.id, p.collection_id, l.fold, l.superfamily, EXISTS (SELECT 1 FROM structure WHERE protein_id = p.id) AS has_coordinates
  FROM labels l
  CROSS JOIN protein p ON p.name = CAST(l.name AS TEXT)
  WHERE l.fold IS NOT NULL AND p.collection_id IN (SELECT library_id FROM searches UNION
                                                   SELECT collection_id FROM searches JOIN protein ON id = target_id)
  GROUP BY p.id
),
-- Of a library in another file, this database has the hits, and the names of the rest.
named AS MATERIALIZED (SELECT CAST(name AS TEXT) AS name, fold, superfamily FROM labels WHERE fold IS NOT NULL GROUP BY 1),
groups AS MATERIALIZED (
  SELECT collection_id, fold, superfamily, count(*) AS n
  FROM (SELECT collection_id, fold, superfamily FROM labelled
        WHERE has_coordinates AND collection_id NOT IN (SELECT collection_id FROM library_listing)
        UNION ALL
        SELECT collection_id, fold, superfamily FROM library_listing CROSS JOIN json_each(names) CROSS JOIN named ON named.name = CAST(value AS TEXT))
  GROUP BY 1, 2, 3
),
gone AS MATERIALIZED (
  SELECT o.output_id, l.fold, l.superfamily FROM left_out o JOIN labelled l ON l.id = o.protein_id WHERE l.has_coordinates
  UNION ALL
  SELECT output_id, fold, superfamily FROM library_left_out JOIN named USING (name)
),
-- How many labelled templates of each kind a target could have found.
labelled_searches AS MATERIALIZED (
  SELECT s.*, t.fold, t.superfamily,
         (SELECT total(n) FROM groups WHERE collection_id = s.library_id AND fold = t.fold AND superfamily = t.superfamily)
           - (SELECT count(*) FROM gone WHERE output_id = s.output_id AND fold = t.fold AND superfamily = t.superfamily) AS in_superfamily,
         (SELECT total(n) FROM groups WHERE collection_id = s.library_id AND fold = t.fold)
           - (SELECT count(*) FROM gone WHERE output_id = s.output_id AND fold = t.fold) AS in_fold,
         (SELECT total(n) FROM groups WHERE collection_id = s.library_id)
           - (SELECT count(*) FROM gone WHERE output_id = s.output_id) AS in_library
  FROM searches s
  JOIN labelled t ON t.id = s.target_id
),
labelled_hits AS MATERIALIZED (
  SELECT s.output_id, h.alignment_id, h.rank, h.p_value, b.fold = s.fold AS same_fold,
         ifnull(b.fold = s.fold AND b.superfamily = s.superfamily, 0) AS same_superfamily
  FROM labelled_searches s
  CROSS JOIN alignment al ON al.output_id = s.output_id
  CROSS JOIN hit h ON h.alignment_id = al.id
  JOIN labelled b ON b.id = al.b_id
)
