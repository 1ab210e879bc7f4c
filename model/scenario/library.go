package scenario

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/machine"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/churn"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/policy"
	"github.com/gridsweep/gridsweep/model/slurm"
	"github.com/gridsweep/gridsweep/model/workload"
)

// Library holds the schedulers, policies and columns of one program, and the
// inputs that its runs share. It is safe for concurrent use.
type Library struct {
	catalog    param.Catalog
	schedulers map[string]*registeredScheduler
	policies   map[string]*registeredPolicy
	// own is what the program adds to the built-in policies and columns.
	own   platform.Own
	files *input.Cache
	// takenEnergyName is a metric of energy that has yielded its name to a scheduler's output, or "".
	takenEnergyName string
	// These hold scratch space for checks, which a sweep may ask for a million times.
	prepared, summaryCaches, watchers sync.Pool
	// memory is the machine's, which workers share.
	memory func() *semaphore.Weighted
}

// New checks the declarations of a program's schedulers, policies and columns. The
// first scheduler is the default one. The built-in policies are always there.
func New[T model.Extension](extensions []T) (*Library, error) {
	columns := Select[model.Column](extensions)
	declared := len(Select[model.SchedulerType](extensions)) + len(Select[model.PolicyType](extensions)) + len(columns)
	if declared < len(extensions) {
		return nil, errors.New("a scheduler, policy or column is nil or a pointer; pass the declaration itself")
	}
	base, err := baseFor(Policies(extensions), columns)
	if err != nil {
		return nil, err
	}
	l := &Library{catalog: base.catalog, policies: base.policies, own: base.own, files: input.NewCache()}
	l.memory = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(machine.Memory()) })
	l.summaryCaches.New = func() any { return new(summaryCache) }
	l.watchers.New = func() any { return new(parameterWatcher) }
	l.prepared.New = func() any { return new(preparedRun) }

	// Other libraries may share the base, so the schedulers are added to copies of its lists.
	const room = 32
	l.catalog.Params = slices.Grow(slices.Clip(l.catalog.Params), room)
	l.catalog.Metrics = slices.Grow(slices.Clip(l.catalog.Metrics), room)
	if err := l.registerSchedulers(Schedulers(extensions)); err != nil {
		return nil, err
	}
	return l, nil
}

// baseFor returns a library that declares all but the schedulers. The caller must not change it.
func baseFor(policies []model.PolicyType, columns []model.Column) (*Library, error) {
	if len(policies)+len(columns) == 0 {
		return builtInBase()
	}
	return newBase(policies, columns)
}

// builtInBase is made once, since each Trial has a library and takes less time than the declarations do.
var builtInBase = sync.OnceValues(func() (*Library, error) { return newBase(nil, nil) })

func newBase(policies []model.PolicyType, columns []model.Column) (*Library, error) {
	err := cmp.Or(workload.CheckColumns(columns), platform.CheckColumns(columns), metrics.CheckColumns(columns))
	if err != nil {
		return nil, err
	}
	l := &Library{own: platform.Own{Columns: columns}}
	for _, p := range policies {
		l.own.Policies = append(l.own.Policies, p.Name)
	}
	l.catalog.Jobs = metrics.JobDeclarations(columns)
	l.catalog.Metrics = metrics.Declarations()
	l.catalog.Params = slices.Concat(workload.Params(), workloadParams(), platform.Params(l.own), platformParams())
	if err := l.registerPolicies(slices.Concat(policy.All(), []model.PolicyType{slurm.Type()}, policies)); err != nil {
		return nil, err
	}
	l.catalog.Params = slices.Concat(l.catalog.Params, simulatorParams(), churn.Params(), brokerParams())
	return l, nil
}

// Select returns the extensions of one kind, in order.
func Select[Kind, T model.Extension](extensions []T) (selected []Kind) {
	for _, extension := range extensions {
		if e, isKind := any(extension).(Kind); isKind {
			selected = append(selected, e)
		}
	}
	return selected
}

// Catalog lists every parameter and metric, in the order to show them.
func (l *Library) Catalog() *param.Catalog { return &l.catalog }

// Draws reports whether a run depends on the seed. One that does not is not replicated.
func (l *Library) Draws(v param.Values) bool {
	inputsDraw := workload.Draws(v) || platform.Draws(v) || churn.Draws(v) || v.Float(estimateErrorKey) > 0
	for _, p := range l.programPolicies(v) {
		inputsDraw = inputsDraw || p.Program.Random(v)
	}
	return inputsDraw || v.String(brokers.LayoutKey) == brokers.Peers || l.anyScheduler(v, (*registeredScheduler).draws)
}

// Bundles reports whether a scheduler of a run declares that it sends its jobs in bundles.
func (l *Library) Bundles(v param.Values) bool {
	return l.anyScheduler(v, func(s *registeredScheduler, own param.Values) bool {
		return s.Bundles != nil && s.Bundles(own)
	})
}

// Commands returns the commands that a run starts, or nil.
func (l *Library) Commands(v param.Values) (commands [][]string) {
	for s, own := range l.schedulersOf(v) {
		if s.Program != nil && s.Program.Command(own) != nil {
			commands = append(commands, s.Program.Command(own))
		}
	}
	for _, p := range l.programPolicies(v) {
		commands = append(commands, p.Program.Command(v))
	}
	return commands
}

// Reusable reports whether the parameters pin down all that a run depends on.
func (l *Library) Reusable(v param.Values) bool {
	for _, name := range l.own.Policies {
		if p := l.policies[name]; p.Program == nil && !p.SelfContained && l.hasPolicy(v, p.is) {
			return false
		}
	}
	for _, p := range l.programPolicies(v) {
		if !p.Program.Reusable(v) {
			return false
		}
	}
	return !l.anyScheduler(v, func(s *registeredScheduler, own param.Values) bool {
		if s.Program != nil {
			return !s.Program.Reusable(own)
		}
		return !s.SelfContained
	})
}
