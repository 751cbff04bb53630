// Package phylo builds guide trees, and summarises a sample of unrooted trees: the
// frequencies of splits, the majority-rule consensus, and Newick text.
package phylo

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tree is an unrooted binary tree, hung from leaf 0. Its n leaves are the first of
// its 2n−2 nodes. Entry 0 of each slice is unused.
type Tree struct {
	Parent []uint16
	Length []float32 // of the edge to the parent, in expected substitutions per site
}

func (t Tree) leaves() int { return len(t.Parent)/2 + 1 }

// TotalLength returns the sum of the edge lengths.
func (t Tree) TotalLength() float64 {
	var sum float64
	for _, length := range t.Length[1:] {
		sum += float64(length)
	}
	return sum
}

// Bytes returns, for each node but 0, its parent as a uint16 and its length as a float32, little-endian.
func (t Tree) Bytes() []byte {
	var b []byte
	for node := 1; node < len(t.Parent); node++ {
		b = binary.LittleEndian.AppendUint16(b, t.Parent[node])
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(t.Length[node]))
	}
	return b
}

// FromBytes undoes [Tree.Bytes].
func FromBytes(b []byte) Tree {
	t := Tree{Parent: []uint16{0}, Length: []float32{0}}
	for node := range slices.Chunk(b, 6) {
		t.Parent = append(t.Parent, binary.LittleEndian.Uint16(node))
		t.Length = append(t.Length, math.Float32frombits(binary.LittleEndian.Uint32(node[2:])))
	}
	return t
}

// Split is an edge, named by the leaves that it parts from leaf 0.
type Split struct {
	Leaves    string  // '1' for each leaf beyond the edge and '0' for each other
	Frequency float64 // the share of trees that have the edge
	Length    float64 // its mean length in those trees
}

// Size returns the number of leaves beyond the edge.
func (s Split) Size() int { return strings.Count(s.Leaves, "1") }

// Splits returns every edge of the trees, the most frequent first.
func Splits(trees []Tree) []Split {
	index := map[string]int{}
	var splits []Split
	var beyond []byte
	for _, t := range trees {
		n := t.leaves()
		beyond = append(beyond[:0], strings.Repeat("0", n*len(t.Parent))...)
		for leaf := 1; leaf < n; leaf++ {
			for node := leaf; node != 0; node = int(t.Parent[node]) {
				beyond[node*n+leaf] = '1'
			}
		}
		for node := 1; node < len(t.Parent); node++ {
			leaves := beyond[node*n : (node+1)*n]
			k, known := index[string(leaves)]
			if !known {
				k, splits = len(splits), append(splits, Split{Leaves: string(leaves)})
				index[splits[k].Leaves] = k
			}
			splits[k].Frequency++
			splits[k].Length += float64(t.Length[node])
		}
	}
	for k := range splits {
		splits[k].Length /= splits[k].Frequency
		splits[k].Frequency /= float64(len(trees))
	}
	slices.SortFunc(splits, func(a, b Split) int {
		return cmp.Or(cmp.Compare(b.Frequency, a.Frequency), cmp.Compare(a.Leaves, b.Leaves))
	})
	return splits
}

// SplitDifference returns the most that two samples of trees differ in the frequency of a split.
func SplitDifference(samples [][]Tree) float64 {
	frequencies := map[string][]float64{}
	for k, trees := range samples {
		for _, s := range Splits(trees) {
			if frequencies[s.Leaves] == nil {
				frequencies[s.Leaves] = make([]float64, len(samples))
			}
			frequencies[s.Leaves][k] = s.Frequency
		}
	}
	most := 0.0
	for _, f := range frequencies {
		most = max(most, slices.Max(f)-slices.Min(f))
	}
	return most
}

// Newick writes the tree with the given names for its leaves.
func (t Tree) Newick(names []string) string { return newick(Splits([]Tree{t}), names, false) }

// Consensus writes, as Newick, the tree of the splits that more than half of the
// trees have. Edges have their mean lengths, and inner edges their frequencies as labels.
func Consensus(splits []Split, names []string) string {
	return newick(slices.DeleteFunc(slices.Clone(splits), func(s Split) bool { return s.Frequency <= 0.5 }), names, true)
}

// newick writes compatible splits, which it reorders, with leaf 0 next to the top.
func newick(splits []Split, names []string, support bool) string {
	slices.SortStableFunc(splits, func(a, b Split) int { return a.Size() - b.Size() })
	// Each clade built so far is kept under its lowest leaf.
	clades := make([]string, len(names))
	for leaf, name := range names {
		clades[leaf] = quote(name)
	}
	gather := func(s Split) string {
		var parts []string
		for leaf, clade := range clades {
			if s.Leaves[leaf] == '1' && clade != "" {
				parts, clades[leaf] = append(parts, clade), ""
			}
		}
		return strings.Join(parts, ",")
	}
	length := func(s Split) string { return ":" + strconv.FormatFloat(s.Length, 'g', 5, 64) }
	top := splits[len(splits)-1] // the edge of leaf 0
	for _, s := range splits[:len(splits)-1] {
		clade := gather(s)
		if s.Size() > 1 {
			clade = "(" + clade + ")"
			if support {
				clade += strconv.FormatFloat(s.Frequency, 'f', 3, 64)
			}
		}
		clades[strings.IndexByte(s.Leaves, '1')] = clade + length(s)
	}
	if len(names) == 2 {
		top.Length /= 2
		clades[1] += length(top)
	}
	return "(" + clades[0] + length(top) + "," + gather(top) + ");"
}

// quote protects a name that Newick would read otherwise. An underscore stays bare,
// since IQ-TREE and ape take the quotation marks for part of a name.
func quote(name string) string {
	if strings.ContainsAny(name, " \t\n()[]':;,") {
		return "'" + strings.ReplaceAll(name, "'", "''") + "'"
	}
	return name
}
