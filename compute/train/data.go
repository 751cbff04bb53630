package train

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"credence/compute/train/training"
	"credence/internal/align"
	"credence/internal/format/cigar"
	"credence/internal/model/crf"
	"credence/internal/structure/annotate"
	"credence/internal/structure/geometry"
	"credence/internal/structure/structalign"
	"credence/schema"
)

// Source names what a set of training data is read from.
type Source struct {
	Pairs    string // a pair list with reference alignments
	Proteins string // a collection of further structures, or ""
	// GroupTable is "", or a user's table whose first column names proteins and
	// whose GroupColumn says which are related.
	GroupTable, GroupColumn string
}

// dataSet is a set as it was read.
type dataSet struct {
	*training.Set
	Names  []string // of the set's proteins
	Labels []string // their entries in the table of groups, or ""
	Hash   string
	// LeftOut counts the pairs without coordinates, a usable length, or a reference or likeness in structure.
	LeftOut int
}

// loadData reads proteins and reference alignments from the database.
func loadData(ctx context.Context, db *schema.DB, source Source, jobs int) (*dataSet, error) {
	l := loader{data: &dataSet{Set: new(training.Set)}, index: map[int64]int{}}
	if err := l.addPairs(ctx, db, source.Pairs, jobs); err != nil {
		return nil, err
	}
	if source.Proteins != "" {
		if err := l.addCollection(ctx, db, source.Proteins); err != nil {
			return nil, err
		}
	}
	if err := l.group(ctx, db, source); err != nil {
		return nil, err
	}
	return l.data, l.describe(ctx, db, jobs)
}

type loader struct {
	data     *dataSet
	proteins []*schema.Protein
	index    map[int64]int // by id
}

func trainable(p *schema.Protein) bool {
	return len(p.Sequence) <= training.MaxLength && geometry.Observed(p.Trace) >= geometry.MinPairs
}

func (l *loader) add(p *schema.Protein) int {
	if _, ok := l.index[p.ID]; !ok {
		l.index[p.ID], l.proteins, l.data.Names = len(l.proteins), append(l.proteins, p), append(l.data.Names, p.Name)
	}
	return l.index[p.ID]
}

