package threading

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"sync"
)

// A weights file is little-endian: the magic line, the format's version, the
// Architecture, Tables and Tuning, the parameters, each sketch of the panel after
// its size, and the SHA-256 of all that.
const (
	magic = "credence threading weights\n"
	// version changes with the layout and with the meaning of any feature.
	version = 1
)

// MaxWeightsSize is above the size of the largest architecture's file.
const MaxWeightsSize = 1 << 29

//go:embed builtin.weights
var builtinWeights []byte

// Builtin returns the model that ships in the binary.
var Builtin = sync.OnceValue(func() *Model {
	m, err := Parse(builtinWeights)
	if err != nil {
		panic("threading: built-in weights: " + err.Error())
	}
	return m
})

// BuiltinHash is the [Hash] of the built-in model, without the cost of loading it.
func BuiltinHash() string { return Hash(builtinWeights) }

// Hash returns the checksum, in hexadecimal, of a weights file that [Parse] accepts.
func Hash(file []byte) string { return hex.EncodeToString(file[len(file)-sha256.Size:]) }

// Bytes returns the model's weights file.
func (m *Model) Bytes() []byte {
	file := bytes.NewBufferString(magic)
	put := func(part any) {
		if err := binary.Write(file, binary.LittleEndian, part); err != nil {
			panic(err) // every part has a fixed size
		}
	}
	for _, part := range []any{uint32(version), &m.Architecture, &m.Tables, &m.Tuning, m.Params} {
		put(part)
	}
	for _, member := range m.Panel {
		data := member.Bytes()
		put(uint32(len(data)))
		put(data)
	}
	sum := sha256.Sum256(file.Bytes())
	return append(file.Bytes(), sum[:]...)
}

// Parse reads a weights file. The model refers to file.
func Parse(file []byte) (*Model, error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok {
		return nil, errors.New("not a weights file from `credence train`")
	}
	if len(rest) < 4+sha256.Size {
		return nil, errors.New("the weights file is cut short")
	}
	if v := binary.LittleEndian.Uint32(rest); v != version {
		return nil, fmt.Errorf("the weights file has format %d and this credence reads format %d: train it again with this version", v, version)
	}
	end := len(file) - sha256.Size
	if sha256.Sum256(file[:end]) != [sha256.Size]byte(file[end:]) {
		return nil, errors.New("the weights file is damaged or cut short: its checksum does not match")
	}
	m, err := parseBody(file[len(magic)+4 : end])
	if err != nil {
		return nil, fmt.Errorf("the weights do not fit the model that their file describes: %w", err)
	}
	return m, nil
}

func parseBody(body []byte) (*Model, error) {
	m := new(Model)
	take := func(parts ...any) error {
		for _, part := range parts {
			n, err := binary.Decode(body, binary.LittleEndian, part)
			if err != nil {
				return errors.New("too few numbers")
			}
			body = body[n:]
		}
		return nil
	}
	if err := take(&m.Architecture, &m.Tables, &m.Tuning); err != nil {
		return nil, err
	}
	if err := m.Check(); err != nil {
		return nil, err
	}
	m.network = newNetwork(m.Architecture)
	m.Params = make([]float32, m.Layout.Size)
	if err := take(m.Params); err != nil {
		return nil, err
	}
	for _, v := range m.Params {
		if math.IsNaN(float64(v - v)) {
			return nil, errors.New("a weight is not finite")
		}
	}
	for len(body) > 0 {
		var size uint32
		if err := take(&size); err != nil || int(size) > len(body) {
			return nil, errors.New("too many numbers")
		}
		member, err := ParseSketch(body[:size])
		if err != nil {
			return nil, errors.New("too many numbers")
		}
		m.Panel, body = append(m.Panel, member), body[size:]
	}
	return m, nil
}
