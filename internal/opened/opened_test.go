package opened

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsKnownUnderAnyName(t *testing.T) {
	dir := t.TempDir()
	read, link, twin := filepath.Join(dir, "read"), filepath.Join(dir, "link"), filepath.Join(dir, "twin")
	if err := errors.Join(os.WriteFile(read, []byte("MKV"), 0o666), os.WriteFile(twin, []byte("MKV"), 0o666), os.Link(read, link)); err != nil {
		t.Fatal(err)
	}
	f, err := Open(read)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(f.Close(), os.WriteFile(read, []byte("edited since"), 0o666)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{read: true, link: true, twin: false} {
		if info, err := os.Stat(path); err != nil || Includes(info) != want {
			t.Errorf("%s: want %v (%v)", filepath.Base(path), want, err)
		}
	}
}
