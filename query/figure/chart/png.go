package chart

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"
)

// writePNG writes an opaque image, each row as its difference from the one above. That suits
// a chart, and takes a tenth of the time of image/png, which tries five filters on every row.
func writePNG(w io.Writer, picture *image.RGBA) error {
	const (
		bitDepth, trueColour = 8, 2
		filterUp             = 2
	)
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	var pixels bytes.Buffer
	compressor := zlib.NewWriter(&pixels)
	above, line := make([]byte, 4*width), make([]byte, 1+3*width)
	line[0] = filterUp
	for y := range height {
		row := picture.Pix[y*picture.Stride:][:4*width]
		clear(line[1:])
		for x := range width {
			if here, up := [4]byte(row[4*x:]), [4]byte(above[4*x:]); here != up {
				*(*[3]byte)(line[1+3*x:]) = [3]byte{here[0] - up[0], here[1] - up[1], here[2] - up[2]}
			}
		}
		if _, err := compressor.Write(line); err != nil {
			return err
		}
		above = row
	}
	closing := compressor.Close()

	file := []byte("\x89PNG\r\n\x1a\n")
	addChunk := func(kind string, data []byte) {
		start := len(file) + 4
		file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(data))), kind...), data...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
	}
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	addChunk("IHDR", append(size, bitDepth, trueColour, 0, 0, 0))
	addChunk("IDAT", pixels.Bytes())
	addChunk("IEND", nil)
	_, err := w.Write(file)
	return cmp.Or(closing, err)
}
