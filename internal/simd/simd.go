// Package simd says which vector instructions the kernels may use. Each kernel
// has a twin in plain Go, which runs on other CPUs and in builds with -tags noasm.
package simd

import "golang.org/x/sys/cpu"

// The instruction sets of this CPU. A test may turn one off, to reach a slower kernel.
var (
	AVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	AVX512 = AVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ
	VNNI   = cpu.X86.HasAVX512VNNI // 8-bit dot products, for use with AVX512

	// Every arm64 CPU has NEON. Apple's, and Graviton from its second generation, add 8-bit dot products.
	DotProduct = cpu.ARM64.HasASIMDDP
)
