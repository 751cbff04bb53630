package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"credence/internal/model/crf"
	"credence/internal/model/homology"
	"credence/internal/protein"
	"credence/schema"
)

// label is a row of domains.tsv.
type label struct {
	name, family, group, split string
	length                     int
}

func (l label) superfamily() string { return l.family[:max(strings.LastIndex(l.family, "."), 0)] }

func readLabels(path string) (labels []label, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		var l label
		if _, err := fmt.Sscan(line, &l.name, &l.family, &l.group, &l.split, &l.length); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		labels = append(labels, l)
	}
	return labels, nil
}

// domain is a labelled structure with its profile.
type domain struct {
	label
	profile *homology.Profile
	trace   []r3.Vec
	encoded *crf.Template
}

func loadProfiled(ctx context.Context, db *schema.DB, name string) (schema.Profiled, error) {
	id, err := schema.Value[int64](ctx, db, `SELECT id FROM protein WHERE name = ?`, name)
	if err != nil {
		return schema.Profiled{}, err
	}
	p, err := schema.LoadProfiled(ctx, db, id)
	if err != nil {
		return schema.Profiled{}, err
	}
	return p[0], nil
}

func loadDomain(ctx context.Context, db *schema.DB, l label) (*domain, error) {
	p, err := loadProfiled(ctx, db, l.name)
	if err != nil {
		return nil, err
	}
	stored, err := schema.Value[[]byte](ctx, db, `SELECT encoding FROM template_encoding WHERE protein_id = ?`, p.ID)
	if err != nil {
		return nil, err
	}
	encoded, err := crf.ParseTemplate(stored)
	return &domain{l, crf.ProfileOf(p.Sequence, p.Profiles), p.Trace, encoded}, err
}

// lot deals names out evenly and reproducibly.
func lot(name string, lots int) int { return int(crc32.ChecksumIEEE([]byte(name))>>8) % lots }

// apart returns a trace moved out of reach of the k domains before it in a joined chain.
func apart(trace []r3.Vec, k int) []r3.Vec {
	moved := make([]r3.Vec, len(trace))
	var centre r3.Vec
	n := 0.0
	for _, p := range trace {
		if protein.Located(p) {
			centre, n = r3.Add(centre, p), n+1
		}
	}
	for i, p := range trace {
		moved[i] = r3.Add(r3.Sub(p, r3.Scale(1/n, centre)), r3.Vec{X: 150 * float64(k)})
	}
	return moved
}
