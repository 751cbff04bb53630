package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/query"
	"credence/query/manuscript"
	"credence/query/sqlfunc"
)

// Each function here words what a section's tables say. The first sentence also opens the report.

type record = query.Record

// answers holds the rows of a report's items, by name.
type answers map[string][]record

func where(rows []record, column, value string) []record {
	return slices.DeleteFunc(slices.Clone(rows), func(r record) bool { return r[column].String() != value })
}

// ranked returns the rows that have a number in a column, the highest first.
func ranked(rows []record, column string) []record {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r record) bool { return !r[column].IsNumber() })
	slices.SortStableFunc(rows, func(a, b record) int { return cmp.Compare(b[column].Float(), a[column].Float()) })
	return rows
}

// largestSet returns the rows of the data set and kind of reference that has the most families, and names it.
func largestSet(rows []record) (chosen []record, name string) {
	if len(rows) == 0 {
		return nil, ""
	}
	sets := query.GroupBy(rows, func(r record) string { return r.Key("dataset", "reference") })
	chosen = slices.MaxFunc(sets, func(a, b []record) int { return cmp.Compare(a[0]["families"].Int, b[0]["families"].Int) })
	first := chosen[0]
	if name = count(first["families"].Int, "family"); first["dataset"].Text != "families" {
		name = count(first["families"].Int, "target") + " of " + first["dataset"].Text
	}
	if first["reference"].Text == "computed" {
		name += " with computed references"
	}
	return chosen, name
}

