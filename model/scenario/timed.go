package scenario

import (
	"time"

	"github.com/gridsweep/gridsweep/model"
)

// timedScheduler adds up the time that a scheduler takes to decide.
type timedScheduler struct {
	model.Scheduler
	clock func() time.Duration
	total time.Duration
}

func (s *timedScheduler) Decide(g *model.Grid, events []model.Event) error {
	start := s.clock()
	err := s.Scheduler.Decide(g, events)
	s.total += s.clock() - start
	return err
}

func (s *timedScheduler) Finish(g *model.Grid) error {
	if finisher, ok := s.Scheduler.(model.Finisher); ok {
		return finisher.Finish(g)
	}
	return nil
}
