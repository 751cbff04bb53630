package tabular

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "credence/internal/fixedseed"
)

var awkwardNames = []string{
	"<script>alert(1)</script>", "a|b", `_ & % \ # $ ^ ~ { }`, `"it's"`, "tab\there", "two\nlines", "=1+1",
	"[1]", "*x*", "a--b", "Miklós Ångström", "αβ-Δ", "Жук", "蛋白质", "🧬", "\x1b[2J\u202e",
}

func namesTable() Table {
	var rows [][]Value
	for _, name := range awkwardNames {
		rows = append(rows, []Value{TextValue(name), RealValue(-1.5)})
	}
	return FromRows([]string{"name", "p_value"}, rows)
}

func written(t rapid.TB, table Table, o Options) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, table, o); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestFormats(t *testing.T) {
	table := FromRows([]string{"p_value", "n", "n"}, [][]Value{
		{RealValue(0.123456), IntValue(math.MaxInt64), TextValue("")},
		{RealValue(-12), IntValue(-5), {}},
		{RealValue(3.25e-30), {}, BlobValue([]byte{0, 255})},
		{RealValue(math.Inf(-1)), IntValue(0), TextValue("-a|\tb")},
	})
	for format, want := range map[Format]string{
		Plain: `
  p_value                    n  n
---------  -------------------  ------
   0.1235  9223372036854775807
 -12.0000                   -5  NULL
3.250e-30                 NULL  \x00ff
     -Inf                    0  -a|\tb
`,
		CSV: `
p_value,n,n
0.123456,9223372036854775807,""
-12.0,-5,
3.25e-30,,\x00ff
-Inf,0,"'-a|	b"
`,
		TSV: "\np_value\tn\tn\n0.123456\t9223372036854775807\t\"\"\n-12.0\t-5\t\n3.25e-30\t\t\\x00ff\n-Inf\t0\t\"-a|\tb\"\n",
		JSON: `
[
{"p_value":0.123456,"n":9223372036854775807,"n_2":""},
{"p_value":-12.0,"n":-5,"n_2":null},
{"p_value":3.25e-30,"n":null,"n_2":{"hex":"00ff"}},
{"p_value":-9e999,"n":0,"n_2":"-a|\tb"}
]
`,
		Markdown: `
|   p_value |                   n | n         |
|----------:|--------------------:|:----------|
|    0.1235 | 9223372036854775807 |           |
|  -12.0000 |                  -5 |           |
| 3.250e-30 |                     | \\x00ff   |
|      -Inf |                   0 | -a\|&#9;b |
`,
	} {
		if got := written(t, table, Options{Format: format}); got != want[1:] {
			t.Errorf("%s:\n%s\nwant:%s", format, got, want)
		}
	}
}

func TestPrecision(t *testing.T) {
	table := FromRows([]string{"x"}, [][]Value{{RealValue(0.1)}, {RealValue(-0.001)}, {RealValue(1.26e-9)}, {IntValue(7)}})
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, "x --------- 0.100 -0.001 1.260e-09 7"},
		{Options{Precision: new(2)}, "x ------- 0.10 0.00 1.3e-09 7"},
		{Options{Format: TSV, Precision: new(2)}, "x 0.1 0.0 1.3e-09 7"},
	} {
		if got := strings.Join(strings.Fields(written(t, table, c.options)), " "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestShortRealsAgreeWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := float64(rapid.Int64Range(1, 2e13).Draw(t, "n")) / 1e4
		exact, rounded := strings.TrimSuffix(RealValue(x).String(), ".0"), string(appendRounded(nil, x, 4))
		if exact != strconv.FormatFloat(x, 'f', -1, 64) || rounded != strconv.FormatFloat(x, 'f', 4, 64) {
			t.Fatalf("%v became %s and %s", x, exact, rounded)
		}
	})
}

func TestLateValueKeepsItsDigits(t *testing.T) {
	rows := slices.Repeat([][]Value{{RealValue(0.5)}}, measuredRows)
	got := written(t, FromRows([]string{"x"}, append(rows, []Value{RealValue(123.456)})), Options{})
	if !strings.HasSuffix(got, "\n0.5\n123.456\n") {
		t.Errorf("ends in %q", got[len(got)-20:])
	}
}

// The rows that follow tablewriter's must look just like them.
func TestLongTableGoesOnInTheSameColumns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.OneOf(
			rapid.Map(rapid.SampledFrom(append([]string{"", " ", " a ", "e\u0301"}, awkwardNames...)), TextValue),
			rapid.Map(rapid.Float64Range(-100, 100), RealValue), rapid.Map(rapid.Int64(), IntValue), rapid.Just(Value{}))
		row := rapid.SliceOfN(cell, 1, 3).Draw(t, "row")
		table := FromRows([]string{"a_b.c", "", "X"}[:len(row)], slices.Repeat([][]Value{row}, drawnRows+1))
		lines := strings.Split(written(t, table, Options{Format: rapid.SampledFrom([]Format{Plain, Markdown}).Draw(t, "format")}), "\n")
		if len(lines) != drawnRows+4 || lines[2] != lines[drawnRows+2] || !strings.Contains(lines[0], "a_b.c") {
			t.Fatalf("%d lines: %q, and last %q", len(lines), lines[:3], lines[len(lines)-2])
		}
	})
}

