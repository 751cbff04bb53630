package mcmc

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"credence/compute"
	"credence/compute/mcmc/chains"
	"credence/schema"
)

// A kill loses the work since the last checkpoint. No result depends on when those are.
const (
	checkpointEvery = time.Second
	// workPerCheckpoint is the least ratio of sampling to saving, which takes longer as samples mount up.
	workPerCheckpoint = 50
)

// sampling is one family's run of the sampler.
type sampling struct {
	work        *compute.Work
	members     []*schema.Protein
	protocol    chains.Protocol
	run         *chains.Run
	convergence chains.Convergence
	summary     *chains.Summary
}

// resume goes on from unfinished work if it can, and otherwise from the finished run.
func (s *sampling) resume(ctx context.Context, db *schema.DB) error {
	for _, final := range []bool{false, true} {
		checkpoint, err := schema.LoadCheckpoint(ctx, db, s.work.Stored().ID, final)
		if err != nil {
			return err
		}
		if checkpoint.State == nil {
			continue
		}
		resumed, err := s.run.Resume(checkpoint)
		if resumed {
			s.work.Notice(fmt.Sprintf("going on from step %d", s.run.Steps()))
		}
		if resumed || err != nil {
			return err
		}
	}
	return nil
}

// sample runs the chains to their end. If ctx ends first, it saves them.
func (s *sampling) sample(ctx context.Context) error {
	steady, due, shown := context.WithoutCancel(ctx), time.Now().Add(checkpointEvery), 0.0
	for {
		err := s.onCores(steady, s.protocol.Chains, func(chain int) {
			turn, cancel := context.WithTimeout(ctx, checkpointEvery/2)
			defer cancel()
			s.run.Advance(turn, chain)
		})
		if err == nil && s.run.Due() && ctx.Err() == nil {
			err = s.onCores(steady, 1, func(int) { s.convergence = s.run.Diagnose() })
		}
		if err != nil || s.convergence.Final {
			return err
		}
		shown = max(shown, s.run.Progress())
		s.work.Progress(shown)
		if stopped := ctx.Err(); stopped != nil || time.Now().After(due) {
			took, err := s.save(steady, stopped != nil)
			if err = cmp.Or(err, stopped); err != nil {
				return err
			}
			due = time.Now().Add(max(checkpointEvery, workPerCheckpoint*took))
		}
	}
}

// onCores runs n parts under a context that never ends, and waits for them all.
func (s *sampling) onCores(steady context.Context, n int, part func(int)) error {
	_, err := compute.Collect(steady, s.work, n, func(k int) (struct{}, error) { part(k); return struct{}{}, nil })
	return err
}

// save stores the unfinished run with its diagnostics, and returns the time that this took, less any wait for a turn.
func (s *sampling) save(steady context.Context, stopping bool) (took time.Duration, err error) {
	var interim *chains.Interim
	err = s.onCores(steady, 1, func(int) {
		began := time.Now()
		interim = s.run.Judge(stopping)
		took = time.Since(began)
	})
	if err != nil {
		return 0, err
	}
	var began time.Time
	err = s.work.Checkpoint(steady, func(tx *schema.Tx, result *schema.Result) error {
		began = time.Now()
		for _, m := range s.members {
			if err := tx.Depend(result.ID, m.ID); err != nil {
				return err
			}
		}
		return s.putCheckpoint(tx, result, false, interim)
	})
	return took + time.Since(began), err
}

func (s *sampling) putCheckpoint(tx *schema.Tx, result *schema.Result, final bool, interim *chains.Interim) error {
	checkpoint, err := s.run.Checkpoint(interim)
	if err != nil {
		return err
	}
	return tx.PutCheckpoint(result.ID, final, checkpoint)
}
