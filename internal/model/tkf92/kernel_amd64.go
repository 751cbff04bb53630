//go:build !noasm

package tkf92

import "credence/internal/simd"

//go:generate go run generate.go generate_avx512.go generate_neon.go -out kernel_amd64.s

func fastestKernels() rowKernels {
	if simd.AVX512 {
		return rowKernels{forwardRowAVX512, backwardRowAVX512, viterbiRowAVX512, classRowAVX2}
	}
	if simd.AVX2 {
		return rowKernels{forwardRowAVX2, backwardRowAVX2, viterbiRowAVX2, classRowAVX2}
	}
	return portableKernels
}

//go:noescape
func forwardRowAVX2(w *weights, emit, x, y, match, del []float64) float64

//go:noescape
func backwardRowAVX2(w *weights, t *backwardCounts, odds, x, y, match, del, matched []float64) (sum float64, first, last int)

//go:noescape
func viterbiRowAVX2(w *weights, emit, x, y, match, del []float64)

//go:noescape
func classRowAVX2(posterior, columns, helix, strand, helix310 []float64) (inHelix, inStrand, in310 float64)

//go:noescape
func forwardRowAVX512(w *weights, emit, x, y, match, del []float64) float64

//go:noescape
func backwardRowAVX512(w *weights, t *backwardCounts, odds, x, y, match, del, matched []float64) (sum float64, first, last int)

//go:noescape
func viterbiRowAVX512(w *weights, emit, x, y, match, del []float64)
