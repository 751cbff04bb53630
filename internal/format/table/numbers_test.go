package table

import "testing"

func FuzzShortcutsAgreeWithTheGrammar(f *testing.F) {
	for _, cell := range []string{"", "0", "-0", "007", "12", "-1.50", "1.", ".5", "1.234", "01.5", "1e5", "Inf", "nan", "x1", "9007199254740993", "--1",
		"-", "0.1", "-0.007", "1.2.3", "0.1234567890123", "999999999999999", "8.41e21", "1,5", "5.", "-.5"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, m := range []mark{point, comma} {
			x, ok := parse(cell, m)
			if want, wantOK := parseSpelled(cell, m); ok != wantOK || ok && x != want {
				t.Errorf("%q with mark %d is %v, %v; want %v, %v", cell, m, x, ok, want, wantOK)
			}
		}
	})
}
