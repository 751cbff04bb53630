// Package tabular writes rows as a table for a terminal, CSV, TSV, JSON,
// Markdown, LaTeX, Parquet or a workbook. Memory does not grow with the number of rows.
package tabular

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Table is a header and a stream of rows, which is read once. A row has one
// value for each column and is valid until the next row.
type Table struct {
	Columns  []string
	Declared []Kind // by column, or nil; Null where the source declares none
	Rows     iter.Seq2[[]Value, error]
}

// FromRows returns the Table of rows held in memory.
func FromRows(columns []string, rows [][]Value) Table {
	return Table{Columns: columns, Rows: func(yield func([]Value, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}}
}

// Format names a way to write a Table.
type Format string

// The formats. Plain, Markdown and LaTeX are for reading; the others hold data.
const (
	Plain    Format = "table"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	JSON     Format = "json"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
	Parquet  Format = "parquet"
	XLSX     Format = "xlsx"
)

// Formats lists the name of every Format.
var Formats = []string{string(Plain), string(CSV), string(TSV), string(JSON), string(Markdown), string(LaTeX), string(Parquet), string(XLSX)}

// IsBinary reports whether the format is not text.
func (f Format) IsBinary() bool { return f == Parquet || f == XLSX }

var extensions = map[string]Format{
	".txt": Plain, ".csv": CSV, ".tsv": TSV, ".tab": TSV, ".json": JSON,
	".md": Markdown, ".markdown": Markdown, ".tex": LaTeX, ".parquet": Parquet, ".xlsx": XLSX,
}

// ParseFormat returns the format that has this name or file extension.
func ParseFormat(name string) (Format, error) {
	if lower := strings.ToLower(name); slices.Contains(Formats, lower) {
		return Format(lower), nil
	}
	if format, ok := FormatOf("." + name); ok {
		return format, nil
	}
	return "", fmt.Errorf("no format is named %q; the formats are %s", name, strings.Join(Formats, ", "))
}

// FormatOf returns the format that a file's extension stands for, if any.
func FormatOf(path string) (Format, bool) {
	format, ok := extensions[strings.ToLower(filepath.Ext(path))]
	return format, ok
}

// MaxPrecision is the most decimals that can be asked for.
const MaxPrecision = 17

// Options says how to write a Table. The zero value is a Plain table.
type Options struct {
	Format Format
	// Precision is the number of decimals of reals. If it is nil, the formats
	// for reading show up to four and the others keep reals exactly.
	Precision *int
	Caption   string // in LaTeX, and only for it
	Label     string // for LaTeX's \ref
	// Meanings has what each column is, by name. A workbook lists them on a second sheet.
	Meanings map[string]string
}

var validLabel = regexp.MustCompile(`^[A-Za-z0-9:._/+-]*$`)

// Check reports an option that Write would refuse.
func (o Options) Check() error {
	switch {
	case o.Precision != nil && (*o.Precision < 0 || *o.Precision > MaxPrecision):
		return fmt.Errorf("precision must be from 0 to %d decimals, not %d", MaxPrecision, *o.Precision)
	case o.Format != LaTeX && o.Caption+o.Label != "":
		return errors.New("only the latex format has a caption and a label")
	case !validLabel.MatchString(o.Label):
		return fmt.Errorf("label %q may hold only letters, digits and : . _ / + -", o.Label)
	}
	return checkCaption(o.Caption)
}

// Write writes t to w. It stops at the first error from either.
func Write(w io.Writer, t Table, o Options) error {
	if err := o.Check(); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 32<<10)
	var err error
	switch o.Format {
	case Plain, "":
		err = plainLayout(o.Precision).write(out, t)
	case Markdown:
		err = markdownLayout(o.Precision).write(out, t)
	case LaTeX:
		err = writeLaTeX(out, t, o)
	case CSV:
		err = writeDelimited(out, round(t, o.Precision), ',')
	case TSV:
		err = writeDelimited(out, round(t, o.Precision), '\t')
	case JSON:
		err = writeJSON(out, round(t, o.Precision))
	case Parquet:
		err = writeParquet(out, round(t, o.Precision))
	case XLSX:
		err = writeWorkbook(out, round(t, o.Precision), o.Meanings)
	default:
		err = fmt.Errorf("no format is named %q", o.Format)
	}
	if flushErr := out.Flush(); err == nil {
		err = flushErr
	}
	return err
}

// Series writes tables one after another, with a blank line between them.
type Series struct {
	To      io.Writer
	Options Options
	Written int // tables so far
}

// Write writes the next table. It refuses one that would spoil a JSON or binary file.
func (s *Series) Write(t Table) error {
	if s.Written > 0 {
		if f := s.Options.Format; f == JSON || f.IsBinary() {
			return fmt.Errorf("%s holds one table, and this is a second statement that returns rows", f)
		}
		if _, err := io.WriteString(s.To, "\n"); err != nil {
			return err
		}
	}
	s.Written++
	return Write(s.To, t, s.Options)
}

// round returns t with its reals rounded, if a precision was chosen.
func round(t Table, precision *int) Table {
	if precision == nil {
		return t
	}
	return Table{Columns: t.Columns, Declared: t.Declared, Rows: func(yield func([]Value, error) bool) {
		var out []Value
		for row, err := range t.Rows {
			out = append(out[:0], row...)
			for k, v := range out {
				if v.Kind == Real {
					// Only the largest reals can round out of range, and then ±Inf is right.
					out[k].Real, _ = strconv.ParseFloat(string(appendRounded(nil, v.Real, *precision)), 64)
				}
			}
			if !yield(out, err) {
				return
			}
		}
	}}
}

// Distinct renames the repeats of a column to name_2, name_3 and so on, for
// formats that would otherwise keep only one of them.
func Distinct(columns []string) []string {
	names := slices.Clone(columns)
	for k, name := range columns {
		if !slices.Contains(columns[:k], name) {
			continue
		}
		n := 2
		for slices.Contains(names, name+"_"+strconv.Itoa(n)) {
			n++
		}
		names[k] = name + "_" + strconv.Itoa(n)
	}
	return names
}
