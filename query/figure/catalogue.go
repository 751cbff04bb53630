package figure

import (
	"maps"
	"slices"

	"credence/query"
	"credence/query/figure/chart"
	"credence/query/tabular"
)

// Figure is a named way to draw a question's answer.
type Figure struct {
	Name, Summary string
	Question      string
	args          query.Args // in place of the question's defaults
	mapping       Mapping
	grouped       *Mapping // in its place, if the families are split by a grouping
	binWidth      func(*query.Call) float64
}

// With returns the figure and its parameters, overridden by the user's. Bins that the user chose are drawn as they are.
func (f Figure) With(user query.Args) (Figure, query.Args) {
	args := query.Args{}
	maps.Copy(args, f.args)
	maps.Copy(args, user)
	if user["bins"] != "" {
		f.mapping.Count = ""
	}
	if user["by"] != "" && f.grouped != nil {
		f.mapping = *f.grouped
	}
	return f, args
}

// Chart draws the rows that a call of the figure's question gave, with the methods in the order that it names them.
func (f Figure) Chart(call *query.Call, t tabular.Table) (*chart.Chart, error) {
	if f.binWidth != nil {
		f.mapping.BinWidth = f.binWidth(call)
	}
	if k := slices.Index(t.Columns, "method"); k >= 0 && len(call.Named("method")) > 1 {
		answer, err := query.Read(call, t, MaxPoints)
		if err != nil {
			return nil, err
		}
		place := func(row []tabular.Value) int { return slices.Index(call.Named("method"), row[k].Text) }
		slices.SortStableFunc(answer.Rows, func(a, b []tabular.Value) int { return place(a) - place(b) })
		t, f.mapping.Sorted = answer.Table(), false
	}
	c, _, err := f.mapping.Chart(t) // what it skips, such as a method without confidence, has no place in the figure
	if err == nil && f.mapping.Spread == AlongX && len(c.Panels) > 1 {
		c.Wide = true // the scores' names need the whole width
	}
	return c, err
}

// Find returns the figure with this name.
func Find(name string) (Figure, bool) {
	k := slices.IndexFunc(All, func(f Figure) bool { return f.Name == name })
	if k < 0 {
		return Figure{}, false
	}
	return All[k], true
}

func equalBins(call *query.Call) float64 { return 1 / call.Value("bins").Float() }

func unit(label string) chart.Axis { return chart.Axis{Label: label, Unit: true} }
func only(column string) []Measure { return []Measure{{Column: column}} }

var (
	classes   = []string{"helix", "strand", "3-10", "match"}
	viterbi   = []string{"viterbi"}
	byClass   = []string{"class"}
	byChain   = []string{"chain"}
	byMethod  = []string{"method", "reference"}
	posterior = unit("Posterior probability")
	halfWay   = []float64{0.5}
)

// reliability draws the share of predictions that are right against their probability.
func reliability(x string, panel ...string) Mapping {
	return Mapping{
		Frame: chart.Chart{X: unit(x), Y: unit("Share correct"), Diagonal: true},
		X:     "mean_probability", Y: only("share_correct"), Colour: byClass, Order: classes, Panel: panel, Count: "n",
	}
}

// rivals draws the TM-scores of two ways to choose each target's model.
func rivals(x, xLabel, yLabel string, panel ...string) Mapping {
	frame := chart.Chart{X: unit(xLabel), Y: unit(yLabel), Diagonal: true}
	frame.X.Guides, frame.Y.Guides = halfWay, halfWay
	return Mapping{Frame: frame, Kind: chart.Scatter, X: x, Y: only("tm_score"), Panel: panel, Untitled: true}
}

func withInterval(column, label string) Measure {
	return Measure{Column: column, Label: label, Low: column + "_low", High: column + "_high"}
}

// byScore has a place along x for each score, and a colour for each method.
// Bars that are means over different numbers of families stand in different panels.
func byScore(kind chart.Kind, label string, scores ...Measure) Mapping {
	panel := []string{"reference"}
	if kind == chart.Bars {
		panel = append(panel, "families")
	}
	return Mapping{
		Frame: chart.Chart{Y: unit(label)}, Kind: kind, Y: scores, Spread: AlongX,
		Colour: []string{"method"}, Panel: panel, Untitled: true,
	}
}

// byGroup has a place for each group of families, and a panel for each score.
func byGroup(kind chart.Kind, label string, scores ...Measure) *Mapping {
	return &Mapping{
		Frame: chart.Chart{Y: unit(label), Wide: true}, Kind: kind, X: "dataset", Named: true, Y: scores, Spread: ByPanel,
		Colour: byMethod, Sorted: true, // a method keeps its colour, though the first group lacks it
	}
}

var (
	meanScores = []Measure{withInterval("sp", "SP"), withInterval("tc", "TC"), withInterval("precision", "Precision")}
	ownScores  = []Measure{{Column: "sp", Label: "SP"}, {Column: "tc", Label: "TC"}, {Column: "precision", Label: "Precision"}}
	fineBins   = query.Args{"bins": "25"} // which are merged as far as the data need
)

