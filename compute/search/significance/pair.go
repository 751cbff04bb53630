package significance

import (
	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/align"
	"credence/internal/model/crf"
)

// Query is a target, or a region of one, as it was searched.
type Query struct {
	Sequence    string
	Depth       float64
	Predictions []crf.Prediction
	// Library says where unrelated templates score in the fast pass. It is zero if there are too few to tell.
	Library NullLocationScale
}

// Pair is a query threaded onto one template. It holds nothing of the query's structure.
type Pair struct {
	Sequence string   // the template's
	Trace    []r3.Vec // the template's
	Matches  []align.Match
	// Posteriors lists the pairs of residues with at least minPosterior, by I and then J.
	Posteriors []align.Match
	Score      float64
	Terms      crf.Terms
	// Reversed is the fast score of the query read backwards, which has its
	// composition and its periods, and not its fold.
	Reversed     float64
	Similarities crf.Similarities
}

// Thread aligns a query to an encoded template, and fills in all of a pair but the template's sequence.
func Thread(a *crf.Aligner, query, reversed *crf.Target, template *crf.Template, d crf.Decoding) (*Pair, *crf.Alignment, error) {
	local, err := a.Align(query, template, d)
	if err != nil {
		return nil, nil, err
	}
	p := &Pair{Trace: template.Trace(), Matches: local.Matches, Posteriors: likely(local.Posteriors), Score: local.Score, Terms: local.Terms}
	p.Similarities, p.Reversed = a.Similarities(local.Matches), a.FastScore(reversed, template.Sketch())
	return p, local, nil
}

const minPosterior = 0.03

func likely(posteriors []align.Match) (kept []align.Match) {
	for _, m := range posteriors {
		if m.Posterior >= minPosterior {
			kept = append(kept, m)
		}
	}
	return kept
}

// FastScore is the pair's score in the fast pass.
func (p *Pair) FastScore() float64 { return p.Terms[crf.FastTerm] - p.Terms[crf.BackgroundTerm] }
