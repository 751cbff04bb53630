//go:build !noasm

package tkf92

func fastestKernels() rowKernels {
	return rowKernels{forwardRowNEON, backwardRowNEON, viterbiRowNEON, classRowNEON}
}
