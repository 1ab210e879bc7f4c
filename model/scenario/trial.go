package scenario

import (
	"context"
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// Trial is a single run without a sweep file: for tests, and for programs that step through a run.
type Trial struct {
	// Scheduler may be left out of a trial that is stepped. If it is given there,
	// it only declares what the caller wants to be told, reads and notes.
	Scheduler model.SchedulerType
	// Extensions are the policies and columns of one's own that the trial uses.
	Extensions []model.Extension
	// Set gives parameters by their full keys; the rest have their defaults.
	Set map[string]any
	// Folders says where commands start, as in param.Values.
	Folders map[string]string
	// Workload and Platform, if given, replace those that the parameters build.
	Workload *model.Workload
	Platform *model.Platform
	Seed     random.Seed
	// Details keeps every kind of detail too. OnlyMetrics keeps not even the jobs.
	Details, OnlyMetrics bool
	// Listeners are told of every transition of every attempt.
	Listeners []model.Listener
}

// Run simulates the trial and keeps its jobs.
func (t Trial) Run() (*Outcome, error) {
	worker, v, err := t.newWorker()
	if err != nil {
		return nil, err
	}
	defer worker.stopPrograms() // not Close: the outcome needs its memory, and no other worker shares the library
	return worker.run(context.Background(), v, t.Seed, t.options(), t.inputs())
}

// RunOn is Run on a worker of the caller's, whose programs serve one trial after another.
// The worker's library takes the place of Scheduler and Extensions.
func (t Trial) RunOn(ctx context.Context, w *Worker) (*Outcome, error) {
	v, err := t.values(w.library)
	if err != nil {
		return nil, err
	}
	return w.run(ctx, v, t.Seed, t.options(), t.inputs())
}

func (t Trial) newWorker() (*Worker, param.Values, error) {
	library, err := New(append([]model.Extension{t.Scheduler}, t.Extensions...))
	if err != nil {
		return nil, param.Values{}, err
	}
	v, err := t.values(library)
	return library.NewWorker(), v, err
}

func (t Trial) values(l *Library) (param.Values, error) {
	v, err := l.Values(t.Set)
	if v.Folders = t.Folders; err != nil {
		return v, err
	}
	return v, l.checkSchedulers(v)
}

func (t Trial) options() Options { return Options{Jobs: !t.OnlyMetrics, Details: t.Details} }

func (t Trial) inputs() trialInputs {
	return trialInputs{workload: t.Workload, platform: t.Platform, listeners: t.Listeners}
}

// Values returns a run's parameters: those set, and the defaults of the rest.
func (l *Library) Values(set map[string]any) (param.Values, error) {
	keys := slices.Grow(slices.Sorted(maps.Keys(set)), len(l.catalog.Params))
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
