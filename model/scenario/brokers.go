package scenario

import (
	"context"
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/param"
)

// maxPrograms is the most brokers of one run that may each start a process.
const maxPrograms = 256

// setUpBrokers has the engine serve a group of brokers, which each apply their own type's limits.
func (run *preparedRun) setUpBrokers() error {
	root := run.schedulers[0]
	run.Wants, run.Clairvoyant, run.MayDraw = brokers.Wants, false, true
	for _, s := range run.schedulers {
		if err := run.checkApplicable(s.registeredScheduler); err != nil {
			return err
		}
		if s.Cannot&^root.Cannot&model.UntargetedJobs != 0 && run.layout.HasLower() { // a job may miss its subtree
			return &model.NotApplicableError{Subject: s.Name + " below " + root.Name, Features: model.UntargetedJobs}
		}
		if count := run.layout.Brokers(); s.Program != nil && count > maxPrograms {
			return fmt.Errorf("its %d brokers would each start a process, and the limit is %d", count, maxPrograms)
		}
		run.Wants |= s.Wants & model.Started
	}
	return nil
}

// newBrokers returns the brokers of a run that the engine has started, as one scheduler.
func (w *Worker) newBrokers(ctx context.Context) model.Scheduler {
	run := &w.prepared
	var watched []param.Values
	for _, s := range run.schedulers {
		watched = append(watched, w.watcher.watch(w.library, &s.declared, s.values))
	}
	return run.layout.Start(&w.engine, func(broker int) brokers.Config {
		level := min(run.layout.Level(broker), 1)
		s, own := run.schedulers[level].registeredScheduler, watched[level]
		c := brokers.Config{
			Scheduler: w.newScheduler(ctx, s, own, broker), Wants: s.Wants,
			Clairvoyant: isClairvoyant(&s.SchedulerType, own),
			MayDraw:     s.draws(own), Outputs: s.Outputs, HasRootScheduler: s.Name == run.schedulers[0].Name,
		}
		if !s.RelativeTime {
			c.ClockOffset = run.Epoch
		}
		return c
	})
}
