//go:build !noasm

package surface

import "credence/internal/simd"

//go:generate go run generate.go -out hide_amd64.s -stubs stubs_amd64.go -pkg surface

func (m *molecule) hide(i int, partners []int32) {
	const lanes = 4
	if !simd.AVX2 || len(partners) < lanes {
		m.plainHide(i, partners)
		return
	}
	hideAVX2(&m.spheres[0].x, &m.exposed[0].low, &m.caps[0].low, &opposite[0], i, partners)
}
