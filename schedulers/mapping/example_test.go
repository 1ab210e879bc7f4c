package mapping_test

import (
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/kit"
	"github.com/gridsweep/gridsweep/schedulers/mapping"
)

// A heuristic of one's own: the longest task first, each where it completes first.
func ExampleNewScheduler() {
	solve := func(p *mapping.Problem, plan *mapping.Plan) {
		for task := range p.TasksByFalling(p.LeastRunTime) {
			plan.PlaceEarliest(task)
		}
		fmt.Println(plan.Placements, plan.Makespan)
	}
	etc := &model.ETC{Machines: 2, Seconds: []float64{
		3, 2,
		4, 9,
		7, 8,
	}}
	trial := scenario.Trial{
		Scheduler: model.SchedulerType{
			Name:   "longest-first",
			Help:   "Maps the longest job first.",
			Params: []param.Param{kit.IntervalParam()},
			New:    func(v param.Values) model.Scheduler { return mapping.NewScheduler(v, solve) },
		},
		Workload: &model.Workload{InSeconds: true, Length: make([]float64, 3), ETC: etc},
	}
	if _, err := trial.Run(); err != nil {
		fmt.Println(err)
	}
	// Output: [{2 0} {1 1} {0 0}] 10
}
