package tabular

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"math"
	"strings"
	"unicode/utf8"
)

// writeJSON writes an array with one object a line.
func writeJSON(w *bufio.Writer, t Table) error {
	keys := make([][]byte, len(t.Columns))
	for k, name := range Distinct(t.Columns) {
		keys[k] = append(appendJSONString(nil, name), ':')
	}
	line, end := []byte("[\n"), "[]\n"
	for row, err := range t.Rows {
		if err != nil {
			return err
		}
		line = append(line, '{')
		for k, v := range row {
			if k > 0 {
				line = append(line, ',')
			}
			line = appendJSON(append(line, keys[k]...), v)
		}
		line = append(line, '}')
		if _, err := w.Write(line); err != nil {
			return err
		}
		line, end = append(line[:0], ",\n"...), "\n]\n"
	}
	_, err := w.WriteString(end)
	return err
}

func appendJSON(b []byte, v Value) []byte {
	switch {
	case v.Kind == Null:
		return append(b, "null"...)
	case v.Kind == Text && utf8.ValidString(v.Text):
		return appendJSONString(b, v.Text)
	case !v.IsNumber(): // bytes that no JSON string can hold
		return append(hex.AppendEncode(append(b, `{"hex":"`...), []byte(v.Text)), `"}`...)
	// JSON has no infinity. SQLite's own spelling overflows to it when read.
	case math.IsInf(v.Real, 1):
		return append(b, "9e999"...)
	case math.IsInf(v.Real, -1):
		return append(b, "-9e999"...)
	}
	return v.append(b)
}

func appendJSONString(b []byte, s string) []byte {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(b, '"'), s...), '"')
	}
	quoted, _ := json.Marshal(s) // a string always marshals
	return append(b, quoted...)
}
