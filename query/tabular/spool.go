package tabular

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/s2"
)

// spool keeps values in a compressed temporary file, to be read back once.
// A value is its Kind, a varint (the number or the length) and any bytes.
type spool struct {
	file   *os.File
	writer *s2.Writer
	reader *bufio.Reader
	buffer []byte
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "credence-rows-")
	if err != nil {
		return nil, fmt.Errorf("parquet needs a temporary file: %w", err)
	}
	// Where the system allows it, the file is nameless from here on, so no kill leaves it behind.
	os.Remove(file.Name())
	return &spool{file: file, writer: s2.NewWriter(file, s2.WriterConcurrency(1))}, nil
}

func (s *spool) close() {
	s.file.Close()
	os.Remove(s.file.Name())
}

func (s *spool) write(row []Value) error {
	b := s.buffer[:0]
	for _, v := range row {
		word := uint64(len(v.Text))
		switch v.Kind {
		case Integer:
			word = uint64(v.Int)
		case Real:
			word = math.Float64bits(v.Real)
		}
		b = append(binary.AppendUvarint(append(b, byte(v.Kind)), word), v.Text...)
	}
	s.buffer = b
	_, err := s.writer.Write(b)
	return err
}

// rewind ends the writing and starts the reading.
func (s *spool) rewind() error {
	if err := s.writer.Close(); err != nil {
		return err
	}
	_, err := s.file.Seek(0, io.SeekStart)
	s.reader = bufio.NewReader(s2.NewReader(s.file))
	return err
}

func (s *spool) read() (Value, error) {
	kind, err := s.reader.ReadByte()
	if err != nil {
		return Value{}, err
	}
	word, err := binary.ReadUvarint(s.reader)
	switch {
	case err != nil || Kind(kind) == Null:
		return Value{}, err
	case Kind(kind) == Integer:
		return IntValue(int64(word)), nil
	case Kind(kind) == Real:
		return RealValue(math.Float64frombits(word)), nil
	}
	s.buffer = append(s.buffer[:0], make([]byte, word)...)
	_, err = io.ReadFull(s.reader, s.buffer)
	return Value{Kind: Kind(kind), Text: string(s.buffer)}, err
}
