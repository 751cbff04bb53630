package source

import (
	"iter"
	"runtime"
	"sync"
)

// Map applies parse to the items on up to jobs goroutines (all cores if jobs is
// below 1) and yields the results in the items' order. An item that comes with
// an error is not parsed, and its error is yielded in its turn. At most 4×jobs
// items are in memory at once.
//
// items is advanced on the caller's goroutine, so a walk's want function may
// share state with the loop body. No goroutine outlives the loop.
func Map[In, Out any](items iter.Seq2[In, error], jobs int, parse func(In) (Out, error)) iter.Seq2[Out, error] {
	type task struct {
		in   In
		out  Out
		err  error
		done chan struct{}
	}
	if jobs < 1 || jobs > runtime.GOMAXPROCS(0) {
		jobs = runtime.GOMAXPROCS(0)
	}
	return func(yield func(Out, error) bool) {
		window := 4 * jobs
		work, pending := make(chan *task, window), make(chan *task, window)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(work)
		for range jobs {
			workers.Go(func() {
				for t := range work {
					if t.err == nil {
						t.out, t.err = parse(t.in)
					}
					close(t.done)
				}
			})
		}
		yieldOldest := func() bool {
			t := <-pending
			<-t.done
			return yield(t.out, t.err)
		}
		for in, err := range items {
			t := &task{in: in, err: err, done: make(chan struct{})}
			work <- t
			pending <- t
			if len(pending) == window && !yieldOldest() {
				return
			}
		}
		for len(pending) > 0 {
			if !yieldOldest() {
				return
			}
		}
	}
}
