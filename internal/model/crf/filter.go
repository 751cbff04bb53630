package crf

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"credence/internal/model/kernel"
	"credence/internal/model/lattice"
	"credence/internal/model/neural"
)

// Filter approximates the fast pass at a tenth of its cost, with 16 bytes of each template residue:
// the [kernel.FilterSize] directions that hold most of the match scores' variance, at four bits each.
// It is fitted to one model and one library. Each array has a row for each direction.
type Filter struct {
	Mean             [fastSize]float32 // of the templates' vectors
	Template, Target [kernel.FilterSize * fastSize]float32
}

// filterStep is the best distance between 16 levels of a normal variable, in standard deviations (Max 1960).
const filterStep = 0.335

// NewFilter fits a filter to a sample of a library's templates, and to the targets of the model's panel.
func (m *Model) NewFilter(sample []Sketch) (*Filter, error) {
	f := new(Filter)
	targets, _ := moments(m.Panel)
	templates, mean := moments(sample)
	templates.SymRankOne(templates, -1, mean)
	// With both sides whitened, the best approximation of the dot product is a truncated singular value decomposition.
	var targetRoot, templateRoot, templateWhitener mat.SymDense
	if err := errors.Join(targetRoot.PowPSD(targets, 0.5), templateRoot.PowPSD(templates, 0.5), templateWhitener.PowPSD(templates, -0.5)); err != nil {
		return nil, errEncoding
	}
	var product, directions, ofTemplate, ofTarget mat.Dense
	var svd mat.SVD
	if product.Mul(&targetRoot, &templateRoot); !svd.Factorize(&product, mat.SVDFullV) {
		return nil, errEncoding
	}
	svd.VTo(&directions)
	ofTemplate.Mul(directions.T(), &templateWhitener)
	ofTarget.Mul(directions.T(), &templateRoot)
	for k := range f.Template {
		row, column := k/fastSize, k%fastSize
		f.Mean[column] = float32(mean.AtVec(column))
		f.Template[k], f.Target[k] = float32(ofTemplate.At(row, column)/filterStep), float32(ofTarget.At(row, column)*filterStep)
	}
	return f, nil
}

// moments returns the means of the residues' vectors and of their outer products. A ridge serves where there are few.
func moments(sketches []Sketch) (second *mat.SymDense, mean *mat.VecDense) {
	const ridge = 1e-4
	second, mean = mat.NewSymDense(fastSize, nil), mat.NewVecDense(fastSize, nil)
	arena, residues := new(neural.Arena), 0.0
	for _, s := range sketches {
		residues += float64(s.Len())
	}
	for _, s := range sketches {
		arena.Reset()
		x, products := s.rows.dequantise(arena), arena.Constant(fastSize, fastSize)
		kernel.DotsAdd(products.Values(), x.Values(), x.Values(), fastSize, fastSize, x.Width)
		for a := range fastSize {
			mean.SetVec(a, mean.AtVec(a)+float64(kernel.Sum(x.Row(a)))/residues)
			for b, sum := range products.Row(a)[:a+1] {
				second.SetSym(a, b, second.At(a, b)+float64(sum)/residues)
			}
		}
	}
	for a := range fastSize {
		second.SetSym(a, a, second.At(a, a)+ridge)
	}
	return second, mean
}

func project(arena *neural.Arena, directions []float32, x neural.Tensor) neural.Tensor {
	y := arena.Constant(kernel.FilterSize, x.Len)
	kernel.Mul(y.Values(), kernel.View{Data: directions, Row: fastSize, Col: 1}, x.Values(), kernel.Shape{M: y.Rows, N: x.Width, K: fastSize, Taps: 1})
	return y
}

// BatchSize is the most templates in a [FilterBatch].
const BatchSize = kernel.Lanes

// FilterBatch holds templates as a filter reads them, side by side. It is stored as it is.
type FilterBatch []byte

// batchHeader starts a batch, which goes on with a [kernel.Nibbles] for each residue of its longest template.
type batchHeader [BatchSize]struct {
	Length     uint32 // 0 past the last template
	Background float32
}

const headerBytes, rowBytes = 8 * BatchSize, int(unsafe.Sizeof(kernel.Nibbles{}))

func (b FilterBatch) rows() []kernel.Nibbles {
	return unsafe.Slice((*kernel.Nibbles)(unsafe.Pointer(&b[headerBytes])), (len(b)-headerBytes)/rowBytes) //nolint:gosec // both are plain bytes
}

// Batch encodes from 1 to [BatchSize] templates, which are in the order of their lengths.
func (f *Filter) Batch(templates []Sketch) FilterBatch {
	arena := arenas.Get().(*neural.Arena)
	defer arenas.Put(arena)
	b := make(FilterBatch, headerBytes+templates[len(templates)-1].Len()*rowBytes)
	var header batchHeader
	rows := b.rows()
	for lane, s := range templates {
		header[lane].Length, header[lane].Background = uint32(s.Len()), s.background
		arena.Reset()
		x := s.rows.dequantise(arena)
		for r, mean := range f.Mean {
			kernel.Shift(x.Row(r), x.Row(r), -mean, neural.NoFloor)
		}
		y := project(arena, f.Template[:], x)
		for k := range y.Rows {
			for j, v := range y.Row(k)[:y.Len] {
				rows[j].Set(lane, k, byte(min(max(int32(v+8), 0), 15)))
			}
		}
	}
	_, _ = binary.Encode(b, binary.LittleEndian, header) // it has room
	return b
}

// Lengths returns those of the batch's templates, or an error if it is damaged.
func (b FilterBatch) Lengths() (lengths []int, err error) {
	for lane := 0; lane < BatchSize && len(b) > headerBytes && binary.LittleEndian.Uint32(b[8*lane:]) > 0; lane++ {
		lengths = append(lengths, int(binary.LittleEndian.Uint32(b[8*lane:])))
	}
	if len(lengths) == 0 || !slices.IsSorted(lengths) || len(b) != headerBytes+lengths[len(lengths)-1]*rowBytes {
		return nil, errEncoding
	}
	return lengths, nil
}

// FilterQuery is a target as a filter reads it. Workers may share one.
type FilterQuery struct {
	coarse lattice.Coarse
	length int
}

// Query prepares a target for [Aligner.FilterScores]. With relatives, the scores
// are no longer those of the fast pass: they also say how much a template is like those.
func (f *Filter) Query(target *Target, relatives ...Relative) FilterQuery {
	x, arena := fastRows(target.encoding), new(neural.Arena)
	bias := make([]float32, x.Width)
	for r, mean := range f.Mean {
		kernel.Axpy(bias, mean, x.Row(r))
	}
	vectors := project(arena, f.Target[:], x)
	if len(relatives) > 0 {
		blend(vectors, bias, relatives)
	}
	return FilterQuery{lattice.NewCoarse(vectors, bias), x.Len}
}

// FilterScores appends to scores about what [Aligner.FastScore] gives each template of a sound batch.
func (a *Aligner) FilterScores(scores []float32, q FilterQuery, b FilterBatch) []float32 {
	lengths, _ := b.Lengths()
	logZ := q.coarse.LogZ(&a.scan, b.rows(), lengths)
	for lane, length := range lengths {
		background := math.Float32frombits(binary.LittleEndian.Uint32(b[8*lane+4:]))
		scores = append(scores, float32(perCell(logZ[lane], q.length, length))-background)
	}
	return scores
}
