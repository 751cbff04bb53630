package pairtraining

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"credence/internal/align"
	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/model/neural"
	"credence/internal/model/seqpair"
	"credence/internal/parallel"
)

// Settings says how to train.
type Settings struct {
	EncoderSteps int // of the first phase
	// The rest are of the second.
	Steps, Batch int
	Rate         float64 // the greatest learning rate
	Decay        float64 // decoupled weight decay of the hidden layers
	Dropout      float64
	Seed         uint64
}

// EncoderBatch is the number of proteins in a step of the first phase.
const EncoderBatch = 64

// The weights of the losses in each phase.
var (
	encoderWeights = seqpair.Loss{seqpair.StructureLoss: 0.5, seqpair.VariationLoss: 2}
	pairWeights    = seqpair.Loss{seqpair.AlignmentLoss: 1, seqpair.HomologyLoss: 0.02, seqpair.StructureLoss: 0.3, seqpair.VariationLoss: 0.5}
)

// Entry is a line of the training log.
type Entry struct {
	Step int
	Loss seqpair.Loss // the mean since the last entry
	// The share of the reference's matches reproduced from two bare sequences, on the validation data.
	PairAccuracy, FamilyAccuracy float64
}

// State is all that a run needs in order to go on.
type State struct {
	Step                 int // those done
	Params, Mean, Square []float32
	Log                  []Entry
}

// Run is one training of one model.
type Run struct {
	Settings
	Threading    *crf.Model // whose encoder the model starts from
	Train, Valid *Set
	Workers      int
	// State is where to go on from, or the zero value.
	State State
	// Checkpoint is called with the state after each new entry of its log.
	Checkpoint func(*State) error
	// Progress is called with the share of the steps that is done.
	Progress func(done float64)
}

// entries is the number of lines in the log of each phase, and so of its checkpoints.
const entries = 10

// phase is a run of steps with one objective.
type phase struct {
	first, steps int
	rate, decay  float64
	gradient     func(r *rand.Rand, grad []float32) seqpair.Loss
}

// Fit trains in two phases. In the first, the encoder alone learns to predict a
// protein's structure and its family's variation. In the second, all of the model learns to align.
func (r *Run) Fit(ctx context.Context) (*seqpair.Model, error) {
	model, s := seqpair.New(r.Threading, rand.New(rand.NewPCG(r.Seed, 0))), &r.State
	if s.Step == 0 {
		*s = State{Params: model.Params, Mean: make([]float32, len(model.Params)), Square: make([]float32, len(model.Params))}
	}
	model.Params = s.Params
	sampler, learner := newSampler(r.Train), &seqpair.Learner{Model: model, Workers: r.Workers, Nudge: 0.02, Clip: 3}
	proteins, examples := make([]seqpair.Side, EncoderBatch), make([]seqpair.Example, r.Batch)
	for _, p := range [...]phase{
		{0, r.EncoderSteps, 0.002, 0.1, func(random *rand.Rand, grad []float32) seqpair.Loss {
			for k := range proteins {
				proteins[k] = sampler.protein(random)
			}
			learner.Weights, learner.Dropout = encoderWeights, 0.1
			return learner.EncoderGradient(proteins, random.Uint64(), grad)
		}},
		{r.EncoderSteps, r.Steps, r.Rate, r.Decay, func(random *rand.Rand, grad []float32) seqpair.Loss {
			for k := range examples {
				examples[k] = sampler.example(random)
			}
			learner.Weights, learner.Dropout = pairWeights, float32(r.Dropout)
			return learner.Gradient(examples, random.Uint64(), grad)
		}},
	} {
		if err := r.descend(ctx, model, p); err != nil {
			return nil, err
		}
	}
	model.Freeze()
	return model, nil
}

