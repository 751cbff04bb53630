package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"credence/internal/english"
	"credence/schema"
)

// ModelSelection names a target and its templates. Whatever is left empty must have only one choice,
// except that a search offers its first hit.
type ModelSelection struct {
	Method, Family string
	Target         string
	Templates      []string
	Ranks          []int // of a search's hits
	Domains        bool  // each domain from its own template
	Calibration    Calibration
}

// candidate is a stored alignment of the target, under the names of target and template.
type candidate struct {
	storedPair
	reversed    bool // the target is the stored b
	family      string
	rank        int // 0 outside a search
	alignmentID int64
	domain      *schema.Domain // nil unless only that is wanted
}

// find returns the chosen alignments of the target, in the order that they were named.
func (s ModelSelection) find(ctx context.Context, q schema.Querier) (chosen []candidate, err error) {
	if s.Target == "" {
		if s.Target, err = s.onlyTarget(ctx, q); err != nil {
			return nil, err
		}
	}
	all, err := s.candidates(ctx, q)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, s.noTarget(ctx, q)
	}
	if s.Templates == nil && s.Ranks == nil {
		s.Ranks = []int{0}
	}
	for k := range len(s.Templates) + len(s.Ranks) {
		var c candidate
		if k < len(s.Templates) {
			c, err = s.choose(all, s.Templates[k], 0)
		} else {
			c, err = s.choose(all, "", s.Ranks[k-len(s.Templates)])
		}
		if err != nil {
			return nil, err
		}
		if k > 0 && c.family != chosen[0].family {
			return nil, s.inBoth(chosen[0], c)
		}
		if !slices.Contains(chosen, c) {
			chosen = append(chosen, c)
		}
	}
	if s.Domains {
		return domainCandidates(ctx, q, all, chosen[0])
	}
	return chosen, nil
}

// choose returns the alignment to a template, or else of a rank. With neither it is the only one, or a search's first.
func (s ModelSelection) choose(all []candidate, template string, rank int) (c candidate, err error) {
	chosen := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		if template != "" {
			return c.b != template
		}
		return (c.rank != 0 || rank != 0) && c.rank != cmp.Or(rank, 1)
	})
	switch {
	case len(chosen) == 1:
		return chosen[0], nil
	case len(chosen) == 0 && template != "":
		var names []string
		for _, c := range all {
			names = append(names, c.b)
		}
		return c, fmt.Errorf("%s has no alignment of %s to %q%s", s.Method, s.Target, template, english.Suggest(template, names))
	case len(chosen) == 0:
		return c, fmt.Errorf("%s has no hit of rank %d for %s", s.Method, rank, s.Target)
	case chosen[0].family != chosen[len(chosen)-1].family:
		return c, s.inBoth(chosen[0], chosen[len(chosen)-1])
	case template != "": // it is a hit in several of the target's domains
		return chosen[0], nil
	}
	return c, fmt.Errorf("%s has %d templates in %s; choose one, as in --template %s",
		s.Target, len(chosen), chosen[0].family, english.ShellQuote(chosen[0].b))
}

func (s ModelSelection) inBoth(a, b candidate) error {
	return fmt.Errorf("%s aligns %s in both %s and %s; choose one with --family", s.Method, s.Target, a.family, b.family)
}

// domainCandidates returns the hit of each domain that the search of first has found.
func domainCandidates(ctx context.Context, q schema.Querier, all []candidate, first candidate) (chosen []candidate, err error) {
	if first.rank == 0 {
		return nil, fmt.Errorf("only a search finds domains, and %s is none", first.family)
	}
	domains, err := schema.LoadDomains(ctx, q, first.outputID)
	for _, d := range domains {
		for _, c := range all {
			if c.alignmentID == d.AlignmentID {
				c.domain = &d
				chosen = append(chosen, c)
			}
		}
	}
	if err == nil && chosen == nil {
		err = errors.New("no stretch of the target has a probable template; without --domains, the first hit gives a model all the same")
	}
	return chosen, err
}

// candidates lists the target's alignments. In a family, either member can be the target.
// The + has SQLite start from the target's name, and not from all of the method's results.
func (s ModelSelection) candidates(ctx context.Context, q schema.Querier) ([]candidate, error) {
	return schema.Select(ctx, q, func(c *candidate) schema.Fields {
		return schema.Fields{&c.outputID, &c.aRow, &c.bRow, &c.aID, &c.bID, &c.b, &c.reversed, &c.family, &c.rank, &c.alignmentID}
	}, `SELECT output_id, a_row, b_row, a_id, b_id, b, false, family, ifnull((SELECT rank FROM hit WHERE alignment_id = n.alignment_id), 0),
	           ifnull(alignment_id, 0)
	    FROM protein_pair n WHERE +method = ?1 AND ?2 IN ('', family) AND a = ?3
	    UNION ALL
	    SELECT output_id, a_row, b_row, a_id, b_id, a, true, family, 0, 0
	    FROM protein_pair WHERE +method = ?1 AND ?2 IN ('', family) AND b = ?3 AND b_collection = family
	    ORDER BY 8, 9, 6`, s.Method, s.Family, s.Target)
}

// Targets lists the proteins that the method has aligned to a template.
func (s ModelSelection) Targets(ctx context.Context, q schema.Querier) ([]string, error) {
	names, err := schema.Column[string](ctx, q,
		`SELECT DISTINCT iif(target_side, b, a) FROM protein_pair
		 WHERE method = ? AND ? IN ('', family) AND b_rank = a_rank + 1 ORDER BY 1`, s.Method, s.Family)
	if err != nil || len(names) > 0 {
		return names, err
	}
	if _, err := (Selection{Method: s.Method, Family: s.Family}).FindCollection(ctx, q); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s has found no template for any target", s.Method)
}

func (s ModelSelection) onlyTarget(ctx context.Context, q schema.Querier) (string, error) {
	names, err := s.Targets(ctx, q)
	if err != nil {
		return "", err
	}
	if len(names) > 1 {
		return "", fmt.Errorf("%s has %d targets; choose one, as in --target %s", s.Method, len(names), english.ShellQuote(names[0]))
	}
	return names[0], nil
}

func (s ModelSelection) noTarget(ctx context.Context, q schema.Querier) error {
	names, err := s.Targets(ctx, q)
	return cmp.Or(err, fmt.Errorf("%s aligns no target named %q%s", s.Method, s.Target, english.Suggest(s.Target, names)))
}
