// Package english words the parts that many messages share: counts, suggestions
// for a misspelt name, and commands to paste.
package english

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Count returns a number with its noun: "1 family", "1,031 families".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return message.NewPrinter(language.English).Sprintf("%d %s", n, noun)
}

// List joins at most so many names, as "a, b and c". Of more, it counts the last: "a, b and 7 others".
func List(names []string, most int) string {
	if len(names) > most {
		names = append(names[:most-1:most-1], Count(len(names)-most+1, "other"))
	}
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
