// Package source turns the paths that a user gives (files, folders, gzip files
// and tar archives) into a stream of named files with UTF-8 text.
//
//	files := source.Walk(paths, func(f source.File) bool { return f.Ext() == ".pdb" })
//	for chains, err := range parallel.Map(files, jobs, func(f source.File) ([]protein.Chain, error) {
//		return source.Parse(f, pdb.Read)
//	}) { … }
package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"credence/internal/format/lines"
)

// File is a file in a folder or an archive. It stays readable after the walk
// has moved on, from any goroutine. An archive's entry holds its bytes in
// memory; any other file is opened only by [File.Text].
type File struct {
	Path  string // with forward slashes, through any archive: "set.tar.gz/globin/1mbo.pdb.gz"
	Given bool   // the user named this very file, not a folder or archive that holds it

	stem  string                 // if not that of its name
	load  func() ([]byte, error) // the bytes as stored
	meter *meter                 // its archive's; nil outside one
}

// Name returns the last element of the path, less any ".gz": "1mbo.PDB".
func (f File) Name() string {
	name := path.Base(f.Path)
	if ext := path.Ext(name); strings.EqualFold(ext, ".gz") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Ext returns the extension of [File.Name] in lower case: ".pdb".
func (f File) Ext() string { return strings.ToLower(path.Ext(f.Name())) }

// Stem returns [File.Name] without its extension: "1mbo". A number, as in SCOP's "d1avo.1", is none.
func (f File) Stem() string {
	name := f.Name()
	if strings.Trim(path.Ext(name), ".0123456789") != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return cmp.Or(f.stem, name)
}

// WithStem returns the file with another [File.Stem], or with its own for "".
func (f File) WithStem(stem string) File {
	f.stem = stem
	return f
}

// InMemory reads the file, and returns one that gives that content any number of times, as a pipe does not.
func (f File) InMemory() (File, error) {
	data, err := f.load()
	if err != nil {
		return f, f.fail(err)
	}
	f.load = func() ([]byte, error) { return data, nil }
	return f, nil
}

// Beside returns the file on disk whose name differs only in its extension. It need not exist.
func (f File) Beside(extension string) File {
	other := File{Path: strings.TrimSuffix(f.Path, path.Base(f.Path)) + f.WithStem("").Stem() + extension}
	other.load = loader(host{}, other.Path)
	return other
}

// Dir returns the path of the folder or archive that holds the file.
func (f File) Dir() string { return path.Dir(f.Path) }

// colourCode is what grep's highlighting, or a terminal's log, leaves around text.
var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// Text returns the file's content, decompressed, as UTF-8 without a byte-order
// mark or a terminal's colour codes. Its errors name the file.
func (f File) Text() ([]byte, error) {
	data, err := f.load()
	if err == nil && isGzip(data) {
		data, err = gunzip(data, f.meter)
	}
	if err == nil && (!utf8.Valid(data) || bytes.HasPrefix(data, []byte("\ufeff"))) {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if err != nil {
		return nil, f.fail(err)
	}
	if colourCode.Match(data) { // replacing would copy every file
		data = colourCode.ReplaceAll(data, nil)
	}
	return data, nil
}

// Parse hands the file's text to a format's reader, and names the file in any error.
func Parse[T any](f File, read func(io.Reader) (T, error)) (value T, err error) {
	text, err := f.Text()
	if err != nil {
		return value, err
	}
	if value, err = read(bytes.NewReader(text)); err != nil {
		return value, lines.InFile(f.Path, err)
	}
	return value, nil
}

// fail names the file, once, in an error from reading it.
func (f File) fail(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == f.Path {
		err = e.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short")
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// isGzip goes by content: browsers unpack downloads and leave their names as they were.
func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

func gunzip(data []byte, m *meter) ([]byte, error) {
	var packed io.Reader = bytes.NewReader(data)
	if m == nil {
		m = new(meter)
		packed = m.input(packed)
	}
	r, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	return readAll(m.output(r), min(5*int64(len(data)), MaxFileSize))
}

// readAll reads up to [MaxFileSize] bytes, expecting about size of them.
func readAll(r io.Reader, size int64) ([]byte, error) {
	if size > MaxFileSize {
		return nil, errFileSize
	}
	// An archive can claim any size, so memory is taken only as data arrives.
	buffer := bytes.NewBuffer(make([]byte, 0, min(size, 16<<20)+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(r, MaxFileSize+1))
	if n > MaxFileSize {
		return nil, errFileSize
	}
	return buffer.Bytes(), err
}
