package source_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/gzip"

	"credence/internal/parallel"
	"credence/internal/source"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func gz(t *testing.T, text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write([]byte(text))
	must(t, err, w.Close())
	return b.String()
}

// tarball packs pairs of name and content. Content that starts with "->" is a link.
func tarball(t *testing.T, pairs ...string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for pair := range slices.Chunk(pairs, 2) {
		if target, ok := strings.CutPrefix(pair[1], "->"); ok {
			must(t, w.WriteHeader(&tar.Header{Name: pair[0], Typeflag: tar.TypeSymlink, Linkname: target}))
			continue
		}
		must(t, w.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))}))
		_, err := w.Write([]byte(pair[1]))
		must(t, err)
	}
	must(t, w.Close())
	return b.String()
}

func walk(name, content string) iter.Seq2[source.File, error] {
	return source.WalkFS(fstest.MapFS{name: {Data: []byte(content)}}, []string{name}, nil)
}

func listing(files iter.Seq2[source.File, error]) string {
	var results []string
	for result, err := range parallel.Map(files, 2, func(f source.File) (string, error) {
		text, err := f.Text()
		return fmt.Sprintf("%s=%.20s", f.Path, text), err
	}) {
		if err != nil {
			result = err.Error()
		}
		results = append(results, result)
	}
	return strings.Join(results, "; ")
}

func TestFiles(t *testing.T) {
	archive := tarball(t, "./b/x", "1", "b/._x", "2", "__MACOSX/y", "3", "../../a.gz", gz(t, "4"), "/c", "5")
	zeros := gz(t, string(make([]byte, 1<<20)))
	for _, c := range []struct{ name, content, want string }{
		{"utf8", "\xef\xbb\xbfé", "utf8=é"},
		{"little", "\xff\xfe\xe9\x00", "little=é"},
		{"big.GZ", gz(t, "\xfe\xff\x00\xe9"), "big.GZ=é"},
		{"latin1", "\xe9a", "latin1=\ufffda"},
		{"grepped", "\x1b[01;31m\x1b[KATOM\x1b[m\x1b[K 1\x1b[0m", "grepped=ATOM 1"},
		{"unpacked.gz", "text", "unpacked.gz=text"},
		{"packed", gz(t, "te") + gz(t, "xt"), "packed=text"},
		{"cut.gz", gz(t, "text")[:15], "cut.gz: the file is cut short"},
		{"a.tar", archive, "a.tar/b/x=1; a.tar/a.gz=4; a.tar/c=5"},
		{"a.TGZ", gz(t, archive), "a.TGZ/b/x=1; a.TGZ/a.gz=4; a.TGZ/c=5"},
		{"a.tar.gz", gz(t, archive[:1024]), "a.tar.gz/b/x=1; a.tar.gz: the file is cut short"},
		{"page.tar.gz", strings.Repeat("<html>", 100), "page.tar.gz: not a tar archive, or a damaged one"},
		{"l.tar", tarball(t, "x", "->y"), "l.tar/x: a link inside an archive is not followed: unpack the archive first"},
		{"a.tar.xz", "", "a.tar.xz: .xz files are not read, only .gz, .tar and .tar.gz: unpack it first"},
		{"bomb.gz", strings.Repeat(zeros, 100), "bomb.gz: expands past the limit of 200 times its compressed size"},
		{"b.tgz", gz(t, tarball(t, "x", string(make([]byte, 40<<20)))), "b.tgz: expands past the limit of 200 times its compressed size"},
		{"b.tar", tarball(t, "x.gz", strings.Repeat(zeros, 100)), "b.tar/x.gz: expands past the limit of 200 times its compressed size"},
	} {
		if got := listing(walk(c.name, c.content)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	f := source.File{Path: "set.tar/d/1abc.A.PDB.GZ"}
	if got, want := []string{f.Dir(), f.Name(), f.Stem(), f.Ext()}, []string{"set.tar/d", "1abc.A.PDB", "1abc.A", ".pdb"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"d/b/x", "d/a", "d/.git/x", "d/._a", "d/__MACOSX/x", "d/skip", "out/y", ".named"} {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(filepath.Base(name)), 0o600))
	}
	for link, target := range map[string]string{"d/b/loop": "..", "d/c": "../out", "d/e": "a", "d/f": "gone", "d/g": "../out"} {
		if err := os.Symlink(filepath.FromSlash(target), link); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	got := listing(source.Walk([]string{"d/", ".named"}, func(f source.File) bool { return f.Name() != "skip" }))
	if want := "d/a=a; d/b/x=x; d/c/y=y; d/e=a; d/f: a link that leads nowhere; .named=.named"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for f, err := range source.Walk([]string{"absent"}, nil) {
		if !errors.Is(err, os.ErrNotExist) || f.Path != "absent" {
			t.Errorf("got %q, %v", f.Path, err)
		}
	}
}

func TestFileSizeLimit(t *testing.T) {
	name := filepath.Join(t.TempDir(), "huge")
	must(t, os.WriteFile(name, nil, 0o600), os.Truncate(name, source.MaxFileSize+1))
	if got := listing(source.Walk([]string{name}, nil)); !strings.HasSuffix(got, "larger than the limit of 512 MiB for one file") {
		t.Errorf("got %q", got)
	}
}

func TestSpoolKeepsEntriesPastItsMemory(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	var spool source.Spool
	var kept []source.File
	for f, err := range walk("a.tar", tarball(t, "fill", string(make([]byte, 64<<20)), "x", "xx", "y", "yyy")) {
		must(t, err)
		f, err = spool.Keep(f)
		must(t, err)
		kept = append(kept, f)
	}
	for i, want := range []string{"xx", "yyy"} {
		if text, err := kept[i+1].Text(); err != nil || string(text) != want {
			t.Errorf("got %q, %v; want %q", text, err, want)
		}
	}
	must(t, spool.Close())
	if _, err := kept[1].Text(); err == nil {
		t.Error("an entry past the limit was still in memory")
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
