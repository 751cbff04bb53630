package query

import (
	"iter"
	"slices"
	"strings"
)

type tokenKind int

const (
	blank       tokenKind = iota
	comment               // a line comment leaves out its newline
	word                  // a keyword, a bare name or digits
	quoted                // a string or a quoted name
	placeholder           // :name, @name, $name or ?
	symbol
	unclosed // a quotation or a block comment that runs to the end
)

type token struct {
	kind tokenKind
	text string
}

func (t token) matters() bool { return t.kind != blank && t.kind != comment }

// tokens cuts SQL as SQLite does, as far as is needed to find its statements,
// parameters and comments. The texts join up to the whole.
func tokens(sql string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for sql != "" {
			kind, size := nextToken(sql)
			if !yield(token{kind, sql[:size]}) {
				return
			}
			sql = sql[size:]
		}
	}
}

func nextToken(s string) (kind tokenKind, size int) {
	enclosed := func(kind tokenKind, opening int, closing string) (tokenKind, int) {
		if k := strings.Index(s[opening:], closing); k >= 0 {
			return kind, opening + k + len(closing)
		}
		return unclosed, len(s)
	}
	switch c := s[0]; {
	case strings.HasPrefix(s, "--"):
		line, _, _ := strings.Cut(s, "\n")
		return comment, len(line)
	case strings.HasPrefix(s, "/*"):
		return enclosed(comment, 2, "*/")
	case c == '\'' || c == '"' || c == '`': // a doubled quote reads as two quotations side by side
		return enclosed(quoted, 1, s[:1])
	case c == '[':
		return enclosed(quoted, 1, "]")
	case strings.IndexByte(" \t\r\n\f", c) >= 0:
		return blank, 1
	case c == '?' || strings.IndexByte(":@$", c) >= 0 && wordLength(s[1:]) > 0:
		return placeholder, 1 + wordLength(s[1:])
	case wordLength(s) > 0:
		return word, wordLength(s)
	}
	return symbol, 1
}

func wordLength(s string) int {
	return len(s) - len(strings.TrimLeftFunc(s, func(r rune) bool {
		return r == '_' || r == '$' || r >= 0x80 || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}))
}

// statement is one statement of a script, from its first word.
type statement struct {
	sql    string
	line   int  // where it starts, from 1
	closed bool // by a semicolon
}

func statements(script string) []statement {
	var all []statement
	var words []string // of the statement so far, with its symbols
	var start, startLine int
	offset, line := 0, 1
	for t := range tokens(script) {
		switch {
		case t.text == ";" && len(words) == 0:
		case t.text == ";" && !inTrigger(words):
			all = append(all, statement{script[start:offset], startLine, true})
			words = words[:0]
		case t.matters():
			if len(words) == 0 {
				start, startLine = offset, line
			}
			words = append(words, t.text)
		}
		offset += len(t.text)
		line += strings.Count(t.text, "\n")
	}
	if len(words) > 0 {
		all = append(all, statement{script[start:], startLine, false})
	}
	return all
}

// inTrigger reports whether words stop inside CREATE TRIGGER, which goes on to "; END".
func inTrigger(words []string) bool {
	n := len(words)
	if n < 3 || !strings.EqualFold(words[0], "CREATE") {
		return false
	}
	isTrigger := slices.ContainsFunc(words[1:3], func(w string) bool { return strings.EqualFold(w, "TRIGGER") })
	return isTrigger && (words[n-2] != ";" || !strings.EqualFold(words[n-1], "END"))
}

// Complete reports whether script leaves no statement waiting for its semicolon.
func Complete(script string) bool {
	all := statements(script)
	return len(all) == 0 || all[len(all)-1].closed
}

// OneLine returns script without its comments and line breaks.
func OneLine(script string) string {
	var b strings.Builder
	gap := false
	for t := range tokens(script) {
		if !t.matters() {
			gap = b.Len() > 0
			continue
		}
		if gap {
			b.WriteByte(' ')
		}
		b.WriteString(strings.ReplaceAll(t.text, "\n", " "))
		gap = false
	}
	return b.String()
}
