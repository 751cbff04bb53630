package shell

import (
	"errors"
	"io"
	"os"

	"credence/query/tabular"
)

// outputFile is where .output sends results.
type outputFile struct {
	path   string
	series tabular.Series
}

// format returns the format of the next result, for reading or changing.
func (s *Shell) format() *tabular.Format {
	if s.file != nil {
		return &s.file.series.Options.Format
	}
	return &s.options.Format
}

// show writes a result. The first one replaces the output file and later ones
// are added to it, each whole or not at all.
func (s *Shell) show(t tabular.Table) error {
	if s.file == nil {
		if s.options.Format.IsBinary() {
			return errors.New(string(s.options.Format) + " needs a file; name one with .output")
		}
		return tabular.Write(s.Stdout, t, s.options)
	}
	series := s.file.series
	series.Options.Precision = s.options.Precision
	put := appendFile
	if series.Written == 0 {
		put = s.WriteFile
	}
	err := put(s.file.path, func(w io.Writer) error {
		series.To = w
		return series.Write(t)
	})
	if err == nil {
		s.file.series.Written++
	}
	return err
}

func appendFile(path string, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err != nil && info.Mode().IsRegular() {
		return errors.Join(err, os.Truncate(path, info.Size()))
	}
	return err
}