func TestLongTextPadsNoOtherRow(t *testing.T) {
	long := strings.Repeat("A", 500)
	got := written(t, FromRows([]string{"s", "n"}, [][]Value{{TextValue("A"), IntValue(1)}, {TextValue(long), IntValue(2)}}), Options{})
	if want := "\nA" + strings.Repeat(" ", maxPadding+1) + "1\n" + long + "  2\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPlainIsHarmlessAndAligned(t *testing.T) {
	table := FromRows([]string{"a", "b"}, [][]Value{{TextValue("蛋白"), IntValue(1)}, {TextValue("\x1b\n\xff\u202e"), IntValue(2)}})
	want := "a                 b\n----------------  -\n蛋白              1\n" + `\x1b\n\xff\u202e  2` + "\n"
	if got := written(t, table, Options{}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestCSVDisarmsOnlyFormulas(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "@x": "'@x", "\t=1": "'\t=1", " =1": "' =1", "-5": "-5", "a=b": "a=b", //nolint:gocritic // the space is the case
		"---E": "---E", "-A-c.": "-A-c.", "-": "-", "--": "--", "-Inf": "-Inf",
		"-A1": "'-A1", "-SUM(A)": "'-SUM(A)", "-cmd|x!y": "'-cmd|x!y", "=A": "'=A", "+A": "'+A", "-A\n=B": "'-A\n=B",
	} {
		out := written(t, FromRows([]string{text}, [][]Value{{TextValue(text)}}), Options{Format: CSV})
		records, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		if err != nil || records[0][0] != want || records[1][0] != want {
			t.Errorf("%q came back as %q (%v), want %q", text, records, err, want)
		}
	}
}

func TestMarkdownEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"<script>": "&lt;script&gt;", `_ & % \`: `\_ &amp; % \\`, `a\|b`: `a\\\|b`, "a_b": "a_b", "[a](b)": `\[a\](b)`, "Жук\x1b": `Жук\\x1b`,
	} {
		if got := EscapeMarkdown(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestTSVAndJSONKeepValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// encoding/csv itself turns a quoted CRLF into LF.
		text := strings.ReplaceAll(rapid.OneOf(rapid.String(), rapid.SampledFrom(awkwardNames)).Draw(t, "text"), "\r\n", "\r ")
		n, x := rapid.Int64().Draw(t, "n"), rapid.Float64().Draw(t, "x")
		table := FromRows([]string{"text", "n", "x"}, [][]Value{{TextValue(text), IntValue(n), RealValue(x)}})

		reader := csv.NewReader(strings.NewReader(written(t, table, Options{Format: TSV})))
		reader.Comma = '\t'
		records, err := reader.ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		back, err := strconv.ParseFloat(records[1][2], 64)
		if err != nil || back != x || records[1][0] != text || records[1][1] != strconv.FormatInt(n, 10) {
			t.Fatalf("TSV gave %q", records)
		}

		var objects []struct {
			Text string
			N    int64
			X    float64
		}
		err = json.Unmarshal([]byte(written(t, table, Options{Format: JSON})), &objects)
		if err != nil || objects[0].Text != text || objects[0].N != n || objects[0].X != x {
			t.Fatalf("JSON gave %v, %v", objects, err)
		}
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestErrorsStopTheStream(t *testing.T) {
	endless := Table{Columns: []string{"x"}, Rows: func(yield func([]Value, error) bool) {
		for yield([]Value{IntValue(1)}, nil) {
			continue
		}
	}}
	broken := Table{Columns: []string{"x"}, Rows: func(yield func([]Value, error) bool) { yield(nil, io.ErrNoProgress) }}
	for _, name := range Formats {
		o := Options{Format: Format(name), Precision: new(1)}
		if err := Write(io.Discard, broken, o); !errors.Is(err, io.ErrNoProgress) {
			t.Errorf("%s lost the rows' error: %v", name, err)
		}
		if o.Format.IsBinary() { // it reads to the end before it writes
			continue
		}
		if err := Write(fullDisk{}, endless, o); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s lost the writer's error: %v", name, err)
		}
	}
}

func TestSeries(t *testing.T) {
	var out bytes.Buffer
	table := FromRows([]string{"x"}, nil)
	series := Series{To: &out, Options: Options{Format: CSV}}
	if err := errors.Join(series.Write(table), series.Write(table)); err != nil || out.String() != "x\n\nx\n" {
		t.Errorf("got %q, %v", &out, err)
	}
	out.Reset()
	series = Series{To: &out, Options: Options{Format: JSON}}
	if first, second := series.Write(table), series.Write(table); first != nil || second == nil || out.String() != "[]\n" {
		t.Errorf("got %q, %v, %v", &out, first, second)
	}
}
