package conformance

import (
	"context"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// Checker checks one scheduler on case after case. It reuses its workers as a sweep does,
// which is faster than Case.Check.
type Checker struct {
	scheduler model.SchedulerType
	set       map[string]any
	// The workers are nil until the first case. They have the extensions of the last.
	extensions    []model.Extension
	first, second *scenario.Worker
}

// NewChecker returns a checker with the parameters in set. The caller must Close it.
func NewChecker(scheduler model.SchedulerType, set map[string]any) *Checker {
	return &Checker{scheduler: scheduler, set: set}
}

// Close stops any programs that the scheduler has started.
func (k *Checker) Close() {
	if k.first != nil {
		k.first.Close()
		k.second.Close()
	}
}

// Check is as a Case's.
func (k *Checker) Check(c Case) error {
	if k.first == nil || !areOneList(k.extensions, c.trial.Extensions) {
		library, err := scenario.New(append([]model.Extension{k.scheduler}, c.trial.Extensions...))
		if err != nil {
			return err
		}
		k.Close()
		k.extensions, k.first, k.second = c.trial.Extensions, library.NewWorker(), library.NewWorker()
	}
	trial := c.trialWith(k.set)
	return c.check(
		func() (*scenario.Outcome, error) { return trial.RunOn(context.Background(), k.first) },
		func() (*scenario.Outcome, error) { return trial.RunOn(context.Background(), k.second) },
	)
}

// areOneList goes by the address, since extensions hold functions and so cannot be compared.
func areOneList(a, b []model.Extension) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}
