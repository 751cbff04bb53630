package schema

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Hash identifies a list of values by 128 bits of SHA-256, in hexadecimal.
func Hash[T string | []byte](parts ...T) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(binary.AppendUvarint(nil, uint64(len(part))))
		h.Write([]byte(part))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
