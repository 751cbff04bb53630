// Package partial holds the arithmetic of Felsenstein's algorithm on batches of
// characters. Vectors come in two forms. A profile is the distribution of a
// character's amino acid given the leaves behind it, and sums to 1. A message is
// what a profile says about the far end of an edge, as odds against the
// stationary distribution. Both stay within float32's range on any tree.
package partial

import "credence/internal/protein"

//go:generate go run generate.go generate_neon.go -out kernels_amd64.s -stubs kernels_amd64.go -pkg partial

// Vector has a number for each amino acid, then zeros to fill three AVX registers.
type Vector [24]float32

// Matrix has a vector for each amino acid.
type Matrix [protein.Size]Vector

// Ones is the message of a character that does not exist.
var Ones = Vector{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// Link names one vector in each of two slices.
type Link struct{ A, B int32 }

// Transform sets dst[k] to Σ_a src[k][a]·m[a].
func Transform(dst, src []Vector, m *Matrix) { transform(dst[:len(src)], src, m) }

// Join sets dst[k] to the product, entry by entry, of weights and the two vectors
// that links[k] names, scaled to sum to 1. The sum before scaling goes to sums[k]
// and must be above 0. Every link must be within range.
func Join(dst []Vector, sums []float32, a, b []Vector, links []Link, weights *Vector) {
	join(dst[:len(links)], sums[:len(links)], a, b, links, weights)
}

// Dots sets dst[k] to the dot product of v and others[k].
func Dots(dst []float32, v *Vector, others []Vector) { dots(dst[:len(others)], v, others) }

func transformPlain(dst, src []Vector, m *Matrix) {
	for k := range src {
		var out Vector
		for a := range m {
			x := src[k][a]
			if x == 0 {
				continue
			}
			for b := 0; b < protein.Size; b += 4 {
				out[b] += x * m[a][b]
				out[b+1] += x * m[a][b+1]
				out[b+2] += x * m[a][b+2]
				out[b+3] += x * m[a][b+3]
			}
		}
		dst[k] = out
	}
}

func joinPlain(dst []Vector, sums []float32, a, b []Vector, links []Link, weights *Vector) {
	for k, l := range links {
		var out Vector
		var sum float32
		x, y := &a[l.A], &b[l.B]
		for i := range protein.Size {
			out[i] = weights[i] * x[i] * y[i]
			sum += out[i]
		}
		scale := 1 / sum
		for i := range protein.Size {
			out[i] *= scale
		}
		dst[k], sums[k] = out, sum
	}
}

func dotsPlain(dst []float32, v *Vector, others []Vector) {
	for k := range others {
		o := &others[k]
		var s0, s1, s2, s3 float32
		for i := 0; i < protein.Size; i += 4 {
			s0 += v[i] * o[i]
			s1 += v[i+1] * o[i+1]
			s2 += v[i+2] * o[i+2]
			s3 += v[i+3] * o[i+3]
		}
		dst[k] = (s0 + s1) + (s2 + s3)
	}
}
