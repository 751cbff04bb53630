package query

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"credence/query/tabular"
)

// Type is the type of a parameter.
type Type string

// The types. A Boolean is bound as 0 or 1, and a List as a JSON array of strings.
// A Grouping stands in the SQL for a table with the columns family and value.
const (
	Undeclared Type = ""
	Text       Type = "text"
	Integer    Type = "integer"
	Real       Type = "real"
	Boolean    Type = "boolean"
	List       Type = "list"
	Grouping   Type = "grouping"
)

var types = []Type{Text, Integer, Real, Boolean, List, Grouping}

// Param is a parameter of a question.
type Param struct {
	Name        string
	Type        Type
	Choices     []string // all that a text or the items of a list may be, in either case; nil for anything
	Range       string   // as "1..1000", either end optional; "" for none
	Default     string   // as a user would type it; "" for NULL
	Required    bool
	Description string

	low, high float64
}

var paramLine = regexp.MustCompile(`^(\w+)\s+(\w+)(?:\s+([-+.\de]*?\.\.[-+.\de]*|\w+(?:\|\w+)+))?(?:\s*=\s*(.*?)|\s+(required))?\s*(?::\s+(.*)|:)?$`)

// parseParam reads what follows "@param".
func parseParam(line string) (Param, error) {
	m := paramLine.FindStringSubmatch(line)
	if m == nil {
		return Param{}, errors.New("expected @param NAME TYPE [LOW..HIGH] [= DEFAULT | required]: description")
	}
	p := Param{Name: m[1], Type: Type(m[2]), Range: m[3], Default: m[4], Required: m[5] != "", Description: m[6]}
	if err := p.Type.check(); err != nil {
		return p, err
	}
	if p.Default == "required" {
		p.Default, p.Required = "", true
	}
	if strings.Contains(p.Range, "|") && (p.Type == Text || p.Type == List) {
		p.Choices, p.Range = strings.Split(strings.ToLower(p.Range), "|"), ""
	}
	if p.Range != "" {
		low, high, _ := strings.Cut(p.Range, "..")
		var errLow, errHigh error
		p.low, errLow = parseBound(low, -1)
		p.high, errHigh = parseBound(high, 1)
		if errLow != nil || errHigh != nil || p.low > p.high || p.Type != Integer && p.Type != Real {
			return p, fmt.Errorf("%s is not a range for the %s %s", p.Range, p.Type, p.Name)
		}
	}
	if p.Default == "" {
		return p, nil
	}
	_, err := p.parse(p.Default)
	return p, err
}

func (t Type) check() error {
	if !slices.Contains(types, t) {
		return fmt.Errorf("no type is named %q; the types are text, integer, real, boolean, list and grouping", t)
	}
	return nil
}

func parseBound(s string, side int) (float64, error) {
	if s == "" {
		return math.Inf(side), nil
	}
	return strconv.ParseFloat(s, 64)
}

// parse returns the value to bind for what a user typed.
func (p Param) parse(s string) (tabular.Value, error) {
	var v tabular.Value
	if p.Choices != nil {
		s = strings.ToLower(s)
		if p.Type == Text && !slices.Contains(p.Choices, s) || slices.ContainsFunc(splitList(s), func(item string) bool { return !slices.Contains(p.Choices, item) }) {
			return v, fmt.Errorf("parameter %s takes %s, not %q", p.Name, strings.Join(p.Choices, ", "), s)
		}
	}
	switch trimmed := strings.TrimSpace(s); p.Type {
	case Undeclared:
		return infer(p.Name, s), nil
	case Text, Grouping:
		return tabular.TextValue(s), nil
	case List:
		items := splitList(s)
		if len(items) == 0 {
			return v, fmt.Errorf("parameter %s is an empty list; leave it out or name something", p.Name)
		}
		array, err := json.Marshal(items)
		return tabular.TextValue(string(array)), err
	case Boolean:
		truth, ok := booleans[strings.ToLower(trimmed)]
		if !ok {
			return v, fmt.Errorf("parameter %s must be true or false, not %q", p.Name, s)
		}
		return tabular.IntValue(truth), nil
	case Integer:
		n, err := strconv.ParseInt(trimmed, 10, 64)
		if err != nil {
			return v, fmt.Errorf("parameter %s must be a whole number, not %q", p.Name, s)
		}
		v = tabular.IntValue(n)
	case Real:
		x, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || math.IsNaN(x) {
			return v, fmt.Errorf("parameter %s must be a number, not %q", p.Name, s)
		}
		v = tabular.RealValue(x)
	}
	if p.Range != "" && (v.Float() < p.low || v.Float() > p.high) {
		return v, fmt.Errorf("parameter %s must be in the range %s, not %s", p.Name, p.Range, s)
	}
	return v, nil
}

var booleans = map[string]int64{"true": 1, "yes": 1, "on": 1, "1": 1, "false": 0, "no": 0, "off": 0, "0": 0}

// splitList reads items separated by commas, or a JSON array for items that hold one.
func splitList(s string) []string {
	var items []string
	if json.Unmarshal([]byte(s), &items) == nil && items != nil {
		return items
	}
	items = nil
	for item := range strings.SplitSeq(s, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// plainNumber matches 12, -0.5, 1e-5 and 1.0e5, but not 007 or the PDB code 1e50.
var plainNumber = regexp.MustCompile(`^-?((0|[1-9]\d*)([eE][-+]\d+)?|(0|[1-9]\d*)?\.\d+([eE][-+]?\d+)?)$`)

// nameParams are the parameters whose values are names, however they look.
var nameParams = []string{"family", "collection", "method", "search", "protein", "name", "target", "template"}

// infer types the value of a parameter that has no @param line.
func infer(name, s string) tabular.Value {
	if slices.Contains(nameParams, name) || !plainNumber.MatchString(s) {
		return tabular.TextValue(s)
	}
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return tabular.IntValue(n)
	}
	x, _ := strconv.ParseFloat(s, 64) // out of range it gives ±Inf, as SQLite does
	return tabular.RealValue(x)
}

// isAmbiguous reports whether infer makes text of what may be meant as a number.
func isAmbiguous(name, s string) bool {
	_, err := strconv.ParseFloat(s, 64)
	return err == nil && !slices.Contains(nameParams, name) && !plainNumber.MatchString(s)
}
