package main

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/compute/search/significance"
	"credence/internal/align"
	"credence/internal/model/crf"
	"credence/internal/structure/geometry"
)

func readRecords(path string) (all []*record, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	in, traces := gob.NewDecoder(bufio.NewReader(f)), [][]r3.Vec{}
	for err = in.Decode(&traces); err == nil; {
		r := new(record)
		if err = in.Decode(r); err == nil {
			for template, p := range r.Pairs {
				p.Trace = traces[template]
			}
			all = append(all, r)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return all, err
}

// search is one sample of a query's hits, with their features.
type search struct {
	*record
	remote bool // the query's superfamilies are left out
	hits   []*significance.Hit
	truth  map[*significance.Hit]truth
}

type truth struct {
	sameFold bool
	share    float64
}

// searchesOf describes the records' hits. Without measured, it does so as if the library were too small to measure.
func searchesOf(records []*record, measured func(k int) bool) (all []*search) {
	for k, r := range records {
		query, described := r.Query, map[int]*significance.Hit{}
		if !measured(k) {
			query.Library = significance.NullLocationScale{}
		}
		for template, p := range r.Pairs {
			described[template] = significance.Describe(&query, &p.Pair)
		}
		for n, sample := range r.Samples {
			s := &search{record: r, remote: n > 0, truth: map[*significance.Hit]truth{}}
			for _, d := range sample {
				h := new(*described[d.Template])
				s.hits, s.truth[h] = append(s.hits, h), truth{r.Pairs[d.Template].SameFold, d.Share}
			}
			all = append(all, s)
		}
	}
	return all
}

// fit returns the networks that the training searches give, and the tails that the validation searches give.
func fit(training, validation []*record) (*significance.Parameters, error) {
	p := &significance.Parameters{Weights: crf.BuiltinHash()}
	all := searchesOf(training, func(k int) bool { return k%3 != 0 })
	fitFolds(p, all)
	held, err := fitTails(p, validation)
	if err != nil {
		return nil, err
	}
	p.Caution = fitCaution(held)
	fitQuality(p, all)
	validate(os.Stderr, p, held)
	return p, nil
}

func fitFolds(p *significance.Parameters, all []*search) {
	how := recipe{hidden: 32, members: 3, steps: 4000}
	var alone, supported []example
	for _, s := range all {
		for _, h := range s.hits {
			alone = append(alone, s.foldExample(h, h.Features))
		}
	}
	p.Alone = train(alone, how)
	for _, s := range all {
		for k, support := range p.Weigh(s.hits) {
			supported = append(supported, s.foldExample(s.hits[k], support.Features))
		}
	}
	p.Supported = train(supported, how)
}

func (s *search) foldExample(h *significance.Hit, features []float32) example {
	const remoteWeight = 0.1
	if s.remote {
		return example{features, indicator(s.truth[h].sameFold), remoteWeight}
	}
	return example{features, indicator(s.truth[h].sameFold), 1}
}

// fitCaution returns half of the shift in log-odds that makes the judged validation hits after the first right as
// often as they say. Training domains need none, but threading has seen them, and their folds are the larger ones.
// Validation folds seldom have two superfamilies. A user's library lies between the two.
func fitCaution(held []*search) float64 {
	low, high := -5.0, 5.0
	for range 16 {
		shift, excess := (low+high)/2, 0.0
		for _, s := range held {
			for _, h := range s.hits[1:] {
				excess += indicator(s.Native != nil && !s.remote) * (significance.Sigmoid(h.LogOdds-shift) - indicator(s.truth[h].sameFold))
			}
		}
		if excess > 0 {
			low = shift
		} else {
			high = shift
		}
	}
	return low / 2
}

// fitQuality learns from each search's best hits, which are the ones that get modelled, and from a few others.
func fitQuality(p *significance.Parameters, all []*search) {
	r := rand.New(rand.NewPCG(3, 3))
	type model struct {
		*significance.Hit
		native []r3.Vec
	}
	var models []model
	var fits, residues []example
	for _, s := range all {
		if s.Native == nil {
			continue
		}
		p.Judge(s.hits)
		significance.Reconcile(s.hits, true)
		for k, h := range s.hits {
			if r.Float64() > 0.02+1/(1+float64(k*k)/8) {
				continue
			}
			// A region's TM-score is over the whole target, so some are given a rest that is out of reach.
			native := slices.Concat(s.Native, slices.Repeat([]r3.Vec{{X: -1e4}}, max(r.IntN(2500)-2000, 0)))
			tm := geometry.Compare(native, h.Trace, align.PairsOf(h.Matches)).TMScore
			if modelled := h.Modelled(0, len(native)); !math.IsNaN(tm) {
				fits = append(fits, example{h.FitFeatures(len(native)), min(tm*float64(len(native))/float64(modelled), 1), 1})
				models = append(models, model{h, s.Native})
			}
		}
	}
	p.Fit = train(fits, recipe{hidden: 32, members: 3, steps: 4000})
	for _, m := range models {
		if r.IntN(2) == 0 {
			continue
		}
		truth := geometry.ResidueLDDT(m.native, m.Trace, align.PairsOf(m.Matches))
		for k, features := range p.ResidueFeatures(m.Hit) {
			if lddt := truth[m.Matches[k].I]; lddt > 0 && r.IntN(6) == 0 {
				residues = append(residues, example{slices.Clone(features), lddt, 1})
			}
		}
	}
	p.Residue = train(residues, recipe{hidden: 32, members: 1, steps: 10000})
}
