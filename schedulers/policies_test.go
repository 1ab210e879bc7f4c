package schedulers_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers"
	"github.com/gridsweep/gridsweep/schedulers/mapping"
)

// forEachScheduler checks those that need no program on some cases, and counts the runs that were applicable.
func forEachScheduler(t *testing.T, cases []conformance.Case) (checked int) {
	t.Helper()
	for _, s := range schedulers.All() {
		if s.Program != nil {
			continue
		}
		checker := conformance.NewChecker(s, brief(s))
		for _, c := range cases {
			err := checker.Check(c)
			if _, skip := errors.AsType[*model.NotApplicableError](err); skip {
				continue
			}
			if checked++; err != nil {
				t.Errorf("%s, %s: %v", s.Name, c.Name, err)
			}
		}
		checker.Close()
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
type capricious struct {
	*rand.Rand
	rejects bool
}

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
		if p.rejects && p.IntN(8) == 0 {
			c.Reject(id, "it is unlucky")
		}
	}
	c.StartInOrder()
}

// capriciousCases has some in which jobs are only killed, since a rejection rules out a lower bound by itself.
func capriciousCases() (cases []conformance.Case) {
	for _, rejects := range []bool{false, true} {
		// Cases that follow each other with the same list of extensions share their workers.
		policy := []model.Extension{model.PolicyType{Name: "capricious", New: func(param.Values) model.Policy {
			return capricious{rand.New(rand.NewPCG(1, 2)), rejects}
		}}}
		for i, c := range conformance.Cases() {
			if rejects == (i%3 > 0) {
				cases = append(cases, c.Under("capricious", policy...))
			}
		}
	}
	return cases
}

func TestEverySchedulerCopesWithAPolicyThatRejectsAndKills(t *testing.T) {
	if forEachScheduler(t, capriciousCases()) == 0 {
		t.Error("no run was applicable")
	}
}

// auditor expects nothing to be booked once every job has ended.
type auditor struct{ model.Scheduler }

func (auditor) Finish(g *model.Grid) error {
	for r := range g.Resources() {
		if cores := g.Ledger().Outstanding(r); cores != 0 {
			return fmt.Errorf("%d cores of resource %d are still booked", cores, r)
		}
	}
	return nil
}

func TestTheLedgerForgetsJobsThatAPolicyEnds(t *testing.T) {
	audited := mapping.MCT()
	audited.New = func(p param.Values) model.Scheduler { return auditor{mapping.MCT().New(p)} }
	for _, c := range capriciousCases() {
		if _, err := c.Run(audited, nil); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}
