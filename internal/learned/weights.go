package learned

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"credence/internal/model/crf"
	"credence/internal/model/seqpair"
)

// Model is the pair model with its calibration. It never changes, so workers may share it.
type Model struct {
	Pair            *seqpair.Model
	pairs, residues *calibrator
}

// Uncalibrated returns a model whose confidence is the pair model's own posterior.
func Uncalibrated(pair *seqpair.Model) *Model {
	return &Model{pair, newCalibrator(pairInputs), newCalibrator(residueInputs)}
}

// A weights file is little-endian: the magic line, the format's version, the
// encoder's architecture, the parameters of the pair model and of the two
// calibrations, and the SHA-256 of all that.
const magic = "credence aligner weights\n"

// FormatVersion changes with the file's layout and with the meaning of any input.
const FormatVersion = 2

//go:embed builtin.weights
var builtinWeights []byte

// Builtin returns the model that ships in the binary.
var Builtin = sync.OnceValue(func() *Model {
	m, err := Parse(builtinWeights)
	if err != nil {
		panic("learned: built-in weights: " + err.Error())
	}
	return m
})

// BuiltinHash is the [Hash] of the built-in model, without the cost of loading it.
func BuiltinHash() string { return Hash(builtinWeights) }

// Hash returns the checksum, in hexadecimal, of a weights file that [Parse] accepts.
// It covers every fitted number. With [Version], it says whether a result is stale.
func Hash(file []byte) string { return crf.Hash(file) }

func (m *Model) parameters() [][]float32 {
	return [][]float32{m.Pair.Params, m.pairs.params, m.residues.params}
}

type header struct {
	Version uint32
	crf.Architecture
}

// Bytes returns the model's weights file.
func (m *Model) Bytes() []byte {
	file, _ := binary.Append([]byte(magic), binary.LittleEndian, header{FormatVersion, m.Pair.Architecture}) // it has a fixed size
	for _, v := range slices.Concat(m.parameters()...) {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(v))
	}
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

// Parse reads a weights file.
func Parse(file []byte) (*Model, error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return nil, errors.New("not a weights file from `credence train --aligner`")
	}
	var h header
	start, end := len(magic)+binary.Size(h), len(file)-sha256.Size
	if end < start || sha256.Sum256(file[:end]) != [sha256.Size]byte(file[end:]) {
		return nil, errors.New("the weights file is damaged or cut short: its checksum does not match")
	}
	if _, err := binary.Decode(file[len(magic):], binary.LittleEndian, &h); err != nil || h.Version != FormatVersion {
		return nil, fmt.Errorf("the weights file has format %d and this credence reads format %d: train it again with this version", h.Version, FormatVersion)
	}
	if err := h.Check(); err != nil {
		return nil, err
	}
	m, body := Uncalibrated(seqpair.Empty(h.Architecture)), file[start:end]
	if len(body) != 4*(len(m.Pair.Params)+len(m.pairs.params)+len(m.residues.params)) {
		return nil, errors.New("the weights do not fit the model that their file describes")
	}
	for _, params := range m.parameters() {
		for k := range params {
			if params[k], body = math.Float32frombits(binary.LittleEndian.Uint32(body)), body[4:]; params[k]-params[k] != 0 {
				return nil, errors.New("a weight is not finite")
			}
		}
	}
	m.Pair.Freeze()
	return m, nil
}
