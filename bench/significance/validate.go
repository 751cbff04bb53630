package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"credence/compute/search/significance"
	"credence/internal/align"
	"credence/internal/structure/geometry"
)

// validate prints how each kind of validation search comes out, with and without relatives in the library.
func validate(out io.Writer, p *significance.Parameters, held []*search) {
	all, first := map[string][]storedHit{}, map[string][]storedHit{}
	for _, s := range held {
		if s.Native == nil {
			continue
		}
		kind := s.Kind
		if s.remote || s.Relatives == 0 {
			kind += ", without relatives"
		}
		p.Judge(s.hits)
		significance.Reconcile(s.hits, true)
		p.Estimate(len(s.Native), s.hits...)
		slices.SortStableFunc(s.hits, significance.ByRank)
		for k, h := range s.hits {
			graded := storedHit{sameFold: s.truth[h].sameFold}
			graded.probability.Float64, graded.expectedTM.Float64 = significance.Sigmoid(h.LogOdds), h.ExpectedTM
			if all[kind] = append(all[kind], graded); k == 0 {
				graded.tm.Float64 = geometry.Compare(s.Native, h.Trace, align.PairsOf(h.Matches)).TMScore
				first[kind] = append(first[kind], graded)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(out, "%s: %d queries\n", kind, len(first[kind]))
		printCalibration(out, all[kind], first[kind])
		printModels(out, first[kind])
	}
}
