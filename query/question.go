package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"credence/internal/format/lines"
)

// Question is SQL, with what its comments say about it.
type Question struct {
	Name        string // "" for SQL that is not in a Library
	Summary     string // the first line of the opening comment
	Description string // the rest of it
	Params      []Param
	Columns     []Column
	IfEmpty     string // what to run when there are no rows
	Note        string // what a reader of the answer at a terminal must know
	SQL         string // with each @include expanded
}

// Column is the meaning of a column of the answer.
type Column struct{ Name, Description string }

// Param returns the parameter with this name.
func (q *Question) Param(name string) (Param, bool) {
	k := slices.IndexFunc(q.Params, func(p Param) bool { return p.Name == name })
	if k < 0 {
		return Param{}, false
	}
	return q.Params[k], true
}

// Parse reads a script of any number of statements. Its parameters need no
// @param line, and then they are required.
func (l Library) Parse(script string) (*Question, error) {
	p := parser{library: l}
	if err := p.read(script, nil); err != nil {
		return nil, err
	}
	q := &p.question
	q.SQL = p.sql.String()
	q.Summary, q.Description = openingComment(q.SQL)
	for _, name := range p.used {
		if _, ok := q.Param(name); !ok {
			q.Params = append(q.Params, Param{Name: name, Required: true})
		}
	}
	order := resultNames(q.SQL)
	if !slices.Contains(order, "*") { // a part may describe a column that this question does not show
		q.Columns = slices.DeleteFunc(q.Columns, func(c Column) bool { return !slices.Contains(order, c.Name) })
	}
	slices.SortStableFunc(q.Columns, func(a, b Column) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	return q, nil
}

// resultNames returns the last word of each expression of the outermost SELECT.
func resultNames(sql string) []string {
	var names []string
	depth, last := 0, ""
	for t := range tokens(sql) {
		switch {
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		case depth > 0 || !t.matters():
		case strings.EqualFold(t.text, "SELECT"):
			names = nil
		case strings.EqualFold(t.text, "FROM"):
			return append(names, last)
		case t.text == ",":
			names = append(names, last)
		default:
			last = strings.Trim(t.text, `"`)
		}
	}
	return append(names, last)
}

type parser struct {
	library  Library
	question Question
	sql      strings.Builder
	used     []string // names of placeholders
}

// read takes in a script, or a part that stands within the named parts.
func (p *parser) read(script string, within []string) error {
	line := 1
	for t := range tokens(script) {
		var err error
		keyword, rest := directive(t)
		switch {
		case keyword == "@include":
			err = p.include(rest, within)
			t.text = ""
		case keyword != "":
			err = p.declare(keyword, rest)
		case t.kind == placeholder && (t.text[0] == '?' || !isLetter(t.text[1])):
			err = fmt.Errorf("parameter %s needs a name that starts with a letter, as in :family", t.text)
		case t.kind == placeholder && !slices.Contains(p.used, t.text[1:]):
			p.used = append(p.used, t.text[1:])
		case strings.ContainsRune(t.text, 0):
			err = errors.New("a NUL byte: this is not SQL text")
		}
		if err != nil {
			return lines.At(line, err)
		}
		p.sql.WriteString(t.text)
		line += strings.Count(t.text, "\n")
	}
	return nil
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// directive splits a comment such as "-- @column x: meaning" after its keyword.
func directive(t token) (keyword, rest string) {
	text, ok := strings.CutPrefix(t.text, "--")
	if text = strings.TrimSpace(text); !ok || !strings.HasPrefix(text, "@") {
		return "", ""
	}
	keyword = strings.Fields(text)[0]
	return keyword, strings.TrimSpace(text[len(keyword):])
}

func (p *parser) include(name string, within []string) error {
	if slices.Contains(within, name) {
		return fmt.Errorf("part %s includes itself", name)
	}
	text, err := p.library.part(name)
	if err != nil {
		return err
	}
	if err := p.read(strings.TrimRight(text, "\n"), append(within, name)); err != nil {
		return lines.InFile("parts/"+name+".sql", err)
	}
	return nil
}

// declare keeps the first line about each name, so that a question can override a part.
func (p *parser) declare(keyword, rest string) error {
	q := &p.question
	switch keyword {
	case "@param":
		param, err := parseParam(rest)
		if err != nil {
			return err
		}
		if _, ok := q.Param(param.Name); !ok {
			q.Params = append(q.Params, param)
		}
	case "@column":
		name, meaning, ok := strings.Cut(rest, ":")
		if !ok {
			return errors.New("expected @column NAME: meaning")
		}
		if !slices.ContainsFunc(q.Columns, func(c Column) bool { return c.Name == name }) {
			q.Columns = append(q.Columns, Column{name, strings.TrimSpace(meaning)})
		}
	case "@note":
		q.Note = cmp.Or(q.Note, rest)
	case "@empty":
		q.IfEmpty = cmp.Or(q.IfEmpty, rest)
	}
	return nil
}

// openingComment returns the comment lines before the first directive or SQL.
func openingComment(sql string) (first, rest string) {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSpace(sql)) {
		line, ok := strings.CutPrefix(line, "--")
		if !ok || strings.HasPrefix(strings.TrimSpace(line), "@") {
			break
		}
		text.WriteString(strings.TrimPrefix(line, " "))
	}
	first, rest, _ = strings.Cut(strings.TrimSpace(text.String()), "\n")
	return first, strings.TrimSpace(rest)
}