// descend takes the steps that are left of a phase. The rate warms up, holds, and falls to 0 over the last 70%.
func (r *Run) descend(ctx context.Context, model *seqpair.Model, p phase) error {
	s, adam, grad := &r.State, neural.NewAdam(&model.Layout), make([]float32, len(model.Params))
	if adam.Mean, adam.Square, adam.Muon, adam.Decay = s.Mean, s.Square, true, p.decay; s.Step == p.first {
		clear(s.Mean)
		clear(s.Square)
	}
	var sum seqpair.Loss
	for since := 1.0; s.Step < p.first+p.steps; since++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A batch depends only on the seed and its number, so a resumed run sees what an unbroken one would.
		for part, v := range p.gradient(rand.New(rand.NewPCG(r.Seed, uint64(1+s.Step))), grad) {
			if sum[part] += v; math.IsNaN(v - v) {
				return errors.New("training diverged: lower the learning rate")
			}
		}
		s.Step++
		step := s.Step - p.first
		adam.Step(s.Params, grad, step, p.rate*min(float64(step)/20, 1, float64(p.steps+1-step)/(0.7*float64(p.steps))))
		r.Progress(float64(s.Step) / float64(r.EncoderSteps+r.Steps))
		if step*entries/p.steps > (step-1)*entries/p.steps {
			entry := Entry{Step: s.Step}
			for part, v := range sum {
				entry.Loss[part] = v / since
			}
			entry.PairAccuracy, entry.FamilyAccuracy = Accuracy(model, r.Valid, r.Workers)
			s.Log, sum, since = append(s.Log, entry), seqpair.Loss{}, 0
			if err := r.Checkpoint(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// Accuracy returns the mean share of the reference's matches that the model finds
// from two bare sequences: on up to 700 of a set's pairs, and on a few pairs of each family.
func Accuracy(m *seqpair.Model, set *Set, workers int) (pairs, families float64) {
	const mostPairs, perFamily = 700, 5
	var fromPairs, fromFamilies [][2]seqpair.Side
	for k := range min(len(set.Pairs), mostPairs) {
		pair := set.Pairs[k*len(set.Pairs)/min(len(set.Pairs), mostPairs)]
		a, b := &set.Proteins[pair.Target], &set.Proteins[pair.Template]
		sites := pairSites(a, b, pair.Pairs)
		fromPairs = append(fromPairs, [2]seqpair.Side{{Profile: homology.FromSequence(a.Sequence), Sites: sites[0]}, {Profile: homology.FromSequence(b.Sequence), Sites: sites[1]}})
	}
	for k := range set.Families {
		f := &set.Families[k]
		for a := range min(len(f.Rows)-1, perFamily) {
			fromFamilies = append(fromFamilies, [2]seqpair.Side{familySide(f, a, f.Rows[a:][:1]), familySide(f, a+1, f.Rows[a+1:][:1])})
		}
	}
	return meanShare(m, fromPairs, workers), meanShare(m, fromFamilies, workers)
}

func meanShare(m *seqpair.Model, pairs [][2]seqpair.Side, workers int) (mean float64) {
	shares, comparers := make([]float64, len(pairs)), make([]*seqpair.Comparer, max(workers, 1))
	for w := range comparers {
		comparers[w] = seqpair.NewComparer(m)
	}
	parallel.For(len(pairs), workers, func(w, k int) {
		c, a, b := comparers[w], pairs[k][0], pairs[k][1]
		p := c.Compare(c.Encode(a.Profile, seqpair.Reading{}, nil), c.Encode(b.Profile, seqpair.Reading{}, nil))
		partners, wanted, found := seqpair.Partners(a.Sites, b.Sites), 0, 0
		for _, j := range partners {
			wanted += min(j+1, 1)
		}
		for _, match := range align.MaxExpectedAccuracy(p.Matches(), len(b.Sites)) {
			if partners[match.I] == match.J {
				found++
			}
		}
		shares[k] = float64(found) / float64(max(wanted, 1))
	})
	for _, share := range shares {
		mean += share / float64(len(shares))
	}
	return mean
}
