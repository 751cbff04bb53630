package ingest

import (
	"slices"
	"strings"

	"credence/internal/align"
	"credence/internal/format/distances"
	"credence/internal/format/polymer"
	"credence/internal/protein"
	"credence/internal/structure/annotate"
	"credence/internal/structure/geometry"
	"credence/schema"
)

// UnobservedChain returns a chain that has a sequence and no coordinates.
func UnobservedChain(sequence string) protein.Chain {
	residues := make([]protein.Residue, len(sequence))
	for i := range residues {
		residues[i].AA = sequence[i]
	}
	return protein.Chain{Residues: residues}
}

// WithSequence gives a chain another sequence, which must have all its observed residues in order.
func WithSequence(chain protein.Chain, sequence string) (protein.Chain, bool) {
	if chain.Sequence() == sequence {
		return chain, true
	}
	observed := slices.DeleteFunc(slices.Clone(chain.Residues), func(r protein.Residue) bool { return !r.Observed() })
	positions, err := polymer.Place(observed, sequence)
	if err != nil || positions == nil || !align.Relate(protein.Chain{Residues: observed}.Sequence(), sequence).Same() {
		return chain, false
	}
	laid := UnobservedChain(sequence)
	laid.ID, laid.Title, laid.File = chain.ID, chain.Title, chain.File
	for k, at := range positions {
		if observed[k].AA != sequence[at] && protein.Code(observed[k].AA) != protein.Unknown && protein.Code(sequence[at]) != protein.Unknown {
			return chain, false
		}
		laid.Residues[at] = observed[k]
		laid.Residues[at].AA = sequence[at]
	}
	return laid, true
}

// Annotate works out each residue's state and accessibility from its
// coordinates. States that a file gave take precedence.
func Annotate(chain protein.Chain, states string) []schema.Annotation {
	notes := make([]schema.Annotation, len(chain.Residues))
	fromCoordinates := annotate.Annotate
	if states != "" && strings.IndexByte(states, protein.NoState) < 0 {
		fromCoordinates = annotate.Accessibilities
	}
	for i, r := range fromCoordinates(chain) {
		notes[i] = schema.Annotation{
			State: r.State, StateOrigin: originOf(r.StateSource),
			Accessibility: r.Accessibility, AccessibilityOrigin: originOf(r.AccessibilitySource),
		}
		if states != "" && states[i] != protein.NoState {
			notes[i].State, notes[i].StateOrigin = states[i], schema.FromHOMSTRAD
		}
	}
	return notes
}

func originOf(source annotate.Source) schema.Origin {
	if source == annotate.Trace {
		return schema.FromTrace
	}
	return schema.FromAtoms
}

// OwnCoordinates reports whether a predicted structure, laid on a protein's sequence, is just that protein's stored one.
func OwnCoordinates(predicted *distances.Prediction, p *schema.Protein) bool {
	const rounding = 0.05 // Å
	if p.Trace == nil {
		return false
	}
	_, rmsd := geometry.Superpose(predicted.Trace(), p.Trace)
	return rmsd < rounding
}

// dropMismatchedDistances deletes predicted distances that are of another sequence, or have become the protein's own.
func dropMismatchedDistances(tx *schema.Tx, p *schema.Protein) (dropped bool, err error) {
	predicted, err := schema.LoadDistances(tx.Context(), tx, p.ID)
	if predicted == nil || align.Relate(predicted.Sequence, p.Sequence).Same() && !OwnCoordinates(predicted.Onto(p.Sequence), p) {
		return false, err
	}
	return true, tx.Exec(`DELETE FROM distance_prediction WHERE protein_id = ?`, p.ID)
}

// DropMismatchedProfiles deletes the profiles and predicted distances that do not fit their changed proteins, and names them.
func DropMismatchedProfiles(tx *schema.Tx, proteins ...*schema.Protein) (dropped []string, err error) {
	for _, p := range proteins {
		rows, err := schema.Select(tx.Context(), tx, func(r *[2]string) schema.Fields { return schema.Fields{&r[0], &r[1]} },
			`SELECT kind, sequence FROM profile WHERE protein_id = ? ORDER BY kind`, p.ID)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			if kind, sequence := r[0], r[1]; !align.Relate(sequence, p.Sequence).Same() {
				if err := tx.Exec(`DELETE FROM profile WHERE protein_id = ? AND kind = ?`, p.ID, kind); err != nil {
					return nil, err
				}
				dropped = append(dropped, "the "+kind+" profile of "+p.Name)
			}
		}
		if gone, err := dropMismatchedDistances(tx, p); err != nil {
			return nil, err
		} else if gone {
			dropped = append(dropped, "the predicted distances of "+p.Name)
		}
	}
	return dropped, nil
}
