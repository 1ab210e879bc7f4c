package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/param"
)

const schedulerKey = param.SchedulerPrefix + "name"

type registeredScheduler struct {
	model.SchedulerType
	declared declaredKeys
	// slots gives the position in the catalog of each of its Outputs.
	slots      []int
	advantages []advantage
}

func (l *Library) scheduler(v param.Values) *registeredScheduler {
	return l.schedulers[v.String(schedulerKey)]
}

func (s *registeredScheduler) draws(v param.Values) bool { return s.Random != nil && s.Random(v) }

func (s *registeredScheduler) setsSizes(v param.Values) bool {
	return s.OwnTerms != nil && s.OwnTerms(v)&model.Sizes != 0
}

// Schedulers returns those of a program, without any that yield to another.
func Schedulers[T model.Extension](extensions []T) []model.SchedulerType {
	all := Select[model.SchedulerType](extensions)
	return slices.DeleteFunc(slices.Clone(all), func(s model.SchedulerType) bool {
		return s.Yields && slices.ContainsFunc(all, func(other model.SchedulerType) bool {
			return !other.Yields && clash(&s, &other)
		})
	})
}

// clash reports whether one program cannot have both schedulers.
func clash(a, b *model.SchedulerType) bool {
	return a.Name == b.Name || slices.ContainsFunc(a.Params, func(p param.Param) bool {
		return slices.ContainsFunc(b.Params, func(q param.Param) bool { return p.Key == q.Key && p.Type != q.Type })
	})
}

func (l *Library) registerSchedulers(schedulers []model.SchedulerType) error {
	selector := param.Param{
		Key: schedulerKey, Type: param.String, Aliases: map[string]string{}, Help: "The broker's scheduler.",
	}
	for _, s := range schedulers {
		selector.Choices = append(selector.Choices, s.Name)
	}
	for _, s := range schedulers {
		for _, alias := range s.Aliases {
			isAlias := func(name string) bool { return strings.EqualFold(name, alias) }
			if !slices.ContainsFunc(selector.Choices, isAlias) {
				selector.Aliases[alias] = s.Name
			}
		}
	}
	if len(schedulers) > 0 {
		selector.Default = schedulers[0].Name
	}
	l.catalog.Params = append(l.catalog.Params, selector)
	l.schedulers = map[string]*registeredScheduler{}
	for _, s := range schedulers {
		if err := l.registerScheduler(s); err != nil {
			return fmt.Errorf("scheduler %q: %w", s.Name, err)
		}
	}
	l.catalog.Params = append(l.catalog.Params, brokers.LayoutParam())
	l.catalog.Params = append(l.catalog.Params, lowerParams(l.catalog.Params)...)
	return nil
}

func (l *Library) checkScheduler(v param.Values) error {
	scheduler := l.scheduler(v)
	if scheduler.Check == nil {
		return nil
	}
	watcher := l.watchers.Get().(*parameterWatcher)
	defer l.watchers.Put(watcher)
	err := scheduler.Check(watcher.watch(l, &scheduler.declared, v))
	return cmp.Or(watcher.takeError(), err)
}

func (l *Library) registerScheduler(t model.SchedulerType) error {
	switch {
	case t.Name == "" || l.schedulers[t.Name] != nil:
		return errors.New("its name is empty or taken")
	case t.New == nil && t.Program == nil:
		return errors.New("it has no New function")
	}
	s := &registeredScheduler{SchedulerType: t, declared: declare("scheduler", t.Name, param.SchedulerPrefix, t.Params)}
	l.schedulers[t.Name] = s
	for _, p := range t.Params {
		if err := l.addParam(p, t.Name); err != nil {
			return err
		}
	}
	for _, m := range t.Outputs {
		slot, err := l.addOutput(m, t.Name)
		if err != nil {
			return err
		}
		s.slots = append(s.slots, slot)
	}
	return l.addAdvantages(s)
}

func (l *Library) addParam(p param.Param, scheduler string) (err error) {
	p.Key = param.SchedulerPrefix + p.Key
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
		if known.NeedsOneOf != nil { // only runs with watts have it
			m.When = &param.Condition{Key: schedulerKey, Values: []string{scheduler}}
			l.catalog.Metrics[slot], l.takenEnergyName = m, m.Name
			return slot, nil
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
