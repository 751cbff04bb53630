package report

import (
	"slices"

	"credence/internal/english"
	"credence/query"
)

func table(name, question, caption string) *item {
	return &item{Name: name, question: question, Caption: caption, args: query.Args{}}
}

func plot(name, figure, caption string) *item {
	it := table(name, figure, caption)
	it.isFigure = true
	return it
}

// with sets a parameter, unless the value is "". Like the methods after it, it passes on a nil item, which is one that is left out.
func (it *item) with(name, value string) *item {
	if it != nil && value != "" {
		it.args[name] = value
	}
	return it
}

func (it *item) when(wanted bool) *item {
	if !wanted {
		return nil
	}
	return it
}

func (it *item) of(methods []string) *item {
	return it.with("method", list(methods)).when(methods != nil)
}

func (it *item) in(families []string) *item {
	return it.with("family", list(families)).when(families != nil)
}

func (it *item) precise() *item {
	it.decimals = new(4)
	return it
}

// newSection lists the items in order of interest: the first table and the first figure that have rows are shown, and the rest are folded.
func newSection(id, title string, find func(answers) []string, items ...*item) *section {
	return &section{ID: id, Title: title, find: find, Items: slices.DeleteFunc(items, func(it *item) bool { return it == nil })}
}

// outline lists what to ask. What turns out to have no rows is dropped later.
func (h *holdings) outline() []*section {
	holds := newSection("holdings", "What does the database hold?", nil,
		table("methods", "methods", "The methods, and what each covers."),
		table("miklos-table1", "families", "The sampled families (Miklós 2008, Table 1).").in(h.sampled),
		table("families", "families", "The families.").when(h.sampled == nil))
	return slices.Concat(h.accuracySections(), h.confidenceSections(), h.threadingSections(), h.classSections(), []*section{holds})
}

func (h *holdings) inSampled() string {
	return "the " + english.Count(len(h.sampled), "sampled family")
}

// withIntervals is dropped from the caption of a figure that turns out to have none.
const withIntervals = "with 95% intervals by bootstrap over families."

// isNarrow reports whether a method ran on so few families that it would shrink every comparison to those.
func (h *holdings) isNarrow(m method) bool {
	return m.families > 0 && m.name != h.Baseline && slices.ContainsFunc(h.methods, func(other method) bool { return 2*m.families <= other.families })
}

func (h *holdings) accuracySections() []*section {
	rival := func(m method) bool { return m.graded && (!m.rescores || m.name == h.Baseline) }
	rivals := h.named(rival)
	wide := h.named(func(m method) bool { return rival(m) && !h.isNarrow(m) })
	multiple := h.named(func(m method) bool { return rival(m) && !h.isNarrow(m) && m.multiple })
	inFamilies := h.named(func(m method) bool { return rival(m) && m.families > 0 })
	baseline := h.baselineAmong(wide)
	// The field's scores come first, unless they would leave out the baseline or most of the methods.
	byColumns := slices.Contains(multiple, baseline) || h.Baseline == "" && 2*len(multiple) > len(wide)
	compared, measures, measure, score := wide, "", "sensitivity", "sensitivity"
	if byColumns {
		compared, measures, measure, score = multiple, "sp,tc", "", "SP"
		baseline = h.baselineAmong(multiple)
	}
	for _, names := range [][]string{rivals, wide, multiple, inFamilies} {
		if k := slices.Index(names, baseline); k > 0 {
			copy(names[1:], names[:k])
			names[0] = baseline
		}
	}
	left := slices.DeleteFunc(slices.Clone(rivals), func(name string) bool { return slices.Contains(compared, name) })
	bySet := func(it *item) *item { return it.of(multiple).with("by", "family_groups.set").when(h.sets > 1) }
	byIdentity := func(it *item) *item { return it.of(multiple).with("by", "family_groups.identity").when(h.graded >= 20) }
	scores := []*item{
		table("benchmark", "benchmark", "The accuracy of each method’s multiple alignments.").of(multiple),
		plot("benchmark-bars", "benchmark", "Mean SP, TC and precision, "+withIntervals).of(multiple),
	}
	pairs := []*item{
		table("accuracy", "accuracy", "Each method against the reference alignments.").of(rivals),
		plot("accuracy-bars", "accuracy", "Sensitivity and precision, in the families or pair lists that each method has.").of(wide),
	}
	if !byColumns {
		scores, pairs = pairs, scores
	}
	return []*section{
		newSection("how-accurate", "How accurate is each method?", func(a answers) []string { return findAccuracy(a, byColumns, left) }, slices.Concat(scores, []*item{
			bySet(table("benchmark-by-set", "benchmark", "Accuracy in each set of families.")),
			bySet(plot("benchmark-by-set-bars", "benchmark", "Mean SP and TC in each set, "+withIntervals)),
			byIdentity(table("benchmark-by-identity", "benchmark", "Accuracy by the mean identity of a family’s reference alignment.")),
			byIdentity(plot("benchmark-by-identity-bars", "benchmark", "Mean SP and TC by the mean identity of a family, "+withIntervals)),
			plot("family-scores", "family-scores", "The families’ scores. A box joins the quartiles, and whiskers reach 1.5 times its length.").
				of(multiple).when(h.graded >= 5),
		}, pairs, []*item{
			table("quality", "quality", "How well each method’s alignments superpose the structures."),
		})...),
		newSection("against-baseline", "How does each compare with "+baseline+"?", findDifferences,
			table("compare", "compare", "Each method against "+baseline+".").
				of(compared).with("baseline", baseline).with("measure", measures).shownIf(len(compared) > 1),
			plot("head-to-head", "head-to-head", "Each method’s "+score+" against that of "+baseline+", a point for each family that the two share.").
				of(compared).with("baseline", baseline).with("measure", measure).when(len(compared) > 1),
			plot("differences", "compare", "Mean differences from "+baseline+", "+withIntervals).
				of(compared).with("baseline", baseline).with("measure", measures),
			table("compare-pairs", "compare", "Each method, pairwise ones included, against "+baseline+".").
				of(wide).with("baseline", baseline).when(len(compared) < len(wide)),
			table("compare-all", "compare", "Every method against "+baseline+", on the pairs that all cover.").
				of(inFamilies).with("baseline", baseline).when(len(wide) < len(rivals))),
	}
}