// All lists the named figures.
var All = []Figure{
	{
		Name: "benchmark", Summary: "Bars of each method's mean SP, TC and precision, with 95% intervals", Question: "benchmark",
		mapping: byScore(chart.Bars, "Mean over families", meanScores...), grouped: byGroup(chart.Bars, "Mean over families", meanScores[:2]...),
	},
	{
		Name: "family-scores", Summary: "Box plots of each method's SP, TC and precision in the families", Question: "family-scores",
		mapping: byScore(chart.Boxes, "Score of a family", ownScores...), grouped: byGroup(chart.Boxes, "Score of a family", ownScores[:2]...),
	},
	{
		Name: "head-to-head", Summary: "Each method's score against a baseline's, a point for each family", Question: "head-to-head",
		mapping: Mapping{
			Frame: chart.Chart{X: unit("{measure} of {baseline}"), Y: unit("{measure} of {method}"), Diagonal: true, Sides: true},
			Kind:  chart.Scatter, X: "baseline_value", Y: only("value"), Panel: []string{"method", "dataset", "reference"}, Untitled: true,
		},
	},
	{
		Name: "compare", Summary: "Each method's mean difference from a baseline, with 95% intervals", Question: "compare",
		mapping: Mapping{
			Frame: chart.Chart{Y: chart.Axis{Label: "Difference from {baseline}", Guides: []float64{0}}},
			Kind:  chart.Scatter, X: "method", Named: true, Y: []Measure{withInterval("difference", "")}, Where: map[string]string{"weighting": "family"},
			Colour: []string{"measure"}, Panel: []string{"dataset", "reference"}, Untitled: true,
		},
	},
	{
		Name: "accuracy", Summary: "Bars of each method's sensitivity and precision, by family and pooled", Question: "accuracy",
		mapping: byScore(chart.Bars, "Share of residue pairs",
			Measure{Column: "family_sensitivity", Label: "Sensitivity,\nby family"}, Measure{Column: "family_precision", Label: "Precision,\nby family"},
			Measure{Column: "sensitivity", Label: "Sensitivity,\npooled"}, Measure{Column: "precision", Label: "Precision,\npooled"}),
	},
	{
		Name: "calibration", Summary: "Share of matches in the reference against their posterior, with 95% intervals",
		Question: "calibration-intervals", args: query.Args{"class": "match", "merge": "true"},
		mapping: Mapping{
			Frame: chart.Chart{X: posterior, Y: unit("Share correct"), Diagonal: true},
			X:     "mean_probability", Y: []Measure{{Column: "share_correct", Low: "low", High: "high"}},
			Colour: []string{"method", "class"}, Order: viterbi, Panel: []string{"dataset", "reference"}, Untitled: true,
		},
	},
	{
		Name: "ss-calibration", Summary: "Share of correct class predictions against their probability (Miklós 2008, Figs. 2 to 4)",
		Question: "ss-calibration", args: fineBins, mapping: reliability(posterior.Label, byMethod...),
	},
	{
		Name: "most-probable-class", Summary: "The same for each residue's most probable class only (Miklós 2008, Discussion)",
		Question: "most-probable-class", args: fineBins, mapping: reliability(posterior.Label, byMethod...),
	},
	{
		Name: "distances", Summary: "Mean and quartiles of the distance of aligned residues against their posterior (Miklós 2008, Figs. 5 and 6)",
		Question: "distances", binWidth: equalBins,
		mapping: Mapping{
			Frame: chart.Chart{X: posterior, Y: chart.Axis{Label: "Cα distance (Å)", FromZero: true}},
			Kind:  chart.Scatter, X: "bin", Y: []Measure{{Column: "mean", Low: "q1", High: "q3"}}, Count: "n", Colour: byMethod, Order: viterbi, Dodge: true,
		},
	},
	{
		Name: "sensitivity", Summary: "Sensitivity and recall of each class against the posterior (Miklós 2008, Fig. 7)",
		Question: "sensitivity", binWidth: equalBins,
		mapping: Mapping{
			Frame: chart.Chart{X: posterior, Y: unit("Share of the class's residues")},
			X:     "bin", Colour: byClass, Order: classes, Panel: byMethod, Spread: ByPanel, Count: "n",
			Y: []Measure{{Column: "sensitivity", Label: "sensitivity in bin"}, {Column: "cumulative_sensitivity", Label: "in bin or above"}, {Column: "recall", Label: "recall, bin or above"}},
		},
	},
	{
		Name: "counts", Summary: "True and false class predictions against their probability (Miklós 2008, Fig. 9)",
		Question: "counts", binWidth: equalBins,
		mapping: Mapping{
			Frame: chart.Chart{X: posterior, Y: chart.Axis{Label: "Predictions", Log: true}},
			X:     "bin", Colour: byClass, Order: classes, Panel: byMethod, Spread: ByDash,
			Y: []Measure{{Column: "true_positives", Label: "true positives"}, {Column: "false_positives", Label: "false positives"}},
		},
	},
	{
		Name: "recalibration", Summary: "Calibration in held-out families before and after recalibration",
		Question: "recalibration-bins", mapping: reliability("Stated probability", "method", "stage"),
	},
	{
		Name: "chains", Summary: "Column posteriors of each chain's MPD alignment (Miklós 2008, Fig. 1)", Question: "chains",
		mapping: Mapping{
			Frame: chart.Chart{X: chart.Axis{Label: "Alignment column"}, Y: unit("Column posterior"), Wide: true},
			X:     "position", Y: only("posterior"), Panel: byChain,
		},
	},
	{
		Name: "chain-alignments", Summary: "Each chain's MPD alignment, shaded by column posterior (Miklós 2008, Fig. 1)", Question: "chain-alignments",
		mapping: Mapping{
			Frame: chart.Chart{X: chart.Axis{Label: "Alignment column"}, Y: chart.Axis{Label: "Protein"}, Wide: true, Shade: "Column posterior"},
			Kind:  chart.Cells, X: "position", Y: only("member"), Shade: "posterior", Panel: byChain,
		},
	},
	{
		Name: "traces", Summary: "What each chain of a run sampled, step by step", Question: "traces",
		mapping: Mapping{
			Frame: chart.Chart{X: chart.Axis{Label: "Step"}, Y: chart.Axis{Label: "Sampled value", Free: true}, Wide: true},
			X:     "step", Colour: byChain, Spread: ByPanel,
			Y: []Measure{
				{Column: "log_likelihood", Label: "Log-likelihood (nats)"}, {Column: "tree_length", Label: "Tree length (substitutions per site)"},
				{Column: "mu", Label: "Deletion rate μ (per substitution)"}, {Column: "r", Label: "Extension probability r"}, {Column: "columns", Label: "Alignment length (columns)"},
			},
		},
	},
	{
		Name: "posterior-matrix", Summary: "The posterior of every two residues of a pair being aligned", Question: "posterior-matrix",
		mapping: Mapping{
			Frame: chart.Chart{X: chart.Axis{Label: "Residue of {a}"}, Y: chart.Axis{Label: "Residue of {b}"}, Shade: posterior.Label},
			Kind:  chart.Cells, X: "i", Y: only("j"), Shade: "posterior",
		},
	},
	{
		Name: "model-comparison", Summary: "TM-scores of two methods' first models, target by target (Ma 2013, Figs. 2 and 4)", Question: "model-comparison",
		mapping: rivals("baseline_tm_score", "TM-score, {baseline}", "TM-score, {method}", "search", "baseline"),
	},
	{
		Name: "model-margins", Summary: "Targets for which each of two methods has the better model, by margin (Ma 2013, Fig. 3)", Question: "model-margins",
		binWidth: func(call *query.Call) float64 { return call.Value("width").Float() },
		mapping: Mapping{
			Frame: chart.Chart{X: chart.Axis{Label: "Difference in TM-score", FromZero: true}, Y: chart.Axis{Label: "Targets", FromZero: true}},
			Kind:  chart.Bars, X: "margin", Panel: []string{"search", "baseline"}, Untitled: true, Dodge: true,
			Y: []Measure{{Column: "method_better", Label: "{method} is better"}, {Column: "baseline_better", Label: "{baseline} is better"}},
		},
	},
	{
		Name: "p-value-quality", Summary: "Each first hit's P-value against the quality of its model (Ma 2013, Fig. 5)", Question: "p-value-quality",
		mapping: Mapping{
			Frame: chart.Chart{
				X: chart.Axis{Label: "Model quality, max(GDT, uGDT)", FromZero: true, Guides: []float64{50}},
				Y: chart.Axis{Label: "−log10(P-value)", FromZero: true, Guides: []float64{4}},
			},
			Kind: chart.Scatter, X: "quality", Y: only("minus_log10_p"), Panel: []string{"search", "method"}, Untitled: true,
		},
	},
	{
		Name: "global-ranking", Summary: "First models with and without the global potential in the ranking (Ma 2013, Figs. 6 and 7)", Question: "global-ranking",
		mapping: rivals("local_tm_score", "TM-score, local potential", "TM-score, local and global", "search", "method"),
	},
	{
		Name: "p-value-calibration", Summary: "Share of unrelated templates under each P-value", Question: "p-value-calibration",
		mapping: Mapping{
			Frame: chart.Chart{X: chart.Axis{Label: "P-value", Log: true}, Y: chart.Axis{Label: "Share of unrelated templates below it", Log: true}, Diagonal: true},
			X:     "threshold", Y: only("share"), Colour: []string{"method", "search", "null_source"},
		},
	},
}
