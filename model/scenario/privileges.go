package scenario

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// privilege is something that a scheduler declares it may do, and others may not.
// Its metric is 1 in the runs that have it, so that reports can tell.
type privilege struct {
	param.Metric
	// possible reports whether a scheduler has it with any parameters, and held whether with these.
	possible func(s *model.SchedulerType) bool
	held     func(s *model.SchedulerType, v param.Values) bool
}

func privileges() []privilege {
	ownTerms := func(terms model.Terms, name, label, help string) privilege {
		return privilege{
			param.Metric{Name: name, Type: param.Int, Label: label, Help: help},
			func(s *model.SchedulerType) bool { return s.OwnTerms != nil },
			func(s *model.SchedulerType, v param.Values) bool { return s.OwnTerms(v)&terms != 0 },
		}
	}
	return []privilege{
		{
			param.Metric{Name: "clairvoyant", Type: param.Int, Label: "Clairvoyant", Help: "1 if the scheduler may read jobs before they are submitted."},
			func(s *model.SchedulerType) bool { return s.Clairvoyant },
			func(*model.SchedulerType, param.Values) bool { return true },
		},
		ownTerms(model.Sizes, "own_sizes", "Sets its own sizes", "1 if the scheduler declares that it replaces the sizes of jobs' data."),
		ownTerms(model.Prices, "own_prices", "Sets its own prices", "1 if the scheduler declares that it replaces the resources' prices."),
	}
}

// grant is a privilege that a scheduler may have, with its position in the catalog.
type grant struct {
	privilege
	slot int
}

func (l *Library) addPrivileges(e *registeredScheduler) error {
	for _, p := range privileges() {
		if !p.possible(&e.SchedulerType) {
			continue
		}
		slot, err := l.addOutput(p.Metric, e.Name)
		if err != nil {
			return err
		}
		e.grants = append(e.grants, grant{p, slot})
	}
	return nil
}
