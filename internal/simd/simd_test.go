package simd

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// When a kernel runs short of registers, avo takes those that only AVX-512 has and says nothing.
// The kernel then passes its tests on a CPU that has them, and crashes on the others.
func TestAVX2KernelsNeedNoAVX512(t *testing.T) {
	var (
		kernel = regexp.MustCompile(`(?s)// Requires: [^\n]*\nTEXT ·(\w+)AVX2\(.*?\tRET\n`)
		avx512 = regexp.MustCompile(`AVX512\w*|\b([XY](1[6-9]|[23]\d)|Z\d+|K[0-7])\b`)
		module = os.DirFS("../..")
		seen   int
	)
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_amd64.s") {
			return err
		}
		text, err := fs.ReadFile(module, path)
		for _, match := range kernel.FindAllSubmatch(text, -1) {
			seen++
			if found := avx512.Find(match[0]); found != nil {
				t.Errorf("%s: %sAVX2 uses %s", path, match[1], found)
			}
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Fatalf("read %d kernels: %v", seen, err)
	}
}
