package manuscript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/query"
	"credence/query/tabular"
)

// layout says where the columns of an answer go.
type layout struct {
	named        bool           // it is a named question's
	grouped      bool           // its data sets are groups of families
	keep         func(row) bool // the rows to print; nil for all
	blocks       []string       // rows that agree in these columns stand under one title
	across       string         // each value of this column has a group of columns, and a method has one row
	measures     []measure
	labels       int      // how many of the first measures name the row
	contests     []string // the best is chosen among rows that agree in these columns
	coverage     string   // and that have the most of this
	countInTitle bool     // a block's title says how many families it has
	note         func(rows []row) string
}

// usual holds the values that go without saying.
var usual = map[string]string{"reference": "curated", "dataset": "families", "basis": "observed"}

// shaped has the questions whose tables are more than their columns in order.
var shaped = map[string]func(l *layout, rows []row){
	"benchmark": benchmark, "compare": compare, "accuracy": accuracy,
	"scores": func(l *layout, rows []row) {
		if l.drop("class"); varies(rows, "class") || len(rows) > 0 && rows[0]["class"].Text != "match" {
			l.blockBy("class")
		}
		l.drop("pairs")
		l.note = func([]row) string { return "Each method is scored on its own predictions, of which n is the number." }
	},
	"convergence": func(l *layout, rows []row) {
		if !slices.ContainsFunc(rows, func(r row) bool { return r["finished"].Int == 0 }) {
			l.drop("finished")
		}
	},
	"threshold":              func(l *layout, _ []row) { l.blockBy("class"); l.noBest() }, // its precision is chosen, not won
	"recalibration":          func(l *layout, _ []row) { l.blockBy("class") },
	"threading-accuracy":     func(l *layout, _ []row) { l.blockBy("family") },
	"accuracy-by-depth":      func(l *layout, _ []row) { l.blockBy("family"); l.contests = []string{"depth"} },
	"accuracy-by-similarity": func(l *layout, _ []row) { l.blockBy("family") },
	"family-scores":          func(l *layout, _ []row) { l.coverage = "" },
}

// Shapes reports whether a question's table is rearranged, and not only printed.
func Shapes(question string) bool { return shaped[question] != nil }

func layoutOf(call *query.Call, columns []string, rows []row) layout {
	question := call.Question.Name
	l := layout{named: question != "", grouped: call.HasGrouping()}
	var inCells []string
	for _, name := range columns {
		m := newMeasure(name)
		if m.low, m.high = IntervalOf(name, columns); m.low != "" {
			inCells = append(inCells, m.low, m.high)
		}
		l.measures = append(l.measures, m)
	}
	l.drop(inCells...)
	if l.named {
		l.blockBy(slices.DeleteFunc([]string{"search", "dataset", "reference", "basis"}, func(name string) bool { return !slices.Contains(columns, name) })...)
		l.coverage = "pairs"
	}
	isText := func(m measure) bool {
		return slices.ContainsFunc(rows, func(r row) bool { return r[m.column].Kind == tabular.Text })
	}
	if shape := shaped[question]; shape != nil {
		shape(&l, rows)
	}
	for _, m := range l.measures {
		if slices.Contains(columns, "method") && m.column != "method" && (isText(m) || m.column == "bin") {
			l.contests = append(l.contests, m.column)
		}
	}
	if !slices.Contains(columns, "method") {
		l.noBest() // the rows are no rivals unless the author says so
	}
	const mostLabels = 2
	for l.labels = min(1, len(l.measures)); l.labels < min(mostLabels, len(l.measures)-1) && isText(l.measures[l.labels]) && isText(l.measures[0]); {
		l.labels++
	}
	return l
}

