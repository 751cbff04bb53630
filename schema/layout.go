package schema

import (
	"context"
	"slices"
)

// table is the layout of one table, as SQLite reports it.
type table struct {
	name    string
	columns []string
	refers  map[string]*table // by column, what its foreign keys refer to
	key     []string          // the columns that tell its rows apart in every file; nil if none do
	hasID   bool              // other tables may refer to it
	owner   string            // the column through which it hangs from a result; "" if it does not
}

// readLayout returns the tables of the main database, each after those it refers to.
func readLayout(ctx context.Context, q Querier) ([]*table, error) {
	names, err := Column[string](ctx, q, `SELECT name FROM main.sqlite_schema WHERE type = 'table' ORDER BY rowid`)
	if err != nil {
		return nil, err
	}
	var ordered []*table
	byName := map[string]*table{}
	var visit func(name string) (*table, error)
	visit = func(name string) (*table, error) {
		if t := byName[name]; t != nil {
			return t, nil
		}
		t := &table{name: name, refers: map[string]*table{}}
		byName[name] = t
		if err := t.read(ctx, q, visit); err != nil {
			return nil, err
		}
		ordered = append(ordered, t)
		return t, nil
	}
	for _, name := range names {
		if _, err := visit(name); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

func (t *table) read(ctx context.Context, q Querier, visit func(name string) (*table, error)) (err error) {
	if t.columns, err = Column[string](ctx, q, `SELECT name FROM pragma_table_info(?, 'main')`, t.name); err != nil {
		return err
	}
	t.hasID = slices.Contains(t.columns, "id")
	t.key, err = Column[string](ctx, q, `
		SELECT name FROM pragma_index_info((SELECT name FROM pragma_index_list(?, 'main') WHERE origin = 'u'), 'main')`, t.name)
	if err != nil {
		return err
	}
	keys, err := Select(ctx, q, func(k *[2]string) Fields { return Fields{&k[0], &k[1]} },
		`SELECT "from", "table" FROM pragma_foreign_key_list(?, 'main') ORDER BY id DESC`, t.name)
	if err != nil {
		return err
	}
	for _, k := range keys {
		column := k[0]
		parent, err := visit(k[1])
		if err != nil {
			return err
		}
		t.refers[column] = parent
		// A row that names its result belongs to it, whatever else it refers to.
		if t.name != "result" && (parent.name == "result" || t.owner == "" && parent.owner != "") {
			t.owner = column
		}
	}
	return nil
}

// owned returns the SQL condition for the rows of the attached file that belong to result ?1.
func (t *table) owned() string {
	if t.name == "result" {
		return "id = ?1"
	}
	parent := t.refers[t.owner]
	return Quote(t.owner) + " IN (SELECT id FROM other." + Quote(parent.name) + " WHERE " + parent.owned() + ")"
}

// idMap names the temporary table that turns the attached file's ids into ours.
func (t *table) idMap() string { return "temp." + Quote("ids of "+t.name) }

// translated returns an SQL expression for a column of the attached file's row s, with our ids.
func (t *table) translated(column string) string {
	parent := t.refers[column]
	if column == "id" {
		parent = t
	}
	if parent == nil || !parent.hasID {
		return "s." + Quote(column)
	}
	return "(SELECT ours FROM " + parent.idMap() + " WHERE theirs = s." + Quote(column) + ")"
}
