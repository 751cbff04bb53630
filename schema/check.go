package schema

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	sqlite3 "modernc.org/sqlite/lib"
)

// fileChecks each return one line per fault in the file as a whole.
var fileChecks = []string{
	`SELECT 'SQLite: ' || integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'`,
	`SELECT 'rows of ' || "table" || ' refer to a missing ' || parent || ': ' || count(*) FROM pragma_foreign_key_check GROUP BY "table", parent`,
	`SELECT 'the ingested table ' || name || ' is missing; ingest it again, or forget it with "credence remove table"'
	 FROM user_table WHERE name NOT IN (SELECT name FROM sqlite_schema WHERE type = 'table')`,
	`SELECT 'protein ' || p.name || ' of ' || c.name || ': its residues do not spell its sequence'
	 FROM protein p JOIN collection c ON c.id = p.collection_id
	 WHERE p.sequence IS NOT (SELECT group_concat(aa, '') FROM residue WHERE protein_id = p.id)`,
	`SELECT 'the index of multiple alignments by column has ' || cells || ' residues, not ' || residues
	 FROM (SELECT count(*) AS cells FROM msa_cell), (SELECT count(*) AS residues FROM msa_row CROSS JOIN aligned_residue USING (row_id))
	 WHERE cells <> residues`,
	`SELECT 'the matrices of posteriors need ' || needed || ' rows, of which ' || found || ' are among the ' || stored || ' stored'
	 FROM (SELECT count(*) AS stored FROM posterior_row), (SELECT ifnull(sum(height), 0) AS needed FROM posterior_matrix),
	      (SELECT count(*) AS found FROM posterior_matrix CROSS JOIN ordinal ON n <= height CROSS JOIN posterior_row ON id = start + n)
	 WHERE stored <> needed OR found <> needed`,
}

// everyPair is the second line of a check that passes over large multiple alignments, which others check by columns.
const everyPair = "-- It visits every pair."

// Check returns every fault that it finds in the file's definitions and rows.
func Check(ctx context.Context, db *DB, jobs int, progress func(done float64)) ([]string, error) {
	faults, err := checkDefinitions(ctx, db)
	if err != nil {
		return nil, err
	}
	inRows, err := checkRows(ctx, db, jobs, progress)
	if len(faults) > 0 && code(err) == sqlite3.SQLITE_ERROR {
		return faults, nil // a check needs something that is missing, which is reported already
	}
	return append(faults, inRows...), err
}

// checkRows goes by SQLite's rules and by ours. Each of ours is a file in checks/
// that starts by naming a fault, and answers whether the output ?1 has it.
func checkRows(ctx context.Context, db *DB, jobs int, progress func(done float64)) ([]string, error) {
	var invariants []string
	if err := eachScript(files, "checks", func(_, script string) error { invariants = append(invariants, script); return nil }); err != nil {
		return nil, err
	}
	type output struct {
		id   int64
		name string
		// listed is false for an output that has more pairs than rows of the alignment table.
		listed bool
	}
	outputs, err := Select(ctx, db, func(o *output) Fields { return Fields{&o.id, &o.name, &o.listed} }, `
		SELECT o.id, o.method || ' of ' || c.name || rtrim(' ' || r.item),
		       (SELECT count(*) FROM aligned_row WHERE output_id = o.id AND alignment_id IS NULL) <= ? OR EXISTS (
		         SELECT 1 FROM pair_total WHERE output_id = o.id AND pairs = (SELECT count(*) FROM alignment WHERE output_id = o.id))
		FROM output o JOIN result r ON r.id = o.result_id JOIN collection c ON c.id = o.collection_id ORDER BY 2`, SmallFamily)
	if err != nil {
		return nil, err
	}
	statements := make([]*sql.Stmt, len(invariants))
	for k, script := range invariants {
		if statements[k], err = db.PrepareContext(ctx, script); err != nil {
			return nil, err
		}
		defer statements[k].Close()
	}
	db.SetMaxIdleConns(jobs)
	faults := make([][]string, len(fileChecks)+len(outputs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for k, query := range fileChecks {
		group.Go(func() (err error) {
			faults[k], err = Column[string](ctx, db, query)
			return err
		})
	}
	var done atomic.Int64
	for k, o := range outputs {
		found := &faults[len(fileChecks)+k]
		group.Go(func() error {
			for n, statement := range statements {
				fault, rest, _ := strings.Cut(invariants[n], "\n")
				if !o.listed && strings.HasPrefix(rest, everyPair) {
					continue
				}
				var broken bool
				if err := statement.QueryRowContext(ctx, o.id).Scan(&broken); err != nil {
					return err
				}
				if broken {
					*found = append(*found, fmt.Sprintf("%s: %s", o.name, strings.TrimPrefix(fault, "-- ")))
				}
			}
			progress(float64(done.Add(1)) / float64(len(outputs)))
			return nil
		})
	}
	err = group.Wait()
	return slices.Concat(faults...), err
}
