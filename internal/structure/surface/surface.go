// Package surface measures the solvent-accessible area of a set of spheres.
//
// Each sphere carries 128 dots, as in Shrake and Rupley (1973). The dots that a
// neighbour hides are looked up as a bit mask by its direction and distance, as
// in Le Grand and Merz (1993).
package surface

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/structure/geometry"
)

// Probe is the radius of a water molecule in Å.
const Probe = 1.4

const (
	dots   = 128
	side   = 32 // directions are the cells of a side × side octahedral map
	levels = 64 // steps of the cosine of a cap's half angle, from -1 to 1
)

type mask struct{ low, high uint64 }

// caps holds, by direction and level, the dots within that angle of the direction.
var caps = sync.OnceValue(func() *[side * side * levels]mask {
	table := new([side * side * levels]mask)
	var lattice [dots]r3.Vec
	for k := range lattice { // a Fibonacci lattice
		z := 1 - (2*float64(k)+1)/dots
		sin, cos := math.Sincos(float64(k) * 2 * math.Pi / math.Phi)
		lattice[k] = r3.Vec{X: cos * math.Sqrt(1-z*z), Y: sin * math.Sqrt(1-z*z), Z: z}
	}
	for cell := range side * side {
		axis, row := direction(cell), table[cell*levels:][:levels]
		for k, dot := range lattice {
			m := &row[level(r3.Dot(axis, dot))]
			if k < 64 {
				m.low |= 1 << k
			} else {
				m.high |= 1 << (k - 64)
			}
		}
		for l := levels - 2; l >= 0; l-- {
			row[l].low |= row[l+1].low
			row[l].high |= row[l+1].high
		}
	}
	return table
})

// level rounds a cosine down. Level 0 holds every dot and the last level none.
func level(cos float64) int { return min(max(int((cos+1)*((levels-2)/2)), 0), levels-2) }

// nearestLevel rounds a cosine to the nearest level.
func nearestLevel(cos float64) int { return min(max(int((cos+1)*((levels-2)/2)+0.5), 0), levels-1) }

// direction returns the unit vector at the centre of a cell.
func direction(cell int) r3.Vec {
	u, v := (float64(cell/side)+0.5)*2/side-1, (float64(cell%side)+0.5)*2/side-1
	z := 1 - math.Abs(u) - math.Abs(v)
	if z < 0 {
		u, v = math.Copysign(1-math.Abs(v), u), math.Copysign(1-math.Abs(u), v)
	}
	return r3.Unit(r3.Vec{X: u, Y: v, Z: z})
}

// sphere is an atom with the probe added to its radius. generate.go relies on the order of the fields.
type sphere struct{ x, y, z, radius float64 }

// molecule holds spheres, and the dots of each that no other is yet known to hide.
type molecule struct {
	spheres []sphere
	exposed []mask
	caps    *[side * side * levels]mask
}

// nudge gives coincident centres a direction.
const nudge = 1e-6

// opposite holds, for each cell, the one whose direction is the reverse.
var opposite = func() (cells [side * side]uint16) {
	// across takes a cell's place along one axis, and gives the opposite's along that axis.
	across := func(own, other int) int {
		fromEdge := min(other, side-1-other)
		if own < side/2 {
			return side/2 + fromEdge
		}
		return side/2 - 1 - fromEdge
	}
	for cell := range cells {
		u, v := cell/side, cell%side
		cells[cell] = uint16(across(u, v)*side + across(v, u))
	}
	return cells
}()

// capsOf returns where the table has the dots that two spheres hide of each other. Both caps
// are nearly always less than a hemisphere, and that half of the table fits in the cache.
func (p *sphere) capsOf(q *sphere) [2]uint16 {
	x, y, z := q.x-p.x+nudge, q.y-p.y, q.z-p.z
	square := x*x + y*y + z*z
	// The octahedral map folds the lower half of the sphere outwards.
	scale := 1 / (math.Abs(x) + math.Abs(y) + math.Abs(z))
	fold := (math.Abs(z) - z) * 0.5
	u, v := (x+math.Copysign(fold, x))*scale, (y+math.Copysign(fold, y))*scale
	cell := min(int((u+1)*(side/2)), side-1)*side + min(int((v+1)*(side/2)), side-1)
	// The law of cosines gives each cap.
	inverse, excess := 0.5/(math.Sqrt(square)*p.radius*q.radius), p.radius*p.radius-q.radius*q.radius
	near, far := nearestLevel((square+excess)*q.radius*inverse), max(levels-2-nearestLevel((excess-square)*p.radius*inverse), 0)
	return [2]uint16{uint16(cell*levels + near), opposite[cell]*levels + uint16(far)}
}

// plainHide takes away the dots that sphere i and its partners hide of each other.
// The table is read in a loop of its own, which so waits for no arithmetic.
func (m *molecule) plainHide(i int, partners []int32) {
	var found [32][2]uint16
	low, high := m.exposed[i].low, m.exposed[i].high
	for some := range slices.Chunk(partners, len(found)) {
		for k, j := range some {
			found[k] = m.spheres[i].capsOf(&m.spheres[j])
		}
		for k, j := range some {
			near, far := &m.caps[found[k][0]], &m.caps[found[k][1]]
			low, high = low&^near.low, high&^near.high
			m.exposed[j].low &^= far.low
			m.exposed[j].high &^= far.high
		}
	}
	m.exposed[i] = mask{low, high}
}

// Areas returns the accessible area in Å² of each sphere. Radii do not include
// the probe, and every centre must be located.
func Areas(centres []r3.Vec, radii []float64) []float64 {
	if len(centres) == 0 {
		return nil
	}
	m := molecule{make([]sphere, len(centres)), make([]mask, len(centres)), caps()}
	for i, p := range centres {
		m.spheres[i], m.exposed[i] = sphere{p.X, p.Y, p.Z, radii[i] + Probe}, mask{math.MaxUint64, math.MaxUint64}
	}
	for i, partners := range geometry.Contacts(centres, 2*(slices.Max(radii)+Probe)) {
		m.hide(i, partners)
	}
	areas := make([]float64, len(centres))
	for i, exposed := range m.exposed {
		r := m.spheres[i].radius
		areas[i] = 4 * math.Pi * r * r * float64(bits.OnesCount64(exposed.low)+bits.OnesCount64(exposed.high)) / dots
	}
	return areas
}
