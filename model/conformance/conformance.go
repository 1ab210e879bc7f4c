// Package conformance tests a scheduler or a policy on generated cases. One line in a test
// is enough:
//
//	func TestMine(t *testing.T) { conformance.Test(t, Mine(), nil) }
//	func TestMyPolicy(t *testing.T) { conformance.TestPolicy(t, MyPolicy(), nil) }
package conformance

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// TestingT is what this package needs of a *testing.T. To name that type would link
// the package testing into the program, which has the command conform.
type TestingT[T any] interface {
	Helper()
	Run(name string, test func(T)) bool
	Skip(args ...any)
	Error(args ...any)
}

// Test runs a scheduler on every Case, with the parameters in set, which has
// full keys. A case that the scheduler declares it cannot handle is skipped.
func Test[T TestingT[T]](t T, scheduler model.SchedulerType, set map[string]any) {
	t.Helper()
	testEach(t, Cases(), scheduler, set)
}

// TestPolicy runs a policy on every one of the PolicyCases, with the parameters in set.
// The columns are those that it reads; the cases leave their cells empty.
func TestPolicy[T TestingT[T]](t T, policy model.PolicyType, set map[string]any, columns ...model.Column) {
	t.Helper()
	extensions := []model.Extension{policy}
	for _, column := range columns {
		extensions = append(extensions, column)
	}
	testEach(t, PolicyCases(policy.Name, extensions...), Feeder(), set)
}

func testEach[T TestingT[T]](t T, cases []Case, scheduler model.SchedulerType, set map[string]any) {
	t.Helper()
	checker := NewChecker(scheduler, set)
	defer checker.Close()
	for _, c := range cases {
		t.Run(c.Name, func(t T) {
			err := checker.Check(c)
			if _, skip := errors.AsType[*model.NotApplicableError](err); skip {
				t.Skip(err)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

// Check runs a scheduler on the case twice. Every decision must be legal, every
// job must end, none may be given up while a resource could run it, no makespan
// may beat the lower bound, no node may give more than it has, and the two
// schedules must be the same.
func (c Case) Check(scheduler model.SchedulerType, set map[string]any) error {
	checker := NewChecker(scheduler, set)
	defer checker.Close()
	return checker.Check(c)
}

func (c Case) check(run, runAgain func() (*scenario.Outcome, error)) error {
	first, err := run()
	if err != nil {
		return err
	}
	if first.EndReason != "" && !c.strands {
		return errors.New(first.EndReason)
	}
	if gap := first.Value("gap"); gap < -1e-9 {
		return fmt.Errorf("the makespan %v is below the lower bound %v",
			first.Value("makespan"), first.Value("lower_bound"))
	}
	if err := CheckNodes(first); err != nil {
		return err
	}
	second, err := runAgain()
	if err == nil {
		err = SameSchedule(first, second)
	}
	if err != nil {
		return fmt.Errorf("a second run differs; does it use a map's order, the clock, "+
			"an unseeded generator or state from an earlier run? %w", err)
	}
	return nil
}

// Under returns the case with one policy on its resources that have nodes, or if none has on
// all. A policy of one's own must be among the extensions.
func (c Case) Under(policy string, extensions ...model.Extension) Case {
	c.trial.Platform = new(*c.trial.Platform)
	c.trial.Platform.Resources = slices.Clone(c.trial.Platform.Resources)
	for i := range c.trial.Platform.Resources {
		if r := &c.trial.Platform.Resources[i]; r.Nodes != nil || !c.HasNodes() {
			r.Policy = policy
		}
	}
	c.trial.Extensions = extensions
	return c
}

// HasNodes reports whether any of the case's resources has.
func (c Case) HasNodes() bool { return c.trial.Platform.HasNodes() }

// Run simulates the case once.
func (c Case) Run(scheduler model.SchedulerType, set map[string]any) (*scenario.Outcome, error) {
	trial := c.trialWith(set)
	trial.Scheduler = scheduler
	return trial.Run()
}

func (c Case) trialWith(set map[string]any) scenario.Trial {
	trial := c.trial
	trial.Set = maps.Clone(trial.Set)
	maps.Copy(trial.Set, set)
	return trial
}

// SameSchedule returns the first difference between two runs of one workload.
func SameSchedule(a, b *scenario.Outcome) error {
	for job := range a.Workload.Jobs() {
		if one, other := fateOf(a.Schedule, job), fateOf(b.Schedule, job); one != other {
			return fmt.Errorf("job %s is %s in one run, and %s in the other", a.Workload.ID(job), one, other)
		}
	}
	if one, other := a.Value("cost"), b.Value("cost"); one != other && !math.IsNaN(one) {
		return fmt.Errorf("the cost is %v in one run, and %v in the other", one, other)
	}
	return nil
}

// fate is what became of a job. One that did not run has only its state.
type fate struct {
	state      model.State
	resource   int
	start, end float64
}

func fateOf(s *model.Schedule, job int) fate {
	if !s.State[job].Ran() {
		return fate{state: s.State[job]}
	}
	return fate{s.State[job], int(s.Resource[job]), s.Start[job], s.End[job]}
}

func (f fate) String() string {
	if !f.state.Ran() {
		return f.state.String()
	}
	return fmt.Sprintf("%s on resource %d from %v to %v", f.state, f.resource, f.start, f.end)
}
