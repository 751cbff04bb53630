package tables

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"credence/ingest"
	"credence/schema"
)

func storeTable(tx *schema.Tx, l *ingest.Loader, name string, t *typedTable) (ingest.Outcome, error) {
	if err := schema.CheckName(name); err != nil {
		return ingest.Failed, err
	}
	// Spelled as it was first ingested, which is how its definition has it.
	ingested, err := schema.Value[string](tx.Context(), tx, `SELECT name FROM user_table WHERE name = ?`, name)
	if err != nil {
		return ingest.Failed, err
	}
	taken, err := schema.Value[string](tx.Context(), tx, `SELECT type FROM sqlite_schema WHERE name = ? COLLATE NOCASE`, name)
	if err != nil {
		return ingest.Failed, err
	}
	outcome := ingest.Added
	switch {
	case strings.HasPrefix(strings.ToLower(name), "sqlite_"):
		return ingest.Failed, errors.New("SQLite keeps names that start with sqlite_ for itself")
	case taken == "":
	case ingested == "" || taken != "table":
		return ingest.Failed, fmt.Errorf("the database has its own %s of that name: choose another", taken)
	default:
		if same, err := t.isStored(tx, ingested); err != nil {
			return ingest.Failed, err
		} else if same {
			return ingest.Unchanged, nil
		}
		if err := l.MayReplace(tx, schema.OfResults()); err != nil {
			return ingest.Failed, err
		}
		outcome = ingest.Replaced
	}
	return outcome, writeTable(tx, l, name, t)
}

// writeTable keeps the indexes and triggers that the user gave an earlier table of that name.
func writeTable(tx *schema.Tx, l *ingest.Loader, name string, t *typedTable) error {
	type addition struct{ title, sql string }
	additions, err := schema.Select(tx.Context(), tx, func(a *addition) schema.Fields { return schema.Fields{&a.title, &a.sql} },
		`SELECT type || ' ' || name, sql FROM sqlite_schema
		 WHERE tbl_name = ? COLLATE NOCASE AND type IN ('index', 'trigger') AND sql IS NOT NULL`, name)
	if err != nil {
		return err
	}
	if err := tx.Script("DROP TABLE IF EXISTS " + schema.Quote(name) + "; " + t.creation(name)); err != nil {
		return err
	}
	if err := t.insertRows(tx, name); err != nil {
		return err
	}
	for _, a := range additions {
		if err := tx.Script(a.sql); schema.IsStoreFault(err) {
			return err
		} else if err != nil {
			l.Report(ingest.Event{Outcome: ingest.Note, Noun: "table", Name: name, Reason: fmt.Sprintf("your %s does not fit the new table, and is dropped: %v", a.title, err)})
		}
	}
	return tx.Exec(`INSERT OR REPLACE INTO user_table (name) VALUES (?)`, name)
}

func (t *typedTable) insertRows(tx *schema.Tx, name string) error {
	columns := make([]string, len(t.columns))
	for k, c := range t.columns {
		columns[k] = c.name
	}
	batch := tx.UserBatch(name, columns)
	err := t.eachRow(func(values schema.Fields) error {
		if batch.Add(values...); slices.ContainsFunc(values, isLongText) {
			return batch.Flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return batch.Flush()
}

// isLongText reports whether a value is too large to wait in memory for other rows.
func isLongText(value any) bool {
	text, _ := value.(string)
	return len(text) > 16<<10
}

func (t *typedTable) creation(name string) string {
	return "CREATE TABLE " + schema.Quote(name) + " (" + t.definition(schema.Quote) + ") STRICT"
}

// isStored compares the file with the table as it now is, since SQL may have changed that after its ingest.
func (t *typedTable) isStored(tx *schema.Tx, name string) (bool, error) {
	creation, err := schema.Value[string](tx.Context(), tx, `SELECT sql FROM sqlite_schema WHERE name = ?`, name)
	if err != nil || creation != t.creation(name) {
		return false, err
	}
	rows, err := tx.QueryContext(tx.Context(), "SELECT * FROM "+schema.Quote(name)+" NOT INDEXED")
	if err != nil {
		return false, err
	}
	defer rows.Close()
	stored, destinations := make(schema.Fields, len(t.columns)), make(schema.Fields, len(t.columns))
	for k := range stored {
		destinations[k] = &stored[k]
	}
	differs := errors.New("a row differs")
	err = t.eachRow(func(values schema.Fields) error {
		if !rows.Next() {
			return differs
		}
		if err := rows.Scan(destinations...); err != nil || slices.Equal(values, stored) {
			return err
		}
		return differs
	})
	if err != nil && !errors.Is(err, differs) {
		return false, err
	}
	return err == nil && !rows.Next(), rows.Err()
}
