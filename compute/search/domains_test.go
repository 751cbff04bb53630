package search

import (
	"fmt"
	"slices"
	"testing"

	"credence/compute/search/significance"
	"credence/internal/align"
)

// hitOn returns a hit that is aligned with confidence on the given stretches.
func hitOn(name string, logOdds float64, stretches ...span) *hit {
	pair := &significance.Pair{}
	for _, s := range stretches {
		for i := s.from; i < s.to; i++ {
			pair.Matches = append(pair.Matches, align.Match{Pair: align.Pair{I: i, J: len(pair.Matches)}, Posterior: 0.9})
		}
	}
	return &hit{
		template: &template{name: name}, region: &region{},
		Hit: &significance.Hit{Pair: pair, LogOdds: logOdds, ExpectedTM: 0.5},
	}
}

func TestDomainsTakeTurns(t *testing.T) {
	ranked := []*hit{
		hitOn("a-host", 5, span{0, 60}, span{140, 200}), hitOn("b-relative", 5, span{0, 60}, span{140, 200}), hitOn("c-relative", 5, span{5, 55}),
		hitOn("d-inserted", 5, span{55, 135}), hitOn("e-improbable", -1, span{200, 300}),
	}
	domains, covered := chooseDomains(ranked, 300)
	got := ""
	for _, d := range domains {
		got += fmt.Sprint(d.best.name, d.span)
	}
	if want := "a-host{0 200}d-inserted{60 135}"; got != want {
		t.Errorf("domains %s, want %s", got, want)
	}
	if got, want := runs(covered, false), []span{{135, 140}, {200, 300}}; !slices.Equal(got, want) {
		t.Errorf("uncovered %v, want %v", got, want)
	}
	if kept := keepHits(ranked, domains, 3); !slices.Equal(kept, []*hit{ranked[0], ranked[1], ranked[3]}) {
		t.Errorf("kept %s, %s and %s", kept[0].name, kept[1].name, kept[2].name)
	}
}

func TestARemoteHostDoesNotHideASureInsertedDomain(t *testing.T) {
	host, inserted := hitOn("host", 5, span{0, 300}), hitOn("inserted", 50, span{100, 200})
	for k := 100; k < 200; k++ {
		host.Matches[k].Posterior = 0.1
	}
	inserted.LogP = -100
	domains, _ := chooseDomains([]*hit{host, inserted}, 300)
	if want := []domain{{span{0, 300}, host}, {span{100, 200}, inserted}}; !slices.Equal(domains, want) {
		t.Errorf("%v, want %v", domains, want)
	}
}

func TestRegionsAreSearchedOnceAndThenInWindows(t *testing.T) {
	uncovered, searched := []span{{0, 20}, {100, 150}, {200, 700}}, []span{{0, 700}}
	for round, want := range [][]span{{{100, 150}, {200, 700}}, {{200, 420}, {340, 560}, {480, 700}}, nil} {
		got := newRegions(uncovered, searched)
		if !slices.Equal(got, want) {
			t.Errorf("round %d: %v, want %v", round, got, want)
		}
		searched = append(searched, got...)
	}
}
