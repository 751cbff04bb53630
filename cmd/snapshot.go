package cmd

import (
	"context"
	"fmt"
	"slices"

	"credence/compute"
	"credence/schema"
)

// snapshot is what a session that may write looks up before it starts. Later,
// its own open transaction could keep the look-up waiting for ever.
type snapshot struct {
	gaps                 []compute.Gap
	ingested             []schema.FileMark
	gapsErr, ingestedErr error // reported only when needed, so that SQL can still mend a damaged database
}

func takeSnapshot(ctx context.Context, db *schema.DB) *snapshot {
	s := &snapshot{}
	s.gaps, s.gapsErr = stages.Gaps(ctx, db, func(string) bool { return true })
	s.ingested, s.ingestedErr = schema.IngestedMarks(ctx, db)
	return s
}

func (env *environment) gaps(ctx context.Context, wanted func(stage string) bool) ([]compute.Gap, error) {
	if s := env.snapshot; s != nil {
		return s.gaps, s.gapsErr
	}
	key := fmt.Sprint(wanted(schema.Imported))
	for _, stage := range stages {
		key += fmt.Sprint(wanted(stage.Name))
	}
	if gaps, found := env.gapsFound[key]; found {
		return gaps, nil
	}
	gaps, err := stages.Gaps(ctx, env.db, wanted)
	if env.gapsFound != nil && err == nil {
		env.gapsFound[key] = gaps
	}
	return gaps, err
}

func (env *environment) wasIngested(ctx context.Context, db *schema.DB, marks []schema.FileMark) (bool, error) {
	if s := env.snapshot; s != nil {
		return slices.ContainsFunc(s.ingested, func(m schema.FileMark) bool { return slices.Contains(marks, m) }), s.ingestedErr
	}
	return schema.WasIngested(ctx, db, marks)
}
