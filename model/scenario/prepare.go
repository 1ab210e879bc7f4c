package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/churn"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/policy"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/workload"
)

// trialInputs are what a Trial supplies. A nil workload or platform is built from the parameters.
type trialInputs struct {
	workload  *model.Workload
	platform  *model.Platform
	listeners []model.Listener
}

// preparedRun is a run made ready, all but its scheduler and policies.
type preparedRun struct {
	engine.Setup
	// Setup.Truth points to jobs, and Setup.Jobs to estimates.
	jobs, estimates model.Workload
	// changes is nil on a grid that has none.
	changes *churn.Source
	carbon  carbonSeries
	// hasOwnInputs says that a Trial gave some, so that the parameters do not identify them.
	hasOwnInputs bool
	// layout is nil if the run has one broker.
	layout *brokers.Layout
	// score is nil unless it orders some resource's queue.
	score *policy.Score
	// schedulers has the run's scheduler, and then any for lower brokers.
	schedulers []chosenScheduler
}

func (run *preparedRun) hasResource(test func(r *model.Resource) bool) bool {
	return slices.ContainsFunc(run.Platform.Resources, func(r model.Resource) bool { return test(&r) })
}

// chosenScheduler is a scheduler with the parameters that it reads in one run.
type chosenScheduler struct {
	*registeredScheduler
	values param.Values
}

// Resources names the resources of a run's platform.
func (l *Library) Resources(v param.Values) ([]string, error) {
	var run preparedRun
	if err := l.preview(&run, v); err != nil {
		return nil, err
	}
	names := make([]string, len(run.Platform.Resources))
	for i := range names {
		names[i] = run.Platform.Resources[i].Name
	}
	return names, nil
}

// preview prepares a run for checking, with its generated jobs cut to a few that have the same faults.
func (l *Library) preview(run *preparedRun, v param.Values) error {
	v = workload.Shortened(v)
	if m := l.Memory(v, Options{}); m.fixed > m.Limit {
		return cmp.Or[error](workload.CheckSize(v), &tooLargeError{m.Err()})
	}
	return l.prepare(run, v, random.Seed{}, trialInputs{})
}

// tooLargeError says that a run's inputs are too large to check. That run will fail, but not its sweep.
type tooLargeError struct{ error }

func unlessTooLarge(err error) error {
	if _, tooLarge := errors.AsType[*tooLargeError](err); tooLarge {
		return nil
	}
	return err
}

func (l *Library) prepare(run *preparedRun, v param.Values, seed random.Seed, in trialInputs) (err error) {
	hasOwnInputs := in.workload != nil || in.platform != nil
	if in.workload == nil {
		if in.workload, err = workload.Build(v, seed, l.files, l.own.Columns); err != nil {
			return err
		}
	}
	if in.platform == nil {
		if in.platform, err = platform.Build(v, seed, in.workload, l.files, l.own); err != nil {
			return err
		}
	}
	*run = preparedRun{jobs: *in.workload, schedulers: run.schedulers[:0], hasOwnInputs: hasOwnInputs}
	for s, own := range l.schedulersOf(v) {
		run.schedulers = append(run.schedulers, chosenScheduler{s, own})
	}
	run.Truth = &run.jobs
	run.Platform = in.platform
	run.Columns = withAttributes(l.own.Columns, in.workload, in.platform)
	run.Seed = seed
	run.shapeJobs()
	run.jobs.SetReferenceMIPS(referenceMIPS(v, in.workload, in.platform))
	if err := workload.AddDeadlinesAndBudgets(&run.jobs, v, seed); err != nil {
		return err
	}
	layout := v.String(brokers.LayoutKey)
	if layout == brokers.Peers {
		run.jobs.Target = brokers.WithHomes(&run.jobs, in.platform, seed)
	}
	run.Features = featuresOf(&run.jobs)
	if run.requestsMatter() {
		run.Features |= model.Requirements
	}
	if err := configure(&run.Setup, v); err != nil {
		return err
	}
	if err := l.prepareChanges(run, v); err != nil {
		return err
	}
	if err := l.prepareEnergy(run, v); err != nil {
		return err
	}
	needsTargets := slices.ContainsFunc(run.schedulers, func(s chosenScheduler) bool {
		return s.Cannot&model.UntargetedJobs != 0
	})
	if err := run.findTargets(v, needsTargets || layout == brokers.Peers); err != nil {
		return err
	}
	if run.layout = brokers.NewLayout(layout, &run.jobs, run.Platform, run.Targets); run.layout != nil {
		run.Features |= model.SeveralBrokers
	}
	return l.prepareScore(run, v)
}

// prepareChanges gives a run its outages and local jobs. It also sets the clock, which a change may start.
func (l *Library) prepareChanges(run *preparedRun, v param.Values) error {
	if err := churn.CheckLocalLoad(v, run.Platform, &run.Calendar); err != nil {
		return err
	}
	changes, err := churn.New(v, &run.jobs, run.Platform, l.files)
	if err != nil {
		return err
	}
	if changes == nil {
		run.setClock(v.Float(startKey), firstSecond(&run.jobs))
		return nil
	}
	changes.Begin(run.Seed, run.Platform, run.setClock(v.Float(startKey), changes.Earliest()))
	run.changes, run.Changes = changes, changes
	run.Absent, run.LocalUsers = changes.Absent, changes.LocalUsers
	if changes.Outages {
		run.Features |= model.ChangingGrids
	}
	return nil
}

// findTargets looks up the resources that jobs name. An unknown one, or a router,
// is a fault only if the run needs it.
func (run *preparedRun) findTargets(v param.Values, needed bool) error {
	targets := &run.jobs.Target
	if targets.Index == nil {
		return nil
	}
	find := run.Platform.Finder()
	run.Targets = make([]int32, len(targets.Names))
	for i, name := range targets.Names {
		r, err := find(name)
		run.Targets[i] = int32(r)
		if err == nil && run.Platform.Resources[r].Cores == 0 {
			err = fmt.Errorf("%s is a router, which runs no jobs", name)
		}
		if err == nil || !needed {
			continue
		}
		if job := slices.Index(targets.Index, int32(i)); job >= 0 {
			fault := &param.InputError{Cause: fmt.Sprintf("job %s: %v", run.jobs.ID(job), err)}
			if file := v.File("workload.file"); file != nil && i < len(targets.Lines) {
				fault.File, fault.Line = file.Path, targets.Lines[i]
			}
			return fault
		}
	}
	return nil
}
