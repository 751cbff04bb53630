package lines_test

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"credence/internal/format/lines"
)

// FuzzScanner reads a byte at a time, so that every CRLF is split between two reads.
func FuzzScanner(f *testing.F) {
	for _, text := range []string{"", "a", "a\n", "a\r", "a\r\nb\rc\n\nd", "\r\r\n\n", strings.Repeat("a", 255) + "\r\n" + strings.Repeat("b", 600) + "\rc\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
			want = append(want, strings.TrimSuffix(line, "\n"))
		}
		s := lines.NewScanner(iotest.OneByteReader(strings.NewReader(text)))
		for s.Scan() {
			got = append(got, s.Text())
		}
		if !slices.Equal(got, want) || s.Line() != len(want) || s.Err() != nil {
			t.Errorf("got %q in %d lines, %v; want %q", got, s.Line(), s.Err(), want)
		}
	})
}

func TestLongLineIsRefusedAtItsPlace(t *testing.T) {
	s := lines.NewScanner(strings.NewReader("a\n" + strings.Repeat("b", lines.MaxLength+1)))
	if !s.Scan() || s.Scan() {
		t.Fatal("want the first line and no other")
	}
	if got, want := lines.InFile("x.fasta", s.Err()).Error(), "x.fasta:2: line is longer than the limit of 16 MiB"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
