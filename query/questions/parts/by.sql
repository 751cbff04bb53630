-- @param by grouping: Split the families by set, class, identity, members, or a column of a table of yours that has a family column (TABLE.COLUMN if need be).
grouped AS MATERIALIZED (SELECT * FROM :by)
