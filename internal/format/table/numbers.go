package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"credence/internal/format/lines"
)

// A mark is a way to write numbers, named after its decimal mark.
type mark int

const (
	point mark = iota // 1,234.5
	comma             // 1.234,5
)

var (
	// A whole part with a leading zero belongs to a code, not to a number.
	spelling = [...]*regexp.Regexp{
		point: regexp.MustCompile(`^[-+]?((0|[1-9]\d*|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`),
		comma: regexp.MustCompile(`^[-+]?(0|[1-9]\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eE][-+]?\d+)?$`),
	}
	plain = [...]*strings.Replacer{
		point: strings.NewReplacer(",", "", " ", "", "'", ""),
		comma: strings.NewReplacer(",", ".", ".", "", " ", "", "'", ""),
	}
	typography = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u202f", " ", "\u2009", " ", "\u2019", "'")
)

func parse(cell string, m mark) (float64, bool) {
	if cell == "" || isLetter(cell[0]) && cell[0]|' ' != 'i' {
		return 0, false
	}
	if x, ok := parseShort(cell, m); ok {
		return x, true
	}
	if m == point && isDecimal(cell) || isWhole(cell) {
		x, err := strconv.ParseFloat(cell, 64)
		return x, err == nil && keepsDigits(cell, x)
	}
	return parseSpelled(cell, m)
}

// parseShort reads a plain number of up to 15 digits. Those and a power of ten are exact, so their quotient is rightly rounded.
func parseShort(cell string, m mark) (float64, bool) {
	digits, negative := strings.CutPrefix(cell, "-")
	if digits == "" || len(digits) > 15 || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return 0, false
	}
	n, decimals := 0, 0
	for k, c := range []byte(digits) {
		switch {
		case '0' <= c && c <= '9':
			n = 10*n + int(c-'0')
		case c == '.' && m == point && decimals == 0 && k > 0 && k < len(digits)-1:
			decimals = len(digits) - 1 - k
		default:
			return 0, false
		}
	}
	x := float64(n) / math.Pow10(decimals)
	if negative {
		x = -x
	}
	return x, true
}

// parseSpelled reads any spelling, and [parse] the commonest without it.
func parseSpelled(cell string, m mark) (float64, bool) {
	cell = typography.Replace(width.Fold.String(cell))
	if spelling[m].MatchString(cell) {
		cell = plain[m].Replace(cell)
	} else if name := strings.ToLower(strings.TrimLeft(cell, "+-")); name != "inf" && name != "infinity" {
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil && keepsDigits(cell, x)
}

// keepsDigits is false for a whole number so long that it is an identifier.
func keepsDigits(cell string, x float64) bool {
	return math.Abs(x) < 1<<53 || strings.ContainsAny(cell, ".eEiI")
}

func isLetter(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' }

func isDigits(text string) bool {
	for _, c := range []byte(text) {
		if c < '0' || c > '9' {
			return false
		}
	}
	return text != ""
}

func isWhole(cell string) bool {
	cell = strings.TrimPrefix(cell, "-")
	return isDigits(cell) && (cell[0] != '0' || cell == "0")
}

func isDecimal(cell string) bool {
	whole, fraction, _ := strings.Cut(cell, ".")
	return isWhole(whole) && isDigits(fraction)
}

// Missing reports whether a cell that is not free text stands for an unknown value.
func Missing(cell string) bool {
	switch strings.ToUpper(cell) {
	case "", "-", ".", "?", "NA", "N/A", "NAN", "NULL", "NONE", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?":
		return true
	}
	return false
}

// NotNumber is the error for a column that has text in it.
type NotNumber struct {
	Column, Text string
	Numbers      int // how many of the column's cells are numbers
}

func (e *NotNumber) Error() string {
	return fmt.Sprintf("%s is %q, which is not a number", e.Column, e.Text)
}

// Numbers returns a column's values, with NaN for the missing ones. Where its
// own cells leave the decimal mark open, as 1,234 does, the other columns settle it.
func (t Table) Numbers(column int) ([]float64, error) {
	own := t.tally(column)
	numeric, err := own.numeric(t.Header.Cell(column), func() (all []tally) {
		for other := range t.Header.Cells {
			all = append(all, t.tally(other))
		}
		return all
	})
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(t.Rows))
	for k, r := range t.Rows {
		values[k] = numeric.Value(r.Cell(column))
	}
	return values, nil
}

func (t Table) tally(column int) (sum tally) {
	for _, r := range t.Rows {
		sum.add(r.Line, r.Cell(column))
	}
	return sum
}

// Numeric is a column that holds only numbers and missing values.
type Numeric struct {
	Count int  // of numbers
	Real  bool // one of them is not written as an integer
	mark  mark
}

// Value reads a cell of the column, and gives NaN for a missing one.
func (n Numeric) Value(cell string) float64 {
	if x, ok := parse(cell, n.mark); ok {
		return x
	}
	return math.NaN()
}

// example is a cell, and its line; 0 if there is none.
type example struct {
	line int
	text string
}

// tally is what a column's cells have been so far, read with each mark.
type tally struct {
	read      [2]Numeric
	notNumber [2]example // the first such cell
	ambiguous example    // the first cell whose value depends on the mark
}

func (t *tally) add(line int, cell string) {
	x, asPoint := t.addAs(point, line, cell)
	if t.notNumber[comma].line > 0 {
		return
	}
	if y, asComma := t.addAs(comma, line, cell); asPoint && asComma && x != y && t.ambiguous.line == 0 {
		t.ambiguous = example{line, strings.Clone(cell)}
	}
}

func (t *tally) addAs(m mark, line int, cell string) (float64, bool) {
	x, ok := parse(cell, m)
	if n := &t.read[m]; ok {
		// 2.0 marks a measurement, which integer division would spoil.
		n.Real = n.Real || x != math.Trunc(x) || math.Abs(x) >= 1<<53 || endsInZeroDecimals(cell, m)
		n.Count, n.mark = n.Count+1, m
	} else if t.notNumber[m].line == 0 && !Missing(cell) {
		t.notNumber[m] = example{line, strings.Clone(cell)}
	}
	return x, ok
}

func endsInZeroDecimals(cell string, m mark) bool {
	return strings.HasSuffix(strings.TrimRight(cell, "0"), [...]string{point: ".", comma: ","}[m])
}

func (t *tally) reads(m mark) bool { return t.notNumber[m].line == 0 }

// numeric chooses the column's mark, and asks for the tallies of all columns only if it needs them.
func (t *tally) numeric(name string, all func() []tally) (Numeric, error) {
	switch text := t.notNumber[point]; {
	case !t.reads(point) && !t.reads(comma):
		return Numeric{}, lines.At(text.line, &NotNumber{Column: name, Text: text.text, Numbers: t.read[point].Count})
	case !t.reads(point):
		return t.read[comma], nil
	case !t.reads(comma) || t.ambiguous.line == 0:
		return t.read[point], nil
	}
	var needs [2]bool // some column can only be read with this mark
	for _, other := range all() {
		needs[point] = needs[point] || other.reads(point) && !other.reads(comma)
		needs[comma] = needs[comma] || other.reads(comma) && !other.reads(point)
	}
	switch {
	case needs[comma] && !needs[point]:
		return t.read[comma], nil
	case !needs[comma] && (needs[point] || !strings.Contains(t.ambiguous.text, ",")):
		return t.read[point], nil
	}
	return Numeric{}, lines.At(t.ambiguous.line, fmt.Errorf(
		"%s is %q, whose mark may divide thousands or decimals: write it without thousands marks and with a decimal point", name, t.ambiguous.text))
}
