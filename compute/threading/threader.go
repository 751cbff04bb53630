package threading

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"credence/internal/format/distances"
	"credence/internal/format/profile"
	"credence/internal/model/crf"
	"credence/internal/structure/annotate"
	"credence/schema"
)

// The ways to turn posteriors into one alignment.
const (
	DecodeMEA     = "mea" // maximum expected accuracy
	DecodeViterbi = "viterbi"
)

// Settings say how to align. The search stage has them too.
type Settings struct {
	Model  string `json:"model,omitempty"` // the hash of an attached weights file; "" for the built-in weights
	Decode string `json:"decode"`
}

// UseWeights chooses a weights file. It returns what must be attached to the request.
func (s *Settings) UseWeights(file []byte) (attachments [][]byte, err error) {
	if _, err := crf.Parse(file); err != nil || crf.Hash(file) == crf.BuiltinHash() {
		return nil, err
	}
	s.Model = schema.Hash(file)
	return [][]byte{file}, nil
}

// WeightsHash identifies the model, and the network that annotates templates for it.
// It goes into input hashes and not into the settings, so that new built-in weights make results stale.
func (s Settings) WeightsHash() string {
	return schema.Hash(cmp.Or(s.Model, crf.BuiltinHash()), annotate.Hash())
}

// Threader is a model with a work space for each core.
type Threader struct {
	model    *crf.Model
	viterbi  bool
	aligners sync.Pool
}

// Loader returns a function that loads the model on its first call, which planning never makes.
func (s Settings) Loader(ctx context.Context, q schema.Querier) func() (*Threader, error) {
	return sync.OnceValues(func() (*Threader, error) {
		model, err := s.load(ctx, q)
		t := &Threader{model: model, viterbi: s.Decode == DecodeViterbi}
		t.aligners.New = func() any { return crf.NewAligner(model) }
		return t, err
	})
}

func (s Settings) load(ctx context.Context, q schema.Querier) (*crf.Model, error) {
	if s.Model == "" {
		return crf.Builtin(), nil
	}
	file, err := schema.LoadAttachment(ctx, q, s.Model)
	if err != nil {
		return nil, err
	}
	return crf.Parse(file)
}

// Target encodes a target. It takes a sequence and not a protein, so that coordinates cannot reach a prediction.
func (t *Threader) Target(sequence string, files profile.Set) (*crf.Target, error) {
	return t.model.Target(crf.ProfileOf(sequence, files), crf.StatesOf(files))
}

// Evidence loads what the user's files predict of a target's distances. It is empty without any.
func (t *Threader) Evidence(ctx context.Context, q schema.Querier, targetID int64, sequence string) ([]crf.Evidence, error) {
	predicted, err := schema.LoadDistances(ctx, q, targetID)
	if predicted == nil {
		return nil, err
	}
	return []crf.Evidence{t.EvidenceOf(predicted.Onto(sequence))}, nil
}

// EvidenceOf turns a prediction, which is laid on a target's sequence, into evidence.
func (t *Threader) EvidenceOf(p *distances.Prediction) crf.Evidence { return t.model.Evidence(p) }

// Template encodes a template.
func (t *Threader) Template(p *schema.Protein, files profile.Set) (*crf.Template, error) {
	return t.model.Template(crf.ProfileOf(p.Sequence, files), p.Trace)
}

// align threads a target onto a template by the local potential, and then with the global one too.
func (t *Threader) align(target *crf.Target, template *crf.Template, evidence []crf.Evidence) (both [len(methods)]*crf.Alignment, err error) {
	err = t.With(func(aligner *crf.Aligner, decoding crf.Decoding) (err error) {
		if both[0], err = aligner.Align(target, template, decoding); err == nil {
			both[1] = aligner.RefineWith(evidence...)
		}
		return err
	})
	return both, err
}

// NewFilter fits a filter to a sample of a library's templates.
func (t *Threader) NewFilter(sample []crf.Sketch) (*crf.Filter, error) {
	return t.model.NewFilter(sample)
}

// Fits reports whether a pair is within threading's limits.
func Fits(targetLength, templateLength int) bool {
	return max(targetLength, templateLength) <= crf.MaxLength && targetLength*templateLength <= crf.MaxCells
}

// NewOutput starts the output of a threading method.
func NewOutput(tx *schema.Tx, result *schema.Result, method string) (*schema.OutputWriter, error) {
	return tx.NewOutput(result, schema.Output{Method: result.Method(method), Predicts: schema.FromPartner, OneSided: true})
}

// AddPredictions stores what the model predicts of a target by itself.
func AddPredictions(w *schema.OutputWriter, proteinID int64, target *crf.Target) error {
	residues := make([]schema.ResiduePrediction, len(target.Predictions))
	for i, p := range target.Predictions {
		state := slices.Index(p.SS8[:], slices.Max(p.SS8[:]))
		residues[i] = schema.ResiduePrediction{SS3: p.SS3, SS8: crf.SS8[state], SS8Probability: p.SS8[state], Accessibility: p.Accessibility}
	}
	return w.AddPredictions(proteinID, target.Depth, residues)
}