// shownIf leaves an item out unless it is wanted. It is still asked, for the findings.
func (it *item) shownIf(wanted bool) *item {
	if it != nil {
		it.hidden = !wanted
	}
	return it
}

// baselineAmong returns the baseline that was asked for, or else the one that `compare` would take.
func (h *holdings) baselineAmong(methods []string) string {
	for _, name := range slices.Concat([]string{h.Baseline, "viterbi"}, methods) {
		if slices.Contains(methods, name) {
			return name
		}
	}
	return ""
}

func (h *holdings) confidenceSections() []*section {
	wide := h.named(func(m method) bool { return m.confident && !h.isNarrow(m) })
	inFamilies := h.named(func(m method) bool { return m.confident && m.families > 0 })
	anyNarrow := slices.ContainsFunc(h.methods, func(m method) bool { return m.confident && h.isNarrow(m) })
	const (
		matches  = "The share of matches that the reference has, against their confidence, "
		scores   = "How good the confidence in matches is, in the families that "
		distance = "The distance between aligned residues against their posterior"
		spread   = "Marks are means, and lines join the quartiles."
	)
	return []*section{
		newSection("confidence", "Can the confidence be believed?", findCalibration,
			table("scores", "scores", scores+"all these methods cover.").of(wide).with("class", "match"),
			plot("calibration", "calibration", matches+withIntervals+" Sparse bins are merged.").of(wide),
			table("threshold", "threshold", "The lowest confidence to cut at for a precision of 95%, and the share that is kept."),
			table("scores-all", "scores", scores+"every method covers.").of(inFamilies).with("class", "match").when(anyNarrow),
			plot("calibration-all", "calibration", matches+"in the families that every method covers.").
				of(inFamilies).with("common", "true").when(anyNarrow),
			plot("recalibration-curves", "recalibration", "Calibration in held-out families, before and after recalibration.").when(h.Families == nil),
			table("recalibration", "recalibration", "What recalibration gains, cross-validated by family.").precise().when(h.Families == nil)),
		newSection("in-space", "Do confident matches lie closer in space?", findDistances,
			table("distance-correlation", "distance-correlation", "The rank correlation of confidence with Cα distance, for each method in all its families.").
				with("common", "false"),
			plot("distances", "distances", distance+", each method on its own pairs. "+spread).of(wide),
			plot("miklos-fig5", "distances", distance+" (Miklós 2008, Fig. 5). "+spread).
				of(h.named(func(m method) bool { return m.is("viterbi") })),
			plot("miklos-fig6", "distances", distance+", in "+h.inSampled()+" (Miklós 2008, Figs. 5 and 6). "+spread).
				of(h.named(func(m method) bool { return m.is("viterbi", "mpd") })).in(h.sampled)),
	}
}

