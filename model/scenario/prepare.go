package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/churn"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/workload"
)

// given holds inputs that replace those which the parameters would build.
type given struct {
	workload  *model.Workload
	platform  *model.Platform
	listeners []model.Listener
}

// preparedRun is a run made ready, all but its scheduler and policies.
type preparedRun struct {
	engine.Setup
	// Truth points to jobs, and Jobs to estimates.
	jobs, estimates model.Workload
	// changes is nil on a grid that has none.
	changes *churn.Source
}

// Resources names the resources of a run's platform.
func (l *Library) Resources(v param.Values) ([]string, error) {
	var s preparedRun
	if err := l.preview(&s, v); err != nil {
		return nil, err
	}
	names := make([]string, len(s.Platform.Resources))
	for i := range names {
		names[i] = s.Platform.Resources[i].Name
	}
	return names, nil
}

// preview prepares a run with as few jobs as show the same faults.
func (l *Library) preview(s *preparedRun, v param.Values) error {
	v = workload.Shortened(v)
	if m := l.Memory(v, Options{}); m.fixed > m.Limit {
		return cmp.Or[error](workload.CheckSize(v), &tooLargeError{m.Err()})
	}
	return l.prepare(s, v, random.Seed{}, given{})
}

// tooLargeError says that a run's inputs cannot be looked at. The run will fail by itself.
type tooLargeError struct{ error }

func (l *Library) prepare(s *preparedRun, v param.Values, seed random.Seed, in given) (err error) {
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
	*s = preparedRun{jobs: *in.workload}
	s.Truth = &s.jobs
	s.Platform = in.platform
	s.Seed = seed
	s.jobs.SetReferenceMIPS(referenceMIPS(v, in))
	s.Features = featuresOf(&s.jobs)
	if err := configure(&s.Setup, v); err != nil {
		return err
	}
	if err := churn.CheckLocalLoad(v, in.platform, &s.Calendar); err != nil {
		return err
	}
	if s.changes, err = churn.New(v, &s.jobs, in.platform, l.files); err != nil {
		return err
	}
	if changes := s.changes; changes == nil {
		s.setClock(v.Float(startKey), firstSecond(&s.jobs))
	} else {
		clock := s.setClock(v.Float(startKey), changes.Earliest())
		changes.Begin(seed, in.platform, clock)
		s.Changes = changes
		s.Absent = changes.Absent
		s.LocalUsers = changes.LocalUsers
		if changes.Outages {
			s.Features |= model.ChangingGrids
		}
	}
	return s.findTargets(v, l.scheduler(v).Cannot&model.UntargetedJobs != 0)
}

func referenceMIPS(v param.Values, in given) float64 {
	if in.workload.ETC != nil {
		return 1
	}
	if v.Has(referenceKey) {
		return v.Float(referenceKey)
	}
	for i := range in.platform.Resources {
		if r := &in.platform.Resources[i]; r.Cores > 0 {
			return r.MIPS
		}
	}
	return 1
}

func featuresOf(w *model.Workload) (features model.Feature) {
	if slices.ContainsFunc(w.Cores, func(cores int32) bool { return cores > 1 }) {
		features |= model.ParallelJobs
	}
	if w.Graph != nil {
		features |= model.Dependencies
	}
	if w.ETC != nil {
		features |= model.ETCMatrices
	}
	if w.Arch.Index != nil || w.OS.Index != nil {
		features |= model.Requirements
	}
	if w.Jobs() > 0 && (w.Target.Index == nil || slices.Contains(w.Target.Index, -1)) {
		features |= model.UntargetedJobs
	}
	return features
}

// findTargets looks up the resources that jobs name. An unknown one is a fault
// only if the scheduler needs it.
func (s *preparedRun) findTargets(v param.Values, needed bool) error {
	targets := &s.jobs.Target
	if targets.Index == nil {
		return nil
	}
	find := s.Platform.Finder()
	s.Targets = make([]int32, len(targets.Names))
	for i, name := range targets.Names {
		r, err := find(name)
		s.Targets[i] = int32(r)
		if err == nil || !needed {
			continue
		}
		if job := slices.Index(targets.Index, int32(i)); job >= 0 {
			fault := &param.InputError{Cause: fmt.Sprintf("job %s: %v", s.jobs.ID(job), err)}
			if file := v.File("workload.file"); file != nil && i < len(targets.Lines) {
				fault.File, fault.Line = file.Path, targets.Lines[i]
			}
			return fault
		}
	}
	return nil
}

func (s *preparedRun) checkApplicable(scheduler *registeredScheduler) error {
	if unhandled := s.Features & scheduler.Cannot; unhandled != 0 {
		return &model.NotApplicableError{Subject: scheduler.Name, Features: unhandled}
	}
	if s.Features&model.ParallelJobs == 0 {
		return nil
	}
	for i := range s.Platform.Resources {
		if name := s.Platform.Resources[i].Policy; model.SharingOf(name).ImitatesGridSim() {
			return &model.NotApplicableError{Subject: "the policy " + name, Features: model.ParallelJobs}
		}
	}
	return nil
}
