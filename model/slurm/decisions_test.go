package slurm

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/slurm/accounts"
)

// RecordedRun is one run of a job in a real controller's log.
type RecordedRun struct {
	Job                  int
	Eligible, Start, End float64
	Nodes                nodes.Set
	IsPreempted          bool
	// Cores has the cores on each node, if they were recorded.
	Cores map[int32]int32
}

// Log is a recording, on the clock of its workload's submit times.
type Log struct {
	Resource *model.Resource
	Jobs     *model.Workload
	Runs     []RecordedRun

	// history is worked out once, since every question replays it.
	history []second
}

// second is a moment of the log, with its events and the runs that start and end within it.
type second struct {
	time    float64
	events  []Event
	instant []RecordedRun
}

// Event is something that happened in a second, before or after a pass. The log does not tell which.
type Event struct {
	Kind model.Transition
	Run  RecordedRun
}

// EventsAt returns the ends, submissions and starts of one second, in that order.
func (l *Log) EventsAt(time float64) (events []Event) {
	for _, run := range l.Runs {
		if run.End == time && run.Start < time {
			events = append(events, Event{model.OnEnd, run})
		}
	}
	for job, submit := range l.Jobs.Submit {
		if submit == time {
			events = append(events, Event{model.OnQueue, RecordedRun{Job: job}})
		}
	}
	for _, run := range l.Runs {
		if run.Start == time {
			events = append(events, Event{model.OnStart, run})
		}
	}
	return events
}

// StartsAt brings a controller to where the log stands before a second, and tells it of some of that
// second's events. It then runs both passes, and returns the nodes of the jobs that they start,
// and an empty set for those that they preempt.
func (l *Log) StartsAt(time float64, events []Event, isBackfillFirst bool) map[int]nodes.Set {
	c := l.before(time)
	if !c.apply(events) {
		return nil
	}
	clear(c.starts)
	p := c.policy
	hasBackfill := p.site.Scheduler.Backfill.Enabled
	if hasBackfill && isBackfillFirst {
		p.backfill.run()
	}
	if p.main.run(true); hasBackfill && !isBackfillFirst {
		p.backfill.run()
	}
	return c.starts
}

// PrioritiesAt returns those of the jobs that wait at the end of a second.
func (l *Log) PrioritiesAt(time float64) map[string]float64 {
	c, priorities := l.before(time), map[string]float64{}
	c.apply(l.EventsAt(time))
	for _, o := range c.policy.queue.options {
		if o.isQueued {
			priorities[l.Jobs.ID(o.job.number)] = o.priority
		}
	}
	return priorities
}

// Moments returns the times at which anything happened, in order.
func (l *Log) Moments() []float64 {
	var moments []float64
	for _, run := range l.Runs {
		moments = append(moments, l.Jobs.Submit[run.Job], run.Eligible, run.Start, run.End)
	}
	slices.Sort(moments)
	return slices.Compact(moments)
}

// before replays all that the log has before a time, and moves the clock there.
func (l *Log) before(time float64) *loggedCluster {
	c := &loggedCluster{Log: l, policy: new(controller), free: l.Resource.Nodes.NewState()}
	c.placements, c.starts = make([]nodes.Placement, l.Jobs.Jobs()), map[int]nodes.Set{}
	if l.history == nil {
		for _, now := range l.Moments() {
			isLonger := func(run RecordedRun) bool { return run.Start != now || run.End != now }
			instant := slices.DeleteFunc(slices.Clone(l.Runs), isLonger)
			l.history = append(l.history, second{now, l.EventsAt(now), instant})
		}
	}
	for _, past := range l.history {
		if past.time >= time {
			break
		}
		c.now = past.time
		c.apply(past.events)
		for _, run := range past.instant {
			c.end(run)
		}
	}
	c.now = time
	return c
}

// apply reports false if a job starts that is not waiting, or whose nodes are not free.
func (c *loggedCluster) apply(events []Event) (isPossible bool) {
	isPossible = true
	c.policy.advance(c)
	for _, e := range events {
		switch e.Kind {
		case model.OnEnd:
			c.end(e.Run)
		case model.OnQueue:
			c.policy.Queued(c, model.AttemptID(e.Run.Job))
		default:
			c.policy.update()
			isPossible = c.startAsRecorded(e.Run) && isPossible
		}
	}
	c.policy.update()
	return isPossible
}

