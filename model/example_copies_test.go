package model_test

import (
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// firstToStart queues each job on two resources, and keeps the copy that starts first.
type firstToStart struct{}

func (firstToStart) Decide(g *model.Grid, events []model.Event) error {
	for _, e := range events {
		switch {
		case e.Kind == model.Ready:
			g.Send(e.Job, 0)
			g.Copy(e.Job, 1)
		case len(g.Copies(e.Job)) == 2:
			g.Cancel(e.Job, 1-e.Resource)
		}
	}
	return nil
}

// A scheduler that sends two copies of a job, and cancels the loser.
func ExampleGrid_Copy() {
	outcome, err := scenario.Trial{
		Scheduler: model.SchedulerType{
			Name:  "first-to-start",
			Wants: model.Ready | model.Started,
			New:   func(param.Values) model.Scheduler { return firstToStart{} },
		},
		Set:      map[string]any{"platform.resources": 2, "platform.cores": 1},
		Workload: &model.Workload{InSeconds: true, Submit: []float64{0, 1, 2}, Length: []float64{100, 10, 20}},
	}.Run()
	if err != nil {
		panic(err)
	}
	fmt.Println("resources", outcome.Schedule.Resource, "ends", outcome.Schedule.End)
	fmt.Println(outcome.Value("dispatches"), "dispatches,", outcome.Value("compute_time"), "core-seconds")
	// Output:
	// resources [0 1 1] ends [100 11 31]
	// 6 dispatches, 130 core-seconds
}
