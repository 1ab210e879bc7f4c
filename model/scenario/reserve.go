package scenario

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/gridsweep/gridsweep/internal/machine"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/metrics"
)

// errOthersHoldMemory restarts a run that has outgrown its reservation.
// Waiting for more in the middle of a run could deadlock two workers.
var errOthersHoldMemory = errors.New("other runs hold the memory")

// reserve waits until other workers leave room for a run. A worker keeps its
// memory, and so its reservation, for as long as its runs are of about one size.
func (w *Worker) reserve(ctx context.Context, bytes float64) error {
	needed := int64(bytes)
	if needed <= littleMemory {
		needed = 0
	}
	if needed <= w.reserved && needed >= w.reserved/2 {
		return nil
	}
	w.release()
	if needed == 0 {
		return nil
	}
	if err := w.library.memory().Acquire(ctx, needed); err != nil {
		return err
	}
	w.reserved = needed
	return nil
}

// memoryGate lets the engine extend its worker's reservation, without exporting a method of Worker.
type memoryGate Worker

func (w *memoryGate) Allow(held engine.Held) error {
	m := &w.memory
	needed := m.neededFor(held)
	m.Limit = memoryLimit(m.statedLimit, needed)
	if needed > m.Limit {
		return fmt.Errorf("%v would need more memory, %s", held, m.describeLimit())
	}
	if more := int64(needed) - w.reserved; more > 0 && needed > littleMemory {
		if !w.library.memory().TryAcquire(more) {
			return errOthersHoldMemory
		}
		w.reserved += more
	}
	return nil
}

func (w *Worker) release() {
	if w.reserved == 0 {
		return
	}
	w.prepared = preparedRun{}
	w.engine = engine.Engine{}
	w.meter = metrics.Meter{}
	w.outcome = Outcome{}
	if w.reserved > machine.Memory()/8 { // free it before another worker allocates as much
		runtime.GC()
	}
	w.library.memory().Release(w.reserved)
	w.reserved = 0
}
