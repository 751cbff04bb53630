package schema

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Merger copies results from another file of the same format. It knows no
// stage's tables: it follows the foreign keys down from a result, and finds the
// rows that they refer to by their names, since ids differ between files.
type Merger struct {
	tables []*table
	other  *DB
}

// Merge attaches other, which it only reads, for as long as use runs.
func (db *DB) Merge(ctx context.Context, other *DB, use func(*Merger) error) error {
	tables, err := readLayout(ctx, db)
	if err != nil {
		return err
	}
	steady, conn := context.WithoutCancel(ctx), db.writer.conn
	if _, err := conn.ExecContext(steady, `ATTACH ? AS other`, dsn(other.path, "ro", patience)); err != nil {
		return err
	}
	err = use(&Merger{tables: tables, other: other})
	_, detachErr := conn.ExecContext(steady, `DETACH other`)
	return errors.Join(err, detachErr)
}

// Match finds our rows for the other file's, by name. It must follow any change
// to the collections or results that a copied result refers to.
func (m *Merger) Match(tx *Tx) error {
	for _, t := range m.tables {
		if !t.hasID || !m.referredTo(t) {
			continue
		}
		script := "DROP TABLE IF EXISTS " + t.idMap() + ";" +
			"CREATE TABLE " + t.idMap() + " (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);"
		if t.key != nil {
			var same []string
			for _, column := range t.key {
				same = append(same, "m."+Quote(column)+" = "+t.translated(column))
			}
			script += "INSERT INTO " + t.idMap() + " SELECT s.id, m.id FROM other." + Quote(t.name) + " s" +
				" CROSS JOIN main." + Quote(t.name) + " m ON " + strings.Join(same, " AND ")
		}
		if err := tx.Script(script); err != nil {
			return err
		}
	}
	return nil
}

// referredTo reports whether a copied row can hold one of the table's ids.
func (m *Merger) referredTo(t *table) bool {
	return t.owner != "" || slices.ContainsFunc(m.tables, func(child *table) bool {
		return (child.owner != "" || child.name == "result") &&
			slices.ContainsFunc(child.columns, func(column string) bool { return child.refers[column] == t })
	})
}

// Copy copies one of the other file's results, with every row that hangs from
// it, in place of ours, whose id is 0 if we have none.
func (m *Merger) Copy(tx *Tx, theirs, ours int64) error {
	if err := tx.Delete(OfResults(ours)); err != nil {
		return err
	}
	for _, t := range m.tables {
		if t.owner == "" && t.name != "result" {
			continue
		}
		from := " FROM other." + Quote(t.name) + " s WHERE " + t.owned()
		if t.hasID {
			err := tx.Exec("INSERT OR REPLACE INTO "+t.idMap()+
				" SELECT id, (SELECT ifnull(max(id), 0) FROM main."+Quote(t.name)+") + row_number() OVER (ORDER BY id)"+from, theirs)
			if err != nil {
				return err
			}
		}
		var columns, values []string
		for _, column := range t.columns {
			columns, values = append(columns, Quote(column)), append(values, t.translated(column))
		}
		err := tx.Exec("INSERT OR FAIL INTO main."+Quote(t.name)+" ("+strings.Join(columns, ", ")+") SELECT "+strings.Join(values, ", ")+from, theirs)
		if err != nil {
			return err
		}
	}
	return m.copyPosteriorRows(tx, theirs)
}

// CopyAttachments copies the files that the other's settings name.
func (m *Merger) CopyAttachments(tx *Tx, settings string) error {
	return tx.Exec(`INSERT OR IGNORE INTO main.attachment SELECT * FROM other.attachment WHERE instr(?, hash)`, settings)
}
