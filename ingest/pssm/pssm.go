// Package pssm reads the ASCII profiles of PSI-BLAST (psiblast -out_ascii_pssm,
// blastpgp -Q). A file may hold [profile.MaxLength] positions.
package pssm

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"credence/ingest/lines"
	"credence/ingest/profile"
	"credence/internal/protein"
)

// background is BLAST's amino-acid composition (Robinson and Robinson 1991),
// per thousand, in the order of [protein.Letters].
var background = [protein.Size]float64{
	78.05, 51.29, 44.87, 53.64, 19.25, 42.64, 62.95, 73.77, 21.99, 51.42,
	90.19, 57.44, 22.43, 38.56, 52.03, 71.20, 58.41, 13.30, 32.16, 64.41,
}

// lambda is the scale of BLOSUM62, in nats per unit, to which PSI-BLAST scales its scores.
const lambda = 0.3176

// Read returns the profile in a PSSM file. Its frequencies are those that the
// scores imply, background × exp(λ score), which include PSI-BLAST's
// pseudocounts. The file's percentages are not used: they come without a depth,
// and are all 0 where only the query covers a position.
func Read(r io.Reader) (profile.Matrix, error) {
	m := profile.Matrix{Smoothed: true}
	var sequence []byte
	var order []uint8
	ended := false
	s := lines.NewScanner(r)
	for s.Scan() {
		// Old BLAST gives a score three characters, so that -10 touches the one before.
		fields := strings.Fields(strings.ReplaceAll(s.Text(), "-", " -"))
		switch {
		case len(fields) == 0:
		case order == nil:
			order = letters(fields)
		case fields[0] == "K":
			ended = true
		case ended && letters(fields) != nil:
			return m, s.Fail(errors.New("a second profile starts here: give one file for each"))
		case !ended:
			letter, column, err := position(fields, order, len(sequence)+1)
			if err != nil {
				return m, s.Fail(err)
			}
			sequence, m.Columns = append(sequence, letter), append(m.Columns, column)
		}
	}
	m.Sequence = string(sequence)
	err := s.Err()
	if err == nil && len(sequence) == 0 {
		err = s.Fail(errors.New("no scores: expected a line of the twenty amino acids, then a line for each position"))
	}
	return m, err
}

// letters returns the residue code of each column, or nil if this is not the heading.
func letters(fields []string) []uint8 {
	if len(fields) < protein.Size {
		return nil
	}
	var seen [protein.Size]bool
	order := make([]uint8, protein.Size)
	for k := range order {
		order[k] = protein.Code(fields[k][0])
		if len(fields[k]) != 1 || order[k] == protein.Unknown || seen[order[k]] {
			return nil
		}
		seen[order[k]] = true
	}
	return order
}

func position(fields []string, order []uint8, number int) (letter byte, column profile.Column, err error) {
	switch {
	case number > profile.MaxLength:
		return 0, column, profile.ErrTooLong
	case fields[0] != strconv.Itoa(number):
		return 0, column, fmt.Errorf("expected position %d, found %q", number, fields[0])
	case len(fields) < 2+protein.Size:
		return 0, column, fmt.Errorf("position %d is cut short: expected a residue and twenty scores", number)
	}
	if letter, err = profile.Letter(fields[1]); err != nil {
		return 0, column, err
	}
	for k, code := range order {
		score, err := strconv.ParseInt(fields[2+k], 10, 8)
		if err != nil {
			return 0, column, fmt.Errorf("%q is not a PSI-BLAST score", fields[2+k])
		}
		column.Frequencies[code] = float32(background[code] * math.Exp(lambda*float64(score)))
	}
	column.Normalise()
	return letter, column, nil
}