func (l *loader) addPairs(ctx context.Context, db *schema.DB, name string, jobs int) error {
	list, err := schema.FindCollection(ctx, db, name, schema.Pairs)
	if err != nil {
		return err
	}
	listed, err := schema.ListedPairs(ctx, db, list.ID)
	if err != nil {
		return err
	}
	references := make([][]align.Pair, len(listed))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for k, pair := range listed {
		group.Go(func() (err error) {
			references[k], err = referenceOf(ctx, db, pair)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for k, pair := range listed {
		if len(references[k]) == 0 {
			l.data.LeftOut++
			continue
		}
		l.data.Pairs = append(l.data.Pairs, crf.Reference{Target: l.add(pair.Target), Template: l.add(pair.Template), Pairs: references[k]})
	}
	if len(l.data.Pairs) == 0 {
		return fmt.Errorf("%s has no pair to learn from: each needs two proteins with coordinates and at most %d residues, and a cigar or a shared fold", name, training.MaxLength)
	}
	return nil
}

// leastTM is the TM-score, by the shorter protein, that a pair without a cigar must reach.
const leastTM = 0.55

// referenceOf returns the list's alignment of a pair, or else that of its structures. It is nil for a pair to leave out.
func referenceOf(ctx context.Context, db *schema.DB, pair schema.ListedPair) ([]align.Pair, error) {
	switch {
	case ctx.Err() != nil || !trainable(pair.Target) || !trainable(pair.Template):
		return nil, ctx.Err()
	case pair.ReferenceID != 0:
		return pair.Reference(ctx, db)
	}
	a, err := structalign.Pair(pair.Target.Trace, pair.Template.Trace)
	if a.Score < leastTM {
		return nil, err
	}
	return a.Pairs, err
}

func (l *loader) addCollection(ctx context.Context, db *schema.DB, name string) error {
	collection, err := schema.FindCollection(ctx, db, name, schema.Proteins, schema.Family)
	if err != nil {
		return err
	}
	members, err := schema.Members(ctx, db, collection.ID)
	for _, p := range members {
		if trainable(p) {
			l.add(p)
		}
	}
	return err
}

// group puts proteins that share a label or a pair, however indirectly, in one group.
func (l *loader) group(ctx context.Context, db *schema.DB, source Source) error {
	labels, err := groupLabels(ctx, db, source)
	if err != nil {
		return err
	}
	parent, first := make([]int, len(l.proteins)), map[string]int{}
	root := func(p int) int {
		for parent[p] != p {
			parent[p], p = parent[parent[p]], parent[parent[p]]
		}
		return p
	}
	for p, name := range l.data.Names {
		label := labels[name]
		if label == "" && labels != nil {
			return fmt.Errorf("the table %s gives no %s for %s", source.GroupTable, source.GroupColumn, name)
		}
		if _, seen := first[label]; !seen || label == "" {
			first[label] = p
		}
		parent[p], l.data.Labels = first[label], append(l.data.Labels, label)
	}
	for _, r := range l.data.Pairs {
		parent[root(r.Target)] = root(r.Template)
	}
	l.data.Proteins = make([]training.Protein, len(l.proteins))
	for p := range l.data.Proteins {
		l.data.Proteins[p].Group = root(p)
	}
	return nil
}

// groupLabels returns each protein's label by its name, or nil without a table.
func groupLabels(ctx context.Context, db *schema.DB, source Source) (map[string]string, error) {
	if source.GroupTable == "" {
		return nil, nil
	}
	type column struct {
		name   string
		wanted bool
	}
	columns, err := schema.Select(ctx, db, func(c *column) schema.Fields { return schema.Fields{&c.name, &c.wanted} },
		`SELECT name, name = ?2 COLLATE NOCASE FROM pragma_table_info(?1) ORDER BY cid`, source.GroupTable, source.GroupColumn)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, fmt.Errorf("there is no table %s: load it with `credence ingest table`", source.GroupTable)
	}
	if !slices.ContainsFunc(columns, func(c column) bool { return c.wanted }) {
		return nil, fmt.Errorf("the table %s has no column %s", source.GroupTable, source.GroupColumn)
	}
	rows, err := schema.Select(ctx, db, func(r *[2]string) schema.Fields { return schema.Fields{&r[0], &r[1]} },
		fmt.Sprintf(`SELECT ifnull(%s, ''), ifnull(%s, '') FROM %s`, schema.Quote(columns[0].name), schema.Quote(source.GroupColumn), schema.Quote(source.GroupTable)))
	labels := map[string]string{}
	for _, r := range rows {
		if old, ok := labels[r[0]]; ok && old != r[1] {
			return nil, fmt.Errorf("the table %s puts %s in both %s and %s", source.GroupTable, r[0], old, r[1])
		}
		labels[r[0]] = r[1]
	}
	return labels, err
}

// describe reads each protein's profile, derives its features, and hashes the whole set.
func (l *loader) describe(ctx context.Context, db *schema.DB, jobs int) error {
	hashes := make([]string, len(l.proteins))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for k, p := range l.proteins {
		group.Go(func() error {
			profiles, err := schema.LoadProfiles(ctx, db, p)
			if err != nil {
				return err
			}
			out := &l.data.Proteins[k]
			out.Sequence, out.Structure = p.Sequence, crf.NewStructure(p.Sequence, p.Trace)
			if profiles.Alignment != nil && len(profiles.Alignment.Rows) > 0 {
				out.Homologues = profiles.Alignment.Rows
			} else if profiles.HHM != nil || profiles.PSSM != nil {
				out.Given = crf.ProfileOf(p.Sequence, profiles)
			}
			hashes[k] = schema.Hash(append([]string{p.Hash, strconv.Itoa(out.Group), fmt.Sprint(out.Given)}, out.Homologues...)...)
			return nil
		})
	}
	err := group.Wait()
	for _, r := range l.data.Pairs {
		hashes = append(hashes, strconv.Itoa(r.Target), strconv.Itoa(r.Template), cigar.Format(r.Pairs, len(l.proteins[r.Target].Sequence), len(l.proteins[r.Template].Sequence)))
	}
	l.data.Hash = schema.Hash(append(hashes, annotate.Hash())...)
	return err
}
