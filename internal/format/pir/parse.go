// Package pir reads and writes the PIR format, as NBRF, MODELLER, Clustal and
// HOMSTRAD use it. A file may hold [seqfile.MaxRows] entries of [seqfile.MaxLength] characters.
package pir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"credence/internal/format/lines"
	"credence/internal/format/seqfile"
)

// File is a PIR file as it was written.
type File struct {
	Comments []string // the text of the "C;" lines
	Entries  []Entry
}

// Entry is a sequence or, in HOMSTRAD's .tem files, a track of annotation.
type Entry struct {
	Name  string
	Title string // the line after the name
	Text  string // without blanks and the final '*'
	Line  int    // of the name

	spans []span
}

// A span records that Text from offset on was read at a line.
type span struct{ offset, line int }

// LineAt returns the line that holds Text[offset].
func (e Entry) LineAt(offset int) int {
	line := e.Line
	for _, s := range e.spans {
		if s.offset <= offset {
			line = s.line
		}
	}
	return line
}

// Parse splits a file into entries, whatever characters they hold.
func Parse(r io.Reader) (File, error) {
	p := parser{Scanner: lines.NewScanner(r)}
	for p.Scan() {
		line := p.trimmed()
		switch {
		case bytes.HasPrefix(line, []byte(">")):
			if err := p.entry(string(line)); err != nil {
				return File{}, err
			}
		case bytes.HasPrefix(line, []byte("C;")):
			p.file.Comments = append(p.file.Comments, string(bytes.TrimSpace(line[2:])))
		case len(line) > 1 && line[1] != ';' && line[0] != '#' && bytes.HasSuffix(line, []byte("*")):
			return File{}, p.Fail(errors.New(`a sequence outside any entry: a line like ">P1;name" is missing before it`))
		}
	}
	if err := p.Err(); err != nil {
		return File{}, err
	}
	if len(p.file.Entries) == 0 {
		return File{}, p.Fail(errors.New(`no sequences: the file is empty, or has no line like ">P1;name"`))
	}
	return p.file, nil
}

type parser struct {
	*lines.Scanner
	file File
}

func (p *parser) trimmed() []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(lines.PlainSpaces(p.Bytes()), []byte("\ufeff")))
}

func (p *parser) entry(header string) error {
	if len(p.file.Entries) == seqfile.MaxRows {
		return p.Fail(seqfile.ErrTooManyRows)
	}
	kind, name, ok := strings.Cut(header[1:], ";")
	switch kind = strings.ToUpper(strings.TrimSpace(kind)); {
	case !ok || len(kind) != 2:
		return p.Fail(fmt.Errorf(`%.40q is not a PIR header like ">P1;name"`, header))
	case kind != "P1" && kind != "F1" && kind != "XX":
		return p.Fail(fmt.Errorf("an entry of type %q is DNA or RNA, not protein (P1)", kind))
	}
	e := Entry{Name: strings.TrimSpace(name), Line: p.Line()}
	if p.Scan() {
		e.Title = string(p.trimmed())
	}
	if isSequence(e.Title) {
		return p.Fail(fmt.Errorf("%q lacks its title line: PIR needs one, even if blank, before the sequence", e.Name))
	}
	if err := p.text(&e); err != nil {
		return err
	}
	p.file.Entries = append(p.file.Entries, e)
	return nil
}

// isSequence reports whether a supposed title is the first line of a sequence,
// which would otherwise be lost without a word.
func isSequence(title string) bool {
	body, ended := strings.CutSuffix(title, "*")
	const symbols = "ABCDEFGHIJKLMNOPQRSTUVWXYZ-./"
	return (ended || len(body) >= 30) && strings.Trim(strings.ToUpper(body), symbols) == ""
}

// text reads the lines of an entry up to its '*'.
func (p *parser) text(e *Entry) error {
	var text []byte
	var first string
	for p.Scan() {
		line := p.trimmed()
		switch {
		case bytes.HasPrefix(line, []byte(">")) && bytes.Contains(line, []byte(";")):
			return p.Fail(fmt.Errorf("%q (line %d) does not end with '*'", e.Name, e.Line))
		case bytes.HasPrefix(line, []byte("C;")):
			continue
		case len(line) == 0:
			// In a double-spaced file, what seemed the first line of text was the title.
			if e.Title == "" && p.Line() == e.Line+3 && first != "" && !isSequence(first) {
				e.Title, e.spans, text = first, nil, nil
			}
			continue
		case e.Title == "" && len(text) == 0 && bytes.Contains(line, []byte(":")):
			e.Title = string(line)
			continue
		case len(text) == 0:
			first = string(line)
		}
		e.spans = append(e.spans, span{len(text), p.Line()})
		text = appendWords(text, line)
		if len(text) > seqfile.MaxLength+1 {
			return p.Fail(fmt.Errorf("the sequence is longer than the limit of %d letters", seqfile.MaxLength))
		}
		if body, ended := bytes.CutSuffix(text, []byte("*")); ended {
			e.Text = string(bytes.TrimRight(body, "*"))
			return nil
		}
	}
	if err := p.Err(); err != nil {
		return err
	}
	return p.Fail(fmt.Errorf("%q (line %d) does not end with '*': is the file cut short?", e.Name, e.Line))
}

// appendWords appends a line without its spaces.
func appendWords(text, line []byte) []byte {
	if !slices.ContainsFunc(line, func(c byte) bool { return c <= ' ' || c >= utf8.RuneSelf }) {
		return append(text, line...)
	}
	for word := range bytes.FieldsSeq(line) {
		text = append(text, word...)
	}
	return text
}
