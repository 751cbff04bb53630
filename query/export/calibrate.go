package export

import (
	"context"
	"encoding/json"
	"fmt"

	"credence/schema"
)

// Calibrate puts calibrated confidence in place of the posteriors of a method's
// alignment. A residue that is aligned to nothing has none.
func (al *Alignment) Calibrate(ctx context.Context, q schema.Querier, method string) error {
	mapID, err := schema.Value[int64](ctx, q, `
		SELECT map_id FROM output JOIN output_calibration ON output_id = id WHERE method = ? AND collection_id = ?`, method, al.Collection.ID)
	if err != nil {
		return err
	}
	if mapID == 0 {
		return fmt.Errorf("%s has no calibration map; `credence compute recalibration` fits one on families with a reference", method)
	}
	ids := make([]int64, len(al.Members))
	for m, member := range al.Members {
		ids[m] = member.ID
	}
	members, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	type residue struct {
		i    int
		mean float64
	}
	for m, member := range al.Members {
		means, err := schema.Select(ctx, q, func(r *residue) schema.Fields { return schema.Fields{&r.i, &r.mean} }, `
			SELECT iif(n.a_id = ?3, p.i, p.j) - 1, avg(s.ppm) / 1e6
			FROM named_alignment n
			CROSS JOIN aligned_pair p ON p.alignment_id = n.id
			CROSS JOIN calibration_step s ON s.map_id = ?5 AND s.class = 'match' AND s.bin = min(p.ppm / 10000, 99)
			WHERE n.method = ?1 AND n.collection_id = ?2 AND ?3 IN (n.a_id, n.b_id)
			  AND iif(n.a_id = ?3, n.b_id, n.a_id) IN (SELECT value FROM json_each(?4))
			GROUP BY 1`, method, al.Collection.ID, member.ID, string(members), mapID)
		if err != nil {
			return err
		}
		al.Rows[m].Posterior = unknown(len(member.Sequence))
		for _, r := range means {
			al.Rows[m].Posterior[r.i] = r.mean
		}
	}
	return nil
}
