package scenario

import (
	"context"
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// Trial is a single run without a sweep file, for tests.
type Trial struct {
	Scheduler model.SchedulerType
	// Set gives parameters by their full keys; the rest have their defaults.
	Set map[string]any
	// Workload and Platform, if given, replace those that the parameters build.
	Workload *model.Workload
	Platform *model.Platform
	Seed     random.Seed
	// Details keeps every kind of detail too.
	Details bool
}

// Run simulates the trial and keeps its jobs.
func (t Trial) Run() (*Outcome, error) {
	library, err := New([]model.SchedulerType{t.Scheduler})
	if err != nil {
		return nil, err
	}
	v, err := library.Values(t.Set)
	if err == nil && t.Scheduler.Check != nil {
		err = t.Scheduler.Check(v)
	}
	if err != nil {
		return nil, err
	}
	worker := library.NewWorker()
	options := Options{Jobs: true, Details: t.Details}
	outcome, err := worker.run(context.Background(), v, t.Seed, options, given{t.Workload, t.Platform})
	worker.stopPrograms() // the outcome needs its memory, and no other worker shares the library
	return outcome, err
}

// Values returns a run's parameters: those set, and the defaults of the rest.
func (l *Library) Values(set map[string]any) (param.Values, error) {
	keys := slices.Sorted(maps.Keys(set))
	for _, key := range keys {
		if !slices.ContainsFunc(l.catalog.Params, func(p param.Param) bool { return p.Covers(key) }) {
			return param.Values{}, param.ErrorIn(key, "no such parameter")
		}
	}
	for _, p := range l.catalog.Params {
		keys = append(keys, p.Key)
	}
	slices.Sort(keys)
	resolved, err := param.NewResolver(l.catalog.Params, slices.Compact(keys)).Resolve(set)
	return resolved.Values, err
}
