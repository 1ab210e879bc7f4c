package kit_test

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// newestFirst holds jobs at the broker, and gives the newest to the fastest idle resource.
type newestFirst struct {
	idle    *kit.Idle
	waiting []int
}

func (s *newestFirst) Decide(g *model.Grid, events []model.Event) error {
	if s.idle == nil {
		s.idle = kit.NewIdle(g, func(r int) float64 { return -g.Speed(r) })
	}
	for _, e := range events {
		s.idle.Observe(e)
		if e.Kind == model.Ready {
			s.waiting = append(s.waiting, e.Job)
		}
	}
	for at, job := range slices.Backward(s.waiting) {
		r := s.idle.Best(job)
		if r == kit.None {
			break
		}
		fmt.Printf("at %v job %d goes to %s\n", g.Now(), job, g.Resource(r).Name)
		s.idle.Take(job, r)
		g.Send(job, r)
		s.waiting = s.waiting[:at]
	}
	return nil
}

func twoResources() *model.Platform {
	return &model.Platform{Resources: []model.Resource{
		{Name: "slow", Cores: 1, MIPS: 1, Policy: model.FCFS, Parent: model.AtBroker},
		{Name: "fast", Cores: 1, MIPS: 2, Policy: model.FCFS, Parent: model.AtBroker},
	}}
}

func ExampleIdle() {
	trial := scenario.Trial{
		Scheduler: model.SchedulerType{
			Name:  "newest-first",
			Help:  "Gives the newest job to the fastest idle resource.",
			Wants: model.Ready | kit.IdleEvents,
			New:   func(param.Values) model.Scheduler { return new(newestFirst) },
		},
		Platform: twoResources(),
		Workload: &model.Workload{Length: []float64{10, 10, 10}},
	}
	if _, err := trial.Run(); err != nil {
		fmt.Println(err)
	}
	// Output:
	// at 0 job 2 goes to fast
	// at 0 job 1 goes to slow
	// at 5 job 0 goes to fast
}

func ExampleAvailability() {
	var cores kit.Availability
	cores.Add(3, 0)
	cores.Add(1, 20)

	start := cores.Take(2) // for a job of 30 s
	cores.Add(2, start+30)

	fmt.Println(cores.Free(1), cores.Free(2), cores.Free(3))
	// Output: 0 20 30
}

func ExampleBundleBytes() {
	oneBundle := func(p param.Values) model.Scheduler {
		bytes := kit.BundleBytes(p)
		return model.Batch(kit.Interval(p), func(g *model.Grid, jobs []int) error {
			fmt.Printf("at %v jobs %v leave in %v bytes\n", g.Now(), jobs, *bytes)
			g.Dispatch(model.Dispatch{Jobs: jobs, Resource: 0, InBytes: bytes, OutBytes: bytes})
			return nil
		})
	}
	trial := scenario.Trial{
		Scheduler: model.SchedulerType{
			Name:     "one-bundle",
			Help:     "Sends each batch to the first resource as one bundle.",
			Params:   []param.Param{kit.IntervalParam(), kit.BundleBytesParam()},
			OwnTerms: kit.BundleTerms,
			New:      oneBundle,
		},
		Set:      map[string]any{"scheduler.interval": 60, "scheduler.bundle_bytes": 500},
		Platform: twoResources(),
		Workload: &model.Workload{Length: []float64{10, 10, 10}, Submit: []float64{0, 20, 40}},
	}
	if _, err := trial.Run(); err != nil {
		fmt.Println(err)
	}
	// Output:
	// at 0 jobs [0] leave in 500 bytes
	// at 60 jobs [1 2] leave in 500 bytes
}
