package homstrad_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"credence/internal/format/homstrad"
	"credence/internal/format/polymer"
	"credence/internal/protein"
)

type folder map[string]string

// entries writes PIR entries with one title, from pairs of name and text.
func entries(title string, pairs ...string) (text string) {
	for pair := range slices.Chunk(pairs, 2) {
		text += fmt.Sprintf(">P1;%s\n%s\n%s*\n", pair[0], title, pair[1])
	}
	return text
}

func ali(pairs ...string) string { return entries("structureX", pairs...) }

// chain writes a straight trace at height y, numbered from -1. A lower-case m is
// a selenomethionine, and a dot an unobserved residue.
func chain(id string, y int, sequence string) (text string) {
	for i, letter := range []byte(sequence) {
		record, name := "ATOM", polymer.Name(letter)
		if letter == 'm' {
			record, name = "HETATM", "MSE"
		}
		if letter != '.' {
			text += fmt.Sprintf("%-6s    1  CA  %s %1s%4d    %8.3f%8.3f   0.000  1.00 20.00\n", record, name, id, i-1, 3.8*float64(i), float64(y))
		}
	}
	return text + "TER\nTER\n"
}

// describe writes each member as name=row:states@height of its chain, then the
// positions (from 1) that follow a break or lack coordinates.
func describe(f homstrad.Family) string {
	words := []string{f.Name, [...]string{"none", "superposed", "separate"}[f.Frame]}
	for _, m := range f.Members {
		word := m.Name + "=" + m.Row
		if m.States != "" {
			word += ":" + m.States
		}
		if m.Accessibility != nil {
			word += fmt.Sprintf("%.3f", m.Accessibility)
		}
		trace := m.Chain.Trace()
		located := slices.IndexFunc(trace, protein.Located)
		if located >= 0 {
			word += fmt.Sprint("@", trace[located].Y)
		}
		for i, r := range m.Chain.Residues {
			if r.Break {
				word += fmt.Sprint("/", i+1)
			}
			if located >= 0 && !r.Observed() {
				word += fmt.Sprint("?", i+1)
			}
		}
		words = append(words, word)
	}
	return strings.Join(append(words, f.Warnings...), " ")
}

func (files folder) open(paths ...string) *homstrad.Release {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return homstrad.OpenFS(fsys, paths)
}

func (files folder) read(paths ...string) string {
	release := files.open(paths...)
	defer release.Close()
	var results []string
	for f, err := range release.Families(2) {
		if err != nil {
			results = append(results, err.Error())
		} else {
			results = append(results, describe(f))
		}
	}
	return strings.Join(results, "\n")
}

