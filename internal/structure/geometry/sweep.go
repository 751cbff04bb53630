package geometry

import "gonum.org/v1/gonum/spatial/r3"

//go:generate go run generate.go generate_contacts.go generate_neon.go -out sweep_amd64.s -stubs stubs_amd64.go -pkg geometry

const lanes = 8

// block holds pairs of points by coordinate, in the layout that generate.go reads.
type block struct {
	moving, fixed [3][lanes]float32
	weight        [lanes]float32 // scratch
}

// padding is the x of the fixed point in an unused lane: so far away that the
// pair counts for nothing, yet near enough that its weight is not denormal.
const padding = 1e6

// sweepInput is a motion as three rows of (rotation, shift), then d0² and the squared GDT cutoffs.
type sweepInput struct {
	rows    [3][4]float32
	scale   float32
	cutoffs [len(gdtCutoffs)]float32
}

// sweepOutput holds sums over the pairs.
type sweepOutput struct {
	score   float32
	within  [len(gdtCutoffs)]float32
	_       [3]float32
	moments [4][4]float32 // Σ score² · (1, moving) ⊗ (1, fixed)
}

func (s *sweepOutput) sums() moments {
	vec := func(row *[4]float32) r3.Vec {
		return r3.Vec{X: float64(row[1]), Y: float64(row[2]), Z: float64(row[3])}
	}
	m := &s.moments
	return moments{
		weight: float64(m[0][0]),
		moving: r3.Vec{X: float64(m[1][0]), Y: float64(m[2][0]), Z: float64(m[3][0])},
		fixed:  vec(&m[0]),
		cross:  [3]r3.Vec{vec(&m[1]), vec(&m[2]), vec(&m[3])},
	}
}

// plainSweep scores a motion, and weights each pair by the square of its score.
// The score is convex in d², so the weighted least-squares fit never lowers it.
func plainSweep(blocks []block, in *sweepInput, out *sweepOutput) {
	*out = sweepOutput{}
	rx, ry, rz := &in.rows[0], &in.rows[1], &in.rows[2]
	for b := range blocks {
		moving, fixed := &blocks[b].moving, &blocks[b].fixed
		for l := range lanes {
			x, y, z := moving[0][l], moving[1][l], moving[2][l]
			u, v, w := fixed[0][l], fixed[1][l], fixed[2][l]
			dx := rx[0]*x + rx[1]*y + rx[2]*z + rx[3] - u
			dy := ry[0]*x + ry[1]*y + ry[2]*z + ry[3] - v
			dz := rz[0]*x + rz[1]*y + rz[2]*z + rz[3] - w
			square := dx*dx + dy*dy + dz*dz
			score := in.scale / (in.scale + square)
			out.score += score
			for c := range in.cutoffs {
				out.within[c] += float32(count(square <= in.cutoffs[c]))
			}
			weight := score * score
			accumulate(&out.moments[0], weight, u, v, w)
			accumulate(&out.moments[1], weight*x, u, v, w)
			accumulate(&out.moments[2], weight*y, u, v, w)
			accumulate(&out.moments[3], weight*z, u, v, w)
		}
	}
}

func accumulate(row *[4]float32, weight, x, y, z float32) {
	row[0] += weight
	row[1] += weight * x
	row[2] += weight * y
	row[3] += weight * z
}
