package mapping

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// Placement puts a task on a machine, behind those placed there before.
type Placement struct{ Task, Machine int32 }

// Plan is a mapping in the making. It follows the ledger's rules but sends
// nothing, so several plans can be tried for one problem.
type Plan struct {
	// Placements are in the order of dispatch.
	Placements []Placement
	// Makespan is when the last placed task completes.
	Makespan float64

	problem *Problem
	// ready is each class's ready times, class after class.
	ready []float64
	// availability is read from the ledger when a machine gets its first task.
	availability []kit.Availability
	loaded       []bool
	placed       []bool
}

// NewPlan returns a plan with no task placed.
func (p *Problem) NewPlan() *Plan {
	plan := new(Plan)
	plan.reset(p)
	return plan
}

func (s *Plan) reset(p *Problem) {
	s.problem = p
	s.Makespan = 0
	s.ready = s.ready[:0]
	s.Placements = slices.Grow(s.Placements[:0], p.Tasks())
	for _, c := range p.classes {
		s.ready = append(s.ready, c.ready...)
	}
	if len(s.availability) < p.Machines() {
		s.availability = make([]kit.Availability, p.Machines())
	}
	s.loaded = buffer.Zeroed(s.loaded, p.Machines())
	s.placed = buffer.Zeroed(s.placed, p.Tasks())
}

func (s *Plan) done() bool { return len(s.Placements) == len(s.placed) }

// unplaced yields the tasks that are not yet placed, in their order.
func (s *Plan) unplaced(yield func(task int) bool) {
	for task, placed := range s.placed {
		if !placed && !yield(task) {
			return
		}
	}
}

// readyFor returns when each machine has room for a task.
func (s *Plan) readyFor(task int) []float64 {
	machines := len(s.loaded)
	return s.ready[int(s.problem.classOf[task])*machines:][:machines]
}

// start returns when a task would start on a machine that has room at ready.
func (s *Plan) start(task, machine int, ready float64) float64 {
	if p := s.problem; len(p.lastArrival) > 0 && ready < p.lastArrival[machine] {
		return max(ready, p.Arrival(task, machine))
	}
	return ready
}

// Completion returns when a task would complete if it were placed next. It is
// infinite on a machine for which the task is not Eligible.
func (s *Plan) Completion(task, machine int) float64 {
	return s.start(task, machine, s.readyFor(task)[machine]) + s.problem.RunTime(task, machine)
}

// Place puts a task on a machine for which it is Eligible.
func (s *Plan) Place(task, machine int) {
	p := s.problem
	cores := s.coresOf(machine)
	end := s.Completion(task, machine)
	p.StopIfInterrupted()
	cores.Take(p.Width(task))
	cores.Add(p.Width(task), end)
	for c := range p.classes {
		if ready := &s.ready[c*p.Machines()+machine]; *ready != never {
			*ready = cores.Free(p.classes[c].cores)
		}
	}
	s.Placements = append(s.Placements, Placement{int32(task), int32(machine)})
	s.Makespan = max(s.Makespan, end)
	s.placed[task] = true
}

// PlaceEarliest puts a task on the machine where it completes first.
func (s *Plan) PlaceEarliest(task int) { s.take(s.earliest(task)) }

func (s *Plan) coresOf(machine int) *kit.Availability {
	cores := &s.availability[machine]
	if !s.loaded[machine] {
		s.loaded[machine] = true
		cores.Clear()
		for ready, count := range s.problem.ReadyTimes(machine) {
			cores.Add(count, ready)
		}
	}
	return cores
}

// choice is a placement with the value by which a heuristic judges it.
type choice struct {
	value         float64
	task, machine int32
}

// direction says whether the least value comes first, or the greatest.
type direction float64

const rising, falling direction = 1, -1

// none loses to every choice.
func none(d direction) choice { return choice{value: float64(d) * never, task: math.MaxInt32} }

// beats reports whether a's value comes first, or else its task, or else its machine.
func (a choice) beats(b choice, d direction) bool {
	switch {
	case a.value != b.value:
		return a.value < b.value == (d == rising)
	case a.task != b.task:
		return a.task < b.task
	}
	return a.machine < b.machine
}

func (s *Plan) take(c choice) { s.Place(int(c.task), int(c.machine)) }

// earliest returns where and when a task would complete first.
func (s *Plan) earliest(task int) choice { return s.earliestWith(task, s.problem.runTimes(task)) }

// earliestWith is earliest, for a caller that has the task's run times already.
func (s *Plan) earliestWith(task int, runTimes []float64) choice {
	ready := s.readyFor(task)[:len(runTimes)]
	machine, first := 0, never
	for m, seconds := range runTimes {
		if ready[m]+seconds < first {
			if end := s.start(task, m, ready[m]) + seconds; end < first {
				machine, first = m, end
			}
		}
	}
	return choice{first, int32(task), int32(machine)}
}

// without removes an item, which is cheap near the front of the list.
func without[T any](list []T, at int) []T {
	copy(list[1:], list[:at])
	return list[1:]
}
