package search

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"credence/compute"
	"credence/compute/threading"
	"credence/internal/model/crf"
	"credence/schema"
)

// index is all that a search holds in memory of a library. The templates are in the order of their lengths.
type index struct {
	filter    *crf.Filter
	batches   []crf.FilterBatch
	templates []*template
	catalogue
}

// catalogue has the JSON arrays of a row of template_index.
type catalogue struct{ ids, names, copySlots string }

// filterSample is how many templates a filter is fitted to.
const filterSample = 2 * templateChunk

var errIndex = errors.New("the stored index of the templates is damaged")

// load brings the index into memory. If there is none it makes one, and in the project's own database
// it encodes the templates first and stores the index. model is the hash of the user's weights, or "".
func (l *library) load(ctx context.Context, db *schema.DB, work *compute.Work, t *threading.Threader, model string) (err error) {
	switch {
	case l.missing != nil || l.size == 0:
		return l.missing
	case l.path != "":
		if l.db, err = l.open(); err != nil {
			return err
		}
	}
	if err := l.readIndex(ctx); err != nil || l.filter != nil {
		return err
	}
	switch {
	case l.members == nil:
		return fmt.Errorf("%s changed during the search; run it again", l.Name)
	case l.path != "":
		return l.makeIndex(ctx, work, t)
	}
	if err := l.encode(ctx, db, work, t, model); err != nil {
		return err
	}
	if err := l.makeIndex(ctx, work, t); err != nil {
		return err
	}
	return db.Write(ctx, func(tx *schema.Tx) error { return l.storeIndex(ctx, tx, model) })
}

func (l *library) sketches(ctx context.Context, members []schema.ProteinInfo) ([]crf.Sketch, error) {
	encoded, err := l.encodings(ctx, members...)
	if err != nil {
		return nil, err
	}
	sketches := make([]crf.Sketch, len(encoded))
	for k, e := range encoded {
		sketches[k] = e.Sketch()
	}
	return sketches, nil
}

func (l *library) makeIndex(ctx context.Context, work *compute.Work, t *threading.Threader) error {
	members := slices.SortedFunc(slices.Values(l.members), func(a, b schema.ProteinInfo) int {
		return cmp.Or(a.Length-b.Length, cmp.Compare(a.Name, b.Name))
	})
	sample := make([]schema.ProteinInfo, min(len(members), filterSample))
	for k := range sample {
		sample[k] = members[k*len(members)/len(sample)]
	}
	sketches, err := l.sketches(ctx, sample)
	if err != nil {
		return err
	}
	if l.filter, err = t.NewFilter(sketches); err != nil {
		return err
	}
	for chunk := range slices.Chunk(members, templateChunk) {
		if sketches, err = l.sketches(ctx, chunk); err != nil {
			return err
		}
		parts := slices.Collect(slices.Chunk(sketches, crf.BatchSize))
		batches, err := compute.Collect(ctx, work, len(parts), func(k int) (crf.FilterBatch, error) { return l.filter.Batch(parts[k]), nil })
		if err != nil {
			return err
		}
		l.batches = append(l.batches, batches...)
	}
	l.catalogue = catalogueOf(members)
	return l.listTemplates()
}

func catalogueOf(members []schema.ProteinInfo) catalogue {
	ids, names, copySlots, seen := []int64{}, []string{}, []int{}, map[string]bool{}
	for slot, p := range members {
		if ids, names = append(ids, p.ID), append(names, p.Name); seen[p.HashWithProfiles()] {
			copySlots = append(copySlots, slot)
		}
		seen[p.HashWithProfiles()] = true
	}
	return catalogue{schema.JSONArray(ids), schema.JSONArray(names), schema.JSONArray(copySlots)}
}

// listTemplates reads the catalogue, and checks it against the batches.
func (x *index) listTemplates() error {
	var ids []int64
	var names []string
	var copySlots []int
	if cmp.Or(json.Unmarshal([]byte(x.ids), &ids), json.Unmarshal([]byte(x.names), &names), json.Unmarshal([]byte(x.copySlots), &copySlots)) != nil {
		return errIndex
	}
	var lengths []int
	for k, batch := range x.batches {
		more, err := batch.Lengths()
		if err != nil || len(lengths) != k*crf.BatchSize { // only the last may have room
			return errIndex
		}
		lengths = append(lengths, more...)
	}
	if len(ids) != len(lengths) || len(names) != len(lengths) || !slices.IsSorted(lengths) {
		return errIndex
	}
	for slot, length := range lengths {
		_, isCopy := slices.BinarySearch(copySlots, slot)
		x.templates = append(x.templates, &template{id: ids[slot], name: names[slot], length: length, slot: slot, isCopy: isCopy})
	}
	return nil
}

func (l *library) storeIndex(ctx context.Context, tx *schema.Tx, model string) error {
	// Another request may have stored the same meanwhile, and a third be reading it.
	if stored, err := schema.Value[bool](ctx, tx, `SELECT true FROM template_index WHERE collection_id = ? AND basis = ?`, l.ID, l.basis()); stored || err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM template_index WHERE collection_id = ? AND model IS ?`, l.ID, schema.OrNull(model)); err != nil {
		return err
	}
	projection, _ := binary.Append(nil, binary.LittleEndian, l.filter) // it has a fixed size
	id, err := tx.Insert(`
		INSERT INTO template_index (collection_id, model, basis, content_hash, templates, projection, protein_ids, names, copies)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, l.ID, schema.OrNull(model), l.basis(), l.contentHash, l.size, projection, l.ids, l.names, l.copySlots)
	for k := 0; k < len(l.batches) && err == nil; k++ {
		err = tx.Exec(`INSERT INTO template_batch (index_id, position, batch) VALUES (?, ?, ?)`, id, k, []byte(l.batches[k]))
	}
	return err
}

// readIndex leaves the filter nil if no index is stored.
func (l *library) readIndex(ctx context.Context) (err error) {
	var projection []byte
	ids, err := schema.Select(ctx, l.db, func(id *int64) schema.Fields { return schema.Fields{id, &projection, &l.ids, &l.names, &l.copySlots} }, `
		SELECT id, projection, protein_ids, names, copies FROM template_index WHERE collection_id = ? AND basis = ? AND content_hash = ?`,
		l.ID, l.basis(), l.contentHash)
	if len(ids) == 0 {
		return err
	}
	l.filter = new(crf.Filter)
	if _, err := binary.Decode(projection, binary.LittleEndian, l.filter); err != nil {
		return errIndex
	}
	l.batches, err = schema.Select(ctx, l.db, func(b *crf.FilterBatch) schema.Fields { return schema.Fields{(*[]byte)(b)} },
		`SELECT batch FROM template_batch WHERE index_id = ? ORDER BY position`, ids[0])
	if err != nil {
		return err
	}
	return l.listTemplates()
}
