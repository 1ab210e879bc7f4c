package execute

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

const progressInterval = 100 * time.Millisecond

// pool simulates some of an execution's runs, and stores each as it ends.
type pool struct {
	*execution
	// positions index the distinct runs, and the queue indexes positions.
	positions    []int32
	queue        *queue
	done, failed atomic.Int64
	started      time.Time
}

func (e *execution) simulate(ctx context.Context, positions []int32) (Progress, error) {
	workers := min(e.workers(), len(positions))
	p := &pool{execution: e, positions: positions, queue: newQueue(len(positions)), started: time.Now()}
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error { return p.work(ctx) })
	}
	ended := make(chan error, 1)
	go func() { ended <- group.Wait() }()
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-ended:
			return p.report(), err
		case <-ticker.C:
			p.report()
		}
	}
}

func (p *pool) report() Progress {
	progress := Progress{
		Done: int(p.done.Load()), Failed: int(p.failed.Load()),
		Total: len(p.positions), Elapsed: time.Since(p.started),
	}
	if p.Progress != nil && progress.Total > 0 {
		p.Progress(progress)
	}
	return progress
}

func (p *pool) work(ctx context.Context) (err error) {
	runtime.LockOSThread() // so that the thread's clock times this worker's runs
	defer runtime.UnlockOSThread()
	simulator := newSimulator(p.library, p.runIndex)
	defer simulator.worker.Close()
	recorder := p.store.NewRecorder()
	defer func() { err = errors.Join(err, recorder.Flush()) }()

	for run, record := range p.take() {
		result, err := simulator.run(ctx, run, record)
		if err != nil {
			return err
		}
		if err := recorder.Add(result); err != nil {
			return err
		}
		if result.Status == results.Failed {
			p.failed.Add(1)
		}
		p.done.Add(1)
	}
	return nil
}

// take yields the runs that the queue gives a worker, with what to record of each.
func (p *pool) take() iter.Seq2[*sweep.Run, sweep.Record] {
	const longestWalk = 32 // rows; beyond that, seeking is quicker
	row := func(n int) int { return int(p.rows[p.positions[n]]) }
	return func(yield func(*sweep.Run, sweep.Record) bool) {
		cursor := p.queue.newCursor()
		for n, more := cursor.take(); more; {
			for run := range p.sweep.Range(row(n), p.sweep.Size) {
				if run.Index < row(n) {
					continue
				}
				if !yield(run, p.runs[p.positions[n]].Record) {
					return
				}
				n, more = cursor.take()
				if !more || row(n) < run.Index || row(n) > run.Index+longestWalk {
					break
				}
			}
		}
	}
}
