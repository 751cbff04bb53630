package kernel

import "math"

// Pair is two numbers in 16-bit fixed point. An amd64 vector instruction multiplies twice as many of those as of floats.
type Pair [2]int16

// Pack sets each pair to the nearest whole numbers to scale times an element of
// first and of second. Those past the range of 16 bits get its bounds.
func Pack(dst []Pair, first, second []float32, scale float32) {
	pack(dst[:len(whole(first))], first, second[:len(first)], scale)
}

// MulAddPairs is [MulAdd] for matrices of pairs, whose product is the sum of their
// two halves' products. It multiplies the result, which must fit in 32 bits, by unit.
func MulAddPairs(c View, a, b Strided[Pair], s Shape, unit float32) {
	checkProduct(c, a, b, s)
	pairProduct(c, a, b, s, unit)
}

func plainPack(dst []Pair, first, second []float32, scale float32) {
	round := func(v float32) int16 {
		return int16(math.RoundToEven(float64(min(max(v*scale, -math.MaxInt16), math.MaxInt16))))
	}
	for i := range dst {
		dst[i] = Pair{round(first[i]), round(second[i])}
	}
}

func plainPairProduct(c View, a, b Strided[Pair], s Shape, unit float32) {
	for i := range s.M {
		for j := 0; j < s.N; j += 4 {
			var s0, s1, s2, s3 int32
			for t := range s.Taps {
				from, to := a.At+t*a.Tap+i*a.Row, b.At+t*b.Tap+j
				for range s.K {
					u, v, x := int32(a.Data[from][0]), int32(a.Data[from][1]), (*[4]Pair)(b.Data[to:])
					s0, s1 = s0+u*int32(x[0][0])+v*int32(x[0][1]), s1+u*int32(x[1][0])+v*int32(x[1][1])
					s2, s3 = s2+u*int32(x[2][0])+v*int32(x[2][1]), s3+u*int32(x[3][0])+v*int32(x[3][1])
					from, to = from+a.Col, to+b.Row
				}
			}
			for k, sum := range [...]int32{s0, s1, s2, s3} {
				c.Data[c.At+i*c.Row+j+k] += unit * float32(sum)
			}
		}
	}
}
