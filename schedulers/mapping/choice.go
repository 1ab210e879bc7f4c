package mapping

import "math"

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
