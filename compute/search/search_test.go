package search

import (
	"slices"
	"testing"

	"credence/compute/threading"
	"credence/internal/align"
)

func TestEqualScoresRankByName(t *testing.T) {
	named := func(name string, score float32) candidate {
		return candidate{template: &template{name: name}, score: score}
	}
	got := ""
	for _, c := range slices.SortedFunc(slices.Values([]candidate{named("c", 1), named("a", 0), named("d", 2), named("b", 1)}), byScore) {
		got += c.name
	}
	if got != "dbca" {
		t.Errorf("ranked %s", got)
	}
}

func TestIdentityIsOverTheShorterProtein(t *testing.T) {
	if got := (threading.Pair{Target: "ACDE", Template: "GGACWE"}).Identity(align.Unscored([]align.Pair{{I: 0, J: 2}, {I: 1, J: 3}, {I: 2, J: 4}})); got != 0.5 {
		t.Errorf("got %g", got)
	}
}
