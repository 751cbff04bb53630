package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/query/tabular"
	"credence/schema"
)

// holdings is what a database has, as far as that decides what its report shows.
type holdings struct {
	Options
	methods                []method
	sampled                []string // families with a sampler's run that counts
	shownRun               struct{ family, method string }
	searchers              []string       // the methods of searches
	targets                map[string]int // searched with, by the key of search and method
	families, graded, sets int            // graded are those with a reference, and sets those of the graded
	lists, searches        int
	pageFiles              map[string]bool // those named so far, in lower case
	labelled               bool            // it has the table that the questions on fold recognition read
}

type method struct {
	name                string
	families            int
	predicts, inListing bool // it has classes with probabilities; it has pair lists
	graded, multiple    bool // it has pairs with a reference; it has SP and TC
	confident, rescores bool // it has confidence that is graded; it only adds confidence to another's alignments
}

// is reports whether the method is one of these, under any tag.
func (m method) is(names ...string) bool {
	base, _, _ := strings.Cut(m.name, ":")
	return slices.Contains(names, base)
}

// chosen is an SQL condition on the collection c, with the families as parameter 1: none for all.
const chosen = `(?1 = '[]' OR c.name IN (SELECT value FROM json_each(?1)))`

func survey(ctx context.Context, db *schema.DB, o Options) (h *holdings, err error) {
	h = &holdings{Options: o, pageFiles: map[string]bool{}}
	for _, name := range o.Families {
		if _, err := schema.FindCollection(ctx, db, name, schema.Family, schema.Pairs, schema.Search); err != nil {
			return nil, err
		}
	}
	families := schema.JSONArray(o.Families)
	h.methods, err = schema.Select(ctx, db, func(m *method) schema.Fields {
		return schema.Fields{&m.name, &m.families, &m.predicts, &m.inListing, &m.graded, &m.multiple, &m.confident, &m.rescores}
	}, `
		SELECT o.method, count(DISTINCT iif(c.kind = 'family' AND t.graded_pairs > 0, c.id, NULL)),
		       max(EXISTS (SELECT 1 FROM class_tally WHERE output_id = o.id AND bin >= 0)), max(c.kind = 'pairs'),
		       max(t.graded_pairs > 0), max(EXISTS (SELECT 1 FROM core_total WHERE output_id = o.id AND reference_pairs > 0)),
		       max(EXISTS (SELECT 1 FROM pair_tally WHERE output_id = o.id AND bin >= 0)), max(r.stage = 'confidence')
		FROM output o JOIN collection c ON c.id = o.collection_id JOIN result r ON r.id = o.result_id JOIN pair_total t ON t.output_id = o.id
		WHERE c.kind <> 'search' AND (o.method || ':' NOT GLOB 'reference:*' OR o.method = ?3) AND (o.converged OR ?2) AND `+chosen+`
		GROUP BY 1 ORDER BY 1`, families, o.Unconverged, o.Baseline)
	if err := cmp.Or(err, h.countCollections(ctx, db), h.checkBaseline()); err != nil {
		return nil, err
	}
	type run struct {
		family, method string
		converged      bool
	}
	// The first is shown in full: the paper's own example if it is there, or else the largest that fits a page.
	runs, err := schema.Select(ctx, db, func(r *run) schema.Fields { return schema.Fields{&r.family, &r.method, &r.converged} }, `
		SELECT r.family, r.method, r.converged
		FROM mcmc_runs r JOIN collection c ON c.name = r.family JOIN families f USING (family)
		WHERE `+chosen+`
		ORDER BY r.converged DESC, r.family = 'subt' DESC, abs(f.members * f.mean_length - 2000), r.family, r.method`, families)
	if err != nil {
		return nil, err
	}
	for _, r := range slices.Backward(runs) {
		h.shownRun.family, h.shownRun.method = r.family, r.method
		if r.converged || o.Unconverged {
			h.sampled = append(h.sampled, r.family)
		}
	}
	slices.Sort(h.sampled)
	h.sampled = slices.Compact(h.sampled)
	h.labelled, err = schema.Value[bool](ctx, db,
		`SELECT count(*) = 3 FROM pragma_table_info('labels') WHERE lower(name) IN ('name', 'fold', 'superfamily')`)
	return h, err
}

func (h *holdings) countCollections(ctx context.Context, db *schema.DB) error {
	err := db.QueryRowContext(ctx, `
		SELECT count(*) FILTER (WHERE kind = 'family'), count(*) FILTER (WHERE kind = 'pairs'), count(*) FILTER (WHERE kind = 'search'),
		       count(reference_source) FILTER (WHERE kind = 'family'),
		       count(DISTINCT iif(kind = 'family' AND reference_source IS NOT NULL, ifnull(s.name, source), NULL))
		FROM collection c LEFT JOIN family_set s ON s.collection_id = c.id WHERE `+chosen, schema.JSONArray(h.Families)).
		Scan(&h.families, &h.lists, &h.searches, &h.graded, &h.sets)
	if err != nil {
		return err
	}
	type searched struct {
		search, method string
		targets        int
	}
	all, err := schema.Select(ctx, db, func(s *searched) schema.Fields { return schema.Fields{&s.search, &s.method, &s.targets} }, `
		SELECT c.name, o.method, count(*) FROM searched_target t JOIN output o ON o.id = t.output_id JOIN collection c ON c.id = o.collection_id
		WHERE `+chosen+` GROUP BY 1, 2`, schema.JSONArray(h.Families))
	h.targets = map[string]int{}
	for _, s := range all {
		h.searchers = append(h.searchers, s.method)
		h.targets[record{"search": tabular.TextValue(s.search), "method": tabular.TextValue(s.method)}.Key("search", "method")] = s.targets
	}
	return err
}

func (h *holdings) checkBaseline() error {
	names := slices.Concat(h.named(func(m method) bool { return m.graded }), h.searchers)
	switch {
	case h.Baseline == "" || slices.Contains(names, h.Baseline):
		return nil
	case names == nil:
		return fmt.Errorf("%s cannot be the baseline, since no method has alignments with a reference", h.Baseline)
	}
	return fmt.Errorf("no method with graded results is named %q%s", h.Baseline, cmp.Or(english.Suggest(h.Baseline, names), "; there are "+and(names)))
}

// named returns the names of the methods that keep says to.
func (h *holdings) named(keep func(method) bool) (names []string) {
	for _, m := range h.methods {
		if keep(m) {
			names = append(names, m.name)
		}
	}
	return names
}
