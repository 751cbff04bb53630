// Package simdtest lets a test reach the kernels that this CPU would pass over for faster ones.
package simdtest

import (
	"testing"

	"credence/internal/simd"
)

// OnEveryInstructionSet runs a test with each extension that this CPU has, and then with none.
// That leaves plain Go on amd64, and NEON on arm64.
func OnEveryInstructionSet(t *testing.T, test func(*testing.T)) {
	for _, set := range []struct {
		name string
		isOn *bool
	}{{"AVX-512", &simd.AVX512}, {"AVX2", &simd.AVX2}, {"DotProduct", &simd.DotProduct}} {
		if *set.isOn {
			t.Run(set.name, test)
			*set.isOn = false
			defer func() { *set.isOn = true }()
		}
	}
	t.Run("baseline", test)
}
