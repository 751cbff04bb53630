// Package opened remembers the user's files that this program has read, so that
// it never writes over one of them. Every reader of a user's file opens it here.
package opened

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// File is a regular file as it was when it was opened.
type File struct {
	Path string
	Info fs.FileInfo
}

var (
	mu     sync.Mutex
	byPath = map[string]File{}
	all    Set
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

var stdinTaken atomic.Bool

// Open is [os.Open], and remembers the file. It gives standard input once.
func Open(path string) (*os.File, error) {
	if path == Stdin {
		if stdinTaken.Swap(true) {
			return nil, errors.New("only one of a command's inputs can be -")
		}
		return os.Stdin, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		mu.Lock()
		defer mu.Unlock()
		byPath[path] = File{path, info}
		all.Add(info)
	}
	return f, nil
}

// Files returns the files opened so far, in no order.
func Files() []File {
	mu.Lock()
	defer mu.Unlock()
	return slices.Collect(maps.Values(byPath))
}

// Includes reports whether a file has been opened, under any name.
func Includes(info fs.FileInfo) bool {
	mu.Lock()
	defer mu.Unlock()
	return all.Has(info)
}

// Set holds files, whatever their names. The zero value is empty.
type Set struct{ bySerial map[uint64][]fs.FileInfo }

// Add adds a file that [os.Stat] has described.
func (s *Set) Add(info fs.FileInfo) {
	if s.bySerial == nil {
		s.bySerial = map[uint64][]fs.FileInfo{}
	}
	if !s.Has(info) {
		s.bySerial[serial(info)] = append(s.bySerial[serial(info)], info)
	}
}

// Has reports whether the set holds the file, which may have changed since it was added.
func (s *Set) Has(info fs.FileInfo) bool {
	return slices.ContainsFunc(s.bySerial[serial(info)], func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}
