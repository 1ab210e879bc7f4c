package basic

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// Fixed replays a mapping that was made elsewhere: each job goes to the resource
// that the workload names for it, as soon as that is up.
func Fixed() model.SchedulerType {
	return model.SchedulerType{
		Name: "fixed",
		Help: "Sends each job to the resource named in its resource column. " +
			"A job waits while that resource is down, and is rejected if it does not fit there.",
		Wants:        model.Ready | model.Up,
		Cannot:       model.UntargetedJobs,
		RelativeTime: true, Ignores: model.Incidentals&^model.Targets | model.Estimates,
		New: func(param.Values) model.Scheduler { return &fixed{held: map[int][]int{}} },
	}
}

type fixed struct {
	// held has the jobs that wait for each resource to come up.
	held map[int][]int
}

func (f *fixed) Decide(g *model.Grid, events []model.Event) error {
	for _, e := range events {
		if e.Kind == model.Ready {
			f.place(g, e.Job)
			continue
		}
		jobs := f.held[e.Resource]
		delete(f.held, e.Resource)
		for _, job := range jobs {
			if g.State(job) == model.Waiting {
				f.place(g, job)
			}
		}
	}
	return nil
}

func (f *fixed) place(g *model.Grid, job int) {
	switch r := g.Target(job); {
	case !g.Fits(job, r):
		g.Reject(job)
	case g.Up(r):
		g.Send(job, r)
	default:
		f.held[r] = append(f.held[r], job)
	}
}
