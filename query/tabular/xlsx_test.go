package tabular

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// readWorkbook prints each cell's type and value, as openpyxl finds them.
const readWorkbook = `
import json, sys, openpyxl
from openpyxl.utils.escape import unescape
book = openpyxl.load_workbook(sys.argv[1])
print(json.dumps([c.data_type + " " + unescape(str(c.value)) for sheet in book for row in sheet.iter_rows() for c in row]))`

func TestWorkbookKeepsTextAsText(t *testing.T) {
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import openpyxl").Run() != nil && os.Getenv("CI") != "true" {
		t.Skip("Debian's python3-openpyxl is not installed")
	}
	rows := [][]Value{{IntValue(-7)}, {RealValue(0.123456789012345)}, {RealValue(2e-300)}, {{}}, {IntValue(1<<53 + 1)}, {RealValue(math.Inf(1))}}
	want := []string{"s =A1", "n -7", "n 0.123456789012345", "n 2e-300", "n None", "s 9007199254740993", "s Inf"}
	for range drawnRows / 20 { // past the rows that are held back
		for _, text := range slices.Concat(awkwardNames, []string{"1E5", "SEPT2", "007", "-1", "@SUM(A1)", " padded ", "_x0041_", "#N/A"}) {
			rows, want = append(rows, []Value{TextValue(text)}), append(want, "s "+strings.Replace(text, "\x1b[2J\u202e", `\x1b[2J\u202e`, 1))
		}
	}
	want = append(want, "s column", "s meaning", "s =A1", "s Anything.")
	path := filepath.Join(t.TempDir(), "table.xlsx")
	content := written(t, FromRows([]string{"=A1"}, rows), Options{Format: XLSX, Meanings: map[string]string{"=A1": "Anything."}})
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command(python, "-c", readWorkbook, path).CombinedOutput()
	var got []string
	if err != nil || json.Unmarshal(output, &got) != nil || len(got) != len(want) {
		t.Fatalf("%v: %s", err, output)
	}
	for k := range want {
		if got[k] != want[k] {
			t.Errorf("cell %d is %q, want %q", k, got[k], want[k])
		}
	}
}
