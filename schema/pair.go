package schema

import (
	"context"

	"credence/internal/align"
)

// ListedPair is a pair of a pair list.
type ListedPair struct {
	Target, Template *Protein
	ReferenceID      int64 // the alignment that the list gives, or 0
}

// Item names the pair within its list, as the item of a result.
func (p ListedPair) Item() string { return PairItem(p.Target.Name, p.Template.Name) }

// PairItem is [ListedPair.Item] for two names.
func PairItem(target, template string) string { return target + "\t" + template }

// Reference returns the alignment that the list gives, or nil.
func (p ListedPair) Reference(ctx context.Context, q Querier) ([]align.Pair, error) {
	if p.ReferenceID == 0 {
		return nil, nil
	}
	matches, err := LoadMatches(ctx, q, p.ReferenceID)
	return align.PairsOf(matches), err
}

// ListedPairs returns the pairs of a list, by the names of target and template.
// A protein that is in several pairs is loaded once.
func ListedPairs(ctx context.Context, q Querier, listID int64) ([]ListedPair, error) {
	byID, err := proteinsByID(ctx, q,
		`id IN (SELECT target_id FROM pair WHERE collection_id = ?1 UNION SELECT template_id FROM pair WHERE collection_id = ?1)`, listID)
	if err != nil {
		return nil, err
	}
	rows, err := Select(ctx, q, func(r *[3]int64) Fields { return Fields{&r[0], &r[1], &r[2]} }, `
		SELECT target_id, template_id, ifnull((
		         SELECT al.id FROM alignment al CROSS JOIN output o ON o.id = al.output_id
		         WHERE al.a_id = target_id AND al.b_id = template_id AND o.method = ?2 AND o.collection_id = ?1), 0)
		FROM pair JOIN protein a ON a.id = target_id JOIN protein b ON b.id = template_id
		WHERE pair.collection_id = ?1 ORDER BY a.name, b.name`, listID, Reference)
	pairs := make([]ListedPair, len(rows))
	for k, r := range rows {
		pairs[k] = ListedPair{Target: byID[r[0]], Template: byID[r[1]], ReferenceID: r[2]}
	}
	return pairs, err
}
