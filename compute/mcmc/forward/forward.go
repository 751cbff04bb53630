// Package forward holds the inner loops of the Forward algorithm that realigns a
// sequence X against the neighbours Y and Z of an inner node V. A row of its
// lattice is a few tracks, each with a cell for every prefix of X. On the main
// track the last character of V belongs to the row. On the side track it is shared
// with neither Y nor Z.
package forward

import "credence/internal/model/tkf92"

//go:generate go run generate.go generate_neon.go -out kernels_amd64.s -stubs kernels_amd64.go -pkg forward

// Lanes is the number of cells in a [Block].
const Lanes = 4

type lanes = [Lanes]float64

// Block is four cells. A cell is a Forward weight times the probability of each
// next step from V to X, indexed by [tkf92.State].
type Block [3]lanes

const (
	match  = tkf92.Match
	lose   = tkf92.Delete
	insert = tkf92.Insert
)

// Steps holds the transitions of the edge from V to X, laid out for the scans.
type Steps struct {
	main, side [3]Block // by step, every lane the same
	aside      lanes    // the weight of a character of V on the side track, after another
	// The recurrences along a row are solved for four cells at once, by adding in
	// turn what comes from one cell back, from two back, and from the block before.
	inserts [3]lanes
	sides   [3][2][2]lanes
	ends    [2][3]float64 // of the main and side tracks, by step
}

// Set lays out transitions x. On the side track, a character of V has weight aside.
func (s *Steps) Set(x *tkf92.Transitions, aside float64) {
	// A run of characters that V alone holds is a geometric series.
	runs := aside / (1 - aside*x[lose][lose])
	var y tkf92.Transitions
	for from := range 3 {
		for to := range y[from] {
			y[from][to] = x[from][to] + x[from][lose]*runs*x[lose][to]
		}
		for to := range 3 {
			s.main[from][to], s.side[from][to] = spread(x[from][to]), spread(y[from][to])
		}
		s.ends[0][from], s.ends[1][from] = x[from][tkf92.End], y[from][tkf92.End]
	}
	s.aside = spread(aside)
	c := x[insert][insert]
	s.inserts = reach(c, c*c, c*c*c, c*c*c*c)
	// The side track carries two weights to the next cell: of a match and of an insertion.
	var powers [Lanes][2][2]float64
	powers[0] = [2][2]float64{{aside * y[match][match], aside * y[insert][match]}, {y[match][insert], y[insert][insert]}}
	for k := range 4 * (Lanes - 1) {
		n, i, j := k/4, k/2%2, k%2
		powers[n+1][i][j] = powers[n][i][0]*powers[0][0][j] + powers[n][i][1]*powers[0][1][j]
	}
	for k := range 4 {
		i, j := k/2, k%2
		for stage, factors := range reach(powers[0][i][j], powers[1][i][j], powers[2][i][j], powers[3][i][j]) {
			s.sides[stage][i][j] = factors
		}
	}
}

func spread(x float64) lanes { return lanes{x, x, x, x} }

func reach(c1, c2, c3, c4 float64) [3]lanes {
	return [3]lanes{{0, c1, c1, c1}, {0, 0, c2, c2}, {c1, c2, c3, c4}}
}

// SetLoss replaces the transitions that follow a loss on the main track. The first
// row uses this to enter the lattice from any state.
func (s *Steps) SetLoss(next *[4]float64) {
	s.main[lose] = Block{spread(next[match]), spread(next[lose]), spread(next[insert])}
	s.ends[0][lose] = next[tkf92.End]
}

// Row is what the scans read and write. All its tracks are equally long.
type Row struct {
	Main, Side []Block    // the results
	Above      [2][]Block // the row above is their sum, by AboveWeights
	Bypassed   []Block    // this row's other tracks, each weighted as Main is by Aside
	Odds       []float32  // of matching the character of X after each cell

	AboveWeights [2]float64
	Aside        float64 // the weight of a character of V on the side track, after the main track
}

// ScanMain fills the main track of a row.
func ScanMain(r *Row, s *Steps) {
	n := len(r.Main)
	_, _, _ = r.Above[0][n-1], r.Above[1][n-1], r.Odds[n*Lanes-1]
	scanMain(r, s)
}

