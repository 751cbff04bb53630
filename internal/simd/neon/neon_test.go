package neon

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// generated returns all of the project's arm64 assembly.
func generated(t *testing.T) string {
	var all strings.Builder
	root := os.DirFS("../../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "kernel_arm64.s" {
			return err
		}
		text, err := fs.ReadFile(root, name)
		all.Write(text)
		return err
	})
	if err != nil || all.Len() == 0 {
		t.Fatal("found no kernels:", err)
	}
	return all.String()
}

// GNU as also refuses any instruction past ARMv8.0, but in a kernel that is named for the dot product extension.
func TestEveryWordIsWhatGNUAsMakesOfItsComment(t *testing.T) {
	const assembler = "aarch64-linux-gnu-as"
	if _, err := exec.LookPath(assembler); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	var source strings.Builder
	var words [][]string
	for _, kernel := range strings.Split(generated(t), "\nTEXT ·")[1:] {
		if name, _, _ := strings.Cut(kernel, "("); strings.HasSuffix(name, "DotProduct") {
			source.WriteString(".arch armv8.2-a+dotprod")
		} else {
			source.WriteString(".arch armv8-a")
		}
		for _, word := range regexp.MustCompile(`WORD \$(\w+)(?: // (.*))?`).FindAllStringSubmatch(kernel, -1) {
			words = append(words, word)
			source.WriteString("\n" + word[2])
		}
		source.WriteString("\n")
	}
	object := filepath.Join(t.TempDir(), "words.o")
	as := exec.Command(assembler, "-o", object)
	as.Stdin = strings.NewReader(source.String())
	if output, err := as.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	code, err := file.Section(".text").Data()
	if err != nil || len(code) != 4*len(words) || len(words) == 0 {
		t.Fatalf("%d bytes for %d words: %v", len(code), len(words), err)
	}
	for k, word := range words {
		if want := fmt.Sprintf("0x%08x", binary.LittleEndian.Uint32(code[4*k:])); word[1] != want {
			t.Errorf("%s is %s, want %s", word[2], word[1], want)
		}
	}
}

// write returns the instructions of a kernel.
func write(body func()) string {
	assembly.Reset()
	Kernel("test", "func(x []float32)", body)
	return assembly.String()
}

func TestReservedRegistersAreNeverUsed(t *testing.T) {
	hold := func(n int) string {
		return write(func() {
			var all []Int
			for range n {
				all = append(all, Number(0))
			}
			Advance(1, all...)
		})
	}
	if found := regexp.MustCompile(`R(18|2[7-9]|3\d)\b`).FindString(hold(26)); found != "" {
		t.Error("used", found)
	}
	defer func() {
		if recover() == nil {
			t.Error("found a 27th register")
		}
	}()
	hold(27)
}

func TestACopyIsLeftOutOnlyIfNothingCouldTell(t *testing.T) {
	for name, c := range map[string]struct {
		copies int
		body   func(x Mem, v Vector)
	}{
		"of a value's last use":         {0, func(x Mem, v Vector) { Store(x, MulAdd(v, Zeros32(1), Zeros32(1))) }},
		"of a value that is used again": {1, func(x Mem, v Vector) { Store(x, Add(MulAdd(v, Zeros32(1), Zeros32(1)), v)) }},
		"of a value from before a loop": {1, func(x Mem, v Vector) { Loop(Len("x"), 1, func() { Store(x, Copy(v, 1)) }) }},
		"to an idle register":           {0, func(x Mem, v Vector) { v.Set(Add(v, v)); Store(x, v) }},
		"to one that is still read":     {1, func(x Mem, v Vector) { next := Add(v, v); Store(x, v); v.Set(next); Store(x, v) }},
		"that may be skipped": {1, func(x Mem, v Vector) {
			next := Add(v, v)
			IfEqual(Len("x"), 1, func() { v.Set(next) })
			Store(x, v)
		}},
	} {
		text := write(func() {
			x := Base("x").At(0)
			c.body(x, Load32(x, 1))
		})
		if got := strings.Count(text, "VMOV "); got != c.copies {
			t.Errorf("a copy %s takes %d instructions, want %d:%s", name, got, c.copies, text)
		}
	}
}
