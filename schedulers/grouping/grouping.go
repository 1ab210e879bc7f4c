// Package grouping holds the scheduler of Muthuvelu, Liu and Soe, "Task
// Scheduling for Coarse-Grained Grid Application", section 6.4.
package grouping

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// Grouping visits the resources in turn, as declared, and gives each one group:
//
//  1. Its capacity is cores × MIPS × granularity.
//  2. If the next job alone reaches that, it is the group.
//  3. Otherwise add jobs in their order until their length exceeds the capacity.
//  4. If it does so by more than the slack, hand the last job back.
//
// It is also the tree paper's FCFS with grouping.
func Grouping() model.SchedulerType {
	const help = "Visits the resources in turn, and gives each a group of as many jobs " +
		"as all its cores could do in the granularity time."
	return InOrder("grouping", help, func(g *model.Grid) []int {
		order := make([]int, g.Resources())
		for r := range order {
			order[r] = r
		}
		return order
	})
}

// InOrder declares a scheduler that applies the grouping rule to all the
// resources in another order, which it asks for once in each run.
func InOrder(name, help string, order func(g *model.Grid) []int) model.SchedulerType {
	return model.SchedulerType{
		Name: name, Help: help, Params: params(), Outputs: outputs(), Wants: model.ReadyEvents,
		OwnTerms: kit.BundleTerms, BytesPerJob: 60, RelativeTime: true, Ignores: model.Incidentals,
		Bundles: func(p param.Values) bool { return NewSender(p).bundle },
		New: func(p param.Values) model.Scheduler {
			s := &grouper{
				granularity: p.Float("scheduler.granularity"), slack: p.Float("scheduler.slack"),
				sender: NewSender(p),
			}
			return model.Batch(p.Float("scheduler.interval"), func(g *model.Grid, jobs []int) error {
				if s.order == nil {
					s.order = order(g)
					s.noteCapacities(g)
				}
				s.place(g, jobs)
				return nil
			})
		},
	}
}

func params() []param.Param {
	zero, most := param.Bound(0), param.Bound(1e15)
	return []param.Param{
		{Key: "granularity", Type: param.Float, Unit: param.Seconds, Default: 10.0, Above: zero, Max: most,
			Help: "A resource's capacity is the work that all its cores do in this time."},
		{Key: "slack", Type: param.Float, Unit: "MI", Default: 50.0, Min: zero,
			Help: "How far a group may exceed the capacity before its last job is handed back."},
		{Key: "bundle", Type: param.Bool, Default: true,
			Help: "Sends a group as one message, which runs on one core. " +
				"If false, its jobs go one by one to the same resource."},
		kit.BundleBytesParam(),
		{Key: "interval", Type: param.Float, Unit: param.Seconds, Default: 0.0, Min: zero, Max: most,
			Help: "Collects jobs and groups them at each multiple of this time after the first submit. " +
				"With 0, only jobs that are ready together are grouped."},
	}
}

func outputs() []param.Metric {
	return []param.Metric{
		{Name: "first_round_jobs", Type: param.Int, Label: "Jobs in the first round",
			Help: "Jobs assigned before any resource is visited a second time."},
		{Name: "first_round_jobs_as_printed", Type: param.Int, Label: "Jobs in the first round, as printed",
			Help: "Jobs in the first round as the grouping paper counts them: " +
				"one too few whenever there is a second round."},
		{Scope: param.PerResource, Name: "capacity_mi", Label: "Capacity", Unit: "MI",
			Help: "Its cores times their speed times the granularity."},
	}
}

type grouper struct {
	granularity, slack float64
	sender             Sender

	order []int
	// visits goes on from batch to batch, so that a stream of jobs is spread too.
	visits     int
	firstRound int
}

func (s *grouper) place(g *model.Grid, jobs []int) {
	inFirstRound := s.visits <= len(s.order)
	for ; len(jobs) > 0; s.visits++ {
		r := s.order[s.visits%len(s.order)]
		if !g.CanRun(jobs[0], r) {
			continue
		}
		size, total := s.group(g, jobs, r)
		s.sender.Send(g, jobs[:size], total, r)
		jobs = jobs[size:]
		if s.visits < len(s.order) {
			s.firstRound += size
		}
	}
	if inFirstRound {
		s.noteFirstRound(g)
	}
}

// group returns how many of the next jobs form a resource's group, and their
// length. The paper's digits depend on the order in which it is added up.
func (s *grouper) group(g *model.Grid, jobs []int, r int) (size int, total float64) {
	capacity := s.capacity(g, r)
	if first := length(g, jobs[0], r); capacity <= first || g.Cores(jobs[0]) > 1 {
		return 1, first
	}
	for total <= capacity && size < len(jobs) && g.Cores(jobs[size]) == 1 && g.Fits(jobs[size], r) {
		total += length(g, jobs[size], r)
		size++
	}
	if total-capacity > s.slack {
		size--
		total -= length(g, jobs[size], r)
	}
	return size, total
}

func (s *grouper) capacity(g *model.Grid, r int) float64 {
	resource := g.Resource(r)
	return float64(float64(resource.Cores) * resource.MIPS * s.granularity)
}

func length(g *model.Grid, job, r int) float64 {
	if g.Has(model.ETCMatrices) {
		return float64(g.RunTime(job, r) * g.Resource(r).MIPS)
	}
	return g.MI(job)
}

func (s *grouper) noteCapacities(g *model.Grid) {
	for r := range g.Resources() {
		if g.Resource(r).Cores > 0 {
			g.NoteResource(r, "capacity_mi", s.capacity(g, r))
		}
	}
}

func (s *grouper) noteFirstRound(g *model.Grid) {
	printed := s.firstRound
	if s.visits > len(s.order) {
		printed = max(printed-1, 0) // the listing stores the last job's index as the count
	}
	g.Note("first_round_jobs", float64(s.firstRound))
	g.Note("first_round_jobs_as_printed", float64(printed))
}

// Sender sends groups as scheduler.bundle and scheduler.bundle_bytes say.
type Sender struct {
	bundle bool
	bytes  *float64
}

// NewSender reads those parameters.
func NewSender(p param.Values) Sender { return Sender{p.Bool("scheduler.bundle"), kit.BundleBytes(p)} }

// InBytes returns how much a job adds to its group's input: nothing, if groups have a fixed size.
func (s Sender) InBytes(g *model.Grid, job int) float64 {
	if s.bundle && s.bytes != nil {
		return 0
	}
	return g.InBytes(job)
}

// Send sends a group to a resource. Its length mi is that of a model.Dispatch, and may be 0.
func (s Sender) Send(g *model.Grid, group []int, mi float64, r int) {
	if s.bundle {
		g.Dispatch(model.Dispatch{Jobs: group, Resource: r, MI: mi, InBytes: s.bytes, OutBytes: s.bytes})
		return
	}
	for _, job := range group {
		g.Send(job, r)
	}
}
