package search

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"credence/compute"
	"credence/compute/threading"
	"credence/internal/english"
	"credence/internal/model/crf"
	"credence/schema"
)

// templateChunk is how many templates are in memory in full at once.
const templateChunk = 128

// encode stores the members' encodings that are missing or out of date. model is the hash of the user's weights, or "".
func (l *library) encode(ctx context.Context, db *schema.DB, work *compute.Work, t *threading.Threader, model string) error {
	if len(l.unfit) > 0 {
		work.Notice(fmt.Sprintf("left out %s of %s, such as %s: a template needs coordinates and at most %d residues",
			english.Count(len(l.unfit), "protein"), l.Name, l.unfit[0], crf.MaxLength))
	}
	done := 0
	for chunk := range slices.Chunk(l.members, templateChunk) {
		stored, err := l.selectEncodings(ctx, "x'00'", chunk)
		if err != nil {
			return err
		}
		missing := slices.DeleteFunc(slices.Clone(chunk), func(p schema.ProteinInfo) bool { return stored[p.ID] != nil })
		if err := l.encodeSome(ctx, db, work, t, model, missing); err != nil {
			return err
		}
		done += len(chunk)
		work.Progress(0.9 * float64(done) / float64(l.size))
	}
	return nil
}

func (l *library) encodeSome(ctx context.Context, db *schema.DB, work *compute.Work, t *threading.Threader, model string, members []schema.ProteinInfo) error {
	if len(members) == 0 {
		return nil
	}
	ids := make([]int64, len(members))
	for k, p := range members {
		ids[k] = p.ID
	}
	proteins, err := schema.LoadProfiled(ctx, db, ids...)
	if err != nil {
		return err
	}
	encoded, err := compute.Collect(ctx, work, len(proteins), func(k int) (*crf.Template, error) {
		return t.Template(proteins[k].Protein, proteins[k].Profiles)
	})
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx *schema.Tx) error {
		for k, p := range members {
			err := tx.Exec(`INSERT OR REPLACE INTO template_encoding (protein_id, model, basis, encoding) VALUES (?, ?, ?, ?)`,
				p.ID, schema.OrNull(model), l.basis(p.HashWithProfiles()), encoded[k].Bytes())
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// encodings returns the stored encodings of some members.
func (l *library) encodings(ctx context.Context, members ...schema.ProteinInfo) ([]*crf.Template, error) {
	stored, err := l.selectEncodings(ctx, "encoding", members)
	encoded := make([]*crf.Template, len(members))
	for k := 0; k < len(members) && err == nil; k++ {
		if stored[members[k].ID] == nil {
			return nil, fmt.Errorf("%s is not encoded for the weights of this search; the library's owner mends that with `credence compute library --templates %s --db %s`",
				members[k].Name, english.ShellQuote(l.Name), english.ShellQuote(l.path))
		}
		encoded[k], err = crf.ParseTemplate(stored[members[k].ID])
	}
	return encoded, err
}

// selectEncodings returns one column of some members' stored encodings, by their ids. It omits any that is out of date.
func (l *library) selectEncodings(ctx context.Context, column string, members []schema.ProteinInfo) (map[int64][]byte, error) {
	wanted := make(map[int64]string, len(members))
	for _, p := range members {
		wanted[p.ID] = l.basis(p.HashWithProfiles())
	}
	list, err := json.Marshal(wanted)
	if err != nil {
		return nil, err
	}
	type row struct {
		id   int64
		data []byte
	}
	rows, err := schema.Select(ctx, l.db, func(r *row) schema.Fields { return schema.Fields{&r.id, &r.data} }, `
		SELECT protein_id, `+column+`
		FROM json_each(?) CROSS JOIN template_encoding ON protein_id = CAST(key AS INTEGER) AND basis = value`, string(list))
	byID := make(map[int64][]byte, len(rows))
	for _, r := range rows {
		byID[r.id] = r.data
	}
	return byID, err
}
