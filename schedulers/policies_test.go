package schedulers_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers"
)

// forEachScheduler checks those that need no program on some cases, and counts the runs that were applicable.
func forEachScheduler(t *testing.T, cases []conformance.Case) (checked int) {
	t.Helper()
	for _, s := range schedulers.All() {
		if s.Program != nil {
			continue
		}
		for _, c := range cases {
			err := c.Check(s, nil)
			if _, skip := errors.AsType[*model.NotApplicableError](err); skip {
				continue
			}
			if checked++; err != nil {
				t.Errorf("%s, %s: %v", s.Name, c.Name, err)
			}
		}
	}
	return checked
}

func TestEverySchedulerConformsUnderEveryPolicyOnNodes(t *testing.T) {
	for _, policy := range append(model.Policies(), model.Slurm) {
		t.Run(policy, func(t *testing.T) {
			var cases []conformance.Case
			for _, c := range conformance.Cases() {
				if c.HasNodes() {
					cases = append(cases, c.Under(policy))
				}
			}
			if forEachScheduler(t, cases) == 0 {
				t.Error("no run was applicable")
			}
		})
	}
}

// capricious rejects, kills and preempts at random, and otherwise serves in order of arrival.
type capricious struct{ *rand.Rand }

func (p capricious) Schedule(c model.Cluster) {
	for _, id := range c.Running() {
		switch p.IntN(20) {
		case 0:
			c.Kill(id)
		case 1:
			c.Preempt(id)
		}
	}
	for _, id := range slices.Collect(c.Queue()) {
		if p.IntN(8) == 0 {
			c.Reject(id, "it is unlucky")
		}
	}
	c.StartInOrder()
}

func TestEverySchedulerCopesWithAPolicyThatRejectsAndKills(t *testing.T) {
	policy := model.PolicyType{
		Name: "capricious", New: func(param.Values) model.Policy { return capricious{rand.New(rand.NewPCG(1, 2))} },
	}
	cases := conformance.Cases()
	for i, c := range cases {
		cases[i] = c.Under(policy.Name, policy)
	}
	if forEachScheduler(t, cases) == 0 {
		t.Error("no run was applicable")
	}
}
