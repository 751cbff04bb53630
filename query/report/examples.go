package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"credence/query/export"
	"credence/schema"
)

// example is a pair or a family whose alignments are shown letter by letter.
type example struct {
	Title      string
	Alignments []*alignment
	Items      []*item
}

// HasStates reports whether any protein is shown with its secondary structure.
func (e *example) HasStates() bool {
	return slices.ContainsFunc(e.Alignments, func(a *alignment) bool {
		return len(a.Blocks) > 0 && slices.ContainsFunc(a.Blocks[0], func(l line) bool { return l.States != "" })
	})
}

// pair is two proteins in a family, pair list or search.
type pair struct{ family, a, b string }

// Of each kind of collection, the pair that most methods have and that fits a
// screen. Among those, one that they get about three quarters right shows both
// trust and doubt. A search offers only its first hits.
const pairsSQL = `
	SELECT family, a, b FROM (
	  SELECT c.name AS family, a.name AS a, b.name AS b, c.kind,
	         row_number() OVER (PARTITION BY c.kind ORDER BY count(*) DESC, max(a.length, b.length) NOT BETWEEN 60 AND 240,
	           abs(ifnull(avg(iif(o.method = 'reference', NULL, 1.0 * al.correct / al.reference_pairs)), 0) - 0.75), c.name, a.name, b.name) AS place
	  FROM (SELECT id, output_id, a_id, b_id, correct, reference_pairs FROM alignment WHERE ?2 = ''
	        UNION ALL SELECT alignment_id, output_id, a_id, b_id, correct, reference_pairs FROM protein_pair WHERE a = ?2 AND b = ?3
	        UNION ALL SELECT alignment_id, output_id, a_id, b_id, correct, reference_pairs FROM protein_pair WHERE a = ?3 AND b = ?2) al
	  CROSS JOIN output o ON o.id = al.output_id
	  JOIN collection c ON c.id = o.collection_id
	  CROSS JOIN protein a ON a.id = al.a_id
	  CROSS JOIN protein b ON b.id = al.b_id
	  WHERE o.aligns AND (o.converged OR ?4) AND ` + chosen + `
	    AND (?2 <> '' OR c.kind <> 'search' OR (SELECT rank FROM hit WHERE alignment_id = al.id) = 1)
	  GROUP BY c.id, a.id, b.id)
	WHERE place = 1 ORDER BY kind`

func (h *holdings) examples(ctx context.Context, db *schema.DB) (all []*example, err error) {
	wanted := append(slices.Clone(h.Pair), "", "")
	pairs, err := schema.Select(ctx, db, func(p *pair) schema.Fields { return schema.Fields{&p.family, &p.a, &p.b} },
		pairsSQL, schema.JSONArray(h.Families), wanted[0], wanted[1], h.Unconverged)
	if err != nil {
		return nil, err
	}
	if h.Pair != nil && pairs == nil {
		return nil, fmt.Errorf("no method has aligned %s with %s; the view `alignments` lists the pairs", wanted[0], wanted[1])
	}
	for k, p := range pairs {
		e, err := h.pairExample(ctx, db, p, "posterior-matrix-"+strconv.Itoa(k+1))
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	family, err := h.familyExample(ctx, db)
	if family != nil && h.Pair == nil {
		all = slices.Insert(all, 0, family)
	} else if family != nil {
		all = append(all, family)
	}
	return all, err
}

// maxShown bounds the methods whose alignments of one pair are shown.
const maxShown = 4

func (h *holdings) pairExample(ctx context.Context, db *schema.DB, p pair, matrixName string) (*example, error) {
	type stored struct {
		method             string
		aligns, posteriors bool
	}
	// The reference comes first, and then the methods with confidence.
	methods, err := schema.Select(ctx, db, func(s *stored) schema.Fields { return schema.Fields{&s.method, &s.aligns, &s.posteriors} }, `
		SELECT DISTINCT n.method, o.aligns, EXISTS (SELECT 1 FROM posteriors WHERE (method, family, a, b) = (n.method, ?1, ?2, ?3))
		FROM protein_pair n JOIN output o ON o.id = n.output_id
		WHERE n.family = ?1 AND n.a = ?2 AND n.b = ?3 AND (o.converged OR ?4)
		ORDER BY n.method <> 'reference', (SELECT ppm FROM residue_pair WHERE (a_row, b_row) = (n.a_row, n.b_row)) IS NULL, instr(n.method, ':') > 0, n.method`,
		p.family, p.a, p.b, h.Unconverged)
	if err != nil {
		return nil, err
	}
	e := &example{Title: fmt.Sprintf("%s and %s, in %s", p.a, p.b, p.family)}
	var reference *export.Alignment
	var graded []*alignment
	shown := 0
	for _, m := range methods {
		if m.posteriors && e.Items == nil {
			e.Items = append(e.Items, plot(matrixName, "posterior-matrix", "The posterior of every two residues being aligned, by "+m.method+".").
				with("method", m.method).with("family", p.family).with("a", p.a).with("b", p.b))
		}
		if !m.aligns || shown == maxShown {
			continue
		}
		loaded, err := export.Load(ctx, db, export.Selection{Method: m.method, Family: p.family, Pair: []string{p.a, p.b}})
		if err != nil {
			return nil, err
		}
		if m.method == schema.Reference {
			reference = loaded
			continue
		}
		shown++
		if loaded.HasPosteriors() || reference == nil {
			e.Alignments = append(e.Alignments, byPosterior(m.method, loaded))
		}
		if reference != nil {
			graded = append(graded, byAgreement(m.method, loaded, reference))
		}
	}
	if shown == 0 && reference != nil {
		graded = append(graded, byPosterior(schema.Reference, reference))
	}
	e.Alignments = append(e.Alignments, graded...)
	return e, nil
}

// familyExample shows a multiple alignment that has confidence, if there is one of at most 50,000 residues.
// One that fits a screen and has both trust and doubt comes first.
func (h *holdings) familyExample(ctx context.Context, db *schema.DB) (*example, error) {
	found, err := schema.Select(ctx, db, func(s *export.Selection) schema.Fields { return schema.Fields{&s.Method, &s.Family} }, `
		SELECT o.method, c.name
		FROM output o JOIN collection c ON c.id = o.collection_id JOIN families f ON f.family = c.name
		JOIN (SELECT method, family, avg(confidence) AS confidence FROM msa_members WHERE confidence IS NOT NULL GROUP BY 1, 2) m
		  ON m.method = o.method AND m.family = c.name
		WHERE (o.converged OR ?2) AND f.members * f.mean_length <= 50000 AND `+chosen+`
		ORDER BY max(f.members * f.mean_length, 800), f.members < 4, o.method <> 'learned', abs(m.confidence - 0.8), c.name, o.method
		LIMIT 1`, schema.JSONArray(h.Families), h.Unconverged)
	if err != nil || found == nil {
		return nil, err
	}
	loaded, err := export.Load(ctx, db, found[0])
	if err != nil {
		return nil, err
	}
	return &example{Title: "The family " + found[0].Family, Alignments: []*alignment{byPosterior(found[0].Method, loaded)}}, nil
}
