package schema

import (
	"context"
	"fmt"
)

// ProteinInfo describes a protein without its residues, and so is quick to read.
type ProteinInfo struct {
	ID                int64
	Name              string
	Length            int
	HasCoordinates    bool
	Hash, ProfileHash string
	DistancesHash     string // "" if none are predicted
}

// HashWithProfiles identifies the protein and its profiles.
func (p ProteinInfo) HashWithProfiles() string { return p.Hash + p.ProfileHash }

// HashAsTarget identifies the protein with its profiles and predicted distances. Only a target's distances are read.
func (p ProteinInfo) HashAsTarget() string { return p.HashWithProfiles() + p.DistancesHash }

// ListProteins returns a collection's proteins in the family's order, or else by name.
func ListProteins(ctx context.Context, q Querier, collectionID int64) ([]ProteinInfo, error) {
	return listProteins(ctx, q, "collection_id = ? ORDER BY position, name", collectionID)
}

// DescribeProteins returns the proteins with these ids, by their ids.
func DescribeProteins(ctx context.Context, q Querier, ids []int64) (map[int64]ProteinInfo, error) {
	proteins, err := listProteins(ctx, q, "id IN (SELECT value FROM json_each(?))", JSONArray(ids))
	return infosByID(proteins), err
}

func infosByID(proteins []ProteinInfo) map[int64]ProteinInfo {
	byID := make(map[int64]ProteinInfo, len(proteins))
	for _, p := range proteins {
		byID[p.ID] = p
	}
	return byID
}

func listProteins(ctx context.Context, q Querier, where string, args ...any) ([]ProteinInfo, error) {
	return Select(ctx, q, func(p *ProteinInfo) Fields {
		return Fields{&p.ID, &p.Name, &p.Length, &p.HasCoordinates, &p.Hash, &p.ProfileHash, &p.DistancesHash}
	}, `SELECT id, name, length, EXISTS (SELECT 1 FROM structure WHERE protein_id = p.id), hash,
	           (SELECT ifnull(group_concat(hash, '' ORDER BY kind), '') FROM profile WHERE protein_id = p.id),
	           ifnull((SELECT hash FROM distance_prediction WHERE protein_id = p.id), '')
	    FROM protein p WHERE `+where, args...)
}

// PairInfo describes a target and a template.
type PairInfo struct {
	Target, Template ProteinInfo
	ReferenceHash    string // of what its alignments are graded against
}

// Item is as [ListedPair.Item].
func (p PairInfo) Item() string { return PairItem(p.Target.Name, p.Template.Name) }

// ListPairs returns the pairs of a list, by the names of target and template.
func ListPairs(ctx context.Context, q Querier, listID int64) ([]PairInfo, error) {
	proteins, err := listProteins(ctx, q,
		`id IN (SELECT target_id FROM pair WHERE collection_id = ?1 UNION SELECT template_id FROM pair WHERE collection_id = ?1)`, listID)
	if err != nil {
		return nil, err
	}
	byID := infosByID(proteins)
	references, err := ImportedHashes(ctx, q, Reference, listID)
	if err != nil {
		return nil, err
	}
	pairs, err := Select(ctx, q, func(p *PairInfo) Fields { return Fields{&p.Target.ID, &p.Template.ID} }, `
		SELECT target_id, template_id FROM pair JOIN protein a ON a.id = target_id JOIN protein b ON b.id = template_id
		WHERE pair.collection_id = ? ORDER BY a.name, b.name`, listID)
	for k := range pairs {
		p := &pairs[k]
		p.Target, p.Template = byID[p.Target.ID], byID[p.Template.ID]
		p.ReferenceHash = references[p.Item()]
	}
	return pairs, err
}

// MaxPairedMembers is the size of the largest family whose pairs a method may store one by one.
const MaxPairedMembers = 500

// CheckPairable returns an error for a family past [MaxPairedMembers].
func CheckPairable(members int) error {
	if members > MaxPairedMembers {
		return fmt.Errorf("it has %d members, and aligning every two of them takes at most %d; "+
			"`credence compute align` takes any number", members, MaxPairedMembers)
	}
	return nil
}
