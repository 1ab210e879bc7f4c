package scenario

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// advantage is something that a scheduler declares it may do, and others may not.
// Its metric is 1 in the runs that have it, so that reports can flag an unfair comparison.
type advantage struct {
	param.Metric
	applies func(v param.Values) bool
	// slot is the metric's position in the catalog.
	slot int
}

// advantagesOf lists those that a scheduler has with some parameters.
func advantagesOf(t *model.SchedulerType) (all []advantage) {
	add := func(name, label, help string, applies func(v param.Values) bool) {
		metric := param.Metric{Name: name, Type: param.Int, Label: label, Help: help}
		all = append(all, advantage{Metric: metric, applies: applies})
	}
	if t.Clairvoyant || t.ClairvoyantIf != nil {
		add("clairvoyant", "Clairvoyant", "1 if the scheduler may read jobs before they are submitted.",
			func(v param.Values) bool { return isClairvoyant(t, v) })
	}
	if t.OwnTerms != nil {
		add("own_sizes", "Sets its own sizes", "1 if the scheduler declares that it replaces the sizes of jobs' data.",
			func(v param.Values) bool { return t.OwnTerms(v)&model.Sizes != 0 })
		add("own_prices", "Sets its own prices", "1 if the scheduler declares that it replaces the resources' prices.",
			func(v param.Values) bool { return t.OwnTerms(v)&model.Prices != 0 })
	}
	return all
}

func isClairvoyant(t *model.SchedulerType, v param.Values) bool {
	return t.Clairvoyant || t.ClairvoyantIf != nil && t.ClairvoyantIf(v)
}

func (l *Library) addAdvantages(s *registeredScheduler) (err error) {
	for _, a := range advantagesOf(&s.SchedulerType) {
		if a.slot, err = l.addOutput(a.Metric, s.Name); err != nil {
			return err
		}
		s.advantages = append(s.advantages, a)
	}
	return nil
}