// loggedCluster is a model.Cluster whose jobs start and end as a log says. An attempt has its job's number.
type loggedCluster struct {
	model.Cluster
	*Log
	policy     *controller
	free       *nodes.State
	now        float64
	placements []nodes.Placement
	starts     map[int]nodes.Set
}

func (c *loggedCluster) end(run RecordedRun) {
	id := model.AttemptID(run.Job)
	if c.policy.jobs[id].state == running {
		c.Kill(id)
	}
	if slices.ContainsFunc(c.Runs, func(next RecordedRun) bool { return next.Job == run.Job && next.End > run.End }) {
		c.policy.jobs[id].state = preempted
		c.policy.Queued(c, id)
	}
}

func (c *loggedCluster) startAsRecorded(run RecordedRun) (hasRoom bool) {
	p, machine := c.policy, c.Log.Resource.Nodes
	if run.Job >= len(p.jobs) || p.jobs[run.Job] == nil {
		return false
	}
	j, elsewhere := p.jobs[run.Job], machine.AllNodes()
	if j.state == delayed {
		p.readmit(j)
	}
	elsewhere.RemoveAll(run.Nodes)
	for i := range j.options {
		o := &j.options[i]
		placement, fits := c.free.Place(o.shape, elsewhere, nil)
		if !fits {
			placement, fits = p.idle.Place(o.shape, elsewhere, nil)
		}
		if !fits {
			continue
		}
		if r := o.shape.Request; run.Cores != nil && o.shape.With == nil && !r.Exclusive {
			usual := placement[0].Amount
			placement = nil
			for node := range run.Nodes.All {
				if usual.Cores = run.Cores[node]; r.MemoryPerCore > 0 {
					usual.Memory = r.MemoryPerCore * int64(usual.Cores)
				}
				placement = append(placement, nodes.Share{Node: node, Amount: usual})
			}
		}
		size := accounts.SizeOf(machine, placement)
		hasRoom = c.free.Holds(placement)
		p.start(o, placement, &size)
		break
	}
	return hasRoom
}

func (c *loggedCluster) Now() float64              { return c.now }
func (c *loggedCluster) UnixTime() float64         { return c.Jobs.UnixTime }
func (c *loggedCluster) Resource() *model.Resource { return c.Log.Resource }
func (c *loggedCluster) Nodes() *nodes.State       { return c.free }

func (c *loggedCluster) FreeCores() int32 { return c.free.FreeCores(c.free.Machine().AllNodes()) }

func (c *loggedCluster) Withdrawn() ([]model.Withdrawn, float64)      { return c.Jobs.Withdrawn, 0 }
func (c *loggedCluster) User(id model.AttemptID) string               { return c.Jobs.User.Of(int(id)) }
func (c *loggedCluster) Placement(id model.AttemptID) nodes.Placement { return c.placements[id] }
func (c *loggedCluster) Preempt(id model.AttemptID)                   { c.Kill(id) }
func (c *loggedCluster) Reject(model.AttemptID, string)               {}
func (c *loggedCluster) NoteWait(model.AttemptID, *model.ByCause)     {}
func (c *loggedCluster) NoteIdle(model.Cause, float64)                {}

func (c *loggedCluster) Attempt(id model.AttemptID) model.Attempt {
	return model.Attempt{Job: int(id), Sequence: uint32(id) + 1}
}

func (c *loggedCluster) Shape(id model.AttemptID) *nodes.Shape {
	return c.Log.Resource.Shape(c.Jobs, int(id))
}

func (c *loggedCluster) Submission(id model.AttemptID) model.Submission {
	job, w := int(id), c.Jobs
	s := model.Submission{
		TimeLimit: w.Estimate[job], HasLimit: true, Held: model.Optional(w.Held, job),
		Account: w.Account.Of(job), QOS: w.QOS.Of(job), Reservation: w.Reservation.Of(job), Array: w.Array.Of(job),
	}
	if w.Throttle != nil {
		s.Throttle = int(w.Throttle[job])
	}
	return s
}

func (c *loggedCluster) StartOn(id model.AttemptID, p nodes.Placement) {
	c.placements[id] = slices.Clone(p)
	c.free.Take(p)
	c.starts[int(id)] = c.free.Machine().NewSet()
	c.starts[int(id)].AddNodesOf(p)
}

func (c *loggedCluster) Kill(id model.AttemptID) bool {
	c.free.Release(c.placements[id])
	c.starts[int(id)] = nodes.Set{}
	c.policy.Left(c, id)
	return true
}