// IntervalOf returns the columns that hold the ends of a column's interval, or "" if there are none.
// They are NAME_low and NAME_high, or else low and high (or X_low and X_high, for X_mean) right after it.
func IntervalOf(column string, columns []string) (low, high string) {
	if low, high = column+"_low", column+"_high"; slices.Contains(columns, low) && slices.Contains(columns, high) {
		return low, high
	}
	prefix := ""
	if stem, ok := strings.CutSuffix(column, "_mean"); ok {
		prefix = stem + "_"
	}
	if k := slices.Index(columns, column); k+2 < len(columns) && columns[k+1] == prefix+"low" && columns[k+2] == prefix+"high" {
		return columns[k+1], columns[k+2]
	}
	return "", ""
}

func (l *layout) drop(columns ...string) {
	l.measures = slices.DeleteFunc(l.measures, func(m measure) bool { return slices.Contains(columns, m.column) })
}

func (l *layout) noBest() {
	for k := range l.measures {
		l.measures[k].better = neither
	}
}

func (l *layout) blockBy(columns ...string) {
	l.blocks = append(l.blocks, columns...)
	l.drop(columns...)
}

func (l layout) blockTitle(r row) string {
	var words []string
	for _, name := range l.blocks {
		switch value := r[name].String(); {
		case value == usual[name] || name == "reference" && value == "pooled":
		case name == "reference" && value == "none":
			words = append(words, "no reference")
		case name == "reference":
			words = append(words, value+" references")
		case name == "class":
			words = append(words, map[string]string{"match": "Aligned pairs", "helix": "Helix", "strand": "Strand", "3-10": "3-10 helix"}[value])
		default:
			words = append(words, tabular.Visible(value))
		}
	}
	if l.countInTitle {
		words = append(words, "n = "+printer.Sprint(r["families"].Int))
	}
	return strings.Join(words, ", ")
}

func (l layout) groupTitle(r row) string {
	switch l.across {
	case "measure":
		return Heading(r["measure"].Text)
	case "dataset":
		return fmt.Sprintf("%s (%s)", tabular.Visible(r["dataset"].String()), printer.Sprint(r["families"].Int))
	}
	return ""
}

// describe returns the note under a named question's table.
func (l layout) describe(rows []row, t *Table) string {
	if !l.named || len(rows) == 0 {
		return ""
	}
	var sentences []string
	if l.note != nil {
		sentences = append(sentences, l.note(rows))
	}
	if t.has(hasInterval) {
		sentences = append(sentences, "In brackets, 95% bootstrap intervals.")
	}
	if t.has(func(c Cell) bool { return c.Best }) {
		among := ""
		if slices.ContainsFunc(query.GroupBy(rows, func(r row) string { return r.Key(l.blocks...) + r.Key(l.contests...) }), func(rivals []row) bool {
			return l.coverage != "" && varies(rivals, l.coverage)
		}) {
			among = " among the methods with the most " + l.coverage
		}
		sentences = append(sentences, "The best"+among+" is in bold.")
		if slices.ContainsFunc(rows, func(r row) bool { return l.scoredApart(r, "ece") }) {
			sentences = append(sentences, "The confidence of forward is scored on all its residue pairs, and so is not ranked.")
		}
	}
	return strings.Join(sentences, " ")
}

// scoredApart reports whether a value scores the confidence of an ensemble. Most of its
// residue pairs are nearly sure to be wrong, which makes it look better than any alignment.
func (l layout) scoredApart(r row, column string) bool {
	return l.named && slices.Contains([]string{"brier", "log_loss", "ece", "auroc"}, column) && r[column].IsNumber() &&
		query.IsEnsemble(r["method"].Text) && cmp.Or(r["class"].Text, "match") == "match"
}

func varies(rows []row, column string) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r[column] != rows[0][column] })
}

func hasMeasure(rows []row, names ...string) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return slices.Contains(names, r["measure"].Text) })
}

func withInterval(column string) measure {
	return newMeasure(column).between(column+"_low", column+"_high")
}

func meansOver(rows []row) string {
	return "Means over " + english.Count(int(rows[0]["families"].Int), "family")
}