var traits = []struct {
	name  string
	files folder
	want  string
}{
	{"no coordinates and no .tem", folder{"f/f.ali": ali("a", "MK-L", "b", "M-EL")}, "f none a=MK-L b=M-EL"},
	{
		"a name in two families, which differ by case",
		folder{"mmob/mmob.ali": ali("a", "MK"), "MMOB/MMOB.ali": ali("a", "EL")}, "MMOB none a=EL\nmmob none a=MK",
	},
	{
		"a chain break and a column of gaps",
		folder{
			"f/f.ali": ali("a", "MK/-L", "b", "ME--L"),
			"f/f.tem": entries("sequence", "a", "MK--L", "b", "ME--L") + entries("Ooi number", "a", "12--3") +
				entries("DSSP", "b", "CG--I", "a", "HE--P"),
		},
		"f none a=MKL:HEC/3 b=MEL:CGI",
	},
	{
		"chains in another order, with digits and repeated ids",
		folder{"f/f.ali": ali("a", "MKL", "b", "MEL", "c", "MPL"), "f/f-sup.pdb": chain("A", 1, "MPL") + chain("1", 2, "MKL") + chain("A", 3, "MEL")},
		"f superposed a=MKL@2 b=MEL@3 c=MPL@1",
	},
	{
		"neighbours with one id",
		folder{"f/f.ali": ali("a", "MKL", "b", "MEL"), "f/f-sup.pdb": chain("Z", 1, "MEL") + chain("Z", 2, "MKL")},
		"f superposed a=MKL@2 b=MEL@1",
	},
	{
		"identical sequences in file order",
		folder{"f/f.ali": ali("a", "MKL", "b", "MKL"), "f/f-sup.pdb": chain("B", 1, "MKL") + chain("A", 2, "MKL")},
		"f superposed a=MKL@1 b=MKL@2",
	},
	{
		"identical sequences in STAMP's table",
		folder{"f/f.ali": ali("a", "MKL", "b", "MKL"), "f/f-sup.pdb": "REMARK  b  chain A\nREMARK  a  chain B\n" + chain("A", 1, "MKL") + chain("B", 2, "MKL")},
		"f superposed a=MKL@2 b=MKL@1",
	},
	{
		"identical sequences with mnyfit's remark",
		folder{"f/f.ali": ali("a", "MKL", "b", "MKL"), "f/f-sup.pdb": "REMARK fitted coordinates derived from b.atm\n" + chain("A", 1, "MKL") + chain("B", 2, "MKL")},
		"f superposed a=MKL@2 b=MKL@1",
	},
	{
		"MSE left out and appended",
		folder{"f/f.ali": ali("a", "MKLE"), "f/f-sup.pdb": chain("A", 1, "MK.LE") + chain("A", 7, "..m")},
		"f superposed a=MKLE@1/3",
	},
	{"MSE kept", folder{"f/f.ali": ali("a", "MKMLE"), "f/f-sup.pdb": chain("A", 1, "MKmLE")}, "f superposed a=MKMLE@1"},
	{
		"a missing last residue, beside a point mutant",
		folder{
			"f/f.ali":     ali("a", "MKLEPWHYFDKK", "b", "MKLEPWHYFEKK"),
			"f/f-sup.pdb": chain("A", 1, "MKLEPWHYFEK") + chain("B", 2, "MKLEPWHYFDK"),
		},
		"f superposed a=MKLEPWHYFDKK@2?12 b=MKLEPWHYFEKK@1?12",
	},
	{
		"some .atm files, one of two chains and one longer than its member",
		folder{"f/f.ali": ali("a", "MK/L", "b", "ME-L", "c", "MP-L"), "f/a.atm": chain("H", 1, "MK") + chain("L", 9, "L"), "f/c.ATM": chain("", 3, "GMPLG")},
		"f separate a=MKL@1/3 b=MEL c=MPL@3",
	},
	{
		"-sup.pdb before .atm",
		folder{"f/f.ali": ali("a", "MKL"), "f/a.atm": chain("A", 1, "MKL"), "f/f-sup.pdb": chain("A", 2, "MKL"), "f/f.malf": "x"},
		"f superposed a=MKL@2",
	},
	{"families in one folder", folder{"f.ali": ali("a", "MKL"), "g.ali": ali("b", "MEL"), "b.atm": chain("A", 1, "MEL")}, "f none a=MKL\ng separate b=MEL@1"},
	{
		"another family's .atm",
		folder{"F/f.ali": ali("a", "MKL"), "F/z.atm": chain("A", 1, "MEL")},
		"f none a=MKL F/f.ali: its folder is F: on a disk that ignores case, unpacking may have mixed two families " +
			"F/z.atm: not a member in F/f.ali, so not read",
	},
	{
		"a second alignment in a family's folder",
		folder{"f/f.ali": ali("a", "MKL"), "f/old.ali": "x"}, "f none a=MKL f/old.ali: not named after its folder's family, f, so not read",
	},
	{
		"a chain cut short",
		folder{"f/f.ali": ali("a", "MKLEPWHYFDMKLEPWHYFD"), "f/a.atm": chain("A", 1, "MKLEPWHYFDMKLEPWHY")},
		`f separate a=MKLEPWHYFDMKLEPWHYFD@1?19?20 f/f.ali: 2 residues of "a" have no coordinates`,
	},
	{"accessibility", folder{"f/f.ali": ali("a", "MK-LV"), "f/f.tem": entries("DSSP", "a", "CC-CC") + entries("percentage accessibility", "a", "0a-?f")},
		"f none a=MKLV:CCCC[0.035 0.735 NaN 1.000]"},
	{"accessibility of too few residues", folder{"f/f.ali": ali("a", "MKL"), "f/f.tem": entries("DSSP", "a", "CCC") + entries("percentage accessibility", "a", "01")},
		`f none a=MKL:CCC f/f.tem:4: the accessibility of "a" is not a digit or letter for each residue, so it is not read`},
	{"no DSSP track", folder{"f/f.ali": ali("a", "MKL"), "f/f.tem": entries("sequence", "a", "MKL")}, "f none a=MKL f/f.tem: no track is named DSSP"},
	{"no family", folder{"f/notes.txt": ""}, ".: no family here: each needs a .ali file"},
}

