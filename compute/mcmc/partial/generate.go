//go:build ignore

// This program writes the AVX2 kernels of package partial, and from generate_neon.go those for NEON.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"credence/internal/simd/asm"
)

const (
	aminoAcids = 20
	registers  = 3  // in a Vector
	stride     = 96 // bytes in a Vector
)

func main() {
	Package("credence/compute/mcmc/partial")
	ConstraintExpr("!noasm")
	transform()
	join()
	dots()
	Generate()
	generateNEON()
}

func at(p Register, offset int) Mem { return Mem{Base: p, Disp: offset} }

func load(p Register) (v [registers]VecVirtual) {
	for r := range v {
		v[r] = asm.Load32(at(p, 32*r))
	}
	return v
}

// batches repeats body while n is at least size, and takes size from n each time.
func batches(label string, n Register, size int, body func()) {
	Label(label)
	CMPQ(n, U8(size))
	JL(LabelRef(label + "_done"))
	body()
	SUBQ(U8(size), n)
	JMP(LabelRef(label))
	Label(label + "_done")
}

func transform() {
	asm.Begin("transformAVX2", "func(dst, src []Vector, m *Matrix)")
	dst, src, n, m := asm.Base("dst"), asm.Base("src"), asm.Len("src"), asm.Param("m")
	// Three vectors at once share each load of the matrix and hide the latency of the sums.
	batches("three", n, 3, func() { transformBatch(dst, src, m, 3) })
	batches("one", n, 1, func() { transformBatch(dst, src, m, 1) })
	asm.End()
}

func transformBatch(dst, src, m Register, size int) {
	sums := make([][registers]VecVirtual, size)
	for a := range aminoAcids {
		x := make([]VecVirtual, size)
		for k := range x {
			x[k] = YMM()
			VBROADCASTSS(at(src, k*stride+4*a), x[k])
		}
		for r := range registers {
			row := YMM()
			VMOVUPS(at(m, a*stride+32*r), row)
			for k := range x {
				if a == 0 {
					sums[k][r] = YMM()
					VMULPS(row, x[k], sums[k][r])
				} else {
					VFMADD231PS(row, x[k], sums[k][r])
				}
			}
		}
	}
	for k := range sums {
		for r, sum := range sums[k] {
			VMOVUPS(sum, at(dst, k*stride+32*r))
		}
	}
	ADDQ(U32(size*stride), src)
	ADDQ(U32(size*stride), dst)
}

// spread leaves the sum of the eight lanes of v in every lane.
func spread(v VecVirtual) {
	t := YMM()
	VPERM2F128(U8(1), v, v, t)
	VADDPS(t, v, v)
	VPERMILPS(U8(0x4e), v, t)
	VADDPS(t, v, v)
	VPERMILPS(U8(0xb1), v, t)
	VADDPS(t, v, v)
}

func join() {
	asm.Begin("joinAVX2", "func(dst []Vector, sums []float32, a, b []Vector, links []Link, weights *Vector)")
	dst, sums, links, n := asm.Base("dst"), asm.Base("sums"), asm.Base("links"), asm.Len("links")
	sides := []Register{asm.Base("a"), asm.Base("b")}
	weights := load(asm.Param("weights"))
	one := YMM()
	VBROADCASTSS(ConstData("one", F32(1)), one)
	batches("link", n, 1, func() {
		product := weights
		for s, side := range sides {
			p := GP64()
			MOVLQSX(at(links, 4*s), p)
			IMUL3Q(U8(stride), p, p)
			ADDQ(side, p)
			for r := range product {
				next := YMM()
				VMULPS(at(p, 32*r), product[r], next)
				product[r] = next
			}
		}
		sum := YMM()
		VADDPS(product[0], product[1], sum)
		VADDPS(product[2], sum, sum)
		spread(sum)
		VMOVSS(sum.AsX(), at(sums, 0))
		VDIVPS(sum, one, sum)
		for r, p := range product {
			VMULPS(sum, p, p)
			VMOVUPS(p, at(dst, 32*r))
		}
		ADDQ(U8(stride), dst)
		ADDQ(U8(4), sums)
		ADDQ(U8(8), links)
	})
	asm.End()
}

func dots() {
	asm.Begin("dotsAVX2", "func(dst []float32, v *Vector, others []Vector)")
	dst, others, n := asm.Base("dst"), asm.Base("others"), asm.Len("others")
	v := load(asm.Param("v"))
	lanes := func(k int) VecVirtual {
		sum := YMM()
		VMULPS(at(others, k*stride), v[0], sum)
		VFMADD231PS(at(others, k*stride+32), v[1], sum)
		VFMADD231PS(at(others, k*stride+64), v[2], sum)
		return sum
	}
	batches("four", n, 4, func() {
		s0, s1, s2, s3, high := lanes(0), lanes(1), lanes(2), lanes(3), XMM()
		VHADDPS(s1, s0, s0)
		VHADDPS(s3, s2, s2)
		VHADDPS(s2, s0, s0)
		VEXTRACTF128(U8(1), s0, high)
		VADDPS(high, s0.AsX(), high)
		VMOVUPS(high, at(dst, 0))
		ADDQ(U32(4*stride), others)
		ADDQ(U8(16), dst)
	})
	batches("one", n, 1, func() {
		sum := lanes(0)
		spread(sum)
		VMOVSS(sum.AsX(), at(dst, 0))
		ADDQ(U8(stride), others)
		ADDQ(U8(4), dst)
	})
	asm.End()
}
