package ingest

import (
	"fmt"
	"strings"
	"unicode"

	"credence/ingest/source"
	"credence/internal/english"
)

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

// withoutExtension turns the name of a file, such as 1rtp.pdb, into its protein's.
func withoutExtension(name string) string {
	if f := (source.File{Path: name}); formatOfExtension(f.Ext()) != "" {
		return f.Stem()
	}
	return name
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
