package schema

import (
	"fmt"
	"math/bits"
	"strings"
)

// Rows go in 64 to a statement, twice as fast as singly. What is left over goes
// in statements of 32, 16, … rows, so a table needs seven prepared statements.
const (
	batchBits = 6
	batchRows = 1 << batchBits
	// maxVariables is SQLite's limit on the values in one statement.
	maxVariables = 32766
)

// Batch inserts many rows into one table. Rows are written at the latest when
// the transaction next reads, runs Exec or commits, and that is where an error
// shows. A row that others refer to must go in through [Tx.Insert].
type Batch struct {
	tx             *Tx
	table, columns string
	width          int
	values         []any
	queries        [batchBits + 1]string // for 1, 2, 4, … rows
	err            error
}

// Batch returns the transaction's batch for a table and a comma-separated list of its columns.
func (tx *Tx) Batch(table, columns string) *Batch {
	for _, b := range tx.batches {
		if b.table == table && b.columns == columns {
			return b
		}
	}
	b := &Batch{tx: tx, table: table, columns: columns, width: strings.Count(columns, ",") + 1}
	tx.batches = append(tx.batches, b)
	return b
}

// UserBatch returns a new batch for a table and columns that a user has named.
func (tx *Tx) UserBatch(table string, columns []string) *Batch {
	quoted := make([]string, len(columns))
	for k, name := range columns {
		quoted[k] = Quote(name)
	}
	b := &Batch{tx: tx, table: Quote(table), columns: strings.Join(quoted, ", "), width: len(columns)}
	tx.batches = append(tx.batches, b)
	return b
}

// Add adds a row. NaN is stored as NULL. Integers are cheapest as int64.
func (b *Batch) Add(values ...any) {
	b.values = append(b.values, values...)
	if len(b.values) >= batchRows*b.width || len(b.values)+b.width > maxVariables {
		_ = b.Flush() // the error stays
	}
}

// Flush writes the rows that are waiting, and returns the first error of any so far.
func (b *Batch) Flush() error {
	for rest := b.values; len(rest) > 0 && b.err == nil; {
		if len(rest)%b.width != 0 {
			b.err = fmt.Errorf("a row of %s does not have %d values", b.table, b.width)
			break
		}
		size := min(bits.Len(uint(len(rest)/b.width))-1, batchBits)
		n := b.width << size
		_, b.err = b.tx.run(b.query(size), rest[:n])
		rest = rest[n:]
	}
	b.values = b.values[:0]
	return b.err
}

func (b *Batch) query(size int) string {
	if b.queries[size] == "" {
		row := "(?" + strings.Repeat(",?", b.width-1) + ")"
		// An error undoes the whole transaction, so FAIL can spare the statement its own journal.
		b.queries[size] = "INSERT OR FAIL INTO " + b.table + " (" + b.columns + ") VALUES " + row + strings.Repeat(","+row, 1<<size-1)
	}
	return b.queries[size]
}

func (tx *Tx) flush() error {
	for _, b := range tx.batches {
		if err := b.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// residueInsert writes rows whose key is an id and a residue's number. Binding a
// value costs a tenth of inserting a row, so each row is bound as few packed integers.
type residueInsert struct {
	query string
	width int // integers for each residue
}

// newResidueInsert takes the expressions that follow the key. They call a residue's integers column2, column3 and so on.
// With a bare LIMIT ?, SQLite would compile the statement anew each time.
func newResidueInsert(into, expressions string, width int) residueInsert {
	rows := make([]string, batchRows)
	for k := range rows {
		rows[k] = fmt.Sprintf("(%d%s)", k+1, strings.Repeat(",?", width))
	}
	return residueInsert{
		fmt.Sprintf("INSERT OR FAIL INTO %s SELECT ?, ? + column1, %s FROM (VALUES %s) LIMIT ? + 0", into, expressions, strings.Join(rows, ",")),
		width,
	}
}

// run inserts residues 1 to n at once. The last statement's spare rows are cut off by its LIMIT.
func (s residueInsert) run(tx *Tx, id int64, n int, packed func(i, k int) int64) error {
	args := make([]any, 3+batchRows*s.width)
	args[0] = id
	for from := 0; from < n; from += batchRows {
		rows := min(n-from, batchRows)
		args[1], args[len(args)-1] = int64(from), int64(rows)
		for v := range rows * s.width {
			args[2+v] = packed(from+v/s.width, v%s.width)
		}
		if _, err := tx.run(s.query, args); err != nil {
			return err
		}
	}
	return nil
}