func TestTraits(t *testing.T) {
	for _, c := range traits {
		if got := c.files.read("."); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestHeader(t *testing.T) {
	text := "C; class:  all beta \nC; family name changed\nC; family: lyase: type 2\n\n" +
		entries(`structureX:1abc: 1 : : 3 : :arg\:gly lyase:Bos:1.9:19`, "a", "MKL\n")
	for f, err := range (folder{"f.ali": text}).open(".").Families(1) {
		if err != nil || f.Class != "all beta" || f.Description != "lyase: type 2" || f.Members[0].Description != "arg:gly lyase" {
			t.Errorf("got %+v, %v", f, err)
		}
	}
}

func TestBrokenFamilyIsNamedAndOthersLoad(t *testing.T) {
	good := ali("a", "MKL", "b", "MEL")
	for want, files := range map[string]folder{
		`f/f.ali:4: rows are not aligned`:          {"f/f.ali": ali("a", "MKL", "b", "ME")},
		`f/f.ali:4: the name "a" is already used`:  {"f/f.ali": ali("a", "MKL", "a", "MEL")},
		`f/f.ali:1: no sequences`:                  {"f/f.ali": ""},
		`f/f.ali: missing, although f.tem`:         {"f/f.tem": ""},
		`f/f.ali.gz: f/f.ali is there too`:         {"f/f.ali": good, "f/f.ali.gz": good},
		`f/f.tem:1: "z" is not a member`:           {"f/f.ali": good, "f/f.tem": entries("DSSP", "z", "HHH")},
		`f/f.tem:1: the sequence of "a" is not`:    {"f/f.ali": good, "f/f.tem": entries("sequence", "a", "MEL")},
		`f/f.tem:1: "a" has 3 residues but 2`:      {"f/f.ali": good, "f/f.tem": entries("DSSP", "a", "HH-")},
		`f/f.tem:3: '7' is not a DSSP state`:       {"f/f.ali": good, "f/f.tem": entries("DSSP", "a", "HH7")},
		`f/f.tem:1: the DSSP tracks end without`:   {"f/f.ali": good, "f/f.tem": entries("DSSP", "a", "HHH")},
		`f/f.ali:4: no chain in f/f-sup.pdb has`:   {"f/f.ali": good, "f/f-sup.pdb": chain("A", 1, "MKL")},
		`f/f.ali:1: no chain in f/a.atm has`:       {"f/f.ali": good, "f/a.atm": chain("A", 1, "MEL")},
		`f/f-sup.pdb:2: the atom record ends`:      {"f/f.ali": good, "f/f-sup.pdb": chain("A", 1, "MKL")[:100]},
		`f/f.ali:4: no chain in f/f-sup.pdb has t`: {"f/f.ali": ali("a", "MKL", "b", "MKL"), "f/f-sup.pdb": chain("A", 1, "MKL")},
	} {
		files["g/g.ali"] = good
		first, second, _ := strings.Cut(files.read("."), "\n")
		if !strings.HasPrefix(first, "family f: "+want) || second != "g none a=MKL b=MEL" {
			t.Errorf("got %q and %q, want %q", first, second, want)
		}
	}
}

var twoFamilies = folder{
	"g/g.ali": ali("b", "MEL"), "g/b.atm": chain("A", 2, "MEL"),
	"f/f.ali": ali("a", "MKL"), "f/f.tem": entries("DSSP", "a", "HHC"), "f/f-sup.pdb": chain("A", 1, "MKL"),
}

func TestPaths(t *testing.T) {
	const want = "f superposed a=MKL:HHC@1\ng separate b=MEL@2"
	for _, paths := range [][]string{{"g", "f"}, {".", "f"}, {"f/f.ali", "g/g.ali"}, slices.Collect(maps.Keys(twoFamilies))} {
		if got := twoFamilies.read(paths...); got != want {
			t.Errorf("%v: got %s", paths, got)
		}
	}
}

func TestFolderWithoutFamilyIsReported(t *testing.T) {
	files := folder{"f/f.ali": ali("a", "MKL"), "f/f.malf": "", "e/notes.txt": ""}
	if got, want := files.read("f/f.ali", "f/f.malf", "e"), "e: no family here: each needs a .ali file\nf none a=MKL"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestArchiveInAnyOrder(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, name := range []string{"f/f-sup.pdb", "g/g.ali", "f/f.ali", "g/b.atm", "f/f.tem"} {
		err := w.WriteHeader(&tar.Header{Name: name, Size: int64(len(twoFamilies[name]))})
		if _, e := w.Write([]byte(twoFamilies[name])); errors.Join(err, e) != nil {
			t.Fatal(err, e)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if got, want := (folder{"h.tar": archive.String()}).read("h.tar"), twoFamilies.read("."); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	// Cut between two entries, f would load without its .tem.
	if got, want := (folder{"h.tar": archive.String()[:8*512]}).read("h.tar"), "h.tar: the file is cut short"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDemoFamilies(t *testing.T) {
	release := homstrad.Open([]string{"../../../testdata/demo/families.tar.gz"})
	defer release.Close()
	members := 0
	for f, err := range release.Families(0) {
		if err != nil || f.Frame != homstrad.Superposed {
			t.Fatal(f.Name, f.Frame, err)
		}
		for _, m := range f.Members {
			members++
			if d := medianDistance(m, f.Members[0]); d > 2 || m.States == "" {
				t.Errorf("%s/%s: %.1f Å from the first member, states %q", f.Name, m.Name, d, m.States)
			}
		}
	}
	if members != 24 {
		t.Errorf("%d members, want 24", members)
	}
}

// FuzzFamily checks that a member's row, chain and states are always in step.
func FuzzFamily(f *testing.F) {
	for _, c := range traits {
		f.Add(c.files["f/f.ali"], c.files["f/f.tem"], c.files["f/f-sup.pdb"], c.files["f/a.atm"])
	}
	f.Fuzz(func(t *testing.T, ali, tem, sup, atm string) {
		files := folder{"f/f.ali": ali, "f/f.tem": tem, "f/f-sup.pdb": sup, "f/a.atm": atm}
		maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
		for family, err := range files.open(".").Families(1) {
			if (err == nil) != (len(family.Members) > 0) {
				t.Fatalf("%d members with the error %v", len(family.Members), err)
			}
			for _, m := range family.Members {
				sequence := m.Chain.Sequence()
				if strings.ReplaceAll(m.Row, "-", "") != sequence || len(m.Row) != len(family.Members[0].Row) ||
					m.States != "" && len(m.States) != len(sequence) ||
					family.Frame == homstrad.Superposed && !slices.ContainsFunc(m.Chain.Residues, protein.Residue.Observed) {
					t.Fatalf("%s is out of step: %s", m.Name, describe(family))
				}
			}
		}
	})
}
