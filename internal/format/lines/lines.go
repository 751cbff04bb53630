// Package lines reads text line by line for the format packages, and gives
// their errors a line number.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// MaxLength is the longest line, in bytes, that any reader accepts.
const MaxLength = 16 << 20

// Error is a fault in the input at a line counted from 1.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// At places err at a line.
func At(line int, err error) error { return &Error{Line: line, Err: err} }

// InFile names the file that err came from, as "file:line: cause" if err has a line.
func InFile(file string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return fmt.Errorf("%s:%d: %w", file, e.Line, e.Err)
	}
	return fmt.Errorf("%s: %w", file, err)
}

// CheckDecoded refuses text that has lost a letter because its file is not UTF-8.
// Which letter it was depends on a code page that the file does not name.
func CheckDecoded(text string) error {
	if strings.ContainsRune(text, utf8.RuneError) {
		return fmt.Errorf("%.40q has a letter that is not UTF-8: save the file as UTF-8", text)
	}
	return nil
}

// Scanner yields the lines of a text, whether they end in LF, CRLF or CR.
type Scanner struct {
	scanner *bufio.Scanner
	line    int
}

// NewScanner returns a Scanner that reads UTF-8 text from r.
func NewScanner(r io.Reader) *Scanner {
	s := bufio.NewScanner(r)
	s.Buffer(make([]byte, 16<<10), MaxLength)
	s.Split(split)
	return &Scanner{scanner: s}
}

// Scan advances to the next line and reports whether there is one.
func (s *Scanner) Scan() bool {
	if !s.scanner.Scan() {
		return false
	}
	s.line++
	return true
}

// Bytes returns the current line without its ending, valid until the next Scan.
func (s *Scanner) Bytes() []byte { return s.scanner.Bytes() }

// Text returns a copy of the current line without its ending.
func (s *Scanner) Text() string { return s.scanner.Text() }

// Line returns the number of the current line.
func (s *Scanner) Line() int { return s.line }

// Fail places err at the current line, or at line 1 of an empty text.
func (s *Scanner) Fail(err error) error { return At(max(s.line, 1), err) }

// Err returns the error that ended scanning, or nil at the end of the text.
func (s *Scanner) Err() error {
	err := s.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return At(s.line+1, fmt.Errorf("line is longer than the limit of %d MiB", MaxLength>>20))
	}
	return err
}

func split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := lineEnd(data)
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0:
		return 0, nil, nil
	case data[end] == '\n':
		return end + 1, data[:end], nil
	case end+1 == len(data) && !atEOF:
		return 0, nil, nil // an LF may follow this CR
	case end+1 < len(data) && data[end+1] == '\n':
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// lineEnd is bytes.IndexAny(data, "\r\n"), but uses vector instructions. It takes a
// stretch at a time, or a text that has only one of the two would be read to its end for each line.
func lineEnd(data []byte) int {
	const stretch = 256
	for from := 0; from < len(data); from += stretch {
		part := data[from:min(from+stretch, len(data))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return from + cr
		}
		if lf >= 0 {
			return from + lf
		}
	}
	return -1
}
