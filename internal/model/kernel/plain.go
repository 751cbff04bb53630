package kernel

import "math"

func plainProduct(c, a, b View, s Shape, add bool) {
	for i := range s.M {
		out := c.Data[c.At+i*c.Row:][:s.N]
		if !add {
			clear(out)
		}
		for t := range s.Taps {
			from, to := a.At+t*a.Tap+i*a.Row, b.At+t*b.Tap
			k := 0
			// Four rows of b at a time quarter the loads and stores of out.
			for ; k+4 <= s.K; k += 4 {
				w0, w1, w2, w3 := a.Data[from], a.Data[from+a.Col], a.Data[from+2*a.Col], a.Data[from+3*a.Col]
				b0, b1 := b.Data[to:][:len(out)], b.Data[to+b.Row:][:len(out)]
				b2, b3 := b.Data[to+2*b.Row:][:len(out)], b.Data[to+3*b.Row:][:len(out)]
				for j := range out {
					out[j] += w0*b0[j] + w1*b1[j] + w2*b2[j] + w3*b3[j]
				}
				from, to = from+4*a.Col, to+4*b.Row
			}
			for ; k < s.K; k++ {
				plainAxpy(out, b.Data[to:][:len(out)], a.Data[from])
				from, to = from+a.Col, to+b.Row
			}
		}
	}
}

func plainDots(c, a, b View, m, n, k int) {
	for i := range m {
		x, out := a.Data[a.At+i*a.Row:][:k], c.Data[c.At+i*c.Row:][:n]
		for j := 0; j < n; j += 4 {
			at := b.At + j*b.Row
			b0, b1 := b.Data[at:][:len(x)], b.Data[at+b.Row:][:len(x)]
			b2, b3 := b.Data[at+2*b.Row:][:len(x)], b.Data[at+3*b.Row:][:len(x)]
			var s0, s1, s2, s3 float32
			for l, v := range x {
				s0, s1, s2, s3 = s0+v*b0[l], s1+v*b1[l], s2+v*b2[l], s3+v*b3[l]
			}
			out[j], out[j+1], out[j+2], out[j+3] = out[j]+s0, out[j+1]+s1, out[j+2]+s2, out[j+3]+s3
		}
	}
}

func plainShift(dst, src []float32, by, floor float32) {
	for i, v := range src {
		dst[i] = max(v+by, floor)
	}
}

func plainMask(x, gate []float32) {
	for i, g := range gate {
		if g <= 0 {
			x[i] = 0
		}
	}
}

func plainAxpy(y, x []float32, a float32) {
	for i, v := range x {
		y[i] += a * v
	}
}

func plainScale(x []float32, a float32) {
	for i := range x {
		x[i] *= a
	}
}

func plainSum(x []float32) (s float32) {
	for _, v := range x {
		s += v
	}
	return s
}

func plainExp(dst, src []float32) {
	for i, v := range src {
		dst[i] = float32(math.Exp(float64(min(max(v, ExpMin), ExpMax))))
	}
}

func plainForwardRow(match, diagonal, total, down []float32, start float32, g *Gaps) float32 {
	var along, s float32
	for i, odds := range match {
		m := odds * (start + diagonal[i])
		match[i] = m
		total[i] = m + along + down[i]
		down[i] = g.open*(m+along) + g.extend*down[i]
		along = g.open*m + g.extend*along
		s += m
	}
	return s
}

func plainFilterRow(s *FilterSweep, templates *Nibbles, target []FilterResidue, cells []FilterCell) {
	// Two lanes share a word, and so each multiplication.
	var pairs [Lanes / 2][FilterSize]int64
	for lane := range Lanes {
		for k := range FilterSize {
			pairs[lane/2][k] |= int64(templates[k/8][lane][k%4]>>(k&4)&15) << (lane % 2 * 32)
		}
	}
	var diagonal, along [Lanes]float32
	for i := range target {
		cell, v := &cells[i], &target[i].Vector
		var dots [Lanes / 2]int64
		for k := 0; k < FilterSize; k += 4 {
			a, b, c, d := int64(v[k]), int64(v[k+1]), int64(v[k+2]), int64(v[k+3])
			for p := range dots {
				dots[p] += a*pairs[p][k] + b*pairs[p][k+1] + c*pairs[p][k+2] + d*pairs[p][k+3]
			}
		}
		for lane := range Lanes {
			dot := int32((dots[lane/2] + int64(lane%2)<<31) >> (lane % 2 * 32))
			m := math.Float32frombits(uint32((target[i].Bias+dot)*s.Unit)) * (s.Start + diagonal[lane])
			open := m + s.Open*along[lane]
			diagonal[lane], cell.Total[lane] = cell.Total[lane], open+s.Open*cell.Down[lane]
			cell.Down[lane], along[lane] = open+s.Extend*cell.Down[lane], m+s.Extend*along[lane]
			s.Sum[lane] += m
		}
	}
}
