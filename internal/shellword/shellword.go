// Package shellword writes users' text into command lines that they can paste.
package shellword

import (
	"regexp"
	"strings"
)

var plain = regexp.MustCompile(`^[\w.,:=+/-]+$`)

// Quote returns text as one word of a POSIX shell.
func Quote(text string) string {
	if plain.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
