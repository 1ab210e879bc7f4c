package conformance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/param"
)

func immediate(choose func(g *model.Grid, job int) int) model.SchedulerType {
	return model.SchedulerType{Name: "test", New: func(param.Values) model.Scheduler { return model.Immediate(choose) }}
}

// nextFitting returns the first resource from a number on that can run a job.
func nextFitting(g *model.Grid, job, from int) int {
	for !g.CanRun(job, from%g.Resources()) {
		from++
	}
	return from % g.Resources()
}

func TestPassesASoundScheduler(t *testing.T) {
	conformance.Test(t, immediate(func(g *model.Grid, job int) int { return nextFitting(g, job, job) }), nil)
}

func TestCatchesCommonFaults(t *testing.T) {
	calls := 0
	for want, choose := range map[string]func(g *model.Grid, job int) int{
		"lacks the cores":      func(*model.Grid, int) int { return 0 },
		"a second run differs": func(g *model.Grid, job int) int { calls++; return nextFitting(g, job, calls) },
	} {
		caught := slices.ContainsFunc(conformance.Cases(), func(c conformance.Case) bool {
			err := c.Check(immediate(choose), nil)
			return err != nil && strings.Contains(err.Error(), want)
		})
		if !caught {
			t.Errorf("no case said %q", want)
		}
	}
}