func (h *holdings) classSections() []*section {
	methods := func(names ...string) []string { return h.named(func(m method) bool { return m.is(names...) }) }
	pairwise, multiple, four := methods("viterbi", "forward"), methods("mpd", "bayesian"), methods("viterbi", "forward", "mpd", "bayesian")
	others := h.named(func(m method) bool { return m.predicts && !slices.Contains(four, m.name) })
	counts := plot("miklos-fig9", "counts", "True and false predictions of each class against their probability (Miklós 2008, Fig. 9).").of(four)
	if counts != nil && h.sampled != nil {
		counts.in(h.sampled).Caption += " All methods are counted in " + h.inSampled() + "."
	}
	if few := 10; h.families < few || h.sampled != nil && len(h.sampled) < few {
		counts.with("bins", "4") // counts in bins of unequal width could not be compared, so these are not merged
	}
	const correct, merged = "The share of correct predictions of each class against their probability, ", " Sparse bins are merged."
	run := func(it *item) *item {
		return it.with("family", h.shownRun.family).with("method", h.shownRun.method).when(h.shownRun.family != "")
	}
	return []*section{
		newSection("secondary-structure", "Does an alignment predict secondary structure?", findClasses,
			table("class-scores", "scores", "How good the probabilities of the classes are.").
				of(h.named(func(m method) bool { return m.predicts && !h.isNarrow(m) })).with("class", "helix,strand,3-10"),
			plot("miklos-fig2", "ss-calibration", correct+"for the pairwise methods (Miklós 2008, Fig. 2)."+merged).of(pairwise),
			plot("miklos-fig3", "ss-calibration", correct+"for the sampler, in "+h.inSampled()+" (Miklós 2008, Fig. 3)."+merged).of(multiple),
			plot("miklos-fig4", "ss-calibration", correct+"for the pairwise methods, in "+h.inSampled()+" (Miklós 2008, Fig. 4)."+merged).
				of(pairwise).in(h.sampled),
			plot("ss-calibration", "ss-calibration", correct+"for the other methods with confidence."+merged).of(others),
			plot("miklos-most-probable", "most-probable-class", "The share of correct predictions when each residue gets only its most "+
				"probable class (Miklós 2008, Discussion).").of(methods("forward", "bayesian")),
			plot("miklos-fig7", "sensitivity", "Sensitivity among the residues matched in a bin of the posterior, and in that bin or above "+
				"(Miklós 2008, Fig. 7). Recall counts all residues of the class. Each method is judged in all its families.").of(methods("viterbi", "mpd")),
			counts),
		newSection("sampler", "Did the sampler converge?", h.findConvergence,
			table("convergence", "convergence", "The sampler’s runs, the worst first."),
			run(plot("miklos-fig1-posteriors", "chains", "The column posteriors of each chain’s MPD alignment of "+h.shownRun.family+".")),
			run(plot("miklos-fig1", "chain-alignments", "The MPD alignments of "+h.shownRun.family+
				" from independent chains (Miklós 2008, Fig. 1). White is a gap.")),
			run(plot("traces", "traces", "What the chains sampled for "+h.shownRun.family+" after burn-in."))),
	}
}

func (h *holdings) threadingSections() []*section {
	threaded := slices.ContainsFunc(h.methods, func(m method) bool { return m.inListing })
	threading := func(name, question, caption string) *item { return table(name, question, caption).when(threaded) }
	baseline := ""
	if slices.Contains(h.searchers, h.Baseline) && h.Baseline != "threading" {
		baseline = h.Baseline
	}
	return []*section{
		newSection("threading", "How well are targets threaded?", findThreading,
			threading("ma-tables1-2", "threading-accuracy", "Alignment accuracy and model quality, averaged over pairs (Ma 2013, Tables 1 and 2)."),
			threading("ma-table3", "accuracy-by-similarity", "Alignment accuracy and model quality by the TM-score of the reference alignment (Ma 2013, Table 3)."),
			threading("ma-table4", "global-gain", "What the global potential adds (Ma 2013, Table 4)."),
			threading("accuracy-by-depth", "accuracy-by-depth", "Accuracy by the effective number of sequences in the target’s profile.")),
		newSection("search", "Which templates fit the targets?", h.findHits,
			table("fold-recognition", "fold-recognition", "How well each search finds a target’s relatives.").when(h.labelled),
			table("hits", "hits", "Each target’s first hit.").with("top", "1"),
			plot("ma-fig2", "model-comparison", "The TM-scores of two methods’ first models, a point for each target (Ma 2013, Figs. 2 and 4).").
				with("baseline", baseline),
			plot("ma-fig5", "p-value-quality", "Each first hit’s P-value against the quality of its model (Ma 2013, Fig. 5). "+
				"A model to the right of the line is reasonable."),
			plot("ma-fig3", "model-margins", "Targets for which each method has the better first model, by margin (Ma 2013, Fig. 3).").
				with("baseline", baseline),
			plot("ma-fig6", "global-ranking", "First models when templates are ranked with and without the global potential (Ma 2013, Figs. 6 and 7)."),
			plot("p-value-calibration", "p-value-calibration", "The share of other folds’ templates under each P-value.").when(h.labelled)),
	}
}
