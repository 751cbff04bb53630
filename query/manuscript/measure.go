package manuscript

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"credence/query/tabular"
)

// direction says which values of a measure are better.
type direction int

const (
	lower direction = iota - 1
	neither
	higher
)

// measure is a column of the answer, with those that are printed in its cell.
type measure struct {
	column, low, high string
	group, heading    string
	better            direction
	signed            bool     // a difference, which shows its + too
	tally             []string // counts that follow the column's, after slashes
}

// headings has the columns whose names do not make a heading word by word.
var headings = map[string]string{
	"p_value": "P", "within_4": "Within 4", "brier": "Brier score", "spearman": "Spearman’s ρ", "rmsd": "RMSD (Å)", "ca_distance": "Cα distance (Å)",
	"min_ess": "Least ESS", "max_rhat": "Largest R-hat", "burn_in": "Burn-in", "q1": "Lower quartile", "q3": "Upper quartile", "lists": "Pair lists",
	"e_value": "E-value", "evalue": "E-value", "expected_tm": "Expected TM-score", "ss": "Secondary structure", "log_p": "log P", "aa": "Residue",
}

var (
	abbreviations = map[string]string{
		"sp": "SP", "tc": "TC", "tm": "TM", "gdt": "GDT", "ugdt": "uGDT", "lddt": "lDDT", "ece": "ECE", "auroc": "AUROC", "rmsd": "RMSD",
		"brier": "Brier", "ess": "ESS", "sd": "SD", "lambda": "λ", "mu": "μ", "cpu": "CPU",
	}
	plainName = regexp.MustCompile(`^[a-z][a-z0-9_]+$`)
)

// Heading words the name of a column. One that the author has spelt, with a capital or a space, stays as it is.
func Heading(column string) string {
	if !plainName.MatchString(column) || headings[column] != "" {
		return cmp.Or(headings[column], column)
	}
	words := strings.Split(column, "_")
	for k, word := range words {
		if short := abbreviations[word]; short != "" {
			words[k] = short
		} else if k == 0 {
			words[k] = capital(word)
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "TM score", "TM-score")
}

func capital(word string) string {
	letters := []rune(word)
	return string(append([]rune{unicode.ToUpper(letters[0])}, letters[1:]...))
}

var (
	higherIsBetter = regexp.MustCompile(`^(mean_|median_|avg_|family_|avg\()?(sp|tc|precision|sensitivity|recall|auroc|exact|within_4|tm_score|gdt|ugdt|lddt)\)?$`)
	lowerIsBetter  = regexp.MustCompile(`^(mean_|median_|avg_|avg\()?(brier|ece|log_loss|rmsd)\)?$`)
	counted        = []string{"families", "pairs", "n", "members", "steps", "samples", "burn_in", "targets", "own_pairs", "own_families"}
	truths         = []string{"converged", "finished"}
	tiny           = []string{"p_value", "e_value", "evalue"}
)

func newMeasure(column string) measure {
	m := measure{column: column, heading: Heading(column), signed: column == "difference"}
	if higherIsBetter.MatchString(column) {
		m.better = higher
	} else if lowerIsBetter.MatchString(column) {
		m.better = lower
	}
	return m
}

func (m measure) under(group, heading string) measure {
	m.group, m.heading = group, heading
	return m
}

func (m measure) between(low, high string) measure {
	m.low, m.high = low, high
	return m
}

func (m measure) known(r row) bool { return r[m.column].Kind != tabular.Null }

func (m measure) direction(o Options) direction {
	switch {
	case slices.Contains(o.Highest, m.column):
		return higher
	case slices.Contains(o.Lowest, m.column):
		return lower
	}
	return m.better
}

// style is how the numbers of one column are printed.
type style struct {
	numeric   bool
	decimals  int
	thousands bool // are marked; a year or a residue's number has no comma
	negative  bool // some end of an interval is, so a dash would not do between them
}

func (m measure) style(rows []row, precision *int) style {
	s, largest := style{numeric: true}, 0.0
	for _, r := range rows {
		v := r[m.column]
		s.numeric = s.numeric && (v.IsNumber() || v.Kind == tabular.Null)
		s.negative = s.negative || r[m.low].Float() < 0
		if size := math.Abs(v.Float()); size > largest && !math.IsInf(size, 0) {
			largest = size
		}
	}
	s.thousands, s.negative = largest >= 10_000 || slices.Contains(counted, m.column), s.negative || m.signed
	switch {
	case precision != nil:
		s.decimals = *precision
	case largest >= 10:
		s.decimals = 1
	case largest > 0 && largest < 0.01 && !m.signed:
		s.decimals = 4
	default:
		s.decimals = 3
	}
	return s
}

// unknown stands for NULL.
const unknown = "–"

func (s style) cell(m measure, r row) Cell {
	v := r[m.column]
	c := Cell{Text: s.spell(v)}
	switch {
	case v.Kind == tabular.Real && slices.Contains(tiny, m.column):
		c.Text = Significance(v.Real)
	case v.Kind == tabular.Integer && slices.Contains(truths, m.column) && v.Int&^1 == 0:
		c.Text = [...]string{"no", "yes"}[v.Int]
	case m.signed && v.Float() > 0 && strings.Trim(c.Text, "0.") != "":
		c.Text = "+" + c.Text
	case v.Kind == tabular.Integer:
		for _, name := range m.tally {
			c.Text += "/" + r[name].String()
		}
	}
	if m.low != "" && r[m.low].IsNumber() && r[m.high].IsNumber() {
		between := "–"
		if s.negative {
			between = ", "
		}
		c.Interval = "(" + s.spell(r[m.low]) + between + s.spell(r[m.high]) + ")"
	}
	return c
}

var printer = message.NewPrinter(language.English)

func (s style) spell(v tabular.Value) string {
	var text string
	switch size := math.Abs(v.Real); {
	case v.Kind == tabular.Null:
		return unknown
	case !v.IsNumber():
		return tabular.Visible(strings.Join(strings.Fields(v.String()), " "))
	case v.Kind == tabular.Integer && s.thousands:
		text = printer.Sprint(v.Int)
	case v.Kind == tabular.Integer:
		text = v.String()
	case math.IsInf(size, 0):
		text = strings.Replace(v.String(), "Inf", "∞", 1)
	case size >= 1e9 || size > 0 && size < min(1e-4, math.Pow10(-s.decimals)) && !s.negative:
		text = scientific(v.Real, 1)
	case size < math.Pow10(-s.decimals)/2:
		text = strconv.FormatFloat(0, 'f', s.decimals, 64)
	default:
		text = strconv.FormatFloat(v.Real, 'f', s.decimals, 64)
	}
	return strings.Replace(text, "-", "−", 1)
}

// Significance spells a P-value or an E-value: two significant digits, or under 0.001 one and a power of ten.
func Significance(x float64) string {
	switch {
	case x < 1e-300:
		return "<10" + superscript(-300)
	case x < 0.001:
		return scientific(x, 0)
	case x >= 10:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return fmt.Sprintf("%#.2g", x)
}

func scientific(x float64, decimals int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', decimals, 64), "e")
	power, _ := strconv.Atoi(exponent) // strconv wrote it
	return mantissa + "×10" + superscript(power)
}

func superscript(n int) string {
	return strings.Map(func(r rune) rune { return []rune(tabular.Superscripts)[strings.IndexRune(tabular.OnTheLine, r)] }, strconv.Itoa(n))
}
