package tabular

import (
	"io"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
)

// A row group is held in memory until it is written. It ends at about this
// many bytes of values, each counted as its text and eight more.
const rowGroupBytes = 24 << 20

// writeParquet reads the rows twice, through a spool: a Parquet column has one
// type, and an SQLite column can show a new one in its last row.
func writeParquet(w io.Writer, t Table) error {
	rows, err := newSpool()
	if err != nil {
		return err
	}
	defer rows.close()

	contents := make([]content, len(t.Columns))
	count := 0
	for row, err := range t.Rows {
		if err != nil {
			return err
		}
		for k, v := range row {
			contents[k].note(v)
		}
		if err := rows.write(row); err != nil {
			return err
		}
		count++
	}
	if err := rows.rewind(); err != nil {
		return err
	}

	kinds := make([]Kind, len(contents))
	for k, c := range contents {
		// So that two exports of a view agree whatever their rows, a declared type counts as a value, but never turns numbers into text.
		if t.Declared != nil && (t.Declared[k] < Text || !c.has[Integer] && !c.has[Real]) {
			c.has[t.Declared[k]] = true
		}
		kinds[k] = c.kind()
	}
	out := parquet.NewGenericWriter[any](w, parquetSchema(Distinct(t.Columns), kinds), parquet.Compression(&parquet.Snappy))
	if err := copyToParquet(out, rows, count, kinds); err != nil {
		return err
	}
	return out.Close()
}

func copyToParquet(out *parquet.GenericWriter[any], rows *spool, count int, kinds []Kind) error {
	const batchRows, batchBytes = 256, 1 << 20
	var batch []parquet.Row
	values := make([]parquet.Value, 0, batchRows*len(kinds))
	inBatch, inGroup := 0, 0
	for n := 1; n <= count; n++ {
		for k, kind := range kinds {
			v, err := rows.read()
			if err != nil {
				return err
			}
			values = append(values, parquetValue(v, kind, k))
			inBatch += len(v.Text) + 8
		}
		batch = append(batch, values[len(values)-len(kinds):])
		if len(batch) < batchRows && inBatch < batchBytes && n < count {
			continue
		}
		if _, err := out.WriteRows(batch); err != nil {
			return err
		}
		if inGroup += inBatch; inGroup >= rowGroupBytes {
			if err := out.Flush(); err != nil {
				return err
			}
			inGroup = 0
		}
		batch, values, inBatch = batch[:0], values[:0], 0
	}
	return nil
}

// content records what a column has held.
type content struct {
	has         [Blob + 1]bool
	longInteger bool // one that a double may not hold
}

func (c *content) note(v Value) {
	c.has[v.Kind] = true
	c.has[Blob] = c.has[Blob] || !utf8.ValidString(v.Text)
	c.longInteger = c.longInteger || v.Int > 1<<53 || v.Int < -1<<53
}

// kind returns the narrowest kind that holds every value without loss.
func (c content) kind() Kind {
	switch {
	case c.has[Blob]:
		return Blob
	case c.has[Text] || c.has[Real] && c.longInteger:
		return Text
	case c.has[Integer] && !c.has[Real]:
		return Integer
	}
	return Real // also for a column of NULLs, which is most often a missing measurement
}

func parquetValue(v Value, kind Kind, column int) parquet.Value {
	var p parquet.Value
	switch {
	case v.Kind == Null:
		return p.Level(0, 0, column)
	case kind == Integer:
		p = parquet.Int64Value(v.Int)
	case kind == Real:
		p = parquet.DoubleValue(v.Float())
	case v.IsNumber():
		p = parquet.ByteArrayValue(v.append(nil))
	default:
		p = parquet.ByteArrayValue([]byte(v.Text))
	}
	return p.Level(0, 1, column)
}

func parquetSchema(names []string, kinds []Kind) *parquet.Schema {
	nodes := map[Kind]parquet.Node{
		Integer: parquet.Int(64),
		Real:    parquet.Leaf(parquet.DoubleType),
		Text:    parquet.String(),
		Blob:    parquet.Leaf(parquet.ByteArrayType),
	}
	group := orderedGroup{Group: parquet.Group{}, order: names}
	for k, name := range names {
		group.Group[name] = parquet.Optional(nodes[kinds[k]])
	}
	return parquet.NewSchema("rows", group)
}

// orderedGroup keeps the columns in the query's order; parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	order []string
}

func (g orderedGroup) Fields() []parquet.Field {
	fields := g.Group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int {
		return slices.Index(g.order, a.Name()) - slices.Index(g.order, b.Name())
	})
	return fields
}
