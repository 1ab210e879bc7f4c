package model_test

import (
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/basic"
)

// urgent starts jobs in order of arrival, and lets a short one take the cores of long ones.
type urgent struct{ short float64 }

func (p urgent) Schedule(c model.Cluster) {
	for waiting := range c.Queue() {
		for _, running := range c.Running() {
			if !c.Fits(waiting) && c.Attempt(waiting).Estimate <= p.short && c.Attempt(running).Estimate > p.short {
				c.Preempt(running)
			}
		}
		if c.Fits(waiting) {
			c.Start(waiting)
		}
	}
}

// A policy of one's own, which preempts. A program would hand it to cli.Main.
func ExamplePolicyType() {
	policy := model.PolicyType{
		Name:   "urgent",
		Params: []param.Param{{Key: "short", Type: param.Float, Unit: param.Seconds, Default: 1.0}},
		New:    func(p param.Values) model.Policy { return urgent{short: p.Float("platform.short")} },
	}
	outcome, err := scenario.Trial{
		Scheduler:  basic.RoundRobin(),
		Extensions: []model.Extension{policy},
		Set:        map[string]any{"platform.policy": "urgent", "platform.short": 10, "platform.cores": 1},
		Workload:   &model.Workload{InSeconds: true, Submit: []float64{0, 30}, Length: []float64{100, 5}},
	}.Run()
	if err != nil {
		panic(err)
	}
	fmt.Println("starts", outcome.Schedule.Start, "ends", outcome.Schedule.End)
	fmt.Println(outcome.Schedule.Lost[0].Reason, outcome.Value("cancelled_work"), "core-seconds")
	// Output:
	// starts [35 30] ends [135 35]
	// preempted 30 core-seconds
}
