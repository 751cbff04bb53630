package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"credence/internal/english"
	"credence/query/export"
	"credence/query/page"
	"credence/schema"
)

// link is a page of its own, for a family's alignment or a target's hits.
type link struct {
	Name, Detail string
	Address      string // from the report
	file         File
}

// alignedFamily is the alignment that stands for a family: one with confidence if there is any.
type alignedFamily struct {
	family, method string
	members        int
	confidence, sp float64 // -1 if unknown
}

// alignedFamilies returns the least confident first, and those without confidence by their SP.
func (h *holdings) alignedFamilies(ctx context.Context, db *schema.DB) ([]alignedFamily, error) {
	return schema.Select(ctx, db, func(f *alignedFamily) schema.Fields {
		return schema.Fields{&f.family, &f.method, &f.members, &f.confidence, &f.sp}
	}, `
		SELECT family, method, members, ifnull(confidence, -1), ifnull(sp, -1)
		FROM (SELECT *, row_number() OVER (PARTITION BY family
		                                   ORDER BY confidence IS NULL, method <> 'learned', method GLOB 'mpd*', method = ?3, method) AS place
		      FROM (SELECT m.family, m.method, count(*) AS members, avg(confidence) AS confidence
		            FROM output o JOIN collection c ON c.id = o.collection_id JOIN msa_members m ON m.method = o.method AND m.family = c.name
		            WHERE (o.converged OR ?2) AND o.method <> 'reference' AND `+chosen+` GROUP BY o.id)
		      LEFT JOIN msa_scores USING (method, family))
		WHERE place = 1 ORDER BY confidence IS NULL, confidence, sp IS NULL, sp, family`, schema.JSONArray(h.Families), h.Unconverged, h.Baseline)
}

func findFamilies(families []alignedFamily) []string {
	families = slices.DeleteFunc(slices.Clone(families), func(f alignedFamily) bool { return f.confidence < 0 })
	if len(families) == 0 {
		return nil
	}
	least, most := families[0], families[len(families)-1]
	describe := func(f alignedFamily) string { return fmt.Sprintf("%.2f (%s, by %s)", f.confidence, f.family, f.method) }
	if len(families) == 1 {
		return []string{"The alignment’s mean confidence is " + describe(least) + "."}
	}
	return []string{fmt.Sprintf("Mean confidence in the alignments of %s ranges from %s to %s.",
		english.Count(len(families), "family"), describe(least), describe(most))}
}

// mostResidues keeps a family out of the report's pages if its own would take long to write.
const mostResidues = 500_000

func (h *holdings) familyPages(ctx context.Context, db *schema.DB, families []alignedFamily) (links []*link, err error) {
	for _, f := range families {
		if len(links) == h.Pages {
			break
		}
		residues, err := schema.Value[int](ctx, db, `SELECT sum(length) FROM proteins WHERE collection = ?`, f.family)
		if err != nil {
			return nil, err
		}
		if residues > mostResidues {
			continue
		}
		facts := []string{f.method, english.Count(f.members, "member")}
		if f.confidence >= 0 {
			facts = append(facts, fmt.Sprintf("confidence %.2f", f.confidence))
		}
		if f.sp >= 0 {
			facts = append(facts, fmt.Sprintf("SP %.2f", f.sp))
		}
		links = append(links, h.newLink(f.family, "family-"+f.family, facts, func(w io.Writer) error {
			al, err := export.Load(ctx, db, export.Selection{Method: f.method, Family: f.family})
			if err != nil {
				return err
			}
			if _, err := al.Calibrate(ctx, db, export.WhereMapped); err != nil {
				return err
			}
			return page.Write(al, w)
		}))
	}
	return links, nil
}

// hitPages takes each target's first hit, and returns the pages of the most probable.
func (h *holdings) hitPages(ctx context.Context, db *schema.DB, hits []record) (links []*link) {
	hits = slices.Clone(hits)
	slices.SortStableFunc(hits, func(a, b record) int { return cmp.Compare(b["probability"].Float(), a["probability"].Float()) })
	for _, r := range hits[:min(len(hits), h.Pages)] {
		s := export.ModelSelection{Method: r["method"].Text, Family: r["search"].Text, Target: r["target"].Text}
		name, facts := []string{"hits", s.Target}, []string{"on " + r["template"].Text}
		if p := r["probability"].Float(); !math.IsNaN(p) {
			facts = append(facts, fmt.Sprintf("probability %.2f", p))
		}
		if len(h.targets) > 1 {
			name, facts = append(name, s.Family, s.Method), append(facts, s.Method+" in "+s.Family)
		}
		links = append(links, h.newLink(s.Target, strings.Join(name, "-"), facts, func(w io.Writer) error {
			found, err := export.LoadHits(ctx, db, s)
			if err != nil {
				return err
			}
			return page.WriteHits([]*export.Hits{found}, w)
		}))
	}
	return links
}

// newLink names a page's file in plain letters, and apart from the others even where case is ignored.
func (h *holdings) newLink(name, stem string, facts []string, write func(io.Writer) error) *link {
	const longest = 80
	stem = unsafeInName.ReplaceAllString(stem, "_")
	stem = stem[:min(len(stem), longest)]
	file := stem + ".html"
	for n := 2; h.pageFiles[strings.ToLower(file)]; n++ {
		file = fmt.Sprintf("%s-%d.html", stem, n)
	}
	h.pageFiles[strings.ToLower(file)] = true
	return &link{Name: name, Detail: strings.Join(facts, ", "), Address: "./" + url.PathEscape(h.PagesFolder) + "/" + file, file: File{file, write}}
}

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

// PageFiles lists the pages that the report links to. They read the database as they are written.
func (r *Report) PageFiles() (files []File) {
	for _, s := range r.Sections {
		for _, l := range s.Links {
			files = append(files, l.file)
		}
	}
	return files
}
