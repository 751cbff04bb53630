package tabular

import (
	"encoding/json"
	"io"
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
	rows := [][]Value{{IntValue(-7)}, {RealValue(0.123456789012345)}, {RealValue(2e-300)}, {{}}, {IntValue(1<<53 + 1)}, {RealValue(math.Inf(1))}}
	want := []string{"s =A1", "n -7", "n 0.123456789012345", "n 2e-300", "n None", "s 9007199254740993", "s Inf"}
	for range drawnRows / 20 { // past the rows that are held back
		for _, text := range slices.Concat(awkwardNames, []string{"1E5", "SEPT2", "007", "-1", "@SUM(A1)", " padded ", "_x0041_", "_x0041_x0042_", "_x0041", "a<b>&amp;\r\n", "#N/A"}) {
			rows, want = append(rows, []Value{TextValue(text)}), append(want, "s "+strings.Replace(text, "\x1b[2J\u202e", `\x1b[2J\u202e`, 1))
		}
	}
	want = append(want, "s column", "s meaning", "s =A1", "s Anything.")
	content := written(t, FromRows([]string{"=A1"}, rows), Options{Format: XLSX, Meanings: map[string]string{"=A1": "Anything."}})
	output := inOpenpyxl(t, readWorkbook, content)
	var got []string
	if err := json.Unmarshal(output, &got); err != nil || len(got) != len(want) {
		t.Fatalf("%v: %s", err, output)
	}
	for k := range want {
		if got[k] != want[k] {
			t.Errorf("cell %d is %q, want %q", k, got[k], want[k])
		}
	}
}

// readLayout prints what is frozen, the header's and a text's style, a width, and the last cell with its place.
const readLayout = `
import sys, openpyxl
s = openpyxl.load_workbook(sys.argv[1])["Table"]
last = s.cell(s.max_row, s.max_column)
print(s.freeze_panes, s["A1"].font.b, s["A2"].font.b, s["A2"].number_format, s.column_dimensions["A"].width, last.coordinate, repr(last.value))`

func TestWorkbookLayout(t *testing.T) {
	columns, row := make([]string, 703), make([]Value, 703)
	for k := range columns {
		columns[k] = "c"
	}
	row[0], row[702] = TextValue("twelve runes"), RealValue(2)
	got := inOpenpyxl(t, readLayout, written(t, FromRows(columns, [][]Value{row}), Options{Format: XLSX}))
	if want := "A2 True False @ 15.0 AAA2 2\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWorkbookRefusesALongCell(t *testing.T) {
	for text, fits := range map[string]bool{
		strings.Repeat("A", 32767): true, strings.Repeat("A", 32768): false, strings.Repeat("é", 32767): true, strings.Repeat("𝛼", 16384): false,
	} {
		if err := Write(io.Discard, FromRows([]string{"a"}, [][]Value{{TextValue(text)}}), Options{Format: XLSX}); (err == nil) != fits {
			t.Errorf("%d bytes: %v", len(text), err)
		}
	}
}

// inOpenpyxl returns what a Python program prints of a workbook.
func inOpenpyxl(t *testing.T, program, workbook string) []byte {
	t.Helper()
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import openpyxl").Run() != nil && os.Getenv("CI") != "true" {
		t.Skip("Debian's python3-openpyxl is not installed")
	}
	path := filepath.Join(t.TempDir(), "table.xlsx")
	if err := os.WriteFile(path, []byte(workbook), 0o666); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command(python, "-c", program, path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return output
}
