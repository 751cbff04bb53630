package protein

import "strings"

// Letters lists the twenty amino acids in the order of PAML's matrices. A
// residue's code is its index here.
const Letters = "ARNDCQEGHILKMFPSTWYV"

const (
	// Size is the number of standard amino acids.
	Size = len(Letters)
	// Unknown is the code of X, B, Z, J and O. It has odds 1 against everything.
	Unknown = uint8(Size)
)

// Code returns the code of an upper-case letter. Selenocysteine counts as cysteine.
func Code(letter byte) uint8 {
	if letter == 'U' {
		letter = 'C'
	}
	if i := strings.IndexByte(Letters, letter); i >= 0 {
		return uint8(i)
	}
	return Unknown
}

// Encode returns the code of every letter of an upper-case sequence.
func Encode(sequence string) []uint8 {
	codes := make([]uint8, len(sequence))
	for i := range codes {
		codes[i] = Code(sequence[i])
	}
	return codes
}
