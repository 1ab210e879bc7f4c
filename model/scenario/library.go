// Package scenario turns a run's parameters into a simulation and its metrics. It
// is the runner's only way to the simulator.
package scenario

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/machine"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/churn"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/workload"
)

const (
	schedulerPrefix = "scheduler."
	schedulerKey    = schedulerPrefix + "name"
)

// Library holds the schedulers of one program and the inputs that its runs
// share. It is safe for concurrent use.
type Library struct {
	catalog    param.Catalog
	schedulers map[string]*entry
	files      *input.Cache
	columns    []model.Column
	// These are for checks, which a sweep may ask for a million times.
	scenes, lastTraits, readers sync.Pool
	// memory is the machine's, which workers share.
	memory func() *semaphore.Weighted
}

type entry struct {
	model.SchedulerType
	// slots gives the position in the catalog of each of its Outputs.
	slots  []int
	grants []grant
	// keys are the full keys of its Params.
	keys map[string]bool
}

// New checks the schedulers' declarations. The first is the default one.
func New(schedulers []model.SchedulerType) (*Library, error) {
	l := &Library{schedulers: map[string]*entry{}, files: input.NewCache()}
	l.memory = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(machine.Memory()) })
	l.lastTraits.New = func() any { return new(lastTraits) }
	l.readers.New = func() any { return new(parameterReader) }
	l.scenes.New = func() any { return new(scene) }
	selector := param.Param{Key: schedulerKey, Type: param.String, Help: "The broker's scheduler."}
	for _, s := range schedulers {
		selector.Choices = append(selector.Choices, s.Name)
	}
	if len(schedulers) > 0 {
		selector.Default = schedulers[0].Name
	}
	l.catalog.Params = slices.Concat(
		workload.Params(), workloadParams(), platform.Params(), platformParams(), simulatorParams(),
		churn.Params(), brokerParams(), []param.Param{selector})
	l.catalog.Metrics = metrics.Declarations()
	err := cmp.Or(workload.CheckColumns(l.columns), platform.CheckColumns(l.columns), metrics.CheckColumns(l.columns))
	if err != nil {
		return nil, err
	}
	l.catalog.Jobs = metrics.JobDeclarations(l.columns)
	for _, s := range schedulers {
		if err := l.add(s); err != nil {
			return nil, fmt.Errorf("scheduler %q: %w", s.Name, err)
		}
	}
	return l, nil
}

func (l *Library) add(s model.SchedulerType) error {
	switch {
	case s.Name == "" || l.schedulers[s.Name] != nil:
		return fmt.Errorf("its name is empty or taken")
	case s.New == nil && s.Program == nil:
		return fmt.Errorf("it has no New function")
	}
	e := &entry{SchedulerType: s, keys: map[string]bool{}}
	l.schedulers[s.Name] = e
	for _, p := range s.Params {
		e.keys[schedulerPrefix+p.Key] = true
		if err := l.addParam(p, s.Name); err != nil {
			return err
		}
	}
	for _, m := range s.Outputs {
		slot, err := l.addOutput(m, s.Name)
		if err != nil {
			return err
		}
		e.slots = append(e.slots, slot)
	}
	return l.addPrivileges(e)
}

func (l *Library) addParam(p param.Param, scheduler string) (err error) {
	p.Key = schedulerPrefix + p.Key
	if p.Key == schedulerKey {
		return fmt.Errorf("%s is not its to declare", p.Key)
	}
	if p.Default, err = p.Type.Convert(p.Default); err != nil {
		return fmt.Errorf("the default of %s: %w", p.Key, err)
	}
	for _, known := range l.catalog.Params {
		if known.Key != p.Key {
			continue
		}
		if known.Type != p.Type {
			return fmt.Errorf("%s has the type %s, but %s in %s", p.Key, p.Type, known.Type, known.When.Values[0])
		}
		p.When = known.When
		if reflect.DeepEqual(known, p) {
			known.When.Values = append(known.When.Values, scheduler)
			return nil
		}
	}
	p.When = &param.Condition{Key: schedulerKey, Values: []string{scheduler}}
	l.catalog.Params = append(l.catalog.Params, p)
	return nil
}

// addOutput lets schedulers share an output, under the first one's declaration.
func (l *Library) addOutput(m param.Metric, scheduler string) (slot int, err error) {
	if m.Type == "" {
		m.Type = param.Float
	}
	if m.Type == param.String && (m.Scope == param.PerRun || m.Scope == param.PerJob) {
		return 0, fmt.Errorf("the output %s must be a number", m.Name)
	}
	for slot, known := range l.catalog.Metrics {
		if known.Name != m.Name || known.Scope != m.Scope {
			continue
		}
		if known.When == nil || known.When.Key != schedulerKey || known.Type != m.Type {
			return 0, fmt.Errorf("the output %s is built in, or has another type elsewhere", m.Name)
		}
		known.When.Values = append(known.When.Values, scheduler)
		return slot, nil
	}
	m.When = &param.Condition{Key: schedulerKey, Values: []string{scheduler}}
	l.catalog.Metrics = append(l.catalog.Metrics, m)
	return len(l.catalog.Metrics) - 1, nil
}

// Catalog lists every parameter and metric, in the order to show them.
func (l *Library) Catalog() *param.Catalog { return &l.catalog }

func (l *Library) scheduler(v param.Values) *entry { return l.schedulers[v.String(schedulerKey)] }

func (e *entry) draws(v param.Values) bool { return e.Random != nil && e.Random(v) }

// Draws reports whether a run depends on the seed. One that does not is not replicated.
func (l *Library) Draws(v param.Values) bool {
	return workload.Draws(v) || platform.Draws(v) || churn.Draws(v) || v.Float(estimateErrorKey) > 0 || l.scheduler(v).draws(v)
}

// Command returns the command that a run starts, or nil.
func (l *Library) Command(v param.Values) []string {
	if program := l.scheduler(v).Program; program != nil {
		return program.Command(v)
	}
	return nil
}

// Reusable reports whether the parameters pin down all that a run depends on.
func (l *Library) Reusable(v param.Values) bool {
	s := l.scheduler(v)
	if s.Program != nil {
		return s.Program.Reusable(v)
	}
	return s.SelfContained
}
