package report

import (
	"slices"

	"credence/internal/english"
	"credence/query"
)

func table(name, question, caption string) *item {
	return &item{Name: name, question: question, Caption: caption, args: query.Args{}, decimals: 3}
}

func plot(name, figure, caption string) *item {
	it := table(name, figure, caption)
	it.isFigure = true
	return it
}

// with sets a parameter. Like the methods after it, it passes on a nil item, which is one that is left out.
func (it *item) with(name, value string) *item {
	if it != nil {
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
	it.decimals = 4
	return it
}

func newSection(title string, items ...*item) *section {
	return &section{title, slices.DeleteFunc(items, func(it *item) bool { return it == nil })}
}

// outline lists what to ask. What turns out to have no rows is dropped later.
func (h *holdings) outline() []*section {
	return slices.Concat(h.alignmentSections(), h.classSections(), h.threadingSections())
}

func (h *holdings) inSampled() string {
	return "the " + english.Count(len(h.sampled), "sampled family")
}

func (h *holdings) alignmentSections() []*section {
	most := 0
	for _, m := range h.methods {
		most = max(most, m.families)
	}
	// A method that ran on few families would shrink every comparison to those, so there are two.
	isNarrow := func(m method) bool { return m.families > 0 && 2*m.families < most }
	wide := h.named(func(m method) bool { return !isNarrow(m) })
	inFamilies := h.named(func(m method) bool { return m.families > 0 })
	anyNarrow := slices.ContainsFunc(h.methods, isNarrow)
	const (
		compared   = "with 95% intervals by bootstrap over families if there are five."
		matches    = "The share of matches that the reference has, against their posterior, "
		confidence = "Brier score, log loss, ECE and AUROC in the families that "
		distance   = "The distance between aligned residues against their posterior"
		spread     = "Marks are means, and lines join the quartiles."
	)
	return []*section{
		newSection("What the database holds",
			table("methods", "methods", "The methods, and what each covers."),
			table("miklos-table1", "families", "The sampled families (Miklós 2008, Table 1).").in(h.sampled),
			table("families", "families", "The families.").when(h.sampled == nil)),
		newSection("Accuracy",
			table("accuracy", "accuracy", "Each method against the reference alignments, on all of its own pairs."),
			table("compare", "compare", "Accuracy on the pairs that all these methods cover, "+compared).of(wide),
			table("compare-all", "compare", "Accuracy on the pairs that every method covers, "+compared).of(inFamilies).when(anyNarrow),
			table("quality", "quality", "How well each method's alignments superpose the structures. RMSD is in Å.")),
		newSection("Confidence",
			plot("calibration", "calibration", matches+compared).of(wide),
			plot("calibration-all", "calibration", matches+"in the families that every method covers.").
				of(inFamilies).with("common", "true").when(anyNarrow),
			table("scores", "scores", confidence+"all these methods cover, "+compared).of(wide),
			table("scores-all", "scores", confidence+"every method covers.").of(inFamilies).when(anyNarrow),
			table("threshold", "threshold", "The lowest posterior to cut at for a precision of 95%, and the share that is kept."),
			plot("miklos-fig5", "distances", distance+" (Miklós 2008, Fig. 5). "+spread).
				of(h.named(func(m method) bool { return m.is("viterbi") })),
			plot("miklos-fig6", "distances", distance+", in "+h.inSampled()+" (Miklós 2008, Figs. 5 and 6). "+spread).
				of(h.named(func(m method) bool { return m.is("viterbi", "mpd") })).in(h.sampled),
			plot("distances", "distances", distance+", for the other methods, each on its own pairs. "+spread).
				of(h.named(func(m method) bool { return m.predicts && !m.is("viterbi", "forward", "mpd") })),
			table("distance-correlation", "distance-correlation", "The rank correlation of posterior with Cα distance, for each method in all its families.").
				with("common", "false")),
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
	const correct = "The share of correct predictions of each class against their probability, "
	run := func(it *item) *item {
		return it.with("family", h.shownRun.family).with("method", h.shownRun.method).when(h.shownRun.family != "")
	}
	return []*section{
		newSection("Secondary structure",
			plot("miklos-fig2", "ss-calibration", correct+"for the pairwise methods (Miklós 2008, Fig. 2).").of(pairwise).with("bins", "100"),
			plot("miklos-fig3", "ss-calibration", correct+"for the sampler, in "+h.inSampled()+" (Miklós 2008, Fig. 3).").of(multiple),
			plot("miklos-fig4", "ss-calibration", correct+"for the pairwise methods, in "+h.inSampled()+" (Miklós 2008, Fig. 4).").
				of(pairwise).in(h.sampled).with("bins", "100"),
			plot("ss-calibration", "ss-calibration", correct+"for the other methods with confidence.").of(others),
			plot("miklos-most-probable", "most-probable-class", "The share of correct predictions when each residue gets only its most "+
				"probable class (Miklós 2008, Discussion).").of(methods("forward", "bayesian")),
			plot("miklos-fig7", "sensitivity", "Sensitivity among the residues matched in a bin of the posterior, and in that bin or above "+
				"(Miklós 2008, Fig. 7). Recall counts all residues of the class. Each method is judged in all its families.").of(methods("viterbi", "mpd")),
			counts),
		newSection("Recalibration",
			plot("recalibration-curves", "recalibration", "Calibration in held-out families, before and after recalibration.").when(h.Families == nil),
			table("recalibration", "recalibration", "What recalibration gains, cross-validated by family.").precise().when(h.Families == nil)),
		newSection("The sampler",
			table("convergence", "convergence", "The sampler's runs and their convergence."),
			run(plot("miklos-fig1", "chain-alignments", "The MPD alignments of "+h.shownRun.family+
				" from independent chains (Miklós 2008, Fig. 1). White is a gap.")),
			run(plot("miklos-fig1-posteriors", "chains", "The column posteriors of each chain's MPD alignment of "+h.shownRun.family+".")),
			run(plot("traces", "traces", "What the chains sampled for "+h.shownRun.family+" after burn-in."))),
	}
}

func (h *holdings) threadingSections() []*section {
	threaded := slices.ContainsFunc(h.methods, func(m method) bool { return m.inListing })
	threading := func(name, question, caption string) *item { return table(name, question, caption).when(threaded) }
	return []*section{
		newSection("Threading",
			threading("ma-tables1-2", "threading-accuracy", "Alignment accuracy and model quality, averaged over pairs (Ma 2013, Tables 1 and 2)."),
			threading("ma-table3", "accuracy-by-similarity", "Alignment accuracy and model quality by the TM-score of the reference alignment (Ma 2013, Table 3)."),
			threading("ma-table4", "global-gain", "What the global potential adds (Ma 2013, Table 4)."),
			threading("accuracy-by-depth", "accuracy-by-depth", "Accuracy by the effective number of sequences in the target's profile.")),
		newSection("Template search",
			table("hits", "hits", "Each target's first hit.").with("top", "1"),
			table("fold-recognition", "fold-recognition", "How well each search finds a target's relatives.").when(h.labelled),
			plot("ma-fig2", "model-comparison", "The TM-scores of two methods' first models, a point for each target (Ma 2013, Figs. 2 and 4)."),
			plot("ma-fig3", "model-margins", "Targets for which each method has the better first model, by margin (Ma 2013, Fig. 3)."),
			plot("ma-fig5", "p-value-quality", "Each first hit's P-value against the quality of its model (Ma 2013, Fig. 5). "+
				"A model to the right of the line is reasonable."),
			plot("ma-fig6", "global-ranking", "First models when templates are ranked with and without the global potential (Ma 2013, Figs. 6 and 7)."),
			plot("p-value-calibration", "p-value-calibration", "The share of other folds' templates under each P-value.").when(h.labelled)),
	}
}