// ScanSide fills the side track of a row whose main track is done.
func ScanSide(r *Row, s *Steps) {
	n := len(r.Main)
	_, _ = r.Side[n-1], r.Bypassed[n-1]
	scanSide(r, s)
}

// End makes cell i of a scanned row the last of the sequences: its weights for a
// match become those for the end.
func End(r *Row, s *Steps, i int) {
	for t, arrivals := range r.arrivals(s, i) {
		var sum float64
		for step, weight := range arrivals {
			sum += weight * s.ends[t][step]
		}
		[2][]Block{r.Main, r.Side}[t][i/Lanes][match][i%Lanes] = sum
	}
}

// At returns the weight of cell i of a track for a next step.
func At(track []Block, i int, next tkf92.State) float64 {
	return track[uint(i)/Lanes][next][uint(i)%Lanes]
}

// arrivals returns the weights of entering cell i of the main and side tracks by
// each step. That of a loss on the side track needs the main track's cell.
func (r *Row) arrivals(s *Steps, i int) (w [2][3]float64) {
	a, b := r.AboveWeights[0], r.AboveWeights[1]
	w[0][lose] = a*At(r.Above[0], i, lose) + b*At(r.Above[1], i, lose)
	w[1][lose] = r.Aside*At(r.Main, i, lose) + At(r.Bypassed, i, lose)
	if i--; i >= 0 {
		w[0][match] = float64(r.Odds[i]) * (a*At(r.Above[0], i, match) + b*At(r.Above[1], i, match))
		w[1][match] = r.Aside*At(r.Main, i, match) + At(r.Bypassed, i, match) + s.aside[0]*At(r.Side, i, match)
		w[0][insert], w[1][insert] = At(r.Main, i, insert), At(r.Side, i, insert)
	}
	return w
}

// Combine sets dst to the weighted sum of as many tracks as there are weights, which
// lie end to end in src. It leaves out the weights for insertions.
func Combine(dst, src []Block, weights []float64) {
	combine(dst, src[:len(dst)*len(weights)], weights)
}

func scanMainPlain(r *Row, s *Steps) {
	a, b := r.AboveWeights[0], r.AboveWeights[1]
	var m, x float64 // the weights of entering the next cell by a match and by an insertion
	for k := range r.Main {
		main, up, up2 := &r.Main[k], &r.Above[0][k], &r.Above[1][k]
		for l, odds := range (*[Lanes]float32)(r.Odds[k*Lanes:]) {
			d := a*up[lose][l] + b*up2[lose][l]
			main[match][l], main[lose][l], main[insert][l] = leave(&s.main, match, m, d, x), leave(&s.main, lose, m, d, x), leave(&s.main, insert, m, d, x)
			m, x = float64(odds)*(a*up[match][l]+b*up2[match][l]), main[insert][l]
		}
	}
}

func scanSidePlain(r *Row, s *Steps) {
	var m, x float64
	for k := range r.Main {
		main, side, bypassed := &r.Main[k], &r.Side[k], &r.Bypassed[k]
		for l := range Lanes {
			d := r.Aside*main[lose][l] + bypassed[lose][l]
			side[match][l], side[lose][l], side[insert][l] = leave(&s.side, match, m, d, x), leave(&s.side, lose, m, d, x), leave(&s.side, insert, m, d, x)
			m, x = r.Aside*main[match][l]+bypassed[match][l]+s.aside[0]*side[match][l], side[insert][l]
		}
	}
}

func leave(steps *[3]Block, next tkf92.State, m, d, x float64) float64 {
	return d*steps[lose][next][0] + m*steps[match][next][0] + x*steps[insert][next][0]
}

func combinePlain(dst, src []Block, weights []float64) {
	for k := range dst {
		var sum [2]lanes
		for t, w := range weights {
			b := &src[t*len(dst)+k]
			for l := range Lanes {
				sum[match][l] += w * b[match][l]
				sum[lose][l] += w * b[lose][l]
			}
		}
		dst[k][match], dst[k][lose] = sum[match], sum[lose]
	}
}
