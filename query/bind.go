package query

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/query/tabular"
	"credence/schema"
)

// Args holds parameters' values as a user would type them. For a parameter
// without an @param line the key may give a type, as in "n:integer".
type Args map[string]string

// Add takes in "name=value".
func (a Args) Add(assignment string) error {
	name, value, ok := strings.Cut(assignment, "=")
	if name = strings.TrimSpace(name); !ok || name == "" {
		return fmt.Errorf("expected NAME=VALUE, not %q", assignment)
	}
	if _, twice := a[name]; twice {
		return fmt.Errorf("parameter %s is given twice", name)
	}
	a[name] = value
	return nil
}

// Call is a question with a value for each of its parameters.
type Call struct {
	Question  *Question
	values    map[string]tabular.Value
	given     map[string][]string // what the user named, for declared text and list parameters
	groupings map[string]string   // the SQL of those that a session has resolved
	warnings  []string
}

// Bind checks args against the question's parameters and fills in the defaults.
func (q *Question) Bind(args Args) (*Call, error) {
	call := &Call{Question: q, values: map[string]tabular.Value{}, given: map[string][]string{}, groupings: map[string]string{}}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if err := call.set(key, args[key]); err != nil {
			return nil, err
		}
	}
	for _, p := range q.Params {
		var err error
		switch _, given := call.values[p.Name]; {
		case given:
		case p.Required:
			err = fmt.Errorf("parameter %s has no value; give it as %s=VALUE, after -p on a command line", p.Name, p.Name)
		case p.Default == "":
			call.values[p.Name] = tabular.Value{}
		default:
			call.values[p.Name], err = p.parse(p.Default)
		}
		if err != nil {
			return nil, err
		}
	}
	return call, call.includeBaseline()
}

// includeBaseline adds the baseline to a list of methods that leaves it out.
func (c *Call) includeBaseline() (err error) {
	methods, baseline := c.given["method"], c.given["baseline"]
	if p, _ := c.Question.Param("method"); p.Type == List && methods != nil && len(baseline) == 1 && !slices.Contains(methods, baseline[0]) {
		c.values["method"], err = p.parse(schema.JSONArray(slices.Concat(baseline, methods)))
	}
	return err
}

func (c *Call) set(key, text string) error {
	name, typeName, typed := strings.Cut(strings.TrimLeft(key, ":@$"), ":")
	p, ok := c.Question.Param(name)
	if !ok {
		return c.Question.unknown(name)
	}
	if _, twice := c.values[name]; twice {
		return fmt.Errorf("parameter %s is given twice", name)
	}
	switch p.Type {
	case Text:
		c.given[name] = []string{text}
	case List:
		c.given[name] = splitList(text)
	}
	if typed {
		if p.Type != Undeclared && p.Type != Type(typeName) {
			return fmt.Errorf("parameter %s is declared as %s, not %s", name, p.Type, typeName)
		}
		p.Type = Type(typeName)
		if err := p.Type.check(); err != nil {
			return err
		}
	}
	var err error
	c.values[name], err = p.parse(text)
	if p.Type == Undeclared && isAmbiguous(name, text) {
		c.warnings = append(c.warnings, fmt.Sprintf("%s is taken as text; for the number write %s:real=%[1]s", text, name))
	}
	return err
}

func (q *Question) unknown(name string) error {
	var names []string
	for _, p := range q.Params {
		names = append(names, p.Name)
	}
	hint := english.Suggest(name, names)
	if hint == "" && len(names) > 0 {
		hint = "; it has " + strings.Join(names, ", ")
	}
	return errors.New(cmp.Or(q.Name, "the SQL") + " has no parameter :" + name + hint)
}

// Warnings names each value that was taken for text, as a name should be, though it reads as a number.
func (c *Call) Warnings() []string { return c.warnings }

// Value returns what a parameter is bound to.
func (c *Call) Value(name string) tabular.Value { return c.values[name] }

// SQL returns the question's SQL with the values written in place of the parameters.
func (c *Call) SQL() string { return c.spell(true) }

// spell writes in the groupings, which cannot be bound, and if asked the other parameters too.
func (c *Call) spell(values bool) string {
	var b strings.Builder
	for t := range tokens(c.Question.SQL) {
		if t.kind == placeholder {
			if p, _ := c.Question.Param(t.text[1:]); p.Type == Grouping {
				t.text = cmp.Or(c.groupings[p.Name], noGrouping)
			} else if values {
				t.text = literal(c.values[p.Name])
			}
		}
		b.WriteString(t.text)
	}
	return b.String()
}

// Named returns what the user gave for a text or list parameter, or nil.
func (c *Call) Named(param string) []string { return c.given[param] }

func literal(v tabular.Value) string {
	text := v.String()
	switch {
	case v.Kind == tabular.Null:
		return "NULL"
	case v.Kind == tabular.Text:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case math.IsInf(v.Real, 0):
		text = strings.Replace(text, "Inf", "9e999", 1)
	}
	if text[0] == '-' {
		return "(" + text + ")" // after another minus it would start a comment
	}
	return text
}