// A manuscript may have a table of each kind of precision, so their notes tell them apart.
const (
	scoreNames   = "SP, sum-of-pairs score; TC, total-column score. "
	coreScores   = scoreNames + "SP and TC count only the reference’s core, where it marks one."
	allOnCore    = scoreNames + "All three count only the reference’s core, where it marks one."
	everyResidue = "Sensitivity and precision count every residue of the reference."
)

// benchmark has a pair of columns for each set, or else all three scores.
func benchmark(l *layout, rows []row) {
	l.measures, l.coverage = []measure{newMeasure("method"), withInterval("sp"), withInterval("tc")}, "families"
	sets := query.GroupBy(rows, func(r row) string { return r.Key("dataset", "reference") })
	alike := !slices.ContainsFunc(sets, func(set []row) bool { return varies(set, "families") })
	switch {
	case len(sets) > 1 && alike && !varies(rows, "reference"):
		l.blocks, l.across = []string{"reference"}, "dataset"
		l.note = func([]row) string {
			return "Means over the families of each group, whose number follows its name. " + coreScores
		}
		return
	case len(sets) == 1 && alike:
		l.note = func(rows []row) string { return meansOver(rows) + ". " + allOnCore }
	default:
		l.measures = slices.Insert(l.measures, 1, newMeasure("families"))
		l.note = func([]row) string { return "Means over each method’s families. " + allOnCore }
	}
	l.measures = append(l.measures, withInterval("precision"))
}

// compare has a group of columns for each measure, and shows the means over families, which are what the test is on.
func compare(l *layout, rows []row) {
	counted := varies(rows, "families") || slices.ContainsFunc(rows, func(r row) bool { return r["dataset"].Text != usual["dataset"] })
	value, outcomes := newMeasure("value").under("", "Mean").between("low", "high"), newMeasure("wins").under("", "W/T/L")
	value.better, outcomes.tally = higher, []string{"ties", "losses"}
	l.measures = []measure{newMeasure("method"), value, withInterval("difference"), outcomes, newMeasure("p_value")}
	// Measures of whole alignments and of pairs may cover different families.
	if byBlock := query.GroupBy(rows, func(r row) string { return r.Key(l.blocks...) }); slices.ContainsFunc(byBlock, func(block []row) bool { return varies(block, "families") }) {
		l.measures = slices.Insert(l.measures, 1, newMeasure("families").under("", "n"))
	} else {
		l.countInTitle = counted
	}
	l.keep, l.across, l.coverage = func(r row) bool { return r["weighting"].Text == "family" }, "measure", ""
	l.note = func(rows []row) string {
		over, baseline := "Means over n families, or over n targets of a list of pairs", "the baseline"
		if !counted {
			over = meansOver(rows)
		} else if l.grouped {
			over = "Means over the n families of each group"
		}
		if !varies(rows, "baseline") {
			baseline = tabular.Visible(rows[0]["baseline"].Text)
		}
		if varies(rows, "method") {
			over += ", and differences from " + baseline + ". W/T/L, wins, ties and losses; P, two-sided Wilcoxon signed-rank test, uncorrected"
		}
		note := over + "."
		if hasMeasure(rows, "sp", "tc") {
			note += " " + coreScores
		}
		if hasMeasure(rows, "sensitivity", "precision") {
			note += " " + everyResidue
		}
		return note
	}
}

func accuracy(l *layout, rows []row) {
	const pooled, mean = "Pooled over residue pairs", "Mean over families"
	l.measures = []measure{
		newMeasure("method"), newMeasure("families"), newMeasure("pairs"),
		newMeasure("family_sensitivity").under(mean, "Sensitivity"), newMeasure("family_precision").under(mean, "Precision"),
	}
	for _, name := range []string{"sensitivity", "precision", "brier", "ece"} {
		l.measures = append(l.measures, newMeasure(name).under(pooled, Heading(name)))
	}
	note := "Each method is judged on all its pairs of proteins. " + everyResidue
	if slices.ContainsFunc(rows, newMeasure("ece").known) {
		note += " ECE, expected calibration error."
	}
	l.note = func([]row) string { return note }
}
