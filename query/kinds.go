package query

import (
	"database/sql/driver"
	"slices"

	"credence/query/tabular"
)

// declaredKinds returns the type that each column has in its table. Where a view
// computes a column SQLite knows none, and its name tells.
func declaredKinds(rows driver.Rows) []tabular.Kind {
	typed, ok := rows.(driver.RowsColumnTypeDatabaseTypeName)
	if !ok {
		return nil
	}
	kinds := make([]tabular.Kind, len(rows.Columns()))
	for k := range kinds {
		switch typed.ColumnTypeDatabaseTypeName(k) {
		case "INTEGER", "INT":
			kinds[k] = tabular.Integer
		case "REAL":
			kinds[k] = tabular.Real
		case "TEXT":
			kinds[k] = tabular.Text
		case "BLOB":
			kinds[k] = tabular.Blob
		default:
			kinds[k] = computedKinds[rows.Columns()[k]]
		}
	}
	if k := slices.Index(rows.Columns(), "members"); k >= 0 && slices.Contains(rows.Columns(), "split") {
		kinds[k] = tabular.Text // their names, where a family has their number
	}
	return kinds
}

// computedKinds has the columns that views compute and that are not reals.
var computedKinds = map[string]tabular.Kind{
	"aa": tabular.Text, "ss3": tabular.Text, "burial": tabular.Text, "source": tabular.Text,
	"author_number": tabular.Text, "ss_source": tabular.Text, "accessibility_source": tabular.Text,
	"j": tabular.Integer, "in_reference": tabular.Integer, "matches": tabular.Integer, "correct": tabular.Integer,
	"reference_pairs": tabular.Integer, "used": tabular.Integer, "has_coordinates": tabular.Integer,
	"members": tabular.Integer, "seed": tabular.Integer, "found": tabular.Integer,
	"chains": tabular.Integer, "steps": tabular.Integer, "burn_in": tabular.Integer, "samples": tabular.Integer,
	"set": tabular.Text, "core": tabular.Integer, "gap_distance": tabular.Integer,
}
