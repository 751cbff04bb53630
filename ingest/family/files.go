package family

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"credence/ingest"
	"credence/internal/format/polymer"
	"credence/internal/format/seqfile"
	"credence/internal/parallel"
	"credence/internal/source"
	"credence/schema"
)

var familyFormats = slices.Concat(ingest.StructureFormats, ingest.SequenceFormats)

// Options says how to make a family of a user's files.
type Options struct {
	Name      string
	Only      *ingest.Selection
	Unaligned bool // no file is the reference alignment
}

// inputs is what a user's files hold.
type inputs struct {
	chains    []ingest.NamedChain
	rows      []seqfile.Row
	paths     []string // of each row
	reference string   // the path of the alignment, or empty
	only      *ingest.Selection
	notes     []string
}

// Load loads structures, sequences and at most one alignment as a family. The
// alignment is its reference; without one, the structures are aligned. The
// family is one item: a faulty file stores nothing.
func Load(ctx context.Context, l *ingest.Loader, paths []string, opts Options) error {
	stored, err := l.CheckDestination(ctx, opts.Name, schema.Family)
	if err != nil {
		return err
	}
	return l.Fail(ctx, "family", opts.Name, load(ctx, l, paths, opts, stored.Hash))
}

func load(ctx context.Context, l *ingest.Loader, paths []string, opts Options, storedHash string) error {
	files, err := readFiles(ctx, l, paths, opts)
	if err != nil {
		return err
	}
	family, err := files.family(opts.Name)
	if err != nil {
		return err
	}
	prepared, err := family.Prepare()
	if err != nil {
		return err
	}
	if prepared.Collection.Hash != storedHash {
		if family.ReferenceSource == schema.ByStructureAligner {
			if prepared.rows, err = alignStructures(ctx, family.Members, l.Jobs); err != nil {
				return err
			}
		}
		family.Annotate(prepared)
	}
	return commit(ctx, l, prepared, files.notes)
}

// inputFile is what one file holds.
type inputFile struct {
	path    string
	chains  []ingest.NamedChain
	rows    []seqfile.Row
	aligned bool
	notes   []string
}

func readFile(f source.File, opts Options) (file inputFile, err error) {
	file.path = f.Path
	if slices.Contains(ingest.StructureFormats, ingest.FormatOfExtension(f.Ext())) && !opts.Only.MayHold(f) {
		return file, nil
	}
	d, err := ingest.Open(f, familyFormats)
	if err != nil {
		return file, err
	}
	if slices.Contains(ingest.StructureFormats, d.Format) {
		if file.chains, err = d.Chains(); errors.Is(err, polymer.ErrNoProtein) && !f.Given {
			file.notes, err = []string{"left out " + err.Error()}, nil
		}
		file.chains = slices.DeleteFunc(file.chains, func(c ingest.NamedChain) bool { return !opts.Only.Has(c.Name, c.Stem) })
		return file, err
	}
	shape := ingest.AsFound
	if opts.Unaligned {
		shape = ingest.AsSequences
	}
	read, err := d.Rows(shape, opts.Only)
	file.rows, file.aligned, file.notes = read.Rows, read.Aligned, read.Notes
	if !opts.Unaligned && !file.aligned && len(file.rows) > 1 && seqfile.CheckWidths(file.rows) == nil {
		file.notes = append(file.notes, f.Path+" has no gap, so it is taken as sequences; to make it the reference, name it .afa")
	}
	return file, err
}

func readFiles(ctx context.Context, l *ingest.Loader, paths []string, opts Options) (*inputs, error) {
	all := inputs{only: opts.Only}
	var unaligned []inputFile
	seen := ingest.SeenNames{}
	for file, err := range parallel.Map(l.WalkNamed(paths, familyFormats, nil), l.Jobs, func(f source.File) (inputFile, error) { return readFile(f, opts) }) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if err := all.addChains(file.chains, seen); err != nil {
			return nil, err
		}
		switch {
		case file.aligned && all.reference != "":
			return nil, fmt.Errorf("%s and %s are both alignments: give one as the reference, and the other to `credence ingest alignments`", all.reference, file.path)
		case file.aligned:
			all.reference, all.rows, all.paths = file.path, file.rows, slices.Repeat([]string{file.path}, len(file.rows))
		default:
			unaligned = append(unaligned, file)
		}
		all.notes = append(all.notes, file.notes...)
	}
	slices.SortStableFunc(all.chains, func(a, b ingest.NamedChain) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(unaligned, func(a, b inputFile) int { return strings.Compare(path.Base(a.path), path.Base(b.path)) })
	rowOf := make(map[string]int, len(all.rows))
	for r, row := range all.rows {
		rowOf[row.Name] = r
	}
	for _, file := range unaligned {
		if err := all.addSequences(file, rowOf); err != nil {
			return nil, err
		}
	}
	for _, row := range all.rows {
		opts.Only.Mark(row.Name)
	}
	if len(all.rows) > MaxMembers {
		return nil, errTooManyMembers
	}
	return &all, opts.Only.CheckFound()
}

var errTooManyMembers = fmt.Errorf("more than the limit of %d members; --only picks some", MaxMembers)

func (all *inputs) addChains(chains []ingest.NamedChain, seen ingest.SeenNames) error {
	for _, chain := range chains {
		all.only.Mark(chain.Name, chain.Stem)
		first, err := seen.Check(chain.Name, schema.HashChain(chain.Chain, ""), ingest.Location{Path: chain.Path})
		switch {
		case err != nil:
			return err
		case first != nil:
			all.notes = append(all.notes, fmt.Sprintf("%s in %s repeats %s", chain.Name, chain.Path, first))
		default:
			all.chains = append(all.chains, chain)
		}
	}
	// An alignment may pick one chain from each of many complexes.
	if limit := 20 * schema.MaxPairedMembers; len(all.chains) > limit {
		return fmt.Errorf("more than the limit of %d chains; --only picks some", limit)
	}
	return nil
}

// addSequences adds unaligned rows. One that is there already is no news.
func (all *inputs) addSequences(file inputFile, rowOf map[string]int) error {
	for _, row := range file.rows {
		at, seen := rowOf[row.Name]
		switch {
		case len(all.rows) > MaxMembers:
			return errTooManyMembers
		case seen && all.rows[at].Sequence() != row.Sequence():
			return ingest.Location{Path: file.path, Line: row.Line}.Errorf("the name %q is already used in %s", row.Name, ingest.Location{Path: all.paths[at], Line: all.rows[at].Line})
		case !seen:
			rowOf[row.Name] = len(all.rows)
			all.rows, all.paths = append(all.rows, row), append(all.paths, file.path)
		}
	}
	return nil
}
