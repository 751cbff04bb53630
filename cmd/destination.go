package cmd

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"credence/compute"
	"credence/internal/english"
)

// exportFormat is a way to write a T. Its first extension is that of files in a folder.
type exportFormat[T any] struct {
	write      func(T, io.Writer) error
	extensions []string
}

// destination is where an export goes: stdout, the files that -o names, or a folder.
type destination[T any] struct {
	formats  map[string]exportFormat[T]
	fallback string // the format of a path without an extension

	paths, named []string // from -o and --format
	dir          string

	outputs []output          // once checked
	inDir   map[string]string // the paths written in the folder, by their lower case
}

// output is a format, and its path unless it goes in the folder.
type output struct{ format, path string }

// defineDestination adds -o, --dir and, if there is a choice, --format.
func defineDestination[T any](flags *pflag.FlagSet, formats map[string]exportFormat[T], fallback string) *destination[T] {
	d := &destination[T]{formats: formats, fallback: fallback, inDir: map[string]string{}}
	usage := "write to `FILE`"
	if len(formats) > 1 {
		usage += "; give it again for another format"
		flags.StringSliceVar(&d.named, "format", nil, "`FORMAT`: "+d.names()+" (default: by the file's extension, or "+fallback+"); several with --dir")
	}
	flags.StringArrayVarP(&d.paths, "output", "o", nil, usage)
	flags.StringVar(&d.dir, "dir", "", "write into `FOLDER`, in files named after what they hold")
	return d
}

func (d *destination[T]) names() string {
	return strings.Join(slices.Sorted(maps.Keys(d.formats)), ", ")
}

// check settles the outputs, before any work is done. several says that more than one thing will be written.
func (d *destination[T]) check(several bool) error {
	switch {
	case d.dir != "" && d.paths != nil:
		return misuse("give -o or --dir, not both")
	case d.dir == "" && several:
		return misuse("this makes a file for each of several; name a folder with --dir")
	case d.dir == "" && len(d.named) > 1:
		return misuse("several formats need --dir, or else -o for each without --format")
	case len(d.paths) > 1 && d.named != nil:
		return misuse("with several -o, each file's extension gives its format; leave out --format")
	}
	paths := d.paths
	if paths == nil {
		paths = make([]string, max(1, len(d.named)))
	}
	for k, path := range paths {
		format, err := d.formatOf(k, path)
		if err != nil {
			return err
		}
		d.outputs = append(d.outputs, output{format, path})
	}
	return nil
}

func (d *destination[T]) formatOf(k int, path string) (string, error) {
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case extension == ".gz":
		return "", misuse("exports are not compressed; pipe the output through gzip")
	case d.named != nil:
		name := strings.ToLower(d.named[k])
		if _, ok := d.formats[name]; !ok {
			return "", misuse("--format %q is not one of %s%s", d.named[k], d.names(), english.Suggest(name, slices.Sorted(maps.Keys(d.formats))))
		}
		return name, nil
	case extension == "" || len(d.formats) == 1:
		return d.fallback, nil
	}
	for name, format := range d.formats {
		if slices.Contains(format.extensions, extension) {
			return name, nil
		}
	}
	return "", misuse("no format has the extension %s; choose one of %s with --format", extension, d.names())
}

// write writes every output of a value. In a folder, the files are called after name.
func (d *destination[T]) write(ctx context.Context, env *environment, name string, value T) error {
	for _, o := range d.outputs {
		format := d.formats[o.format]
		if d.dir != "" {
			o.path = filepath.Join(d.dir, fileName(name)+format.extensions[0])
			if err := d.claim(o.path); err != nil {
				return err
			}
		}
		if err := env.writeOutput(ctx, o.path, func(w io.Writer) error { return format.write(value, w) }); err != nil {
			return err
		}
	}
	return nil
}

// claim makes the folder, and refuses a file that this command has written
// there already, as it may have where upper and lower case are the same.
func (d *destination[T]) claim(path string) error {
	key := strings.ToLower(path)
	if info, exists := regularFile(path); exists {
		if earlier, exists := regularFile(d.inDir[key]); exists && os.SameFile(info, earlier) {
			return fmt.Errorf("%s would overwrite %s, which this command has just written", path, d.inDir[key])
		}
	}
	d.inDir[key] = path
	return os.MkdirAll(d.dir, 0o777)
}

// unsafeInFileName matches what would leave the folder, hide a file, look like
// a flag or be refused on Windows, and the % that stands for those.
var unsafeInFileName = regexp.MustCompile(`[[:cntrl:]/\\:*?"<>|%]|^[.-]|^(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// fileName spells a name for a file, as a URL would. Different names stay different.
func fileName(name string) string {
	return unsafeInFileName.ReplaceAllStringFunc(name, func(s string) string { return fmt.Sprintf("%%%02X%s", s[0], s[1:]) })
}

// forEach calls do for every name. It names each failure and goes on, unless there is only one.
func (env *environment) forEach(ctx context.Context, names []string, do func(name string) error) error {
	if len(names) == 1 {
		return do(names[0])
	}
	env.gapsFound = map[string][]compute.Gap{} // finding them can take as long as all the rest
	defer func() { env.gapsFound = nil }()
	failed := 0
	for _, name := range names {
		err := do(name)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			env.warn("%s: %v", name, err)
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d failed; the others are written", failed, len(names))
	}
	return nil
}
