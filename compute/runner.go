package compute

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"credence/schema"
)

// Runner does the work that requests still need.
type Runner struct {
	DB   *schema.DB
	Jobs int
	// Start is called as each stage begins, and returns what to tell of the
	// share of its work that is done, from 0 to 1.
	Start func(title string) (progress func(done float64))
	// Notice is told of failed units and whatever else a user should know.
	Notice func(message string)
	// Report, if set, is told how each unit came out by the stages that say so.
	Report func(message string)
	// Stored, if set, is told the item of each unit that has been computed. Its error stops them all.
	Stored func(item string) error
}

// Summary counts the units of one stage and tag.
type Summary struct {
	Title                     string
	Computed, Current, Failed int
	Skipped                   int // pairs, members or whole units that the stage cannot do
}

// namedSkips is how many skipped pairs a run names. `status` names them all.
const namedSkips = 10

// Run brings a group of requests up to date. A unit that fails is reported and
// counted, and the others go on; the error is for what stops them all.
func (r *Runner) Run(ctx context.Context, group []Request) (Summary, error) {
	summary := Summary{Title: group[0].Title()}
	tasks, err := Plan(ctx, r.DB, group)
	if err != nil {
		return summary, err
	}
	shard, err := schema.ShardOf(ctx, r.DB)
	if err != nil {
		return summary, err
	}
	if tasks, err = share(ctx, r.DB, tasks, shard); err != nil {
		return summary, err
	}
	for _, t := range tasks {
		if t.State == Current {
			summary.Current++
		}
		for _, line := range t.Skips() {
			if summary.Skipped++; summary.Skipped <= namedSkips {
				r.Notice(summary.Title + ": " + line)
			}
		}
	}
	tasks = slices.DeleteFunc(tasks, func(t Task) bool { return !t.State.Stale() })
	if len(tasks) == 0 {
		return summary, nil
	}
	s := &stageRun{runner: r, summary: summary, cores: make(chan struct{}, r.Jobs), progress: r.Start(summary.Title)}
	err = s.run(ctx, tasks)
	return s.summary, err
}

// stageRun is what the units of one group share.
type stageRun struct {
	runner   *Runner
	cores    chan struct{} // holds a token for each part being computed
	progress func(done float64)

	mu          sync.Mutex
	summary     Summary
	done, total float64 // in units of cost
}

func (s *stageRun) run(ctx context.Context, tasks []Task) error {
	for _, t := range tasks {
		s.total += t.Cost
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(2 * s.runner.Jobs) // so that some compute while others wait to write
	var turn chan struct{}
	for _, t := range tasks {
		if groupCtx.Err() != nil {
			break
		}
		work := &Work{task: t, run: s, turn: turn}
		ended := make(chan struct{})
		if !t.Request.Stage.Unordered {
			turn = ended
		}
		group.Go(func() error {
			defer close(ended)
			return s.record(groupCtx, t, work.do(groupCtx))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (s *stageRun) record(ctx context.Context, t Task, err error) error {
	if err != nil && (ctx.Err() != nil || schema.IsStoreFault(err)) {
		return err
	}
	if err != nil {
		s.notice(fmt.Sprintf("failed %s: %v", t.Name(), err))
	} else if s.runner.Stored != nil {
		if err := s.runner.Stored(t.Item); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.summary.Failed++
	} else {
		s.summary.Computed++
	}
	return nil
}

func (s *stageRun) notice(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runner.Notice(s.summary.Title + ": " + message)
}
