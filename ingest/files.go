package ingest

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"credence/ingest/source"
	"credence/ingest/table"
	"credence/internal/english"
)

// walk yields the files that the user named, and those in folders and archives
// whose extension is of one of the formats and which keep, if not nil, accepts.
// It reports progress, and how many files it passed over.
func (l *Loader) walk(paths []string, formats []format, keep func(source.File) bool) iter.Seq2[source.File, error] {
	known := func(f source.File) bool { return f.Given || slices.Contains(formats, formatOfExtension(f.Ext())) }
	wanted := func(f source.File) bool { return known(f) && (keep == nil || keep(f)) }
	return func(yield func(source.File, error) bool) {
		total := countFiles(paths, wanted)
		var done, found, others int
		var other string
		for f, err := range source.Walk(paths, func(f source.File) bool {
			if known(f) {
				found++
			} else if others++; others == 1 {
				other = f.Path
			}
			return wanted(f)
		}) {
			if !yield(f, err) {
				return
			}
			if done++; done <= total {
				l.Progress(float64(done) / float64(total))
			}
		}
		if others > 0 {
			l.Report(Event{Outcome: Note, Noun: "passed over", Name: english.Count(others, "file"),
				Reason: fmt.Sprintf("no extension of %s, as in %s", either(formats), other)})
		}
		if found == 0 && done == 0 {
			yield(source.File{}, fmt.Errorf("%s: no %s file is there", strings.Join(paths, ", "), either(formats)))
		}
	}
}

// countFiles leaves out archives, which would have to be read twice.
func countFiles(paths []string, wanted func(source.File) bool) (n int) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		extension := source.File{Path: path}.Ext()
		return extension == ".tar" || extension == ".tgz"
	})
	for range source.Walk(paths, wanted) { //nolint:errcheck // an error is an item too, which the real walk reports
		n++
	}
	return n
}

// readTable reads the one file at path.
func readTable(path string) ([]table.Row, error) {
	for f, err := range source.Walk([]string{path}, nil) {
		if err != nil {
			return nil, err
		}
		if f.Given {
			return source.Parse(f, table.Read)
		}
		break
	}
	return nil, fmt.Errorf("%s: expected a file, not a folder or an archive", path)
}

// checkName refuses a name that cannot be typed or shown on a line.
func checkName(name string) error {
	if strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q cannot be a name: it is blank or has a control character", name)
	}
	return nil
}

// checkChosenName is checkName for a collection or method, which options name in lists that are trimmed.
func checkChosenName(name string) error {
	if err := checkName(name); err != nil || strings.TrimSpace(name) == name {
		return err
	}
	return fmt.Errorf("%q cannot be a name: it starts or ends with a space", name)
}

// Selection is a list of the proteins to load. A nil one takes them all.
type Selection struct {
	path  string
	names map[string]int  // with their lines
	stems map[string]bool // of the files that may hold them
	found map[string]bool
}

// ReadSelection reads names from the first column of a file, or from the column headed "name".
func ReadSelection(path string) (*Selection, error) {
	rows, err := readTable(path)
	if err != nil {
		return nil, err
	}
	t, ok := table.Find(rows, "name")
	if !ok {
		t = table.Named(rows, "name")
	}
	s := &Selection{path: path, names: map[string]int{}, stems: map[string]bool{}, found: map[string]bool{}}
	for _, r := range t.Rows {
		name := withoutExtension(strings.TrimPrefix(r.Cell(t.Column("name")), ">"))
		if name == "" {
			continue
		}
		s.names[name], s.stems[name] = r.Line, true
		if at := strings.LastIndexByte(name, '_'); at > 0 {
			s.stems[name[:at]] = true
		}
	}
	if len(s.names) == 0 {
		return nil, place{path, 1}.errorf("the list has no names")
	}
	return s, nil
}

// withoutExtension turns the name of a file, such as 1rtp.pdb, into its protein's.
func withoutExtension(name string) string {
	if f := (source.File{Path: name}); formatOfExtension(f.Ext()) != "" {
		return f.Stem()
	}
	return name
}

// mayHold reports whether a file's name is that of a listed protein, less any chain.
func (s *Selection) mayHold(f source.File) bool { return s == nil || s.stems[f.Stem()] }

// has reports whether any of a protein's names is listed. It is safe for concurrent use.
func (s *Selection) has(names ...string) bool {
	return s == nil || slices.ContainsFunc(names, func(name string) bool { return s.names[withoutExtension(name)] > 0 })
}

func (s *Selection) mark(names ...string) {
	for _, name := range names {
		if s != nil {
			s.found[withoutExtension(name)] = true
		}
	}
}

// missing returns an error that names the listed proteins which were never marked.
func (s *Selection) missing() error {
	if s == nil {
		return nil
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.names)), func(name string) bool { return s.found[name] })
	if len(names) == 0 {
		return nil
	}
	return place{s.path, s.names[names[0]]}.errorf("none of the files gave %s", some(names))
}

// some lists the first few names.
func some(names []string) string {
	const shown = 8
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and " + english.Count(len(names)-shown, "other")
	}
	return strings.Join(names, ", ")
}

// IsDataFile reports whether a name has the extension of a format that can be loaded.
func IsDataFile(name string) bool { return withoutExtension(name) != name }
