package scenario_test

import (
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// A run that is stepped from outside. The caller holds each job until a resource is idle.
func ExampleTrial_Start() {
	run, err := scenario.Trial{
		Set:      map[string]any{"platform.resources": 2, "platform.cores": 1},
		Workload: &model.Workload{InSeconds: true, Length: []float64{30, 10, 5}},
	}.Start()
	if err != nil {
		panic(err)
	}
	g := run.Grid()
	idle, waiting := []int{0, 1}, []int{}
	for events := run.Next(); events != nil; events = run.Next() {
		for _, e := range events {
			switch e.Kind {
			case model.Ready:
				waiting = append(waiting, e.Job)
			case model.Done:
				idle = append(idle, e.Resource)
			}
		}
		for ; len(idle) > 0 && len(waiting) > 0; idle, waiting = idle[1:], waiting[1:] {
			fmt.Println("at", g.Now(), "job", waiting[0], "goes to", idle[0])
			g.Send(waiting[0], idle[0])
		}
	}
	outcome, err := run.Outcome()
	fmt.Println("total wait", outcome.Value("total_wait"), err)
	// Output:
	// at 0 job 0 goes to 0
	// at 0 job 1 goes to 1
	// at 10 job 2 goes to 1
	// total wait 10 <nil>
}