func count(n int64, noun string) string { return english.Count(int(n), noun) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func score(r record, column string) string {
	return strings.Replace(fmt.Sprintf("%.3f", r[column].Float()), "-", "−", 1)
}

const mostNames = 6

func and(names []string) string { return english.List(names, mostNames) }

func methodsOf(rows []record) (names []string) {
	for _, r := range rows {
		names = append(names, r["method"].Text)
	}
	return names
}

// leaders words who has the highest value of a measure, as it is printed, and who the next. rows have the best first.
func leaders(rows []record, column, measure string) string {
	best := score(rows[0], column)
	tied := len(slices.DeleteFunc(slices.Clone(rows), func(r record) bool { return score(r, column) != best }))
	switch {
	case len(rows) == 1:
		return fmt.Sprintf("the %s of %s is %s", measure, rows[0]["method"].Text, best)
	case tied == len(rows):
		return fmt.Sprintf("%s have the same %s, %s", and(methodsOf(rows)), measure, best)
	}
	verb := "has"
	if tied > 1 {
		verb = "have"
	}
	return fmt.Sprintf("%s %s the highest %s, %s, and %s comes next with %s",
		and(methodsOf(rows[:tied])), verb, measure, best, rows[tied]["method"].Text, score(rows[tied], column))
}

// findAccuracy ranks the methods on what they share. Those in left are not among them.
func findAccuracy(a answers, byColumns bool, left []string) (sentences []string) {
	among := func(rows []record, name string) string {
		if len(rows) == 1 {
			return "In " + name
		}
		return fmt.Sprintf("Of %d methods in %s", len(rows), name)
	}
	pairs, pairsName := largestSet(where(where(a["compare"], "weighting", "family"), "measure", "sensitivity"))
	switch columns, name := largestSet(a["benchmark"]); {
	case byColumns && columns != nil:
		sentences = []string{fmt.Sprintf("%s, %s.", among(columns, name), leaders(ranked(columns, "sp"), "sp", "mean SP score")),
			fmt.Sprintf("By whole columns, %s.", leaders(ranked(columns, "tc"), "tc", "mean TC score"))}
	case len(ranked(pairs, "value")) > 0:
		sentences = []string{fmt.Sprintf("%s, %s.", among(pairs, pairsName), leaders(ranked(pairs, "value"), "value", "mean sensitivity")),
			"Sensitivity is the share of the reference’s residue pairs that a method aligns, and precision the share of its own that are right."}
	case a["accuracy"] != nil:
		return []string{"The methods have too little in common to be ranked, so each is judged on its own pairs."}
	}
	if len(left) > 0 && sentences != nil {
		sentences = append(sentences, "The ranking leaves out "+and(left)+", for want of "+
			map[bool]string{true: "multiple alignments of", false: "results in"}[byColumns]+" most of the families.")
	}
	return append(sentences, findReversal(a["accuracy"])...)
}

// findReversal names the two methods, if any, that pooling puts most clearly in the other order.
func findReversal(rows []record) []string {
	var sentence []string
	margin := 0.002
	for _, x := range rows {
		for _, y := range rows {
			lead := min(x["sensitivity"].Float()-y["sensitivity"].Float(), y["family_sensitivity"].Float()-x["family_sensitivity"].Float())
			if lead > margin && x.Key("reference", "pairs", "families") == y.Key("reference", "pairs", "families") {
				margin, sentence = lead, []string{fmt.Sprintf("Pooling residue pairs, which favours large families, puts %s ahead of %s in sensitivity, "+
					"although %[2]s has the higher mean over families.", x["method"].Text, y["method"].Text)}
			}
		}
	}
	return sentence
}

// findDifferences calls a difference clear if the test and the interval agree on it, after Bonferroni's correction for the methods.
func findDifferences(a answers) []string {
	var rows []record
	for _, table := range []string{"compare", "compare-pairs", "compare-all"} {
		if len(rows) == 0 {
			rows = slices.DeleteFunc(where(a[table], "weighting", "family"), func(r record) bool { return !r["difference"].IsNumber() })
		}
	}
	if len(rows) == 0 {
		return nil
	}
	rows, name := largestSet(where(rows, "measure", rows[0]["measure"].Text))
	rows = ranked(rows, "difference")
	measure, baseline := strings.Replace(manuscript.Heading(rows[0]["measure"].Text), "Sens", "sens", 1), rows[0]["baseline"].Text
	verdicts := map[string][]string{}
	var details []string
	for _, r := range rows {
		verdict := "not clearly different"
		switch tested := r["p_value"].Float() < 0.05/float64(len(rows)); {
		case tested && r["difference_low"].Float() > 0 && r["wins"].Int > r["losses"].Int:
			verdict = "better"
		case tested && r["difference_high"].Float() < 0 && r["wins"].Int < r["losses"].Int:
			verdict = "worse"
		}
		verdicts[verdict] = append(verdicts[verdict], fmt.Sprintf("%s (%s)", r["method"].Text, strings.Replace("+"+score(r, "difference"), "+−", "−", 1)))
		if r["p_value"].IsNumber() && len(rows) <= 2 {
			details = append(details, fmt.Sprintf("In %s, %s wins %d, ties %d and loses %d (P %s).", measure, r["method"].Text, r["wins"].Int, r["ties"].Int, r["losses"].Int,
				strings.Replace("= "+manuscript.Significance(r["p_value"].Real), "= <", "< ", 1)))
		}
	}
	if rows[0]["families"].Int <= sqlfunc.MinClusters {
		return append([]string{fmt.Sprintf("With only %s in common, no difference from %s can be shown to be more than chance.", name, baseline)}, details...)
	}
	var clauses []string
	for _, verdict := range []string{"better", "worse", "not clearly different"} {
		if names := verdicts[verdict]; len(names) == 1 {
			clauses = append(clauses, names[0]+" is "+verdict)
		} else if names != nil {
			clauses = append(clauses, and(names)+" are "+verdict)
		}
	}
	return slices.Concat([]string{fmt.Sprintf("Compared with %s in %s over %s, %s.", baseline, measure, name, strings.Join(clauses, "; "))}, details,
		[]string{"A difference counts as clear if its interval excludes 0 and its P-value, times the number of methods compared, is under 0.05."})
}

func findCalibration(a answers) (sentences []string) {
	rows, name := largestSet(a["scores"])
	if rows = ranked(rows, "ece"); len(rows) > 0 {
		slices.Reverse(rows)
		if len(rows) > 4 {
			rows = append(rows[:3], rows[len(rows)-1])
		}
		var errors []string
		for _, r := range rows {
			errors = append(errors, score(r, "ece")+" for "+r["method"].Text)
		}
		sentences = append(sentences, fmt.Sprintf("In %s, stated confidence differs from the share of matches that are right by an average (ECE) of %s.", name, and(errors)))
	}
	// forward's figures are of all its posteriors and not of an alignment, so they are no advice on trimming.
	cuts := slices.DeleteFunc(where(a["threshold"], "class", "match"), func(r record) bool { return query.IsEnsemble(r["method"].Text) })
	if cuts = ranked(ranked(cuts, "kept"), "n"); len(cuts) > 0 {
		r, verb := cuts[0], "are"
		if r["basis"].Text == "expected" {
			verb = "are expected to be"
		}
		if r["threshold"].Real == 0 {
			return append(sentences, fmt.Sprintf("Of all the matches of %s, %s %s right.", r["method"].Text, percent(r["precision"].Real), verb))
		}
		sentences = append(sentences, fmt.Sprintf("The matches of %s with a confidence of at least %.2f are %s of all, and %s of them %s right.",
			r["method"].Text, r["threshold"].Real, percent(r["kept"].Real), percent(r["precision"].Real), verb))
	}
	return sentences
}

func findDistances(a answers) []string {
	rows := ranked(ranked(a["distance-correlation"], "spearman"), "n")
	if len(rows) == 0 {
		return nil
	}
	r, trend := rows[0], "hardly depends on its confidence"
	if rho := r["spearman"].Real; math.Abs(rho) >= 0.1 {
		trend = map[bool]string{true: "falls", false: "rises"}[rho < 0] + " as its confidence rises"
	}
	return []string{fmt.Sprintf("For %s, the Cα distance of a match %s (Spearman’s ρ is %s over %s).",
		r["method"].Text, trend, score(r, "spearman"), count(r["n"].Int, "residue pair"))}
}

func findClasses(a answers) []string {
	var clauses []string
	for _, class := range []string{"helix", "strand", "3-10"} {
		rows, _ := largestSet(where(a["class-scores"], "class", class))
		if rows = ranked(rows, "ece"); len(rows) > 0 {
			best := rows[len(rows)-1]
			clauses = append(clauses, fmt.Sprintf("%s for %s (%s)", score(best, "ece"), strings.Replace(class, "3-10", "3-10 helix", 1), best["method"].Text))
		}
	}
	if clauses == nil {
		return nil
	}
	return []string{"When a residue takes its partner’s secondary structure, the best method’s probability is off on average by " + and(clauses) + "."}
}

func (h *holdings) findConvergence(a answers) []string {
	runs := a["convergence"]
	unfinished, converged := len(where(runs, "finished", "0")), len(where(runs, "converged", "1"))
	if runs == nil {
		return nil
	}
	sentence := fmt.Sprintf("Of %s of the sampler, %d converged", english.Count(len(runs), "run"), converged)
	if converged == len(runs) {
		sentence = "Every run of the sampler converged (" + english.Count(len(runs), "run") + ")"
	}
	if unfinished > 0 {
		sentence += fmt.Sprintf(" and %d did not finish", unfinished)
	}
	if converged+unfinished < len(runs) && !h.Unconverged {
		return []string{sentence + ".", "A run that did not converge is left out of the other sections."}
	}
	return []string{sentence + "."}
}

func findThreading(a answers) (sentences []string) {
	for _, rows := range query.GroupBy(ranked(a["ma-tables1-2"], "exact"), func(r record) string { return r.Key("family") }) {
		sentences = append(sentences, fmt.Sprintf("On the %s of %s, %s.", count(rows[0]["pairs"].Int, "pair"), rows[0]["family"].Text,
			leaders(rows, "exact", "share of exactly aligned residues")))
	}
	return sentences
}

func (h *holdings) findHits(a answers) (sentences []string) {
	for _, rows := range query.GroupBy(a["hits"], func(r record) string { return r.Key("search", "method") }) {
		search, method, probable := rows[0]["search"].Text, rows[0]["method"].Text, 0
		for _, r := range rows {
			if r["probability"].Float() >= 0.5 {
				probable++
			}
		}
		targets := english.Count(max(h.targets[rows[0].Key("search", "method")], len(rows)), "target")
		if len(ranked(rows, "probability")) == 0 {
			sentences = append(sentences, fmt.Sprintf("In %s, %s has a hit for %d of %s.", search, method, len(rows), targets))
			continue
		}
		sentence := fmt.Sprintf("In %s, the first hit of %s probably has the right fold for %d of %s", search, method, probable, targets)
		if best := ranked(rows, "expected_tm"); len(best) > 0 && best[0]["probability"].Float() >= 0.5 {
			sentence += fmt.Sprintf("; the best model, of %s on %s, has an expected TM-score of %.2f",
				best[0]["target"].Text, best[0]["template"].Text, best[0]["expected_tm"].Real)
		}
		sentences = slices.Insert(sentences, 0, sentence+".")
	}
	return sentences
}

// findScope opens the report with what there is.
func (h *holdings) findScope() (sentences []string) {
	var held []string
	for k, n := range []int{h.families, h.lists, h.searches} {
		if n > 0 {
			held = append(held, english.Count(n, []string{"family", "pair list", "search"}[k]))
		}
	}
	methods := slices.Compact(slices.Sorted(slices.Values(slices.Concat(h.named(func(method) bool { return true }), h.searchers))))
	switch {
	case held == nil:
		return []string{"The database has no families or results yet. Start with credence ingest."}
	case methods == nil:
		return []string{"There are no results yet for " + and(held) + ". Load a program’s alignments with credence ingest alignments, or run credence compute."}
	}
	if len(methods) > mostNames {
		methods = []string{english.Count(len(methods), "method")}
	}
	sentences = []string{fmt.Sprintf("This report covers %s, with results of %s.", and(held), and(methods))}
	if h.methods != nil && !slices.ContainsFunc(h.methods, func(m method) bool { return m.graded }) {
		sentences = append(sentences, "None of the alignments has a reference, so their accuracy cannot be measured.")
	}
	return sentences
}
