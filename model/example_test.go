package model_test

import (
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// run simulates three jobs on two one-core resources.
func run(scheduler model.Scheduler, listeners ...model.Listener) *scenario.Outcome {
	outcome, err := scenario.Trial{
		Scheduler: model.SchedulerType{Name: "mine", New: func(param.Values) model.Scheduler { return scheduler }},
		Set:       map[string]any{"platform.resources": 2, "platform.cores": 1},
		Workload:  &model.Workload{InSeconds: true, Submit: []float64{0, 1, 2}, Length: []float64{30, 10, 5}},
		Listeners: listeners,
	}.Run()
	if err != nil {
		panic(err)
	}
	return outcome
}

func earliestCompletion(g *model.Grid, job int) int {
	if g.Ledger().Completion(job, 1) < g.Ledger().Completion(job, 0) {
		return 1
	}
	return 0
}

func ExampleImmediate() {
	outcome := run(model.Immediate(earliestCompletion))
	fmt.Println(outcome.Schedule.Resource, outcome.Value("makespan"))
	// Output: [0 1 1] 30
}

func ExampleBatch() {
	run(model.Batch(10, func(g *model.Grid, jobs []int) error {
		fmt.Println("at", g.Now(), "jobs", jobs)
		g.Dispatch(model.Dispatch{Jobs: jobs, Resource: 0})
		return nil
	}))
	// Output:
	// at 0 jobs [0]
	// at 10 jobs [1 2]
}

type printEnds struct{}

func (printEnds) Listen(e *model.AttemptEvent) {
	if e.Kind == model.OnEnd {
		fmt.Println("at", e.Time, "jobs", e.Jobs, e.Reason, "after", e.CoreSeconds, "core-seconds")
	}
}

func ExampleListener() {
	run(model.Immediate(earliestCompletion), printEnds{})
	// Output:
	// at 11 jobs [1] completed after 10 core-seconds
	// at 16 jobs [2] completed after 5 core-seconds
	// at 30 jobs [0] completed after 30 core-seconds
}

func ExampleColumn() {
	rack := model.Column{Of: model.OfResources, Name: "rack", Type: param.String}
	racks := model.Attributes{{Name: "rack", Texts: model.Labels{Index: []int32{0}, Names: []string{"west"}}}}
	stepper, err := scenario.Trial{
		Extensions: []model.Extension{rack},
		Platform: &model.Platform{
			Resources: []model.Resource{{Name: "R0", Cores: 1, MIPS: 1, Parent: model.AtBroker}}, Attributes: racks,
		},
	}.Start()
	if err != nil {
		panic(err)
	}
	fmt.Println(stepper.Grid().ResourceText(0, "rack"))
	// Output: west
}
