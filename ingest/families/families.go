// Package families makes a family of each file of sequences, and names it after the file.
package families

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"credence/ingest"
	"credence/ingest/alignments"
	"credence/ingest/family"
	"credence/internal/english"
	"credence/internal/parallel"
	"credence/internal/source"
	"credence/schema"
)

// batchResidues ends a batch early, so that large families do not wait in memory for others.
const batchResidues = 500_000

// Options says where the references come from. By default a file that is an alignment is its own.
type Options struct {
	Reference string // a file, folder or archive with references, named as their families are
	Unaligned bool   // gaps are ignored, as they are with Reference
	Set       string // the benchmark set that the families join, or ""
}

// run is one command's loading of families.
type run struct {
	Options
	batch      ingest.Batch
	references map[string][]source.File // by family
	method     string                   // under which each file's alignment is imported, if any
	existing   *alignmentFile           // what is imported in place of each file's own alignment, if anything
	// round, if set, is called for a number of families at a time. A stored family of the same members then stays as it is.
	round Round

	files  map[string]storedFile // by family
	loaded []Loaded              // the families of this round
	// The families that lack a reference although there might have been one.
	unreferenced, gapless []string
}

// storedFile is the file that made a family, with hashes of its sequences alone and of all its content.
type storedFile struct{ path, sequences, family string }

func (in input) sequencesHash() string {
	parts := make([]string, len(in.members))
	for m, member := range in.members {
		parts[m] = member.Name + "\n" + member.Sequence
	}
	slices.Sort(parts)
	return schema.Hash(parts...)
}

// Load makes a family of each file. One that fails is reported, and the others load.
func Load(ctx context.Context, l *ingest.Loader, paths []string, opts Options) (err error) {
	r := run{Options: opts}
	if opts.Reference != "" {
		r.Unaligned = true
		if r.references, err = findReferences(l, opts.Reference, paths); err != nil {
			return err
		}
	}
	return r.load(ctx, l, l.WalkNamed(paths, ingest.SequenceFormats, nil))
}

func (r *run) load(ctx context.Context, l *ingest.Loader, files iter.Seq2[source.File, error]) error {
	r.batch, r.files = ingest.Batch{Loader: l, OnlyAdds: !l.Replace}, map[string]storedFile{}
	residues, inRound := 0, 0
	for in, err := range parallel.Map(files, l.Jobs, r.read) {
		if r.round != nil && inRound > roundResidues {
			if err := r.endRound(ctx, false); err != nil {
				return err
			}
			inRound = 0
		}
		inRound += in.residues
		if err != nil {
			err = r.batch.Fail(ctx, "family", in.name, err)
		} else {
			err = r.batch.Add(ctx, "family", in.name, func(tx *schema.Tx) ([]ingest.Event, error) { return r.store(tx, in) })
		}
		if residues += in.residues; err == nil && residues > batchResidues {
			residues, err = 0, r.batch.Commit(ctx)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	if err := r.endRound(ctx, true); err != nil {
		return err
	}
	note := func(names []string, why string) {
		if names != nil {
			l.Report(ingest.Event{Outcome: ingest.Note, Noun: "no reference for", Name: english.Count(len(names), "family"),
				Reason: fmt.Sprintf(why, ingest.ListNames(names))})
		}
	}
	note(r.unreferenced, "--reference has no file named after %s")
	note(r.gapless, "a file without a gap is taken as sequences unless it ends in .afa or --reference names it too, as for %s")
	return nil
}

func (r *run) store(tx *schema.Tx, in input) ([]ingest.Event, error) {
	this := storedFile{in.at.Path, in.sequencesHash(), in.prepared.Collection.Hash}
	switch first, taken := r.files[in.name]; {
	case taken && first.sequences == this.sequences && r.method == "" && (first.family == this.family || in.prepared.Collection.ReferenceSource == ""):
		return []ingest.Event{{Outcome: ingest.Skipped, Noun: "file", Reason: this.path + " adds nothing to " + first.path}}, nil
	case taken:
		return nil, in.at.Errorf("%s has the same name; rename one of them", first.path)
	}
	r.files[in.name] = this
	event, collection, err := r.storeFamily(tx, in)
	if err != nil {
		return nil, in.at.Errorf("%w", err)
	}
	events := ingest.WithNotes(event, in.notes)
	if r.method != "" {
		imported, err := alignments.StoreRows(tx, r.batch.Loader, r.method, collection, in.alignment.document, in.alignment.rows)
		if err != nil {
			return nil, err
		}
		events = append(events, imported...)
	}
	if r.round != nil {
		r.loaded = append(r.loaded, in.loaded())
	}
	if r.Reference != "" && r.references[in.name] == nil {
		r.unreferenced = append(r.unreferenced, in.name)
	} else if in.gapless {
		r.gapless = append(r.gapless, in.name)
	}
	return events, nil
}

func (r *run) storeFamily(tx *schema.Tx, in input) (ingest.Event, schema.Collection, error) {
	if r.round != nil {
		stored, same, err := r.storedWithSameMembers(tx, in)
		// With --replace, a family that this very file made may take new descriptions.
		if err != nil || same && (!r.batch.Loader.Replace || stored.Hash != in.prepared.Collection.Hash) {
			return ingest.Event{Outcome: ingest.Unchanged, Noun: "family", Name: in.name}, stored, err
		}
	}
	in.prepared.Set = r.Set
	event, err := family.Store(tx, r.batch.Loader, in.prepared)
	return event, in.prepared.Collection, err
}

func (r *run) storedWithSameMembers(tx *schema.Tx, in input) (stored schema.Collection, same bool, err error) {
	if stored, err = schema.LookupCollection(tx.Context(), tx, in.name); err != nil || stored.Kind != schema.Family {
		return stored, false, err
	}
	old, err := schema.Members(tx.Context(), tx, stored.ID)
	index := ingest.NewProteinIndex(in.name, old)
	for m, member := range in.members {
		if p := index.ByName[member.Name]; p == nil || p.Sequence != member.Sequence || !r.ownAlignment() && p.Position != m+1 {
			return stored, false, err
		}
	}
	return stored, len(old) == len(in.members), err
}
