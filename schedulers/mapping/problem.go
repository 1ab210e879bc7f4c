package mapping

import (
	"iter"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// never is the time of what cannot happen.
var never = math.Inf(1)

// Problem is one batch of ready jobs to be mapped. Tasks are numbered by their
// place in the batch. Machines are the grid's resources under their own numbers,
// and may have many cores. Times are the grid's.
//
// It reads the broker's ledger, so it holds only until the next dispatch.
type Problem struct {
	grid   *model.Grid
	ledger *model.Ledger
	jobs   []int

	kinds   kit.Kinds
	classes []class
	classOf []int32
	// cores is the sum of the tasks' widths.
	cores int
	// speed is infinite for a router, whose ready time is never.
	speed   []float64
	slowest float64
	// lastArrival is when every task's data would be on a machine. It is empty
	// if no data takes time to move.
	lastArrival []float64
	row         []float64
	sorter      sorter
}

// class is the tasks that have the same needs.
type class struct {
	needs
	// ready is when each machine has room for such a task, or never.
	ready []float64
}

type needs struct {
	cores, kind int
}

// Reset makes p the problem of mapping ready jobs now, reusing its memory. At
// least one resource CanRun each job.
func (p *Problem) Reset(g *model.Grid, jobs []int) {
	if g != p.grid {
		p.grid, p.kinds = g, kit.Kinds{}
	}
	p.ledger = g.Ledger()
	p.jobs = jobs
	p.speed = buffer.Zeroed(p.speed, g.Resources())
	p.row = buffer.Zeroed(p.row, g.Resources())
	for m := range p.speed {
		p.speed[m] = never
		if p.Cores(m) > 0 {
			p.speed[m] = g.Speed(m)
		}
	}
	p.slowest = slices.Min(p.speed)
	p.classify()
	p.findLastArrivals()
}

func (p *Problem) classify() {
	p.classes = p.classes[:0]
	p.classOf = buffer.Zeroed(p.classOf, len(p.jobs))
	p.cores = 0
	known := map[needs]int{}
	c, hasKinds := 0, p.grid.Has(model.Requirements)
	for task, job := range p.jobs {
		n := needs{cores: p.grid.Cores(job)}
		if hasKinds {
			n.kind = p.kinds.Of(p.grid, job)
		}
		if task == 0 || n != p.classes[c].needs {
			var ok bool
			c, ok = known[n]
			if !ok {
				c = len(p.classes)
				known[n] = c
				p.addClass(n, job)
			}
		}
		p.classOf[task] = int32(c)
		p.cores += n.cores
	}
}

func (p *Problem) addClass(n needs, job int) {
	const readyTimes = 4 * 8 // bytes: the class's own, and those of a few plans
	p.grid.NeedMemory(float64(readyTimes * len(p.classes) * p.Machines()))
	p.classes = slices.Grow(p.classes, 1)[:len(p.classes)+1]
	c := &p.classes[len(p.classes)-1]
	c.needs = n
	c.ready = buffer.Zeroed(c.ready, p.Machines())
	for m := range c.ready {
		c.ready[m] = never
		if p.grid.CanRun(job, m) {
			c.ready[m] = p.ledger.Free(m, n.cores)
		}
	}
}

func (p *Problem) tasksByClass() [][]int {
	tasks := make([][]int, len(p.classes))
	tasks[0] = make([]int, 0, p.Tasks()/len(p.classes))
	for task, c := range p.classOf {
		tasks[c] = append(tasks[c], task)
	}
	return tasks
}

func (p *Problem) findLastArrivals() {
	g, largest := p.grid, 0.0
	p.lastArrival = buffer.Zeroed(p.lastArrival, p.Machines())
	for task, job := range p.jobs {
		largest = max(largest, g.InBytes(job))
		if p.needsParentData(task) {
			for m, last := range p.lastArrival {
				p.lastArrival[m] = max(last, p.Arrival(task, m))
			}
		}
	}
	for m, last := range p.lastArrival {
		p.lastArrival[m] = max(last, g.Now()+g.TransferTime(largest, model.AtBroker, m))
	}
	if slices.Max(p.lastArrival) == g.Now() {
		p.lastArrival = p.lastArrival[:0]
	}
}

func (p *Problem) needsParentData(task int) bool {
	return slices.ContainsFunc(p.grid.Parents(p.jobs[task]), func(e model.Edge) bool { return e.Data > 0 })
}

// Tasks returns the number of tasks.
func (p *Problem) Tasks() int { return len(p.jobs) }

// JobsInRun returns the number of jobs in all the run's batches.
func (p *Problem) JobsInRun() int { return p.grid.Jobs() }

// Machines returns the number of machines, those that no task can use included.
func (p *Problem) Machines() int { return len(p.speed) }

// Cores returns a machine's number of cores.
func (p *Problem) Cores(machine int) int { return p.grid.Resource(machine).Cores }

// Width returns the number of cores that a task needs.
func (p *Problem) Width(task int) int { return p.classes[p.classOf[task]].cores }

// Now returns the time at which the batch is mapped.
func (p *Problem) Now() float64 { return p.grid.Now() }

// IsMatrix reports whether run times come from an ETC matrix. Otherwise they
// follow from speeds, and tasks x machines may be too large to store.
func (p *Problem) IsMatrix() bool { return p.grid.Has(model.ETCMatrices) }

// Eligible reports whether a task may go to a machine.
func (p *Problem) Eligible(task, machine int) bool {
	return p.classes[p.classOf[task]].ready[machine] != never
}

// RunTime returns a task's estimated run time on a machine for which it is Eligible.
func (p *Problem) RunTime(task, machine int) float64 { return p.grid.RunTime(p.jobs[task], machine) }

// Arrival returns when a task's data would be on a machine.
func (p *Problem) Arrival(task, machine int) float64 {
	return p.grid.Now() + p.ledger.Staging(p.jobs[task], machine)
}

// ReadyTimes yields when each group of a machine's cores is free of earlier
// work, and how many cores it has, earliest first, for as many cores as the
// batch could use.
func (p *Problem) ReadyTimes(machine int) iter.Seq2[float64, int] {
	return p.ledger.FreeTimes(machine, p.cores)
}

// runTimes returns a task's RunTime on each machine, valid until the next call.
func (p *Problem) runTimes(task int) []float64 {
	g, job := p.grid, p.jobs[task]
	switch limit, _ := g.Limit(job); {
	case limit > 0:
		for m := range p.row {
			p.row[m] = p.RunTime(task, m)
		}
	case p.IsMatrix():
		return g.MatrixRow(job)
	default:
		length := g.Length(job)
		for m, speed := range p.speed {
			p.row[m] = length / speed
		}
	}
	return p.row
}

// LeastRunTime returns a task's RunTime on the fastest machine for which it is Eligible.
func (p *Problem) LeastRunTime(task int) float64 {
	p.StopIfInterrupted()
	least := never
	ready := p.classes[p.classOf[task]].ready
	for m, seconds := range p.runTimes(task) {
		if seconds < least && ready[m] != never {
			least = seconds
		}
	}
	return least
}

// StopIfInterrupted is the grid's. Placing a task calls it.
func (p *Problem) StopIfInterrupted() { p.grid.StopIfInterrupted() }
