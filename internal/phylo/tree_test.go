package phylo

import (
	"reflect"
	"testing"
)

func TestNewickAndConsensus(t *testing.T) {
	names := []string{"a", "b_1", "it's", "d"}
	ab := Tree{Parent: []uint16{0, 4, 5, 5, 0, 4}, Length: []float32{0, 2, 3, 4, 1, 0.5}}
	abAgain := Tree{Parent: []uint16{0, 5, 4, 4, 5, 0}, Length: []float32{0, 2, 3, 4, 1.5, 4}} // its inner nodes are numbered the other way
	ad := Tree{Parent: []uint16{0, 5, 5, 4, 0, 4}, Length: []float32{0, 2, 3, 4, 1, 9}}
	for _, test := range []struct{ got, want string }{
		{ab.Newick(names), "(a:1,b_1:2,('it''s':3,d:4):0.5);"},
		{ad.Newick(names), "(a:1,(b_1:2,'it''s':3):9,d:4);"},
		{Consensus(Splits([]Tree{ab, ad, abAgain}), names), "(a:2,b_1:2,('it''s':3,d:4)0.667:1);"},
		{Consensus(Splits([]Tree{ab, ad}), names), "(a:1,b_1:2,'it''s':3,d:4);"},
		{Tree{Parent: []uint16{0, 0}, Length: []float32{0, 3}}.Newick(names[:2]), "(a:1.5,b_1:1.5);"},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
	// The split of a and b has the frequencies 1/2, 3/4 and 1/4.
	if got := SplitDifference([][]Tree{{ab, ad}, {ab, abAgain, ab, ad}, {ad, ad, ab, ad}}); got != 0.5 {
		t.Errorf("the samples differ by %g, want 0.5", got)
	}
	if got := SplitDifference([][]Tree{{ab}, {ad}}); got != 1 {
		t.Errorf("samples without a common inner edge differ by %g, want 1", got)
	}
	if got := FromBytes(ab.Bytes()); !reflect.DeepEqual(got, ab) {
		t.Errorf("%v came back as %v", ab, got)
	}
}
