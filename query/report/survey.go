package report

import (
	"context"
	"slices"
	"strings"

	"credence/schema"
)

// holdings is what a database has, as far as that decides what its report shows.
type holdings struct {
	Options
	methods  []method
	sampled  []string // families with a sampler's run that counts
	shownRun struct{ family, method string }
	labelled bool // it has the table that the questions on fold recognition read
}

type method struct {
	name                string
	families            int
	predicts, inListing bool // it has classes with probabilities; it has pair lists
}

// is reports whether the method is one of these, under any tag.
func (m method) is(names ...string) bool {
	base, _, _ := strings.Cut(m.name, ":")
	return slices.Contains(names, base)
}

// chosen is an SQL condition on the collection c, with the families as parameter 1.
const chosen = `(?1 = 'null' OR c.name IN (SELECT value FROM json_each(?1)))`

func survey(ctx context.Context, db *schema.DB, o Options) (h *holdings, err error) {
	h = &holdings{Options: o}
	for _, name := range o.Families {
		if _, err := schema.FindCollection(ctx, db, name, schema.Family, schema.Pairs, schema.Search); err != nil {
			return nil, err
		}
	}
	families := jsonArray(o.Families)
	h.methods, err = schema.Select(ctx, db, func(m *method) schema.Fields { return schema.Fields{&m.name, &m.families, &m.predicts, &m.inListing} }, `
		SELECT o.method, count(DISTINCT iif(c.kind = 'family', c.id, NULL)),
		       max(EXISTS (SELECT 1 FROM class_tally WHERE output_id = o.id AND bin >= 0)), max(c.kind = 'pairs')
		FROM output o JOIN collection c ON c.id = o.collection_id
		WHERE c.kind <> 'search' AND o.method || ':' NOT GLOB 'reference:*' AND (o.converged OR ?2) AND `+chosen+`
		GROUP BY 1 ORDER BY 1`, families, o.Unconverged)
	if err != nil {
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

// named returns the names of the methods that keep says to.
func (h *holdings) named(keep func(method) bool) (names []string) {
	for _, m := range h.methods {
		if keep(m) {
			names = append(names, m.name)
		}
	}
	return names
}
